summary: Print the date and time.
contained: true
traits: readonly
language: output.date
plain: -u --utc --universal, -d --date TEXT, -R --rfc-email, -I --iso-8601[=PART], --rfc-3339 PART,
  -r --reference FILE, -j, -v CHANGE, --debug
flags:
  -f --file FILE: read unless j
  -s --set TIME: write value=/etc/adjtime
operands:
  "[FORMAT...]": write match=[0-9]* value=/etc/adjtime unless j
