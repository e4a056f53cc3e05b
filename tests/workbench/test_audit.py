import contextlib
import multiprocessing
import os
import random
import resource
import signal
import subprocess
import time

from apexe import Refused, signals, tracing
from apexe.state.trail import AuditTrail
from apexe.workbench.records import records, trail_files, verify


def test_any_change_removal_or_reordering_is_noticed(home):
    path = home / "audit.jsonl"
    for number in range(6):
        AuditTrail(str(path)).append({"n": number})
    lines, head = path.read_bytes().splitlines(True), verify([str(path)]).head

    def fault(changed):
        path.write_bytes(b"".join(changed))
        return verify([str(path)], head=head).fault

    assert not fault(each.replace(b"\n", b"\r\n") for each in lines)
    for n in range(6):
        assert f":{n + 1}: this record was changed" in fault(
            [*lines[:n], lines[n].replace(b'"n":', b'"m":'), *lines[n + 1 :]]
        )
        assert fault(lines[:n] + lines[n + 1 :])
        assert n == 0 or fault([*lines[: n - 1], lines[n], lines[n - 1], *lines[n + 1 :]])


def test_sixteen_writers_are_killed_while_the_disk_fills(load, home):
    engine = load("default allow chain { audit acl }")

    def work():
        # A limit on a file's size gives the short and failed writes of a full disk.
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
        ran = os.open(home / "ran", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        for number in range(300):
            with contextlib.suppress(Refused):
                engine.admit(tool := f"{os.getpid()}.{number}")
                os.write(ran, f"{tool}\n".encode())

    workers = [multiprocessing.get_context("fork").Process(target=work) for _ in range(16)]
    for worker in workers:
        worker.start()
        if random.Random(worker.name).random() < 0.5:
            time.sleep(0.005)
            worker.kill()
    for worker in workers:
        worker.join()
    files = trail_files(str(home / ".apexe/audit.jsonl"))
    assert not verify(files).fault
    assert os.path.getsize(files[0]) > 399_000
    assert set((home / "ran").read_text().split()) <= {each["module_id"] for each in records(files)}


def test_show_stats_and_follow_across_rotation(load, apexe, capfd):
    engine = load(
        'default allow deny tool "bad" chain { audit(rotate: 1KiB, also: ["stderr", "syslog"]) acl }'
    )
    for tool in ("good", "bad") * 5:
        with contextlib.suppress(Refused):
            engine.admit(tool)
    assert capfd.readouterr().err.count('"module_id": "bad"') == 5
    assert apexe("audit", "verify").stdout.startswith("10 records verify")
    assert (
        apexe("audit", "show", "--verdict", "deny", "--since", "1h").stdout.count(
            "bad: deny policy.apx:1"
        )
        == 5
    )
    assert "5      deny     policy.apx:1  bad" in apexe("audit", "stats").stdout
    with subprocess.Popen(
        ["apexe", "audit", "show", "--follow", "--tool", "late*"], stdout=subprocess.PIPE, text=True
    ) as following:
        for number in range(8):
            engine.admit(f"late{number}")
            assert f"late{number}" in following.stdout.readline()
        following.kill()


def test_a_trace_has_a_span_for_each_stage(load, monkeypatch):
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    for each in vars(signals).values():
        if isinstance(each, signals.Signal):
            monkeypatch.setattr(each, "receivers", {})
            monkeypatch.setattr(each, "_by_sender", type(each._by_sender)(set))
    provider, exported = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exported))
    tracing.start(provider.get_tracer("test"))
    load("default allow chain { audit acl }").admit("t")
    spans = exported.get_finished_spans()
    assert [span.name for span in spans] == ["path_guard", "acl", "audit", "apexe.call"]
    assert spans[0].parent.span_id == spans[1].context.span_id
