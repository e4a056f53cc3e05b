summary: Search folders for files.
contained: true
traits: readonly idempotent
syntax: unbundled exact no-separator
language: find
plain: -H, -P, -E, -X, -s, -x, -O2, -O3, -name GLOB, -iname GLOB, -path GLOB, -ipath GLOB, -wholename GLOB,
  -iwholename GLOB, -regex PATTERN, -iregex PATTERN, -regextype TYPE, -lname GLOB, -ilname GLOB, -type TYPE,
  -xtype TYPE, -maxdepth N, -mindepth N, -depth, -xdev, -mount, -prune, -print, -print0, -printf FORMAT, -ls,
  -quit, -true, -false, -not, -o, -or, -a, -and, -empty, -size SIZE, -perm MODE, -user USER, -group GROUP,
  -uid N, -gid N, -nouser, -nogroup, -links N, -inum N, -samefile FILE, -fstype TYPE, -readable, -writable,
  -executable, -mtime N, -atime N, -ctime N, -Btime N, -mmin N, -amin N, -cmin N, -Bmin N, -used N,
  -newer FILE, -anewer FILE, -cnewer FILE, -daystart, -noleaf, -warn, -nowarn, -ignore_readdir_race,
  -context GLOB, -delete, -exec, -execdir, -ok, -okdir
flags:
  -L: follows
  -follow: follows
  -fprint FILE: write
  -fprint0 FILE: write
  -fls FILE: write
  -fprintf FILE FORMAT: write nth=1
  -files0-from FILE: read; list unknown
operands:
  "[FOLDER...]": list tree nofollow default=.; list if H
