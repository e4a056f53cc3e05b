"""curl and wget: files that are named after a URL, or inside a form field."""

import os
import re
from urllib.parse import unquote

from apexe.core.effects import UNKNOWN, Word
from apexe.describe.paths import Reach
from apexe.describe.run import Run
from apexe.describe.words import alternatives, concat, start_of, transform

_FORM_FILE = re.compile(r"[^=]*=[@<](.*)", re.S)


def _remote_name(url: Word) -> Word:
    def name(text: str) -> str:
        path = re.sub(r"^(\w+://)?[^/]*|[?#].*", "", text, flags=re.S)
        return unquote(os.path.basename(path)) or "index.html"

    return transform(url, name)


def _globbed(run: Run, word: Word) -> Word:
    """curl expands `{a,b}` and `[1-9]` in the names that it is given."""
    expands = not run.has("globoff") and re.search(r"[{\[]", start_of(word))
    return UNKNOWN if expands else word


def curl(run: Run) -> None:
    folder = run.last("output_dir") or "."
    for url in (*run.values("url"), *run.values("more_urls")) if run.has("remote_name") else ():
        run.touch("write", concat([folder, "/", _remote_name(_globbed(run, url))]))
    for file in run.values("upload_file"):
        if file not in ("-", "."):
            run.touch("read", _globbed(run, file))
    if any(re.search(r"#\d", str(each)) for each in run.values("output")):
        run.touch("write", UNKNOWN)
    for field in run.values("form"):
        for text in alternatives(field) or [None]:
            if text is None:
                if not re.match(r"[^=]*=[^@<]", start_of(field)):
                    run.touch("read", UNKNOWN)
            elif '"' in text and re.search("[@<]", text):
                run.touch("read", UNKNOWN)
            else:
                named = _FORM_FILE.match(text)
                files = [each.partition(";")[0] for each in named[1].split(",")] if named else []
                for file in (*files, *re.findall(r"headers=[@<]([^;]*)", text)):
                    run.touch("read", "" if file == "-" else file)


def wget(run: Run) -> None:
    if run.has("output_document", "spider"):
        return
    folder = run.last("directory_prefix") or "."
    unpredictable = ("recursive", "mirror", "page_requisites", "content_disposition", "input_file")
    if run.has(*unpredictable, "trust_server_names", "force_directories"):
        run.touch("write", folder, Reach(anything=True))
    else:
        for url in run.values("url"):
            run.touch("write", concat([folder, "/", _remote_name(url)]))
