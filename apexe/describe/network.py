"""From a URL or `host:path` to the host that it reaches."""

import re

from apexe.core.effects import UNKNOWN, NetEffect, Unknown, Word
from apexe.core.hosts import canonical_host
from apexe.describe.paths import touch
from apexe.describe.scene import Scene, Setting
from apexe.describe.words import alternatives, start_of

SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://")
_AUTHORITY = re.compile(r"(?:[^@/?#\\\s]*@)?(\[[^\]/]*\]|[^:@/?#]*)(?::([^/?#]*))?([/?#]|\Z)")
_HOST_AND_PATH = re.compile(r"[^/]+:")
_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443, "ssh": 22, "sftp": 22, "ftp": 21}
_BUCKETS = {"s3", "gs", "az", "abfs", "abfss", "wasb", "wasbs"}


def is_remote(word: Word) -> bool:
    return bool(_HOST_AND_PATH.match(start_of(word)))


def contact(
    word: Word, setting: Setting, scene: Scene, method: Word | None = None, port: Word | None = None
) -> None:
    for each in (word,) if (texts := alternatives(word)) is None else texts:
        text = start_of(each)
        if text.lower().startswith("file:"):
            from urllib.parse import unquote

            path = unquote(re.sub(r"(?i)^file:(//[^/]*)?|[?#].*", "", text))
            plain = isinstance(each, str) and not re.search(r"[{\[]", path)
            touch(
                "read" if method in (None, "GET", "HEAD") else "write",
                path if plain else UNKNOWN,
                setting,
                scene,
            )
        elif each != "":
            scene.effects.append(_effect(each, method, port))


def _effect(word: Word, method: Word | None, given_port: Word | None) -> NetEffect:
    text = start_of(word)
    scheme = SCHEME.match(text)
    name = scheme[1].lower().removeprefix("git+") if scheme else ""
    method = method.upper() if isinstance(method, str) else method
    found = _AUTHORITY.match(text, scheme.end() if scheme else 0)
    if found and not scheme and found[2] and "@" in found[2]:
        found = None
    # Until the authority has ended, the rest of the word could still name another host.
    open_ended = isinstance(word, Unknown) and (word.many or not (found and found[3]))
    if not found or name in _BUCKETS or open_ended or (scheme and "@" in (found[2] or "")):
        return NetEffect("net", None, port=UNKNOWN, method=method)
    spelled = found[2] if (found[2] or "").isdecimal() else given_port
    port: int | Unknown = _PORTS.get(name, UNKNOWN)
    if spelled is not None:
        numeric = isinstance(spelled, str) and spelled.isdecimal() and len(spelled) < 10
        port = int(str(spelled)) if numeric else UNKNOWN
    return NetEffect("net", canonical_host(found[1]), port=port, method=method)
