summary: Make a temporary file or folder.
language: output.mktemp
plain: -d --directory, -u --dry-run, -q --quiet, -t, -p FOLDER, --tmpdir[=FOLDER], --suffix TEXT
operands:
  "[TEMPLATE]":
