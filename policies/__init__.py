"""The shipped policies, which `apexe:NAME` refers to."""
