summary: Make a virtual environment.
like: venv
flags:
  -p --python PYTHON: code match=*/*
