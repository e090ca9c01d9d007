{#- As question/format/xml/format.php in Moodle reads it. In a category's path, a slash is doubled. #}
{% component illustrated(tag, part) -%}
<{{ tag }} format="html"><text>{{ part.html }}</text>
{% for image in part.images %}<file name="{{ image.name }}" path="/" encoding="base64">{{ image.base64 | safe }}</file>
{% endfor %}</{{ tag }}>
{%- endcomponent %}
=== bank.xml
<!-- {{ signature }} -->
<quiz>
{% for pool in pools -%}
<question type="category"><category><text>$course$/top/{{ title | replace(from="/", to="//") }}/{{ pool.kind }}</text></category></question>
{% for item in pool.items -%}
<question type="{{ "numerical" if item.is_numerical else "multichoice" }}">
<name><text>{{ item.name }}</text></name>
{{ <illustrated tag="questiontext" part={item.question} /> }}
{{ <illustrated tag="generalfeedback" part={item.feedback} /> }}
<defaultgrade>{{ pool.marks }}</defaultgrade>
{% if not item.is_numerical %}<single>true</single><shuffleanswers>false</shuffleanswers><answernumbering>none</answernumbering>
{% endif %}
{%- for option in item.options -%}
<answer fraction="{{ 100 if option.is_right else 0 }}" format="plain_text"><text>{{ option.text }}</text>{% if item.is_numerical %}<tolerance>0</tolerance>{% endif %}<feedback format="plain_text"><text>{{ option.remark }}</text></feedback></answer>
{% endfor -%}
</question>
{% endfor %}{% endfor -%}
</quiz>
