import pytest
from apexe.middleware.redact import Redact

from apexe import Result
from apexe.testing import run_stage


def test_a_limit_holds_for_each_caller_across_hook_processes(apexe, project, home):
    (home / "p.apx").write_text("default allow chain { acl rate_limit(calls: 2, per: 1h) }")
    calls = ("a", "a", "a", "b")
    assert [
        apexe(
            "hook", "generic", "--policy", home / "p.apx", "--tool", "t", "--caller", each
        ).returncode
        for each in calls
    ] == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("key AKIA" + "A" * 16 + " é", "key [REDACTED] é"),
        ("ghp_" + "a" * 36, "[REDACTED]"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\n.", "[REDACTED]\n."),
        ("DB_PASSWORD=hunter22\n", "DB_PASSWORD=[REDACTED]\n"),
        ('{"api_key": "0123456789"}', '{"api_key": "[REDACTED]"}'),
        ("postgres://app:hunter2@db/x", "postgres://app:[REDACTED]@db/x"),
        ("Authorization: Bearer abcdefghij", "Authorization: Bearer [REDACTED]"),
        ("order-123", "[REDACTED]"),
        ("token = read_token(path); TOKEN=$OTHER", "token = read_token(path); TOKEN=$OTHER"),
        ("eyJ" * 300_000, "eyJ" * 300_000),
    ],
    ids=lambda text: text[:12],
)
def test_redact(text, masked):
    async def tool(call):
        return Result(stdout=text, value={"content": [{"text": text}]})

    result = run_stage(Redact, options={"patterns": [r"order-\d+"]}, next=tool).result
    assert result.stdout == result.value["content"][0]["text"] == masked
