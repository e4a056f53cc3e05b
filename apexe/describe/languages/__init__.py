"""Sub-languages that programs take as arguments."""
