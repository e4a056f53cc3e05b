summary: Keep two trees of files the same.
needs: read value=~/.ssh
traits: idempotent
syntax: exact
does: is readonly if dry_run list_only
plain: -r --recursive, -v --verbose, -q --quiet, -z --compress, -h --human-readable, -P, --progress, --partial,
  -l --links, -p --perms, -t --times, -g --group, -o --owner, -D, -H --hard-links, -A --acls, -X --xattrs,
  -c --checksum, -u --update, -n --dry-run, -i --itemize-changes, -x --one-file-system, -S --sparse, -W --whole-file,
  -m --prune-empty-dirs, -O --omit-dir-times, -R --relative, -d --dirs, -C --cvs-exclude, --stats, --inplace,
  --size-only, --ignore-existing, --existing, --numeric-ids, --bwlimit RATE, --timeout SECONDS, --info FLAGS,
  --chmod MODE, --chown OWNER, --max-size SIZE, --min-size SIZE, --no-perms, --no-owner, --no-group, --mkpath,
  --list-only, --include GLOB, --remove-source-files, -0 --from0, -E --executability, -I --ignore-times, --force
flags:
  -a --archive: implies recursive
  -L --copy-links: follows
  -k --copy-dirlinks: follows
  --copy-unsafe-links: follows
  --exclude GLOB: exclude unless include include_from filter; repeats
  --exclude-from FILE: read
  --include-from FILE: read
  -f --filter RULE: read unknown match=.*|merge*|dir-merge*
  --files-from FILE: read; read unknown
  --delete --del --delete-before --delete-during --delete-after --delete-delay: escalates
  --delete-excluded: escalates; delete unknown
  --log-file FILE: write
  --password-file FILE: read
  --link-dest FOLDER: read tree
  --port PORT: port
  -e --rsh COMMAND: code skip='ssh|ssh -p [0-9][0-9]|ssh -p [0-9][0-9][0-9][0-9]'
  --rsync-path COMMAND: code
operands:
  SOURCE...: copy remote slash tree if recursive; delete tree only if remove_source_files
  DESTINATION:
    - destination remote unless delete relative dry_run
    - destination remote prune if delete unless relative dry_run
    - destination remote parents if relative unless dry_run
    - delete tree remote only if relative+delete
    - list remote if dry_run
