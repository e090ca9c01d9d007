"""Prints a PowerPoint file as JSON: each slide as python-pptx reads it, and the errors of a schema validator."""

import io
import json
import sys
import tempfile
import zipfile

from lxml import etree
from openxml_audit import OpenXmlValidator
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE

COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
EQUATION = "{http://schemas.microsoft.com/office/drawing/2010/main}m"


def select_branch(path, branch):
    """The file as a viewer sees it that takes this branch of each alternative, without the equations."""
    output = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            contents = source.read(name)
            if name.startswith("ppt/slides/slide"):
                root = etree.fromstring(contents)
                for alternative in list(root.iter(COMPATIBILITY + "AlternateContent")):
                    alternative.getparent().replace(alternative, alternative.find(COMPATIBILITY + branch)[0])
                # The validator knows only Word's run properties inside an equation.
                etree.strip_elements(root, EQUATION)
                contents = etree.tostring(root)
            target.writestr(name, contents)
    return output


def list_errors(package):
    with tempfile.NamedTemporaryFile(suffix=".pptx") as file:
        file.write(package.getvalue())
        file.flush()
        return [str(error) for error in OpenXmlValidator().validate(file.name).errors]


def read_slide(slide):
    shapes = list(slide.shapes)
    pictures = [shape for shape in shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]
    return {
        "title": slide.shapes.title and slide.shapes.title.text,
        "paragraphs": [p.text for shape in shapes if shape.has_text_frame for p in shape.text_frame.paragraphs],
        "cells": [c.text for shape in shapes if getattr(shape, "has_table", False) for c in shape.table.iter_cells()],
        "pictures": [[p._element.nvPicPr.cNvPr.get("descr"), p.image.size[0] * 9525 / p.width] for p in pictures],
        "fits": all(s.left >= 0 and s.left + s.width <= 12192000 and s.top + s.height <= 6858000 for s in shapes),
        "notes": slide.notes_slide.notes_text_frame.text,
    }


packages = [select_branch(sys.argv[1], branch) for branch in ["Choice", "Fallback"]]
with zipfile.ZipFile(sys.argv[1]) as archive:
    names = archive.namelist()
    slides = [read_slide(slide) for slide in Presentation(packages[1]).slides]
    for number, slide in enumerate(slides, 1):
        slide["xml"] = archive.read(f"ppt/slides/slide{number}.xml").decode()
        slide["relationships"] = archive.read(f"ppt/slides/_rels/slide{number}.xml.rels").decode()
errors = [error for package in packages for error in list_errors(package)] if "--validate" in sys.argv else []
print(json.dumps({"slides": slides, "errors": errors, "media": [name for name in names if "/media/" in name]}))
