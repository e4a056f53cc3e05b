summary: Say what kind of data files hold.
traits: readonly idempotent
plain: -b --brief, -i -I --mime, --mime-type, --mime-encoding, -L --dereference, -h --no-dereference,
  -z --uncompress, -k --keep-going, -s --special-files, -N --no-pad, -0 --print0, -F --separator TEXT
flags:
  -f --files-from FILE: read; read unknown
  -m --magic-file FILE: read split=':'
operands:
  "[FILE...]": read
