{#- QTI 1.2 in the form that Canvas exports. A line that begins with === names the next file. #}
{% component field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endcomponent %}
{% component material(kind, text) %}<material><mattext texttype="text/{{ kind }}">{{ text }}</mattext></material>{% endcomponent %}
{% component feedback(id, kind, text) %}<itemfeedback ident="{{ id }}_fb"><flow_mat>{{ <material kind={kind} text={text} /> }}</flow_mat></itemfeedback>{% endcomponent %}
=== imsmanifest.xml
<manifest identifier="{{ id }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ id }}" type="imsqti_xmlv1p2"><file href="{{ id }}/{{ id }}.xml"/></resource>
{% for image in images %}<resource identifier="{{ id }}_image{{ loop.index }}" type="webcontent" href="{{ image | safe }}"><file href="{{ image | safe }}"/></resource>
{% endfor %}</resources>
</manifest>
=== {{ id }}/{{ id }}.xml
<!-- {{ signature }} -->
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ title }}">
<qtimetadata>{{ <field label="cc_maxattempts" entry={1} /> }}</qtimetadata>
<section ident="root_section">
{% for pool in pools -%}
<section ident="{{ id }}_{{ pool.kind }}" title="{{ pool.kind }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ pool.marks }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item in pool.items -%}
{% set item_id = id ~ "_" ~ pool.kind ~ "_" ~ loop.index -%}
<item ident="{{ item_id }}" title="{{ item.name }}">
<itemmetadata><qtimetadata>{{ <field label="question_type" entry={"numerical_question" if item.is_numerical else "multiple_choice_question"} /> }}{{ <field label="points_possible" entry={pool.marks} /> }}</qtimetadata></itemmetadata>
<presentation>{{ <material kind="html" text={item.question.html} /> }}
{% if item.is_numerical %}<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% else %}<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in item.options %}<response_label ident="{{ item_id }}_{{ loop.index }}">{{ <material kind="plain" text={option.text} /> }}</response_label>
{% endfor %}</render_choice></response_lid>
{% endif %}</presentation>
<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% for option in item.options %}{% set choice = item_id ~ "_" ~ loop.index %}
{%- if option.remark %}<respcondition continue="Yes"><conditionvar><varequal respident="response1">{{ choice }}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ choice }}_fb"/></respcondition>
{% endif %}{% endfor %}
{%- for option in item.options %}{% if option.is_right %}<respcondition continue="No"><conditionvar>
{%- if item.is_numerical %}<or><varequal respident="response1">{{ option.text }}</varequal><and><vargte respident="response1">{{ option.text }}</vargte><varlte respident="response1">{{ option.text }}</varlte></and></or>
{%- else %}<varequal respident="response1">{{ item_id }}_{{ loop.index }}</varequal>{% endif -%}
</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% endif %}{% endfor %}</resprocessing>
{{ <feedback id="general" kind="html" text={item.feedback.html} /> }}
{% for option in item.options %}{% if option.remark %}{{ <feedback id={item_id ~ "_" ~ loop.index} kind="plain" text={option.remark} /> }}
{% endif %}{% endfor %}</item>
{% endfor -%}
</section>
{% endfor -%}
</section>
</assessment>
</questestinterop>
