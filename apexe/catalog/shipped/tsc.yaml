summary: Check and compile TypeScript.
syntax: exact unbundled
does: is readonly if noEmit; write value=. unless noEmit
plain: --noEmit, -w --watch, -b --build, --strict, --pretty, --skipLibCheck, --incremental, -d --declaration, --listFiles,
  -t --target NAME, -m --module NAME, --showConfig
flags:
  -p --project PATH: read
  --outDir FOLDER: write
  --outFile FILE: write
  -v --version: about
operands:
  "[FILE...]": read
