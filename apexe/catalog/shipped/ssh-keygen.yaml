summary: Make and inspect SSH keys.
does: write value=~/.ssh/id_ed25519 unless f R F; is readonly if l y F
plain: -t TYPE, -b N, -C TEXT, -N TEXT, -P TEXT, -a N, -E HASH, -m FORMAT, -q, -l, -y, -p, -v, -o
flags:
  -f FILE: read; write unless l y F; write value={}.pub unless l y F p
  -F HOST: read value=~/.ssh/known_hosts unless f
  -R HOST: edit value=~/.ssh/known_hosts unless f
