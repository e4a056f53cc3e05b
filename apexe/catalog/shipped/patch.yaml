summary: Apply a diff.
plain: -p --strip N, -R --reverse, -N --forward, -f --force, -t --batch, -s --silent --quiet, -u --unified,
  -c --context, -l --ignore-whitespace, -F --fuzz N, -b --backup, -E --remove-empty-files, --dry-run,
  --verbose, --binary, --no-backup-if-mismatch, --merge[=STYLE]
does: patch value=- strip=strip unless input patch original dry_run
flags:
  -i --input FILE: patch strip=strip unless original dry_run; read if original dry_run
  -d --directory FOLDER: chdir
  -o --output FILE: write stream
  -r --reject-file FILE: write stream
  -e --ed: code
operands:
  "[ORIGINAL]": edit
  "[PATCH]": read
