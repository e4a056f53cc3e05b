"""apexe as a library: judge a call, run a module, and be refused.

`cli.cat` is an everyday module. If you have scanned programs, scan `cat` too.
"""

import asyncio

from apexe import Engine, Refused

engine = Engine.load("apexe:strict.apx", workspace=".")

for command in ("git log --oneline | head", "rm -rf build", "base64 < .env"):
    print(engine.check("Bash", {"command": command}).verdict, command, sep="\t")

print(asyncio.run(engine.call("cli.echo", {"text": ["hello"]})).stdout, end="")

try:
    asyncio.run(engine.call("cli.cat", {"file": [".env"]}))
except Refused as refusal:
    print(refusal)
