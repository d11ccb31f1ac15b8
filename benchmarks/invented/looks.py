"""How a window is dressed: the app, its colours, its type and its size."""

from dataclasses import dataclass
from random import Random
from typing import Literal, get_args

App = Literal["codex", "codex-editor", "cascade", "cascade-boxed", "cursor", "copilot", "terminal"]


@dataclass(frozen=True)
class Theme:
    page: str
    prose: str
    timer: str
    dim: str
    fill: str
    edge: str
    link: str
    panel: str


THEMES = {
    "dark": Theme("#181818", "#ffffff", "#a2a2a2", "#6c6c6c", "#262626", "#363636", "#91c2fa", "#202020"),
    "editor": Theme("#1b1b1c", "#cccccc", "#969696", "#666667", "#2b2b2d", "#3a3a3c", "#4aa3f5", "#222224"),
    "black": Theme("#0c0c0c", "#e4e4e4", "#8f8f8f", "#666666", "#1d1d1d", "#303030", "#6cb6ff", "#131313"),
    "light": Theme("#ffffff", "#0d0d0d", "#6e6e6e", "#a0a0a0", "#f3f3f3", "#e2e2e2", "#2c68c5", "#f7f7f8"),
    "paper": Theme("#fbf5e4", "#3f4a4e", "#74807f", "#9aa19a", "#efe8d2", "#ddd5bd", "#b4531f", "#f2ebd7"),
    "violet": Theme("#252044", "#aaa2e0", "#857dba", "#6a639c", "#342e5c", "#463f78", "#e5c25a", "#1e1a38"),
    "slate": Theme("#2d3440", "#d5dce8", "#98a2b4", "#737e92", "#3a4251", "#4a5366", "#86bfd0", "#272d38"),
}
# Debian's packages for these are listed in .ci/run. A missing font falls back to the system's.
SANS = ("Inter", "Roboto", "Open Sans", "Noto Sans", "Liberation Sans", "DejaVu Sans")
SERIF = ("Noto Serif", "Liberation Serif")
MONO = ("JetBrains Mono", "Fira Code", "DejaVu Sans Mono", "Liberation Mono")


@dataclass(frozen=True)
class Look:
    app: App = "codex"
    theme: str = "dark"
    font: str = "Inter"
    mono: str = "JetBrains Mono"
    size: int = 14
    leading: float = 1.55
    scale: float = 2
    width: int = 1100
    height: int = 760
    column: int = 680
    # "panel" is the chat alone, "thread" also drops its header and composer.
    frame: Literal["window", "wallpaper", "shadow", "panel", "thread"] = "window"
    dock: Literal["left", "right"] = "right"
    # What fills the neighbouring pane.
    beside: Literal["code", "prose"] | None = None
    # True hides each turn's activity behind its timer.
    folded: bool = False
    older: bool = False
    output_cards: bool = False
    scroll_button: bool = False
    typed: str = ""
    tray: bool = False


def invent_look(random: Random) -> Look:
    app: App = random.choices(get_args(App), (6, 3, 2, 2, 1.5, 1.5, 1.5))[0]
    docked = app not in ("codex", "terminal")
    mono = random.choice(MONO)
    size = random.choices((10, 11, 12, 13, 14, 15, 16), (1, 1.5, 2, 4, 4, 1.5, 1))[0]
    column = size * (random.randint(28, 44) if docked else random.randint(42, 56))
    beside = (
        random.choice(("code", "prose")) if docked or (app == "codex" and random.random() < 0.3) else None
    )
    around = (random.randint(380, 620) if beside else 0) + (
        random.randint(300, 440) if app == "codex" else 90
    )
    return Look(
        app=app,
        theme=random.choices(tuple(THEMES), (4, 3, 1, 4, 1, 1, 1))[0],
        font=mono if app == "terminal" else random.choice(SERIF if random.random() < 0.1 else SANS),
        mono=mono,
        size=size,
        leading=random.uniform(1.25, 1.4) if app == "terminal" else random.uniform(1.4, 1.65),
        scale=random.choices((1, 1.25, 1.5, 2, 3), (5, 2, 2, 5, 1))[0],
        width=column + around,
        height=random.randint(600, 900),
        column=column,
        frame=random.choices(("window", "wallpaper", "shadow", "panel", "thread"), (5, 1, 1, 2, 2))[0],
        dock=random.choice(("left", "right")) if app == "codex-editor" else "right",
        beside=beside,
        folded=app.startswith("codex") and random.random() < 0.35,
        older=random.random() < 0.35,
        output_cards=random.random() < 0.35,
        scroll_button=app != "terminal" and random.random() < 0.5,
        typed=random.choice(("", "", "", "Now try the same page with curl and compare the 2 sizes")),
        tray=random.random() < 0.2,
    )
