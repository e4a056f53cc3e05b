# Other names of a program. A name with `*` is a glob.
egrep: grep
fgrep: grep
ggrep: grep
python3: python
python3.*: python
