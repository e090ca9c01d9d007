"""Prints a question bank as JSON, reading the elements that each importer reads.

Moodle's is question/format/xml/format.php. For Canvas, the form is that of its own exporter, lib/cc/qti/qti_items.rb.
"""

import base64
import html
import json
import re
import sys
import zipfile
from xml.etree import ElementTree

PNG = b"\x89PNG"


def words(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def moodle(path: str):
    pool = None
    for question in ElementTree.parse(path).getroot().findall("question"):
        if question.get("type") == "category":
            pool = question.findtext("category/text")
            assert len(re.split(r"(?<!/)/(?!/)", pool)) == 4
            continue
        answers = question.findall("answer")
        assert (question.get("type") == "numerical") == (len(answers) == 1)
        assert float(question.findtext("defaultgrade")) > 0
        for part in (question.find("questiontext"), question.find("generalfeedback")):
            files = {file.get("name"): base64.b64decode(file.text) for file in part.findall("file")}
            assert all(files[name].startswith(PNG) for name in re.findall(r'src="@@PLUGINFILE@@/([^"]+)', part.findtext("text")))
        yield {
            "pool": pool,
            "name": question.findtext("name/text"),
            "text": words(question.findtext("questiontext/text")),
            "images": len(question.findall("questiontext/file")),
            "feedback": words(question.findtext("generalfeedback/text")),
            "right": [answer.findtext("text") for answer in answers if answer.get("fraction") == "100"],
            "wrong": {answer.findtext("text"): answer.findtext("feedback/text") for answer in answers if answer.get("fraction") == "0"},
        }


def qti(path: str):
    package = zipfile.ZipFile(path)
    resources = ElementTree.parse(package.open("imsmanifest.xml")).findall(".//{*}resource")
    listed = {resource.find("{*}file").get("href"): resource.get("type") for resource in resources}
    assert set(listed) == set(package.namelist()) - {"imsmanifest.xml"}
    (quiz,) = [name for name, kind in listed.items() if kind == "imsqti_xmlv1p2"]
    tree = ElementTree.parse(package.open(quiz))
    idents = [element.get("ident") for element in tree.findall(".//{*}item")]
    assert len(idents) == len(set(idents))
    for pool in tree.findall(".//{*}section/{*}section"):
        assert pool.findtext(".//{*}selection_number") == "1"
        for item in pool.findall("{*}item"):
            texts = lambda path: {part.get("ident"): part.findtext(".//{*}mattext") for part in item.findall(path)}
            choices, feedback = texts(".//{*}render_choice/{*}response_label"), texts("{*}itemfeedback")
            assert item.findtext(".//{*}fieldentry") == ("multiple_choice_question" if choices else "numerical_question")
            assert all(link.get("linkrefid") in feedback for link in item.findall(".//{*}displayfeedback"))
            right = [rule.findtext(".//{*}varequal") for rule in item.findall(".//{*}respcondition") if rule.findtext("{*}setvar") == "100"]
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            images = re.findall(r'src="\$IMS-CC-FILEBASE\$/([^"]+)', text + feedback["general_fb"])
            assert all(package.read(f"web_resources/{image}").startswith(PNG) for image in images)
            yield {
                "pool": pool.get("ident"),
                "name": item.get("title"),
                "text": words(text),
                "images": len(images),
                "feedback": words(feedback["general_fb"]),
                "right": [choices.get(answer, answer) for answer in right],
                "wrong": {label: feedback.get(f"{ident}_fb") for ident, label in choices.items() if ident not in right},
            }


print(json.dumps(list((qti if sys.argv[1].endswith(".zip") else moodle)(sys.argv[1]))))
