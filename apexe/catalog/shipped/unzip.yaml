summary: Unpack a zip archive.
does: is readonly if l t p c v Z
plain: -l, -t, -p, -c, -v, -Z, -1, -q, -o, -n, -u, -f, -j, -a, -C, -x, -P TEXT, -d FOLDER
operands:
  ARCHIVE:
    - read if l t p c v Z
    - unpack under=d unless l t p c v Z j
    - unpack under=d flat if j unless l t p c v Z
  "[MEMBER...]":
