"""Which app made a run, and which of its surfaces, in the study's words."""

from collections.abc import Iterable

from forensics.study.names import fold

_SURFACES = {
    "codexdesktop": "codex",
    "codexvscode": "vscode_codex",
    **dict.fromkeys(("codexclirs", "codextui", "codexexec"), "codex_cli"),
}
_PLATFORMS = {"codex": "Codex desktop", "vscodecodex": "Codex in VS Code", "codexcli": "Codex CLI"}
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


def platform_name(app: str | None, surface: str | None) -> str | None:
    """For a heading."""
    return _PLATFORMS.get(fold(surface).rstrip(".")) or app


def app_of_row(columns: Iterable[str], cells: Iterable[str]) -> str | None:
    """By a row's track, surface and method, or else by a column such as `windsurf_version`."""
    named = " ".join(name for name in columns if "_version" in name or "_reported_" in name)
    return app_named_in(" ".join(cells)) or app_named_in(named)


def app_named_in(text: str | None) -> str | None:
    """`windsurf_version` and `cascade-implicit` both name Cascade."""
    folded = fold(text)
    return next((app for word, app in _APPS.items() if word in folded), None)
