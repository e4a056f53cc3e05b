"""Files scanned modules in `acl.yaml`, beside the user's own rules."""

import json
import os
from collections.abc import Mapping

from apexe.policy.acl_file import read_acl
from apexe.scanner.yaml_text import as_yaml

_GENERATED = {
    "readonly": ("allow", "Auto-allow readonly CLI commands"),
    "destructive": ("deny", "Block destructive CLI commands by default"),
    "open-world": ("deny", "Block open-world CLI commands by default"),
}


def merged_acl(path: str, risks: Mapping[str, str]) -> str | None:
    """The file with the scanned modules filed anew and all else kept, or None for no change."""
    document = read_acl(path) if os.path.exists(path) else None
    before = document.data if document else {"default_effect": "deny", "rules": []}
    acl = json.loads(json.dumps(before))
    for kind, (effect, description) in _GENERATED.items():
        rule = next((each for each in acl["rules"] if each.get("description") == description), None)
        if rule is None:
            acl["rules"].append(
                rule := {
                    "callers": ["*"],
                    "targets": [],
                    "effect": effect,
                    "description": description,
                }
            )
        filed = {name for name, risk in risks.items() if risk == kind}
        kept = [each for each in rule["targets"] if each not in risks or each in filed]
        rule["targets"] = [*kept, *sorted(filed.difference(kept))]
    acl["rules"] = [rule for rule in acl["rules"] if rule["targets"]]
    return None if document and acl == before else as_yaml(acl)
