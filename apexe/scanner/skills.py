"""A binding as a `SKILL.md`."""

import json
import re
from typing import Any

from apexe.core.text import printable

# A client may run what stands in backticks, load what follows `@` and fill in what follows `$`.
_MARKUP = "`@$<[|"
_IN_MARKDOWN = {ord(char): f"&#{ord(char)};" for char in _MARKUP}
_IN_YAML = {ord(char): f"\\u{ord(char):04x}" for char in _MARKUP}


def _text(text: str) -> str:
    return printable(" ".join(text.split())).translate(_IN_MARKDOWN)


def skill(binding: dict[str, Any]) -> str:
    name, description = binding["module_id"], binding["description"]
    schema = binding["input_schema"]
    annotations = {key: value for key, value in binding["annotations"].items() if key != "extra"}
    sections = {
        "Parameters": [
            "| name | type | required | description |",
            "|---|---|---|---|",
            *(_row(key, schema) for key in schema["properties"]),
        ],
        "Returns": ["`stdout`, `stderr` and `exit_code`."],
        "Behavior": [f"- {key}: {json.dumps(value)}" for key, value in annotations.items()],
        "Examples": [f"- {_text(each['title'])}" for each in binding["examples"]],
        "Tags": [_text(", ".join(binding["tags"]))],
    }
    quoted = json.dumps(description).translate(_IN_YAML)
    lines = ["---", f"name: {name}", f"description: {quoted}", "---", "", f"# {name}", ""]
    # A line that starts with punctuation could open a heading, a quote or a block of code.
    lines.append(re.sub(r"^[#>~*+=_-]", r"\\\g<0>", _text(description)))
    for heading, body in sections.items():
        lines += ["", f"## {heading}", "", *body] if body else []
    return "\n".join([*lines, ""])


def _row(key: str, schema: dict[str, Any]) -> str:
    each = schema["properties"][key]
    kind = each["type"] if isinstance(each["type"], str) else " or ".join(each["type"])
    conflicts = ", ".join(each.get("x-apexe-conflicts-with", ()))
    text = each.get("description", "") + (conflicts and f" Conflicts with: {conflicts}.")
    required = "yes" if key in schema.get("required", ()) else "no"
    return f"| `{_text(key)}` | {kind} | {required} | {_text(text)} |"
