summary: Read all input, then write it to a file.
like: tee
