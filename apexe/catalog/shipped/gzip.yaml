summary: Compress files.
contained: true
does: is readonly if stdout test list
plain: -c --stdout --to-stdout, -d --decompress --uncompress, -k --keep, -f --force, -q --quiet,
  -v --verbose, -t --test, -l --list, -n --no-name, -r --recursive, -1 --fast, -9 --best, -NUM, --rsyncable
flags:
  -S --suffix SUFFIX: write unknown
  -N --name: write anything value=. if decompress
operands:
  "[FILE...]":
    - read tree if recursive
    - delete tree if recursive unless stdout keep test list
    - write value={}.gz unless stdout decompress test list recursive
    - write value={stem} if decompress unless stdout test list recursive
    - write anything if recursive unless stdout test list
