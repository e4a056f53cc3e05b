summary: Show what the machine is busy with.
traits: readonly
plain: -b, -n N, -d SECONDS, -p LIST, -u USER, -U USER, -c, -H, -i, -o FIELD, -l N, -w[N], -1, -S
