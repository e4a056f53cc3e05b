summary: Go back to a remembered folder.
like: pushd
