summary: Print the machine's name.
traits: readonly idempotent
does: prints name
plain: -f --fqdn, -s --short, -d --domain, -i --ip-address, -I --all-ip-addresses, -A, -a
