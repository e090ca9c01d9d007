{#- What the parts of a presentation share. Element order follows ECMA-376, which PowerPoint enforces. -#}
{% component namespaces() %}xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"{% endcomponent %}

{% component relationships() %}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{{ body | safe }}</Relationships>{% endcomponent %}

{% component related(id, kind, target) %}<Relationship Id="{{ id }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{ kind }}" Target="{{ target }}"{% if kind == "hyperlink" %} TargetMode="External"{% endif %}/>{% endcomponent %}

{% component tree() %}<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{{ body | safe }}</p:spTree>{% endcomponent %}

{% component extent(frame) %}<a:off x="{{ frame[0] }}" y="{{ frame[1] }}"/><a:ext cx="{{ frame[2] }}" cy="{{ frame[3] }}"/>{% endcomponent %}

{% component geometry(frame) %}<a:xfrm>{{ <extent frame={frame} /> }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{% endcomponent %}

{% component placeholder(id, kind, frame) -%}
<p:sp><p:nvSpPr><p:cNvPr id="{{ id }}" name="{{ kind }}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{{ kind }}"{% if kind == "body" %} idx="1"{% endif %}/></p:nvPr></p:nvSpPr>
<p:spPr>{{ <geometry frame={frame} /> }}</p:spPr>
{% if kind != "sldImg" %}<p:txBody><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0"/><a:lstStyle/>{{ body | safe }}</p:txBody>{% endif %}</p:sp>
{%- endcomponent %}

{% component fill(color) %}<a:solidFill><a:srgbClr val="{{ color }}"/></a:solidFill>{% endcomponent %}

{% component link(link) %}<a:hlinkClick r:id="{{ link.relationship }}"{% if link.is_slide %} action="ppaction://hlinksldjump"{% endif %}>
{#- The link has its run's colour, and not the theme's. -#}
<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}"><ahyp:hlinkClr xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/></a:ext></a:extLst></a:hlinkClick>{% endcomponent %}

{% component paragraph(paragraph) -%}
<a:p><a:pPr marL="{{ paragraph.left_margin }}" lvl="{{ paragraph.level }}" indent="{{ 0 - paragraph.hanging_indent }}" algn="{{ paragraph.alignment }}"><a:lnSpc><a:spcPct val="112000"/></a:lnSpc><a:spcBef><a:spcPts val="{{ paragraph.space_before }}"/></a:spcBef>
{%- if paragraph.start_at %}<a:buAutoNum type="arabicPeriod" startAt="{{ paragraph.start_at }}"/>{% elif paragraph.bullet %}<a:buChar char="{{ paragraph.bullet }}"/>{% else %}<a:buNone/>{% endif %}</a:pPr>
{%- for run in paragraph.runs %}
{%- if run.kind == "equation" %}<a14:m>{{ run.omml | safe }}</a14:m>
{%- elif run.kind == "break" %}<a:br><a:rPr sz="{{ run.size }}"/></a:br>
{%- else %}<a:r><a:rPr sz="{{ run.size }}" b="{{ 1 if run.is_bold else 0 }}"{% if run.is_italic %} i="1"{% endif %}{% if run.is_underlined %} u="sng"{% endif %}{% if run.is_struck %} strike="sngStrike"{% endif %}{% if run.baseline %} baseline="{{ run.baseline }}"{% endif %}>
{%- if run.color %}{{ <fill color={run.color} /> }}{% endif %}{% if run.highlight %}<a:highlight><a:srgbClr val="{{ run.highlight }}"/></a:highlight>{% endif %}
{%- if run.typeface %}<a:latin typeface="{{ run.typeface }}"/>{% endif %}{% if run.link %}{{ <link link={run.link} /> }}{% endif %}</a:rPr><a:t>{{ run.text }}</a:t></a:r>
{%- endif %}{% endfor %}<a:endParaRPr sz="{{ paragraph.font_size }}"/></a:p>
{%- endcomponent %}

{% component shape(shape, id) -%}
{% if shape.kind == "text" -%}
<p:sp><p:nvSpPr><p:cNvPr id="{{ id }}" name="{{ "Title" if shape.role == "title" else "Text" }} {{ id }}"/>
{%- if shape.role in ["title", "body"] %}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="{{ shape.role }}"{% if shape.role == "body" %} idx="1"{% endif %}/></p:nvPr>
{%- else %}<p:cNvSpPr txBox="1"/><p:nvPr/>{% endif %}</p:nvSpPr>
<p:spPr>{{ <geometry frame={shape.frame} /> }}{% if shape.fill %}{{ <fill color={shape.fill} /> }}{% endif %}</p:spPr>
<p:txBody><a:bodyPr wrap="square" lIns="{{ shape.inset }}" tIns="0" rIns="0" bIns="0" anchor="{{ "ctr" if shape.role == "centered" else "t" }}"/><a:lstStyle/>
{% for paragraph in shape.paragraphs %}{{ <paragraph paragraph={paragraph} /> }}{% endfor %}</p:txBody></p:sp>
{%- elif shape.kind == "table" -%}
<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{{ id }}" name="Table {{ id }}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{{ <extent frame={shape.frame} /> }}</p:xfrm>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl><a:tblPr firstRow="{{ 1 if shape.has_header else 0 }}"/><a:tblGrid>{% for width in shape.widths %}<a:gridCol w="{{ width }}"/>{% endfor %}</a:tblGrid>
{% for row in shape.rows %}<a:tr h="{{ row.height }}">{% for cell in row.cells %}<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{{ <paragraph paragraph={cell} /> }}</a:txBody>
<a:tcPr marL="0" marR="{{ shape.cell_padding }}"><a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR><a:lnB w="9525"><a:solidFill><a:schemeClr val="accent6"/></a:solidFill></a:lnB></a:tcPr></a:tc>{% endfor %}</a:tr>{% endfor %}
</a:tbl></a:graphicData></a:graphic></p:graphicFrame>
{%- else -%}
<p:pic><p:nvPicPr><p:cNvPr id="{{ id }}" name="Figure {{ id }}" descr="{{ shape.description }}">{% if shape.link %}{{ <link link={shape.link} /> }}{% endif %}</p:cNvPr><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
<p:blipFill><a:blip r:embed="{{ shape.images[0] }}">{% if shape.opacity < 100000 %}<a:alphaModFix amt="{{ shape.opacity }}"/>{% endif %}
{%- for svg in shape.images[1:] %}<a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}"><asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{{ svg }}"/></a:ext></a:extLst>{% endfor -%}
</a:blip><a:srcRect l="{{ shape.crop[0] }}" t="{{ shape.crop[1] }}" r="{{ shape.crop[2] }}" b="{{ shape.crop[3] }}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>{{ <geometry frame={shape.frame} /> }}</p:spPr></p:pic>
{%- endif %}
{%- endcomponent %}
