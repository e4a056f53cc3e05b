"""Loading a policy in each syntax, and `check --batch`, as whole processes."""

import json

from tests.bench.harness import Row, process, race, scratch_project

RULES = (
    'allow read "src/part{0}/**/*.py"',
    'ask run "tool{0} deploy" when caller.id == "ci{0}"',
    'deny net "*.host{0}.org" because "it is not ours"',
    'allow tool "mcp:server{0}/get_*"',
)


def measure():
    with scratch_project() as project:

        def checking(name, cached):
            def run():
                if not cached:
                    for each in project.parent.glob(f".apexe/cache/*{name}*"):
                        each.unlink()
                process("apexe", "check", "--policy", name, "--batch", input=b"")()

            return run

        for size in (1000, 10_000):
            rules = (RULES[number % len(RULES)].format(number) for number in range(size))
            (project / f"{size}.apx").write_text("\n".join(rules))
            converted = process(
                "apexe", "policy", "convert", "--to", "yaml", f"{size}.apx"
            )().stdout
            (project / f"{size}.yaml").write_bytes(converted)
        for what, syntax, cached in (
            ("an edited `.apx`", "apx", False),
            ("an edited YAML policy", "yaml", False),
            ("an unchanged policy", "apx", True),
        ):
            runs = {size: checking(f"{size}.{syntax}", cached) for size in (1000, 10_000)}
            small, large = race(runs, rounds=2).values()
            yield Row(f"loading {what}, 10,000 rules", large, "itself at 1,000", small, 1 / 11)

        commands = ("cat src/{}.py | wc -l", "git log -n {}", "rm -r build/{} && make", "tool{} -x")
        lines = (json.dumps({"command": commands[n % 4].format(n)}) for n in range(4000))
        batch = process("apexe", "check", "--batch", input="\n".join(lines).encode())
        yield Row("a line of `check --batch`", race({0: batch}, rounds=2)[0] / 4000)
