summary: Split a file into pieces.
plain: -l --lines N, -b --bytes SIZE, -C --line-bytes SIZE, -n --number CHUNKS, -a --suffix-length N, -d,
  -x, --numeric-suffixes[=FROM], --additional-suffix TEXT, -e --elide-empty-files, --verbose, -NUM,
  -t --separator CHARACTER, -u --unbuffered, -p PATTERN
flags:
  --filter COMMAND: shell
operands:
  "[INPUT]": read
  "[PREFIX]": write default=x value={}aa
