summary: Run a project's JavaScript tests.
syntax: exact
does: project
plain: -t --testNamePattern PATTERN, --coverage, --watch, --watchAll[=WHEN], -i --runInBand, --verbose, --silent, --ci, --bail,
  -u --updateSnapshot --update, --passWithNoTests, --run, --reporter NAME
flags:
  -c --config FILE: read
  --outputFile FILE: write
operands:
  "[TEST...]": read match=*/*|*.*
