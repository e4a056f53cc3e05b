summary: Apply a patch in the format of coding agents.
syntax: ordered lenient
language: launchers.apply_patch
operands:
  "[PATCH]":
