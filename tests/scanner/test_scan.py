"""Scanning, and the faults of Rust apexe that concern it. A number is a fault's in its contract."""

import asyncio
import json

import pytest
import yaml

from apexe import Engine, Refused, signals
from apexe.cache import Cache
from apexe.scanner.scan import Scan

GROUP = "Usage: NAME [-C DIR] COMMAND\n\nCommands:\n  cat-file   Show it\n  delete     Lose it\n  list       List it\n\nOptions:\n  -C DIR   Start there"
OVERLAY = {"schema_version": "1.0", "command": "vault", "variant": "unknown"}


def call(tool, args):
    return asyncio.run(Engine.load("permissive").call(tool, args)).stdout.strip()


def overlay(home, **fields):
    (home / ".apexe/overlays").mkdir(parents=True, exist_ok=True)
    (home / ".apexe/overlays/vault.json").write_text(json.dumps(OVERLAY | fields))


def test_types_secrets_and_escalation_are_inferred(program, scan, binding):
    program()
    scan("vault")
    made = binding("cli.vault")
    properties = made["input_schema"]["properties"]
    assert properties["file"]["items"]["x-apexe-path"] and properties["output"]["x-apexe-path"]
    assert properties["token"]["x-sensitive"]
    assert made["annotations"]["extra"]["x-apexe-escalating-params"] == ["force"]


def test_3_4_ids_are_legal_and_words_stand_in_order(program, scan):
    program(
        help=GROUP,
        before='case "$1" in cat-file) [ "$2" = --help ] && exec echo "Usage: vault cat-file NAME";; esac',
    )
    assert [each["id"] for each in scan("vault")["commands"]] == [
        "cli.vault.cat_file",
        "cli.vault.delete",
        "cli.vault.list",
    ]
    assert call("cli.vault.cat_file", {"name": "a", "C": "."}) == "-C . cat-file a"


def test_5_6_7_8_arguments_are_rendered_as_the_program_reads_them(program, scan):
    program(
        help="Usage: NAME [OPTION]... FROM TO\n  -l   long\n  --color[=WHEN]  colour\n  --time=N  limit"
    )
    scan("vault")
    args = {"to": "--output=x", "from": "a | 'b'", "l": True, "color": "never", "time": 1}
    assert call("cli.vault", args) == "-l --color=never --time 1 -- a | 'b' --output=x"


def test_9_10_annotations(scan, binding):
    scan("env", "cat")
    assert binding("cli.env")["annotations"]["destructive"]
    assert binding("cli.cat")["annotations"]["readonly"]


def test_14_a_binding_without_markers_is_still_guarded(program, project, home):
    program()
    (home / ".apexe/bindings").mkdir(parents=True)
    old = {
        "module_id": "cli.vault",
        "target": f"exec://{home}/bin/vault vault",
        "input_schema": {"properties": {"file": {"type": "string"}}},
    }
    (home / ".apexe/bindings/a.binding.yaml").write_text(yaml.dump({"bindings": [old]}))
    assert call("cli.vault", {"file": "a"}) == "--file a"
    with pytest.raises(Refused, match="credentials"):
        call("cli.vault", {"file": "keys/id_ed25519"})


def test_15_16_a_corrected_overlay_shows_through_a_warm_cache(program, scan, binding, home):
    program()
    scan("vault")
    overlay(home, mode="authoritative", annotations={"destructive": True})
    assert scan("vault")["tools"][0]["cached"]
    assert binding("cli.vault")["annotations"]["destructive"]
    assert binding("cli.vault")["input_schema"]["properties"]["file"]["items"]["x-apexe-path"]


def test_the_strongest_overlay_that_fits_wins(program, scan, home):
    program(before='[ "$1" = --version ] && exec echo vault 2.5')
    flags = [{"long": "--only", "type": "boolean"}]
    for match, fits in (
        ({"version_range": ">=2,<3"}, True),
        ({"version_range": "<2"}, False),
        ({"platform": ["plan9"]}, False),
        ({"probe": {"args": ["x"], "expect": "failure"}}, False),
    ):
        overlay(home, mode="authoritative", match=match, flags=flags)
        first = scan("vault")["grammar"][0]["flags"][0]
        assert (first["spellings"] == ["--only"]) == (first["confidence"] == "verified") == fits


def test_17_a_second_scan_keeps_the_users_rules(program, scan, home):
    program(help=GROUP)
    mine = {"callers": ["*"], "targets": ["cli.vault.delete"], "effect": "allow"}
    (home / ".apexe").mkdir()
    (home / ".apexe/acl.yaml").write_text(
        "# mine\n" + yaml.dump({"default_effect": "allow", "rules": [mine]})
    )
    scan("vault")
    scan("cat")
    acl = yaml.safe_load((home / ".apexe/acl.yaml").read_text())
    assert (acl["default_effect"], acl["rules"][0]) == ("allow", mine)
    assert [rule["targets"] for rule in acl["rules"][1:]] == [
        ["cli.vault.list", "cli.cat"],
        ["cli.vault.delete"],
    ]
    assert (home / ".apexe/acl.yaml.before-scan").read_text().startswith("# mine")


def test_27_29_one_program_costs_only_itself(program, apexe, home):
    program()
    program("stuck", before="sleep 60")
    done = apexe(
        "scan",
        "stuck",
        "absent",
        "vault",
        "--timeout",
        "0.5",
        "--format",
        "json",
        "--log-level",
        "debug",
    )
    assert done.returncode == 1
    assert [each["name"] for each in json.loads(done.stdout)["tools"]] == ["vault"]
    assert "stuck did not end" in done.stderr
    assert "cli.vault" in apexe("list").stdout


def test_28_help_text_cannot_break_a_skill(program, scan, home):
    program(help='Usage: NAME\nKeeps: "files"\u2028--- safe.\n\n  -a  one | two\tthree')
    scan("vault", "--skills-dir", home)
    front = (home / ".claude/skills/cli.vault/SKILL.md").read_text().split("---\n")[1]
    assert yaml.safe_load(front) == {"name": "cli.vault", "description": 'Keeps: "files" --- safe.'}


def test_probes_are_kept_away_from_the_user_and_a_warm_scan_has_one(program, home, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "x")
    program(before='touch "$HOME/litter" litter; [ -z "$API_TOKEN" ] || exit 1; cat')
    probes = []
    observer = signals.scan_probed.connect(lambda name, argv: probes.append(argv[1:]))
    try:
        for edited in (False, False, True):
            if edited:
                program()
            Scan(Cache(str(home / "cache"))).run(["vault"])
    finally:
        signals.scan_probed.disconnect(observer)
    assert probes == [["--version"], ["--help"], ["--version"], ["--version"], ["--help"]]
    assert not list(home.glob("litter"))


def test_only_a_reviewed_overlay_makes_a_program_known(program, scan, apexe, project, home):
    def judged(text):
        answer = json.loads(apexe("check", text, "--format", "json").stdout)
        return answer["verdict"], answer["known"]

    program()
    scan("vault", "--starter-overlay")
    assert (judged("vault README.md"), judged("vault -o .env a")) == (
        ("ask", False),
        ("deny", False),
    )
    path = home / ".apexe/overlays/vault.yaml"
    reviewed = (
        path.read_text().replace("draft: true\n", "").replace("FILE...: edit", "FILE...: read")
    )
    path.write_text(reviewed + "  traits: readonly\n")
    assert (judged("vault README.md"), judged("vault .env")) == (("allow", True), ("deny", True))


def test_a_further_scan_rewrites_only_what_differs(program, scan, home):
    program(help=GROUP)
    scan("vault")
    files = [*sorted((home / ".apexe/bindings").iterdir()), home / ".apexe/acl.yaml"]
    texts, inode = [each.read_text() for each in files], files[0].stat().st_ino
    files[1].write_text("edited")
    files[2].unlink()
    files[3].write_text("default_effect: deny\nrules: []")
    assert scan("vault")["tools"][0]["cached"]
    assert [each.read_text() for each in files] == texts
    assert files[0].stat().st_ino == inode


def test_a_new_version_behind_the_same_file_is_probed_again(program, scan, home):
    program(before=f'[ "$1" = --version ] && exec cat {home}/version')
    cached = []
    for version in ("1.0", "1.0", "1.1"):
        (home / "version").write_text(version)
        cached.append(scan("vault")["tools"][0]["cached"])
    assert cached == [False, True, False]
