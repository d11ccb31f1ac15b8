"""Which app made a run, and which of its surfaces, in the study's words."""

from forensics.study.names import fold

_SURFACES = {
    "codexdesktop": "codex",
    "codexvscode": "vscode_codex",
    **dict.fromkeys(("codexclirs", "codextui", "codexexec"), "codex_cli"),
}
# Cursor and Copilot come first: they name Claude and Codex as their models.
_APPS = {
    "cursor": "Cursor",
    "copilot": "Copilot",
    "cascade": "Cascade",
    "windsurf": "Cascade",
    "antigravity": "Antigravity",
    "claudecode": "Claude Code",
    "codex": "Codex",
}


def surface_of(app: str | None) -> str | None:
    """From a Codex log's `originator`. Other apps have one surface, or do not log it."""
    return _SURFACES.get(fold(app))


def app_named_in(text: str | None) -> str | None:
    """`windsurf_version` and `cascade-implicit` both name Cascade."""
    folded = fold(text)
    return next((app for word, app in _APPS.items() if word in folded), None)
