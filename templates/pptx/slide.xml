{#- The files of one slide. A line that begins with === names the next. #}
{#- LibreOffice takes any choice that requires the prefix a14, and then drops its inline equations. Under another prefix
for the same namespace, it takes the fallback. #}
{% set office_2010 = "http://schemas.microsoft.com/office/drawing/2010/main" %}
=== ppt/slides/slide{{ number }}.xml
<p:sld {{ <namespaces /> }}><p:cSld>{% if background %}<p:bg><p:bgPr>{{ <fill color={background} /> }}<a:effectLst/></p:bgPr></p:bg>{% endif %}{% <tree> %}
{% for entry in entries %}{% set id = loop.index + 1 %}
{%- if entry.fallback -%}
<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"><mc:Choice xmlns:a14="{{ office_2010 | safe }}" xmlns:equations="{{ office_2010 | safe }}" Requires="equations">
{{- <shape shape={entry.shape} id={id} /> }}</mc:Choice><mc:Fallback>{{ <shape shape={entry.fallback} id={id} /> }}</mc:Fallback></mc:AlternateContent>
{%- else %}{{ <shape shape={entry.shape} id={id} /> }}{% endif %}
{% endfor %}{% </tree> %}</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>
=== ppt/slides/_rels/slide{{ number }}.xml.rels
{% <relationships> %}{{ <related id="layout" kind="slideLayout" target="../slideLayouts/slideLayout1.xml" /> }}
{{ <related id="notes" kind="notesSlide" target={"../notesSlides/notesSlide" ~ number ~ ".xml"} /> }}
{% for each in relationships %}{{ <related id={each.id} kind={each.kind} target={each.target} /> }}{% endfor %}{% </relationships> %}
=== ppt/notesSlides/notesSlide{{ number }}.xml
<p:notes {{ <namespaces /> }}><p:cSld>{% <tree> %}{% <placeholder id={2} kind="sldImg" frame={[685800, 685800, 5486400, 3086100]}> %}{% </placeholder> %}
{% <placeholder id={3} kind="body" frame={[685800, 4114800, 5486400, 4343400]}> %}{% for note in notes %}<a:p><a:r><a:t>{{ note }}</a:t></a:r></a:p>{% else %}<a:p/>{% endfor %}{% </placeholder> %}{% </tree> %}</p:cSld></p:notes>
=== ppt/notesSlides/_rels/notesSlide{{ number }}.xml.rels
{% <relationships> %}{{ <related id="master" kind="notesMaster" target="../notesMasters/notesMaster1.xml" /> }}
{{ <related id="slide" kind="slide" target={"../slides/slide" ~ number ~ ".xml"} /> }}{% </relationships> %}
