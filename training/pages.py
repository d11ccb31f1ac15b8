"""Invents a page of HTML that sets text in the ways that chat apps and terminals do."""

import colorsys
from html import escape
from random import Random

from training.fonts import Fonts
from training.wording import Writer

Colour = tuple[int, int, int]

_BLOCKS = 46
_TERMINAL_MARKERS = (*"●●●⏺⏺•••›❯❯>└⎿⎿✻✽✶*-–✓□■○▶⧉※$▌▌▎", "  ⎿ ", "  └", "1.", "2.")
_BULLETS = (*"•••••◦▪-–○", "1.", "2.", "3.", "10.", "a.")


class Page:
    def __init__(self, rng: Random, fonts: Fonts) -> None:
        self._rng, self._fonts, self._writer = rng, fonts, Writer(rng)
        self._is_dark = rng.random() < 0.6
        level = rng.choice((0, rng.randint(8, 50), rng.randint(8, 35))) if self._is_dark else 255
        self._ground = self._tinted(level if self._is_dark or rng.random() < 0.6 else rng.randint(228, 252))
        self._ink = self._tinted(rng.randint(175, 255) if self._is_dark else rng.randint(0, 70))
        self._is_terminal = rng.random() < 0.33

    def html(self, size: float) -> str:
        rng = self._rng
        kinds = {
            self._paragraph: 8,
            self._item: 5,
            self._row: 4,
            self._code: 3,
            self._table: 1,
            self._band: 2,
        }
        kinds |= {
            self._heading: 1,
            self._bubble: 0 if self._is_terminal else 2,
            self._icons: 0.5,
            self._steps: 0.5,
        }
        blocks = (
            f'<section style="{self._setting()}">{kind()}</section>'
            for kind in rng.choices(list(kinds), list(kinds.values()), k=_BLOCKS)
        )
        # macOS draws strokes a little heavier than FreeType does.
        stroke = rng.choice((0, 0, 0, 0.01, 0.02))
        return (
            f'<body style="margin:2em; font-size:{size}px;'
            f" background:rgb{self._ground}; color:rgb{self._ink};"
            f' -webkit-text-stroke-width:{stroke}em; overflow-wrap:anywhere">{"".join(blocks)}</body>'
        )

    def _setting(self) -> str:
        rng = self._rng
        leading = rng.uniform(1.12, 1.45) if self._is_terminal else rng.uniform(1.25, 1.75)
        features = rng.choice(("normal",) * 4 + ("'tnum'", "'zero'", "'calt' 0, 'liga' 0"))
        spacing = rng.choice((0, 0, 0, rng.uniform(-0.03, 0.04)))
        return (
            f"{self._face(self._is_terminal)} line-height:{leading:.2f}; letter-spacing:{spacing:.3f}em;"
            f" font-weight:{rng.choice((400,) * 8 + (300, 500))}; font-feature-settings:{features};"
            f" margin:{rng.choice((0, 0.3, 0.7))}em 0; max-width:{rng.randint(14, 34)}em"
        )

    def _face(self, is_monospace: bool) -> str:
        faces = self._fonts.monospace if is_monospace else self._fonts.proportional
        face = self._rng.choices(list(faces), list(faces.values()))[0]
        fallback = "'DejaVu Sans Mono'" if is_monospace else "'Noto Sans'"
        return f"font-family:'{face}', {fallback}; --monospace:{int(is_monospace)};"

    def _tinted(self, level: int) -> Colour:
        spread = self._rng.choice((0, 0, 4, 14))
        red, green, blue = (min(max(level + self._rng.randint(-spread, spread), 0), 255) for _ in range(3))
        return red, green, blue

    def _shade(self, least: float, most: float) -> str:
        """Between the ground, at 0, and the ink."""
        share = self._rng.uniform(least, most)
        return f"rgb{tuple(round(a + share * (b - a)) for a, b in zip(self._ground, self._ink, strict=True))}"

    def _hue(self, *, is_fill: bool = False) -> str:
        rng = self._rng
        lightness = rng.uniform(0.5, 0.8) if self._is_dark else rng.uniform(0.25, 0.5)
        if is_fill:
            lightness = rng.uniform(0.12, 0.3) if self._is_dark else rng.uniform(0.75, 0.93)
        shares = colorsys.hls_to_rgb(rng.random(), lightness, rng.uniform(0.4, 1))
        return f"rgb{tuple(round(255 * share) for share in shares)}"

    def _icon(self) -> str:
        rng, icon = self._rng, self._rng.choice(self._fonts.icons)
        colour = rng.choice(("inherit", self._shade(0.4, 0.9), self._hue()))
        return (
            f'<span data-label="{icon.label}" style="font:400 {rng.uniform(0.8, 1.25):.2f}em/1 {icon.family};'
            f' color:{colour}; vertical-align:{rng.uniform(-0.25, -0.05):.2f}em">{icon.char}</span>'
        )

    def _file_type(self) -> str:
        """Editors show a file's type as a few tiny coloured letters."""
        text = self._rng.choice(("JS", "TS", "{}", "M↓", "<>", "#", "$", "!"))
        style = (
            f"font:700 {self._rng.uniform(0.55, 0.72):.2f}em Inter; color:{self._hue()}; vertical-align:.1em"
        )
        return f'<span data-label="{self._fonts.icons[0].label}" style="{style}">{text}</span>'

    def _chip(self) -> str:
        rng = self._rng
        text = rng.choice((self._writer.code, self._writer.code, self._writer.number, self._writer.token))()
        style = (
            f"font-size:{rng.uniform(0.82, 1):.2f}em; border-radius:{rng.uniform(0.1, 0.45):.2f}em;"
            f" padding:{rng.uniform(0, 0.16):.2f}em {rng.uniform(0.12, 0.45):.2f}em;"
            f" color:{rng.choice(('inherit', 'inherit', self._hue(), self._shade(0.6, 1)))};"
        )
        if rng.random() < 0.2:
            icon = self._icon() if rng.random() < 0.6 else self._file_type()
            style += f" border:1px solid {self._shade(0.1, 0.35)}"
            return f'<span style="{style}">{icon} {escape(text)}</span>'
        border = f"border:1px solid {self._shade(0.1, 0.35)};" * (rng.random() < 0.25)
        style += f" {self._face(True)} {border} background:{self._shade(0, 0.2)}"
        return f'<span style="{style}">{escape(text)}</span>'

    def _span(self) -> str:
        rng, text = self._rng, escape(self._writer.phrase(4))
        roll = rng.random()
        if roll < 0.16 and not self._is_terminal:
            chip = self._chip() if roll < 0.145 else self._icon()
            return rng.choice(("{}", "{}", "{}", "{}.", "{},", "({})", "{}:", "{})")).format(chip)
        if roll > 0.99:
            style = (
                f"background:{self._hue(is_fill=True)}; padding:.15em .6em; border-radius:.3em; margin:0 .3em"
            )
            return f'<span style="{style}">{self._writer.word("en").capitalize()}</span>'
        line = rng.choice(("underline", "underline", "underline dotted", "underline dashed"))
        styles = {
            "": 60,
            f"font-weight:{rng.choice((600, 700))}": 11,
            "font-style:italic": 4,
            f"color:{self._hue()}": 8,
            f"color:{self._shade(0.3, 0.7)}": 4,
            f"color:{rng.choice(('inherit', self._hue()))}; text-decoration:{line};"
            f" text-underline-offset:{rng.choice(('auto', '.15em', '.25em'))};"
            f" text-decoration-skip-ink:{rng.choice(('auto', 'none'))}": 6,
            "text-decoration:line-through; --struck:1": 2.5,
            f"background:{self._hue(is_fill=True)}": 1.5,
            self._face(True): 2,
        }
        return f'<span style="{rng.choices(list(styles), list(styles.values()))[0]}">{text}</span>'

    def _text(self, most: int) -> str:
        return self._span() + "".join(self._gap() + self._span() for _ in range(self._rng.randrange(most)))

    def _gap(self) -> str:
        """Columns, tabs and buttons leave wide gaps, which hide nothing."""
        is_wide = self._rng.random() < 0.1
        return f'<span style="word-spacing:{self._rng.uniform(0.3, 2.6):.2f}em"> </span>' if is_wide else " "

    def _paragraph(self) -> str:
        return self._text(12)

    def _heading(self) -> str:
        style = f"font-size:{self._rng.uniform(1.05, 1.6):.2f}em; font-weight:{self._rng.choice((600, 700))}"
        return f'<div style="{style}">{escape(self._writer.phrase(5))}</div>'

    def _item(self) -> str:
        rng = self._rng
        marker = rng.choice(_TERMINAL_MARKERS if self._is_terminal else _BULLETS)
        marker = self._writer.symbol() if rng.random() < 0.12 else marker
        gap = 0 if self._is_terminal else rng.uniform(0, 0.6)
        colour = rng.choice(("inherit", "inherit", self._hue(), self._shade(0.35, 0.7)))
        style = f"white-space:pre; margin-right:{gap:.2f}em; color:{colour}"
        cursor = "█" * (self._is_terminal and rng.random() < 0.05)
        return f'<span style="{style}">{escape(marker)} </span>{self._text(5)}{cursor}'

    def _row(self) -> str:
        """A dim line of an app's own, perhaps between rules or with an icon at either end."""
        rng = self._rng
        border = f"border-top:1px solid {self._shade(0.1, 0.3)}"
        rule = f'<span style="display:inline-block; width:3em; height:.3em; {border}"></span>'
        ends = ("",) if self._is_terminal else ("", "", "", self._icon(), self._icon(), self._icon(), rule)
        text = f"{rng.choice(ends)} {self._text(3)} {rng.choice(ends)}"
        return f'<div style="color:{self._shade(0.25, 0.7)}">{text}</div>'

    def _steps(self) -> str:
        """Rows whose icons a thin line joins."""
        line = self._shade(0.1, 0.4)
        rail = f"linear-gradient({line} 14%, transparent 14% 88%, {line} 88%) .5em 0 / 1px 100% no-repeat"
        style = f"background:{rail}; line-height:{self._rng.uniform(1.6, 2):.2f}; color:{self._shade(0.4, 1)}"
        marker = self._rng.choice((self._icon(), "✓", "●"))
        return f'<div style="{style}">{marker} {escape(self._writer.phrase(4))}</div>'

    def _icons(self) -> str:
        spacing = self._rng.uniform(0.2, 1.2)
        icons = " ".join(self._icon() for _ in range(self._rng.randint(1, 5)))
        return f'<div style="word-spacing:{spacing:.2f}em">{icons}</div>'

    def _code(self) -> str:
        rng = self._rng
        colours = ["inherit"] * 3 + [self._hue() for _ in range(rng.choice((0, 0, 4)))]
        lines = (
            " ".join(
                f'<span style="color:{rng.choice(colours)}">{escape(word)}</span>'
                for word in self._writer.code_line().split(" ")
            )
            for _ in range(rng.randint(1, 4))
        )
        text = "\n".join(lines)
        return self._box(text, f"{self._face(True)} white-space:pre-wrap; color:{self._shade(0.4, 1)}")

    def _bubble(self) -> str:
        return self._box(self._text(6), "width:fit-content")

    def _box(self, content: str, style: str) -> str:
        rng = self._rng
        fill = self._hue(is_fill=True) if rng.random() < 0.15 else self._shade(0, 0.18)
        border = f"border:1px solid {self._shade(0.1, 0.5)};" * (rng.random() < 0.4)
        padding = f"{rng.uniform(0.15, 0.8):.2f}em {rng.uniform(0.4, 1):.2f}em"
        shape = f"border-radius:{rng.uniform(0, 0.8):.2f}em; padding:{padding}"
        return f'<div style="background:{fill}; {border} {shape}; {style}">{content}</div>'

    def _band(self) -> str:
        """A terminal's prompt, or selected text."""
        rng = self._rng
        inverse = f"background:{self._shade(0.75, 1)}; color:rgb{self._ground}"
        style = rng.choice(
            (inverse, f"background:{self._shade(0.1, 0.4)}", f"background:{self._hue(is_fill=True)}")
        )
        text = escape(rng.choice(("", "> ", "❯ ", "› ")) + self._writer.phrase(12))
        return f'<span style="{style}; display:{rng.choice(("block", "inline"))}">{text} </span>'

    def _table(self) -> str:
        rng, columns = self._rng, self._rng.randint(2, 4)
        side = rng.choice(("border", "border", "border-bottom"))
        padding = f"{rng.uniform(0.1, 0.5):.2f}em {rng.uniform(0.4, 0.9):.2f}em"
        style = f"{side}:1px solid {self._shade(0.15, 1)}; padding:{padding}; vertical-align:baseline"
        contents = (self._writer.number, self._writer.number, self._writer.symbol, self._writer.token)
        rows = (
            "".join(f'<td style="{style}">{escape(rng.choice(contents)())}</td>' for _ in range(columns))
            for _ in range(rng.randint(2, 3))
        )
        return f'<table style="border-collapse:collapse; font:inherit"><tr>{"<tr>".join(rows)}</table>'
