summary: Look a name up in the DNS.
traits: readonly open_world
plain: -4, -6, -t TYPE, -p PORT
flags:
  -x ADDRESS: net
  -f FILE: read; net unknown
operands:
  "[NAME...]": net after=@; net skip=@*|+*|A|AAAA|MX|NS|TXT|CNAME|SOA|SRV|PTR|ANY|a|aaaa|mx|ns|txt|cname|soa|any
