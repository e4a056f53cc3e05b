"""One spelling for each host."""

import re

_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_NUMERIC = re.compile(r"(?:0x[0-9a-f]+|[0-9]+)(?:\.(?:0x[0-9a-f]+|[0-9]+)){0,3}")


def canonical_host(text: str) -> str | None:
    """In lower case and ASCII, with an address in its usual form. None if it is no host."""
    host = text.lower().removesuffix(".")
    try:
        if ":" in host:
            from ipaddress import IPv6Address

            address = IPv6Address(host.removeprefix("[").removesuffix("]"))
            return str(address.ipv4_mapped or address)
        if not host.isascii():
            # IDNA's two versions disagree on these, so the host depends on the client.
            if re.search("[ßς\u200c\u200d]", host):
                return None
            host = host.encode("idna").decode().removesuffix(".")
        if _NUMERIC.fullmatch(host):
            import socket

            return socket.inet_ntoa(socket.inet_aton(host))
    except (ValueError, OSError):
        return None
    return host if _NAME.fullmatch(host) else None
