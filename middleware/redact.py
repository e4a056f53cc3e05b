"""Masks keys and tokens in a tool's output before the model sees it. RE2 keeps this linear."""

from dataclasses import replace
from typing import Any

import re2

from apexe import Call, Middleware, Next, Result

MASK = "[REDACTED]"

SECRETS = (
    r"(?s:-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|xox[abeprs]-|[sr]k_live_|sk-|AIza)[\w-]{20,}",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
)
# What stands before a secret, and the secret.
LABELLED = (
    (r"(?i:authorization[\"']?\s*[:=]\s*[\"']?(?:bearer|basic|token) )", r"[\w.~+/=-]{8,}"),
    (r"://[^/\s:@]+:", r"[^/\s@]{3,}(@)"),
    (r"[A-Z0-9_]*(?:TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|ACCESS_KEY)=[\"']?", r"[^\s\"'$<{]{6,}"),
    (
        r"(?i:(?:token|secret|password|api_?key|access_key)[\"']?\s*[:=]\s*[\"'])",
        r"[^\s\"'$<{]{8,}",
    ),
)
_LABEL = re2.compile(r"(?i).*(?:token|secret|password|api_?key|access_key)")


class Redact(Middleware):
    wraps_execution = True
    waits = False
    schema = {
        "patterns": {"type": "list", "schema": {"type": "string", "empty": False}, "default": []}
    }

    def setup(self) -> None:
        options = re2.Options()
        options.log_errors = False
        try:
            whole = "|".join(f"(?:{each})" for each in (*SECRETS, *self.options["patterns"]))
            self.passes = [(re2.compile(whole.encode(), options), MASK.encode())]
        except re2.error as error:
            raise ValueError(f"bad regular expression: {error.args[0].decode()}") from None
        for label, secret in LABELLED:
            kept = rf"\1{MASK}\2" if secret.endswith(")") else rf"\1{MASK}"
            self.passes.append((re2.compile(f"({label}){secret}".encode()), kept.encode()))

    async def __call__(self, call: Call, next: Next) -> Result:
        result = await next(call)
        stdout, stderr, value = map(self.masked, (result.stdout, result.stderr, result.value))
        return replace(result, stdout=stdout, stderr=stderr, value=value)

    def masked(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.masked(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.masked(each, key) for each in value]
        if not isinstance(value, str) or not value:
            return value
        if key.isascii() and _LABEL.fullmatch(key) and len(value) >= 8:
            return MASK
        text = value.encode(errors="replace")
        for pattern, replacement in self.passes:
            text = pattern.sub(replacement, text)
        return text.decode(errors="replace")
