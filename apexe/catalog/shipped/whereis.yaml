summary: Print where programs and their manuals are.
like: which
