"""The JSON Schema of the YAML syntax, from the Cerberus schemas that its reader checks with."""

from typing import Any

from apexe.policy import yaml_form

_TYPES = {"dict": "object", "list": "array"}


def _of_rules(rules: dict[str, Any]) -> dict[str, Any]:
    kind = rules["type"]
    schema: dict[str, Any] = {
        "type": [_TYPES.get(each, each) for each in kind]
        if isinstance(kind, list)
        else _TYPES.get(kind, kind)
    }
    if "allowed" in rules:
        schema["enum"] = rules["allowed"]
    if "valuesrules" in rules:
        schema["additionalProperties"] = _of_rules(rules["valuesrules"])
    return schema


def _of_map(keys: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {key: _of_rules(each) for key, each in keys.items()},
        "required": [key for key, rules in keys.items() if rules.get("required")],
        "additionalProperties": False,
    }


def json_schema() -> dict[str, Any]:
    schema, fixture = _of_map(yaml_form.POLICY), _of_map(yaml_form.FIXTURE)
    parts, cases = schema["properties"], {"type": "array", "items": _of_map(yaml_form.CASE)}
    parts["rules"]["items"] = _of_map(yaml_form.RULE)
    parts["chain"]["items"] = {
        "anyOf": [
            {"type": "string"},
            _of_map(yaml_form.STAGE) | {"additionalProperties": {"type": ["object", "null"]}},
        ]
    }
    fixture["properties"]["cases"] = cases
    parts["tests"]["additionalProperties"] = {"anyOf": [cases, fixture]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "apexe policy",
        **schema,
    }
