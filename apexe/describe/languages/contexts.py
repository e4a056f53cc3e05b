"""The `target` of kubectl, helm and terraform: the context or workspace that they act on."""

import os

from apexe.core.effects import UNKNOWN, Word
from apexe.core.errors import LoadError
from apexe.describe.run import Run
from apexe.describe.words import either
from apexe.documents import Document


def _switched(run: Run, key: str, stored: Word | None) -> Word | None:
    """The stored choice, or one that an earlier command of this call may have made."""
    chosen = run.scene.switched.get(key)
    return stored if chosen is None else either(chosen, stored or chosen)


def _file(run: Run, word: Word) -> str | None:
    resolved = run.resolved(word)
    return None if resolved in run.scene.made else resolved


def kubernetes(run: Run) -> None:
    if run.parsed.subcommand[:1] == ("config",) and run.parsed.subcommand[1:] in (
        ("use-context",),
        ("set",),
    ):
        run.scene.switch("kubernetes", run.last("name") or UNKNOWN)
    given = (
        run.last("context") or run.last("kube_context") or run.setting.variable("HELM_KUBECONTEXT")
    )
    if run.has("server", "cluster", "kube_apiserver"):
        given = UNKNOWN
    run.target = given or _switched(run, "kubernetes", _current_context(run))


def _current_context(run: Run) -> Word | None:
    files = run.last("kubeconfig") or run.setting.variable("KUBECONFIG")
    files = files or f"{run.scene.places.home}/.kube/config"
    for name in files.split(":") if isinstance(files, str) else [files]:
        if (path := _file(run, name)) is None:
            return UNKNOWN
        if os.path.isfile(path):
            try:
                data = Document.read(path).data
            except LoadError:
                return UNKNOWN
            if isinstance(data, dict) and data.get("current-context"):
                return str(data["current-context"])
    return None


def terraform(run: Run) -> None:
    if run.parsed.subcommand in (("workspace", "select"), ("workspace", "new")):
        run.scene.switch("terraform", run.last("name") or UNKNOWN)
    stored: Word = UNKNOWN
    folder = run.setting.variable("TF_DATA_DIR") or ".terraform"
    if isinstance(folder, str) and (path := _file(run, f"{folder}/environment")):
        stored = "default"
        if os.path.isfile(path) and os.access(path, os.R_OK):
            with open(path, errors="replace") as file:
                stored = file.read(1024).strip() or "default"
    run.target = run.setting.variable("TF_WORKSPACE") or _switched(run, "terraform", stored)
