"""The faces and icons to draw with. A face that apps use often, or that resembles one, is listed often."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from forensics.screens.lines.outputs import ICON

# Inter, Geist and Roboto stand in for San Francisco, Selawik for Segoe UI, and Liberation for Arial.
_PROPORTIONAL = {
    "Inter": 9, "Selawik": 7, "Liberation Sans": 4, "Roboto": 3, "Geist Sans": 3, "Noto Sans": 2,
    "Open Sans": 1, "Ubuntu": 2, "DejaVu Sans": 1, "Source Sans 3": 1, "IBM Plex Sans": 1, "Lato": 1,
    "Cantarell": 1, "Carlito": 1, "Hind": 1, "Mona Sans": 1, "DM Sans": 1, "Manrope": 1, "Clear Sans": 1,
    "Source Serif 4": 1, "Noto Serif": 1, "Liberation Serif": 1,
}  # fmt: skip
# DejaVu and Hack stand in for Menlo, Inconsolata for Consolas, and Geist and Commit for SF Mono.
_MONOSPACE = {
    "DejaVu Sans Mono": 5, "Hack": 3, "JetBrains Mono": 4, "Cascadia Mono": 3, "Cascadia Code": 1,
    "Inconsolata": 3, "Geist Mono": 2, "Commit Mono": 2, "Roboto Mono": 2, "Liberation Mono": 2,
    "Fira Code": 1, "Fira Mono": 1, "Source Code Pro": 1, "IBM Plex Mono": 1, "Ubuntu Mono": 2,
    "Red Hat Mono": 1, "Noto Sans Mono": 1, "mononoki": 1, "Courier Prime": 1, "Go Mono": 1,
}  # fmt: skip
_STYLES = ("300", "400", "500", "600", "700", "400-italic", "700-italic")
_SELAWIK = {"selawksl": 300, "selawk": 400, "selawksb": 600, "selawkb": 700}
# Icons that are drawn just like a character would teach the reader to doubt that character.
_LIKE_TEXT = re.compile(
    r"^(?:add|plus|dash|minus|remove|close|x|check|arrow|move|circle|dot|ellipsis|more|slash|equal|hash|at"
    r"|asterisk|percent|dollar|euro|pound|ampersand|divide|parenth|brac|json|code|case|type|bold|italic|blank"
    r"|heading|tally|pi|omega|sigma|primitive|warning|alert|triangle|mention|question|chrome|regex|square$"
    r"|a-|symbol-(?:key|text|string|num|arr|bracket|namespace|object|module|package)|debug-(?:break|stack))"
)
_COMMON_ICONS = re.compile(
    r"chevron-(?:right|down)$|^copy$|thumbs|^globe|^file$|terminal|^search$|pencil|^edit$|^book$|fork$|refresh"
)


@dataclass(frozen=True)
class Icon:
    family: str
    char: str
    label: str = ICON


@dataclass(frozen=True)
class Fonts:
    css: str
    proportional: dict[str, int]
    monospace: dict[str, int]
    icons: list[Icon]


def all_fonts(modules: Path) -> Fonts:
    """`modules` is where npm installed the packages of package.json."""
    sheets = (sheet for style in _STYLES for sheet in sorted(modules.glob(f"@fontsource/*/{style}.css")))
    css = [sheet.read_text().replace("url(./", f"url({sheet.parent.as_uri()}/") for sheet in sheets]
    css += [
        _face("Selawik", modules / f"winstrap/dist/fonts/{name}.ttf", weight)
        for name, weight in _SELAWIK.items()
    ]
    codicons, lucide = modules / "@vscode/codicons/dist", modules / "lucide-static/font"
    css += [_face("codicon", codicons / "codicon.ttf"), _face("lucide", lucide / "lucide.ttf")]
    named = re.findall(
        r'codicon-([\w-]+):before \{ content: "\\(\w+)"', (codicons / "codicon.css").read_text()
    )
    codes = [("codicon", name, int(code, 16)) for name, code in named] * 3
    codes += [("lucide", *item) for item in json.loads((lucide / "codepoints.json").read_text()).items()]
    icons = [
        Icon(family, chr(code))
        for family, name, code in codes
        if not _LIKE_TEXT.match(name)
        for _ in range(30 if _COMMON_ICONS.search(name) else 1)
    ]
    icons += [Icon(family, chr(code), "✓") for family, name, code in codes if name == "check"] * 60
    return Fonts("\n".join(css), _PROPORTIONAL, _MONOSPACE, icons)


def _face(family: str, file: Path, weight: int = 400) -> str:
    return f"@font-face {{ font-family: '{family}'; font-weight: {weight}; src: url({file.as_uri()}); }}"
