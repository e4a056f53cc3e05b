import hashlib
import json
import multiprocessing

from apexe.state.trail import GENESIS, AuditTrail


def verified(folder):
    """How many records there are, each bound to the one before."""
    previous, count = GENESIS, 0
    for file in [*sorted(folder.glob("audit.2*.jsonl")), *folder.glob("audit.jsonl")]:
        for line in file.read_bytes().splitlines():
            record = json.loads(line)
            assert record["prev"] == previous
            assert record["hash"] == hashlib.sha256(line.rpartition(b',"hash"')[0]).hexdigest()
            previous, count = record["hash"], count + 1
    return count


def write(path):
    trail = AuditTrail(str(path), max_bytes=40_000)
    for number in range(200):
        trail.append({"number": number})


def test_one_chain_across_processes_and_rotation(home):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.map(write, [home / "audit.jsonl"] * 4)
    assert verified(home) == 800
    assert {file.stat().st_mode & 0o777 for file in home.glob("audit*")} == {0o600}


def test_half_a_record_from_a_killed_writer_is_dropped(home):
    AuditTrail(str(home / "audit.jsonl")).append({"a": 1})
    with open(home / "audit.jsonl", "a") as file:
        file.write('{"v":1,"timest')
    AuditTrail(str(home / "audit.jsonl")).append({"a": 2})
    assert verified(home) == 2


def test_a_trail_of_rust_apexe_is_set_aside_whole(home):
    earlier = '{"timestamp":"2026-01-01T00:00:00.000Z","event":"execution"}\n'
    (home / "audit.jsonl").write_text(earlier)
    AuditTrail(str(home / "audit.jsonl")).append({"a": 1})
    assert [file.read_text() for file in home.glob("audit.earlier.*")] == [earlier]
    assert verified(home) == 1
