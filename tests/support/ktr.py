"""Writes transformations in a few lines. A dict is elements, a list repeats one, and True and False are Y and N."""
from xml.sax.saxutils import escape


def xml(name, content):
    if isinstance(content, list):
        return "".join(xml(name, item) for item in content)
    if isinstance(content, dict):
        return f"<{name}>{''.join(xml(key, value) for key, value in content.items())}</{name}>\n"
    if isinstance(content, bool):
        content = "Y" if content else "N"
    text = escape("" if content is None else str(content), {"\r": "&#13;"})
    return f"<{name}>{text}</{name}>"


def step(name, type, **options):
    return {"name": name, "type": type, **options}


def grid(name, fields, rows):
    """A DataGrid. `fields` maps each name to a type, or to a type and a mask."""
    declared = [dict(zip(("name", "type", "format"), [field, *([kind] if isinstance(kind, str) else kind)]))
                for field, kind in fields.items()]
    return step(name, "DataGrid", fields={"field": declared}, data={"line": [{"item": list(row)} for row in rows]})


def transformation(steps, hops=None, errors=(), info=None, **more):
    """With no `hops`, the steps form a chain. `errors` lists the hops that are error hops."""
    names = [each["name"] for each in steps]
    hops = list(zip(names, names[1:])) if hops is None else hops
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml("transformation", {
        "info": {"name": "test", **(info or {})},
        "order": {"hop": [{"from": source, "to": target, "enabled": True} for source, target in hops]},
        "step": steps,
        "step_error_handling": {"error": [
            {"source_step": source, "target_step": target, "is_enabled": True, "nr_valuename": "error_count",
             "descriptions_valuename": "error_text", "fields_valuename": "error_field",
             "codes_valuename": "error_code"} for source, target in errors]},
        **more,
    })


def generator(name, count, **options):
    """A RowGenerator of `count` rows, each with the String `text`."""
    field = {"name": "text", "type": "String", "nullif": "some text to carry along"}
    return step(name, "RowGenerator", fields={"field": field}, limit=count, **options)


def numbers(name, values):
    """A DataGrid with the one Integer `n`."""
    return grid(name, {"n": "Integer"}, [[value] for value in values])


def to_integer(name, field):
    """A SelectValues that converts `field`, and so fails the rows where it is no number."""
    return step(name, "SelectValues", fields={"meta": {"name": field, "type": "Integer", "conversion_mask": "#"}})


def text_output(name, path, **file):
    return step(name, "TextFileOutput", separator=",", header=False, format="UNIX", file={"name": path, **file})
