summary: The Java runtime.
syntax: ordered unbundled exact
does: project
plain: -cp -classpath --class-path PATH, -ea
flags:
  -jar FILE: read; last
  -version --version: about
operands:
  "[ARGUMENT...]":
