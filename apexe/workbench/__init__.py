"""Tools for those who keep a policy: lint, format, convert, compare, draft, and read the trail."""
