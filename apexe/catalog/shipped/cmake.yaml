summary: Configure and build a project.
syntax: exact
does: project
plain: -G NAME, -j --parallel[=N], -t --target NAME, --config NAME, --preset NAME, --fresh, -v --verbose
flags:
  -S FOLDER: read
  -B FOLDER: write
  --build FOLDER: write
  -D SETTING: code match=*LAUNCHER*|*COMPILER=*|*INCLUDE*|*_FILE*
  -E: code; last
  -P FILE: read; code
  --install FOLDER: write unknown
operands:
  "[FOLDER...]": read
