"""Where the apps keep every chat that a person has, tests and private ones alike."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

import platformdirs

from forensics.transcripts.codex.history import SESSION_FOLDERS

# By name, so that a backup, another user's home and an editor built on VS Code are known too.
_APP_FOLDERS = frozenset(
    {".codex", ".claude", ".cursor", ".copilot", ".windsurf", ".codeium", ".gemini", ".specstory"}
    | {"workspacestorage", "globalstorage"}
)
# Apps check a person's own repository out here.
_CHECKOUTS = "worktrees"


class LogFolder(NamedTuple):
    app: str
    path: Path
    # How the paths of its logs end.
    pattern: str


def log_folders() -> list[LogFolder]:
    """Those of apps that are not installed too."""
    home = Path.home()
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude")
    copilot = Path(os.environ.get("COPILOT_HOME") or home / ".copilot")
    code = platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User"
    return [
        *(LogFolder("Codex", codex / name, "rollout-*.jsonl*") for name in SESSION_FOLDERS),
        LogFolder("Claude Code", claude / "projects", "*.jsonl"),
        LogFolder("Cursor", home / ".cursor/projects", "agent-transcripts/*/*.jsonl"),
        LogFolder("Copilot", code / "workspaceStorage", "chatSessions/*.json*"),
        LogFolder("Copilot", code / "globalStorage/emptyWindowChatSessions", "*.json*"),
        LogFolder("Copilot CLI", copilot / "session-state", "events.jsonl"),
        LogFolder("Windsurf", home / ".windsurf/transcripts", "*.jsonl"),
        LogFolder("Antigravity", home / ".gemini/antigravity/brain", "logs/transcript_full.jsonl"),
    ]


def in_app_folder() -> Callable[[str], bool]:
    """Gives a test of whether a file lies in an app's own folder, through whatever links it is reached."""
    logs = [os.path.realpath(folder.path) for folder in log_folders()]

    @cache
    def is_apps(folder: Path) -> bool:
        real = PurePath(os.path.realpath(folder))
        spellings = (real, PurePath(os.path.abspath(folder)))  # noqa: PTH100 - with its links kept
        return any(map(real.is_relative_to, logs)) or any(map(_is_named_for_an_app, spellings))

    return lambda path: is_apps(Path(path).parent)


def _is_named_for_an_app(folder: PurePath) -> bool:
    names = (part.lower() for part in reversed(folder.parts))
    return next((name for name in names if name in _APP_FOLDERS or name == _CHECKOUTS), None) in _APP_FOLDERS
