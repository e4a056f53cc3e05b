"""Verdicts with their evidence. Refusals, audit records and `check` are views of these."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from apexe.core.effects import Effect, PathEffect
from apexe.core.text import printable

Verdict = Literal["allow", "ask", "deny"]
STRICTNESS: dict[Verdict, int] = {"allow": 0, "ask": 1, "deny": 2}


@dataclass(frozen=True, slots=True)
class Finding:
    """The verdict on one effect, and what decided it."""

    effect: Effect
    verdict: Verdict
    rule: str
    """Where the rule stands ("team.apx:21"), "default", or a stage's name. Never an input."""
    because: str = ""
    entry: str | None = None
    """The path inside a tree that decided, where it is not the tree's root."""
    certain: bool = True
    """False where the rule only may match."""

    def __str__(self) -> str:
        effect = self.effect
        what = f"{effect.kind} {self.entry}" if self.entry else str(effect)
        if not self.certain:
            text = f"{what} is not fully known before it runs, so {self.rule} may apply"
        else:
            outcome = {"allow": "is allowed by", "ask": "needs approval by", "deny": "is denied by"}
            rule = "the policy's default" if self.rule == "default" else self.rule
            text = f"{what} {outcome[self.verdict]} {rule}"
        if self.because:
            text += f": {self.because}"
        if self.entry and isinstance(effect, PathEffect) and effect.hint:
            way_out = effect.hint.replace("{}", self.entry.rpartition("/")[2])
            text += f" (to leave it out, {way_out})"
        return printable(text)

    def as_json(self) -> dict[str, Any]:
        subject = self.entry or self.effect.subject
        kind = self.effect.kind
        return {"kind": kind, "subject": subject, "verdict": self.verdict, "rule": self.rule}


@dataclass(frozen=True, slots=True)
class Decision:
    """The verdict on a whole call."""

    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    cause: str = ""
    """Why, where no finding says it: a stage's own refusal, or input that cannot be read."""
    error: str = ""
    """A fault of apexe's own, which always denies."""
    observed: tuple[Finding, ...] = ()
    """Findings that were recorded and not enforced."""

    @classmethod
    def of(cls, findings: Iterable[Finding], observed: Iterable[Finding] = ()) -> "Decision":
        """The strictest of the findings decides."""
        found = tuple(findings)
        verdict: Verdict = "allow"
        for finding in found:
            if STRICTNESS[finding.verdict] > STRICTNESS[verdict]:
                verdict = finding.verdict
        return cls(verdict, found, observed=tuple(observed))

    @property
    def deciding(self) -> Finding | None:
        """The finding that explains the verdict best: a certain one, and a rule before none."""
        return min(
            (finding for finding in self.findings if finding.verdict == self.verdict),
            key=lambda finding: (not finding.certain, finding.rule == "default"),
            default=None,
        )

    @property
    def reason(self) -> str:
        if self.cause or self.verdict == "allow":
            return self.cause
        return str(self.deciding or "")

    @property
    def known(self) -> bool:
        """Every program and every subject was resolved."""
        findings = self.findings + self.observed
        return not self.cause and all(finding.effect.resolved for finding in findings)

    def as_if_enforced(self) -> "Decision":
        """What the policy says, also while it only observes."""
        return Decision.of(self.findings + self.observed) if self.observed else self

    def by_effect(self) -> list[Finding]:
        """The strictest finding on each effect, where several stages had a say."""
        strictest: dict[int, Finding] = {}
        for finding in self.findings + self.observed:
            held = strictest.setdefault(id(finding.effect), finding)
            if STRICTNESS[finding.verdict] > STRICTNESS[held.verdict]:
                strictest[id(finding.effect)] = finding
        return list(strictest.values())

    def as_json(self) -> dict[str, Any]:
        answer = {
            "verdict": self.verdict,
            "reason": self.reason,
            "known": self.known,
            "effects": [finding.as_json() for finding in self.by_effect()],
        }
        if self.observed:
            answer["observed"] = Decision.of(self.observed).verdict
        if self.error:
            answer["error"] = self.error
        return answer
