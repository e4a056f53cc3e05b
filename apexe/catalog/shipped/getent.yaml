summary: Look entries up in the system's databases.
traits: readonly idempotent
operands:
  DATABASE: read match=*shadow value=/etc/{}; net match=*hosts* unknown
  "[KEY...]":
