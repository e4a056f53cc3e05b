summary: Print the end of files.
like: head
plain: -f, --follow[=HOW], -F, -r, --retry, --pid N, -s --sleep-interval SECONDS, -b N
