"""Plain data as YAML. Feeding libyaml events is several times quicker than `yaml.dump`."""

import json
import re
from functools import lru_cache
from typing import Any

import yaml

# Anything else is quoted, since some reader would take it for a number, a date or a boolean.
_ONLY_TEXT = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)(?:[a-z/]|--|-[a-z])", re.I)
_MAP = yaml.MappingStartEvent(None, None, True), yaml.MappingEndEvent()
_LIST = yaml.SequenceStartEvent(None, None, True), yaml.SequenceEndEvent()


def as_yaml(data: Any) -> str:
    events: list[yaml.Event] = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]

    def add(value: Any) -> None:
        if isinstance(value, dict):
            events.append(_MAP[0])
            for key, item in value.items():
                events.append(_scalar(key))
                add(item)
            events.append(_MAP[1])
        elif isinstance(value, list):
            events.append(_LIST[0])
            for item in value:
                add(item)
            events.append(_LIST[1])
        else:
            events.append(_scalar(value))

    add(data)
    events += yaml.DocumentEndEvent(), yaml.StreamEndEvent()
    return str(yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=1000))


@lru_cache(maxsize=4096, typed=True)
def _scalar(value: str | float | None) -> yaml.ScalarEvent:
    if isinstance(value, str):
        return yaml.ScalarEvent(None, None, (bool(_ONLY_TEXT.match(value)), True), value)
    return yaml.ScalarEvent(None, None, (True, False), json.dumps(value))
