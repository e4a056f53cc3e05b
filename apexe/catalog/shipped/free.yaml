summary: Print how much memory is free.
traits: readonly
plain: -h --human, -m --mebi, -g --gibi, -k --kibi, -b --bytes, -t --total, -w --wide, -s --seconds N, -c --count N
