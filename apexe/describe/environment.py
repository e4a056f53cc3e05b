"""The variables that change what a program runs, loads or contacts."""

import os
import re
from functools import lru_cache

from apexe.core.effects import Word
from apexe.core.paths import is_within

_STEERING = re.compile(
    r"""
    PATH | CDPATH | HOME | ENV | SHELL | SHELLOPTS | BASHOPTS | BASH_\w+ | PS[0-4] | PROMPT_COMMAND
    | GLOBIGNORE | EXECIGNORE | ZDOTDIR | FPATH | POSIXLY_CORRECT | HISTFILE | TMPDIR | HOSTALIASES
    | (?:LD|DYLD|XDG|GIT|SSH|SUDO|GLIBC|MALLOC|LESS|MAN|OPENSSL|APEXE|DOCKER|BUILDX|HELM)_\w+
    | LESS\w* | MAN(?:OPT|PATH|ROFFOPT) | GCONV_PATH | LOCPATH | NLSPATH | AWK(?:LIB)?PATH | TAPE
    | \w*(?:PAGER|EDITOR|BROWSER|ASKPASS) | VISUAL | GZIP | BZIP2? | ZIP(?:OPT)? | UNZIP(?:OPT)?
    | \w+_(?:OPTIONS|OPTS?|ADDOPTS|COMMAND|CMD|WRAPPER|RUNNER|LINKER|RSH|PROG|PLUGINS|SHELL|EXEC)
    | \w*(?:CONFIG|CONFIG_\w+|_PROXY|_HOME|_ENDPOINT|_ENDPOINT_URL\w*|_REGISTRY|_INDEX\w*)
    | (?:WGET|INPUT|SCREEN|CONDA|PSQL|ACK|PYLINT)RC | GH_HOST | GH_REPO | TF_CLI_ARGS\w*
    | PYTHON(?:PATH|HOME|STARTUP|INSPECT|USERBASE|BREAKPOINT|WARNINGS|EXECUTABLE|PYCACHEPREFIX)
    | NODE_PATH | PERL5?(?:LIB|OPT|DB) | RUBY(?:LIB|OPT) | CLASSPATH | LUA_\w+ | PHPRC
    | MAKE(?:FILES)? | \w*FLAGS | CC | CXX | CPP | LD | AR | RUSTC | RUSTDOC | GO(?:PROXY|ROOT|ENV)
    | (?:PIP|UV|YARN|CARGO|BUNDLE)_(?!TERM_|NO_|QUIET|DISABLE_|INCREMENTAL|OFFLINE|FROZEN)\w+
    | (?i:npm_config_\w+ | \w+_proxy) | path | fpath | cdpath
    """,
    re.X,
)
_EXCEPTED = re.compile(
    r"GIT_(?:AUTHOR_\w+|COMMITTER_\w+|TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|SHA|COMMIT|BRANCH)"
    r"|(?i:no_proxy)|DOCKER_BUILDKIT|CONFIG|FLAGS"
)
_HARMLESS_VALUE = re.compile(r"(?:cat|true|:|none|(?:--max[-_]old[-_]space[-_]size=\d+))?")
_HELPERS = ("PAGER", "EDITOR", "VISUAL", "BROWSER", "NODE_OPTIONS")
_IMPORT_PATHS = ("PYTHONPATH", "NODE_PATH")


@lru_cache(1024)
def may_steer(name: str) -> bool:
    return bool(_STEERING.fullmatch(name)) and not _EXCEPTED.fullmatch(name)


def steers(name: str, value: Word, cwd: str | None, workspace: str) -> bool:
    """Whether the assignment makes a program do what its command line does not show."""
    if not may_steer(name):
        return False
    if not isinstance(value, str):
        return True
    if name in _IMPORT_PATHS and cwd and "\0" not in value:
        # The project's own code is what such a program runs anyway.
        folders = (os.path.realpath(os.path.join(cwd, each)) for each in value.split(":"))
        return not all(is_within(folder, workspace) for folder in folders)
    return not (name.endswith(_HELPERS) and _HARMLESS_VALUE.fullmatch(value))
