{#- The files that all slides share. A line that begins with === names the next. #}
{% set office = "application/vnd.openxmlformats-officedocument" %}
{% set settings = ["presProps", "viewProps", "tableStyles"] %}
{% set colour_map %}<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>{% endset %}
{% set title_and_body %}{% <tree> %}{% <placeholder id={2} kind="title" frame={[533400, 342900, 11125200, 541000]}> %}<a:p/>{% </placeholder> %}
{% <placeholder id={3} kind="body" frame={[533400, 1055000, 11125200, 5383000]}> %}<a:p/>{% </placeholder> %}{% </tree> %}{% endset %}
=== [Content_Types].xml
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>
<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/><Default Extension="svg" ContentType="image/svg+xml"/>
<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
<Override PartName="/ppt/presentation.xml" ContentType="{{ office | safe }}.presentationml.presentation.main+xml"/>
{% for kind in ["slideMaster", "slideLayout", "notesMaster"] %}<Override PartName="/ppt/{{ kind }}s/{{ kind }}1.xml" ContentType="{{ office | safe }}.presentationml.{{ kind }}+xml"/>{% endfor %}
{% for kind in settings %}<Override PartName="/ppt/{{ kind }}.xml" ContentType="{{ office | safe }}.presentationml.{{ kind }}+xml"/>{% endfor %}
{% for number in [1, 2] %}<Override PartName="/ppt/theme/theme{{ number }}.xml" ContentType="{{ office | safe }}.theme+xml"/>{% endfor %}
{% for number in range(start=1, end=count + 1) %}{% for kind in ["slide", "notesSlide"] %}<Override PartName="/ppt/{{ kind }}s/{{ kind }}{{ number }}.xml" ContentType="{{ office | safe }}.presentationml.{{ kind }}+xml"/>{% endfor %}{% endfor %}
</Types>
=== _rels/.rels
{% <relationships> %}{{ <related id="deck" kind="officeDocument" target="ppt/presentation.xml" /> }}
<Relationship Id="core" Type="http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>{% </relationships> %}
=== docProps/core.xml
<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{{ title }}</dc:title><dc:description>{{ signature }}</dc:description></cp:coreProperties>
=== ppt/presentation.xml
<p:presentation {{ <namespaces /> }}><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="master"/></p:sldMasterIdLst><p:notesMasterIdLst><p:notesMasterId r:id="notes"/></p:notesMasterIdLst>
<p:sldIdLst>{% for number in range(start=1, end=count + 1) %}<p:sldId id="{{ 255 + number }}" r:id="slide{{ number }}"/>{% endfor %}</p:sldIdLst>
<p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>
=== ppt/_rels/presentation.xml.rels
{% <relationships> %}{{ <related id="master" kind="slideMaster" target="slideMasters/slideMaster1.xml" /> }}
{{ <related id="notes" kind="notesMaster" target="notesMasters/notesMaster1.xml" /> }}{{ <related id="theme" kind="theme" target="theme/theme1.xml" /> }}
{% for kind in settings %}{{ <related id={kind} kind={kind} target={kind ~ ".xml"} /> }}{% endfor %}
{% for number in range(start=1, end=count + 1) %}{{ <related id={"slide" ~ number} kind="slide" target={"slides/slide" ~ number ~ ".xml"} /> }}{% endfor %}{% </relationships> %}
=== ppt/presProps.xml
<p:presentationPr {{ <namespaces /> }}/>
=== ppt/viewProps.xml
<p:viewPr {{ <namespaces /> }}/>
=== ppt/tableStyles.xml
<a:tblStyleLst {{ <namespaces /> }} def="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"/>
=== ppt/slideMasters/slideMaster1.xml
<p:sldMaster {{ <namespaces /> }}><p:cSld><p:bg><p:bgPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill><a:effectLst/></p:bgPr></p:bg>{{ title_and_body | safe }}</p:cSld>{{ colour_map | safe }}
<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="layout"/></p:sldLayoutIdLst>
<p:txStyles>{% for style in [["titleStyle", 3000, 1, "+mj-lt"], ["bodyStyle", 2400, 0, "+mn-lt"], ["otherStyle", 1800, 0, "+mn-lt"]] -%}
<p:{{ style[0] }}>{% for level in range(start=1, end=10) %}<a:lvl{{ level }}pPr algn="l"><a:defRPr sz="{{ style[1] }}" b="{{ style[2] }}"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill><a:latin typeface="{{ style[3] }}"/></a:defRPr></a:lvl{{ level }}pPr>{% endfor %}</p:{{ style[0] }}>
{%- endfor %}</p:txStyles></p:sldMaster>
=== ppt/slideMasters/_rels/slideMaster1.xml.rels
{% <relationships> %}{{ <related id="layout" kind="slideLayout" target="../slideLayouts/slideLayout1.xml" /> }}{{ <related id="theme" kind="theme" target="../theme/theme1.xml" /> }}{% </relationships> %}
=== ppt/slideLayouts/slideLayout1.xml
<p:sldLayout {{ <namespaces /> }} type="tx"><p:cSld name="Title and text">{{ title_and_body | safe }}</p:cSld></p:sldLayout>
=== ppt/slideLayouts/_rels/slideLayout1.xml.rels
{% <relationships> %}{{ <related id="master" kind="slideMaster" target="../slideMasters/slideMaster1.xml" /> }}{% </relationships> %}
=== ppt/notesMasters/notesMaster1.xml
<p:notesMaster {{ <namespaces /> }}><p:cSld>{% <tree> %}{% <placeholder id={2} kind="sldImg" frame={[685800, 685800, 5486400, 3086100]}> %}{% </placeholder> %}
{% <placeholder id={3} kind="body" frame={[685800, 4114800, 5486400, 4343400]}> %}<a:p/>{% </placeholder> %}{% </tree> %}</p:cSld>{{ colour_map | safe }}</p:notesMaster>
=== ppt/notesMasters/_rels/notesMaster1.xml.rels
{% <relationships> %}{{ <related id="theme" kind="theme" target="../theme/theme2.xml" /> }}{% </relationships> %}
{#- The notes need a theme of their own, and stay black on white. #}
{% for number in [1, 2] %}
=== ppt/theme/theme{{ number }}.xml
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="stonetrace"><a:themeElements><a:clrScheme name="stonetrace">
<a:dk1><a:srgbClr val="{{ ink.text if number == 1 else "000000" }}"/></a:dk1><a:lt1><a:srgbClr val="{{ ink.paper if number == 1 else "FFFFFF" }}"/></a:lt1>
{% for slot in [["dk2", "muted"], ["lt2", "wash"], ["accent1", "first"], ["accent2", "second"], ["accent3", "optimal"], ["accent4", "played"], ["accent5", "hit"], ["accent6", "line"], ["hlink", "first"], ["folHlink", "played"]] -%}
<a:{{ slot[0] }}><a:srgbClr val="{{ ink[slot[1]] }}"/></a:{{ slot[0] }}>{% endfor %}</a:clrScheme>
<a:fontScheme name="stonetrace">{% for font in ["majorFont", "minorFont"] %}<a:{{ font }}><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/></a:{{ font }}>{% endfor %}</a:fontScheme>
{% set fill %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endset -%}
<a:fmtScheme name="stonetrace"><a:fillStyleLst>{% for each in [1, 2, 3] %}{{ fill | safe }}{% endfor %}</a:fillStyleLst>
<a:lnStyleLst>{% for each in [1, 2, 3] %}<a:ln w="{{ 9525 * each }}">{{ fill | safe }}</a:ln>{% endfor %}</a:lnStyleLst>
<a:effectStyleLst>{% for each in [1, 2, 3] %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
<a:bgFillStyleLst>{% for each in [1, 2, 3] %}{{ fill | safe }}{% endfor %}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>
{% endfor %}
