summary: Fill paragraphs.
contained: true
traits: readonly idempotent
plain: -w --width N, -g --goal N, -NUM, -s --split-only, -u --uniform-spacing, -c --crown-margin,
  -t --tagged-paragraph, -p --prefix TEXT
operands:
  "[FILE...]": read
