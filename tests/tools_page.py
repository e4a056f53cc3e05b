"""Writes docs/tools.md from the tool map: `python -m tests.tools_page`."""

from pathlib import Path

from apexe.describe.tool_map import tool_table

PAGE = Path(__file__).parents[1] / "docs/tools.md"
INTRODUCTION = """# Host tools

What each host's tools are taken to do. This page is generated from `apexe/describe/tools.yaml`.
Names match exactly. Where no host is named, those of `claude` apply, and those of `any` always do.

Each clause is an action and its argument; `a|b` is whichever is given, and `?` marks an optional one.

| action | effects |
|---|---|
| `read`, `write`, `edit`, `delete`, `net`, `use` | That effect. `edit` reads and writes. |
| `shell`, `code` | Those of the shell text; an unknown `run`. |
| `list`, `glob` | Reads the folder. |
| `search`, `many` | Reads the tree, after the filter. A search skips what git ignores. |
| `patch`, `diff` | Changes each file that the patch names. |
| `urls`, `source` | Contacts each URL in the text; reads a path or contacts a URL. |
| `resource` | Calls the tool `mcp:SERVER/resources/read`, and reads a `file:` URI. |
| `move`, `inside` | Moves a tree; reads each path inside a folder. |
| `none`, `gated`, `needs` | Nothing; needs an `allow tool` too; one of these arguments must be given. |
"""


def page():
    lines = [INTRODUCTION.rstrip()]
    for host, groups in tool_table().items():
        lines += ["", f"## {host}", "", "| tools | do |", "|---|---|"]
        lines += [
            "| {} | `{}` |".format(
                ", ".join(f"`{name}`" for name in names.split()), clauses.replace("|", "\\|")
            )
            for names, clauses in groups.items()
        ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
