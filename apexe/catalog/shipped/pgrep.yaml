summary: Find processes by name.
traits: readonly
does: prints number unless list_name list_full delimiter
plain: -f --full, -l --list-name, -a --list-full, -x --exact, -n --newest, -o --oldest, -c --count, -i --ignore-case,
  -u --euid USER, -U --uid USER, -P --parent LIST, -v --inverse, -d --delimiter TEXT, -g --pgroup LIST
operands:
  "[PATTERN]":
