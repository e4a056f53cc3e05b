summary: Pack or unpack an archive.
syntax: dashless
language: tar
does: is readonly if list compare to_stdout
plain: -c --create, -x --extract --get, -t --list, -r --append, -u --update, -d --compare --diff, --delete,
  -A --concatenate, -f --file ARCHIVE, -C --directory --cd FOLDER, -v --verbose, -z --gzip --gunzip, -j --bzip2,
  -J --xz, -Z --compress, --zstd, --lzma, --lzip, -a --auto-compress, -p --preserve-permissions --same-permissions,
  -k --keep-old-files, -m --touch, -o, -O --to-stdout, -P --absolute-names, -S --sparse, -w, -W --verify,
  --strip-components N, --transform --xform EXPRESSION, --one-top-level[=FOLDER], --[no-]recursion, --null,
  --wildcards, --no-wildcards, --owner USER, --group GROUP, --mode MODE, --mtime TIME, --sort ORDER,
  --numeric-owner, --no-same-owner, --same-owner, --no-same-permissions, --overwrite, --skip-old-files,
  --remove-files, --one-file-system, --totals, -H --format FORMAT, --xattrs, --no-xattrs, --acls, --force-local,
  --ignore-failed-read, --warning KEYWORD, --checkpoint[=N], --exclude-vcs, --exclude-caches, -N --newer DATE,
  --exclude-vcs-ignores, -i --ignore-zeros, -b --blocking-factor N, --show-transformed-names
flags:
  --exclude GLOB: exclude; repeats
  -X --exclude-from FILE: read
  -T --files-from FILE: read; read unknown unless extract list
  -h --dereference: follows
  -g --listed-incremental FILE: edit
  --index-file FILE: write
  -I --use-compress-program COMMAND: shell
  --to-command COMMAND: shell
  --checkpoint-action ACTION: code
  -F --info-script --new-volume-script COMMAND: shell
  --rsh-command PROGRAM: run
operands:
  "[MEMBER...]":
