"""Effects in, verdict out, and the whole chain, beside other policy engines.

Each engine gets the same number of pattern rules, of which only the last matches.
"""

import asyncio

from apexe import Call, Effect, Engine, NetEffect, PathEffect, Result
from tests.bench.harness import Row, race, scratch_project

SIZES = (10, 100, 1000, 10000)


def ours(project, size, kind="tool"):
    pattern = {"tool": "svc{}.*", "read": "src/part{}/**/*.py", "net": "*.host{}.org"}[kind]
    (project / "p.apx").write_text(
        "\n".join(f'allow {kind} "{pattern.format(n)}"' for n in range(size))
    )
    engine, last = Engine.load(project / "p.apx"), size - 1
    effect = {
        "tool": Effect("tool", f"svc{last}.get"),
        "read": PathEffect("read", f"{project}/src/part{last}/a/b.py"),
        "net": NetEffect("net", f"api.host{last}.org"),
    }[kind]
    call = Call.new("t", effects=(effect,))
    assert engine.services.judge(call).verdict == "allow"
    return engine, lambda: engine.services.judge(call)


def apcore_acl(size):
    from apcore import ACL, ACLRule

    return ACL(
        [ACLRule(callers=["*"], targets=[f"svc{n}.*"], effect="allow") for n in range(size)], "deny"
    )


def peers(size):
    import casbin
    import cedarpy

    tool, acl = f"svc{size - 1}.get", apcore_acl(size)
    model = casbin.Model()
    model.load_model_from_text(
        "[request_definition]\nr = obj\n[policy_definition]\np = obj\n"
        "[policy_effect]\ne = some(where (p.eft == allow))\n[matchers]\nm = keyMatch(r.obj, p.obj)"
    )
    enforcer = casbin.Enforcer(model)
    model["p"]["p"].policy = [[f"svc{n}.*"] for n in range(size)]
    permit = 'permit(principal, action, resource) when {{ context.tool like "svc{}.*" }};'
    policies = cedarpy.PolicySet.from_str("\n".join(map(permit.format, range(size))))
    request = {
        "principal": 'U::"a"',
        "action": 'A::"a"',
        "resource": 'R::"a"',
        "context": {"tool": tool},
    }
    contenders = {
        "apcore": lambda: acl.check("a", tool),
        "pycasbin": lambda: enforcer.enforce(tool),
        "cedarpy": lambda: cedarpy.is_authorized(request, policies, "[]").allowed,
    }
    assert all(each() for each in contenders.values())
    return contenders


def chain(project):
    from apcore import Executor, Registry, module

    async def nothing(call):
        return Result()

    @module(id="svc9.get", registry=(registry := Registry()))
    async def get() -> dict:
        return {}

    engine, executor = ours(project, 10)[0], Executor(registry, acl=apcore_acl(10))
    calls = {
        "apexe": lambda: engine.call("svc9.get", {}, endpoint=nothing),
        "apcore": lambda: executor.call_async("svc9.get", {}),
    }

    async def many(call):
        for _ in range(50):
            await call()

    with asyncio.Runner() as runner:
        times = race(
            {name: lambda call=call: runner.run(many(call)) for name, call in calls.items()}
        )
    return Row(
        "seven stages around a no-op, audit on",
        times["apexe"] / 50,
        "apcore",
        times["apcore"] / 50,
        5,
    )


def measure():
    with scratch_project() as project:
        for size in SIZES:
            times = race({"apexe": ours(project, size)[1], **peers(size)}, rounds=5, batch=20)
            mine, fastest = times.pop("apexe"), min(times, key=times.get)
            yield Row(
                f"decision, {size:,} rules",
                mine,
                fastest,
                times[fastest],
                100 if size == 10000 else 2,
            )
        for kind in ("tool", "read", "net"):
            times = race({size: ours(project, size, kind)[1] for size in (10, 10000)}, batch=200)
            yield Row(
                f"decision on `{kind}`, 10,000 rules", times[10000], "itself at 10", times[10], 0.5
            )
        engines = {size: ours(project, size, "read")[0] for size in (10, 10000)}
        times = race(
            {
                size: lambda e=e: e.check("Read", {"file_path": "src/part9/a.py"})
                for size, e in engines.items()
            },
            batch=100,
        )
        yield Row("`Engine.check`, 10,000 rules", times[10000], "itself at 10", times[10], 0.5)
        yield chain(project)
