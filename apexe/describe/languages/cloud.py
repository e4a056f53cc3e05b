"""aws, gcloud and az have thousands of commands, which their verbs sort well enough."""

import re

from apexe.describe.run import Run

_LOOKS = re.compile(r"(?:describe|list|get|show|head|lookup|search|wait|tail)(?:-.*)?")
_DESTROYS = re.compile(r"(?:delete|terminate|remove|destroy|purge|deregister|revoke|rm)(?:-.*)?")
_SECRET = re.compile(r"secret|token|password|credential|keys?$|login")
_CHANGES = {"create", "update", "set", "deploy", "ssh", "start", "stop", "reset", "add", "run"}
_CHANGES |= {"delete"}
_FILE = re.compile(r"(?:^|=)(?:fileb?://|@)(.+)")


def describe(run: Run) -> None:
    for word in run.words[1:]:
        if isinstance(word, str) and (file := _FILE.search(word)):
            run.touch("read", file[1])
    words = [str(word) for word in run.values("word")]
    if not words:
        return
    if any(map(_DESTROYS.fullmatch, words)):
        run.mark(destructive=True)
    # What a verb does with the words after it is not stated, so only a final one can reassure.
    if _LOOKS.fullmatch(words[-1]) and not any(map(_SECRET.search, words)):
        run.mark(
            readonly=all(re.fullmatch(r"[a-z0-9-]+", word) for word in words)
            and len(words) <= (2 if run.words[0] == "aws" else 4)
            and not _CHANGES.intersection(words)
        )
    run.runs_project = not run.traits.readonly
