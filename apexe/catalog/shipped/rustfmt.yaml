summary: Format Rust.
traits: readonly idempotent
plain: --check, --edition YEAR
operands:
  "[FILE...]": read; write unless check
