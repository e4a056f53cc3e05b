summary: Pack files into a zip archive.
syntax: exact
language: tar.zip
plain: -r -R --recurse-paths, -q --quiet, -v --verbose, -j --junk-paths, -u --update, -f --freshen, -m --move,
  -d --delete, -y --symlinks, -X, -D, -0, -1, -6, -9, -e --encrypt, -P --password TEXT, -FS --filesync, -T --test
does: follows unless symlinks
flags:
  -x --exclude GLOB: exclude
  -i --include GLOB: repeats
  -@: read unknown; named from_input
  -TT --unzip-command COMMAND: shell appends
  -O --out FILE: write
operands:
  ARCHIVE: write stream
  "[FILE...]": read tree if recurse_paths unless delete; delete tree if recurse_paths only if move
