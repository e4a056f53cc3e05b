summary: Build a Java project.
syntax: exact
does: project
plain: -q --quiet, -B --batch-mode, -o --offline, -X, -e, -U, -P PROFILES, -pl --projects LIST, -am, -T N
flags:
  -D SETTING: code match=exec.*|*argLine*|jvm=*
  -f --file FILE: read
operands:
  "[GOAL...]": "net match=deploy|release:* unknown; code match=*:*"
