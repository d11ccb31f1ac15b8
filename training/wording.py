"""Invents text. Words come in no order, so the reader learns spelling at most, and guesses no sentence."""

import argparse
import string
from functools import cache
from pathlib import Path
from random import Random

from wordfreq import top_n_list

from training.alphabet import ACCENTED, SIGNS

_LANGUAGES = {"en": 66, "pt": 9, "es": 4, "fr": 4, "de": 4, "it": 1, "pl": 2, "cs": 2, "tr": 2, "sv": 1}
_LANGUAGES |= {"ro": 1, "hu": 1, "da": 1}
_OTHER_SCRIPTS = {"zh": 8, "ja": 3, "ko": 1, "ru": 2, "uk": 1, "el": 1}
_VOCABULARY = 30_000
# Words in which one stroke or one ring may be any of several characters.
_TRICKY = (
    "I I I I'll I'm I've I'd I’ll I’m I’ve I’d It If In Is It's Its AI API APIs CLI UI ID IDs IO URL URLs "
    "HTML CI IDE URI ISO OK OS JSON SQL YAML XML LLM LLMs PII OpenAI macOS iOS III II Illinois Ill all "
    "will null fill Install Input Index Implement Initial Issue Item Invalid Inline PR MCP README TODO "
    "HTTP e.g. i.e. etc. vs. and/or I/O N/A O(1) O(n) 0x1F l10n i18n utf-8 sha256 md5 v1 v2 x86 C++ C# a A"
).split()
_UNITS = (
    "% % % s s ms m h k K M B KB kB MB Mb GB Gb KiB MiB Mbps px em x × °C pp d min mW MW Hz µs th st"
).split()
_EXTENSIONS = "py js ts tsx md json jsonl txt csv html css yml toml sh log xml java go rs sql png".split()
_OPERATORS = (
    "= == != <= >= < > + - * / -> => && || | & += === !== ~ ± ≈ ≠ ≤ ≥ × → → — — – · … <- := ::".split()
)
_SHELL = ("&&", "&&", "||", "|", "2>&1", "2>&1 |", "> /dev/null", ";", "\\", "$(pwd)", "~/")
_BRACKETS = ("()", "()", "()", '""', '""', "“”", "“”", "''", "‘’", "[]", "{}", "<>", "``", "«»", "**")
_ENDINGS = (*",,,,,,......:::;?!…", "...", ".)", "),", ").", '",', '."', "’s", "'s")
_SYMBOLS = (*"✓✓✔✗✘✕⚠✅✅✅❌❌🟢🔴🟡🟠", "⚠️", "⚠️", "✔️")
_EMOJI = (
    *"🚀📁📄📝🔍🎉💡🔧📊🎯✨🔥👍📌📦🐛🔒🌐⭐🤖🧪📋🔵🟣⏳❓❗➕💰📈🏆🔄🚫🛑👉😀",
    "1️⃣",
    "2️⃣",
    "ℹ️",
    "⏸️",
    "➡️",
)


@cache
def _words(language: str) -> list[str]:
    return top_n_list(language, _VOCABULARY)


@cache
def _code_lines() -> list[str]:
    """Python's own library is at hand wherever this runs."""
    files = sorted(Path(argparse.__file__).parent.glob("[a-z]*.py"))
    lines = (line.strip() for file in files for line in file.read_text("utf-8").splitlines())
    return [line for line in lines if 3 < len(line) < 70 and line.isascii() and "----" not in line]


class Writer:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._language = rng.choices(list(_LANGUAGES), list(_LANGUAGES.values()))[0]
        self._other = rng.choices(list(_OTHER_SCRIPTS), list(_OTHER_SCRIPTS.values()))[0]
        self._other_share = 0.4 if rng.random() < 0.05 else 0.002

    def word(self, language: str | None = None) -> str:
        """Common words come oftener, though less so than in real text."""
        words = _words(language or self._language)
        return words[int((len(words) / 20 + 1) ** self._rng.random() * 20) - 20]

    def token(self) -> str:
        rng = self._rng
        if rng.random() < self._other_share:
            return self._other_script()
        kinds = {self._cased: 60, self.number: 13, self.code: 11, self._tricky: 6, self._jumble: 2}
        kinds |= {self._operator: 4, self.symbol: 2}
        text = rng.choices(list(kinds), list(kinds.values()))[0]()
        if rng.random() < 0.07:
            text = text.join(rng.choice(_BRACKETS))
        return text + rng.choice(_ENDINGS) * (rng.random() < 0.2)

    def phrase(self, most: int) -> str:
        return " ".join(self.token() for _ in range(self._rng.randint(1, most)))

    def symbol(self) -> str:
        return self._rng.choice(_SYMBOLS if self._rng.random() < 0.65 else _EMOJI)

    def number(self) -> str:
        rng, digits = self._rng, self._digits
        separator = rng.choice(",,,,,,...' \u202f’_")
        grouped = separator.join([digits(1, 3), *(digits(3, 3) for _ in range(rng.choice((1, 1, 2))))])
        figure = rng.choice(
            (
                digits(1, 2),
                digits(1, 4),
                digits(2, 7),
                grouped,
                digits(1, 3) + rng.choice("...,") + digits(1, 3),
            )
        )
        forms = (
            figure,
            figure,
            figure,
            figure + rng.choice(("", "", " ")) + rng.choice(_UNITS),
            rng.choice((*"LLL#$$~~+--−<>≈±€£v.", "R$", "US$", "-$")) + figure,
            digits(1, 4) + rng.choice((*"-–/:x×", "-L", "..")) + digits(1, 4),
            rng.choice(".-:/").join(digits(1, 4) for _ in range(3)),
            f"{digits(1, 2)}m {digits(1, 2)}s",
            self._chars(string.ascii_uppercase, 1, 4) + rng.choice(("-", "", "_")) + digits(1, 4),
        )
        return rng.choice(forms)

    def code(self) -> str:
        rng, name = self._rng, self._name
        path = rng.choice("///\\").join(name() for _ in range(rng.randint(1, 3)))
        host = (
            f"{rng.choice(('', 'www.', 'docs.'))}{self.word('en')}.{rng.choice(('com', 'org', 'io', 'dev'))}"
        )
        forms = (
            name(),
            name(),
            f"{rng.choice(('', '', '', '/', './', '~/', '.', '../'))}{path}.{rng.choice(_EXTENSIONS)}",
            f"{name()}.{rng.choice(_EXTENSIONS)}" + f":{self._digits(1, 3)}" * (rng.random() < 0.3),
            f"{rng.choice(('https://', 'http://', ''))}{host}/{name()}"
            + f"?{name()}=1&q" * (rng.random() < 0.2),
            f"{name()}{rng.choice('.:=_')}{name()}{rng.choice(('()', '', '[0]', '();', '({', '[]', '=0'))}",
            rng.choice(("-", "--", "--", "@", "$", "/", "#", "__", "*.")) + name(),
            self._chars("0123456789abcdef", 6, 20),
            f"{name()}{rng.choice(('=', '!=', '==', '>=', '<', '->', '+', '|'))}{self._digits(1, 3)}",
        )
        return rng.choice(forms)

    def code_line(self) -> str:
        rng, name = self._rng, self._name
        forms = (
            rng.choice(_code_lines()),
            rng.choice(_code_lines()),
            f'{rng.choice(("", "{", "[{"))}"{name()}":{rng.choice(("", " "))}"{self.phrase(3)}"'
            + rng.choice((",", "},", "}]}", "")),
            f"const {name()} = {self.code()}({name()}) {rng.choice(_OPERATORS)} {{ {self.number()} }};",
            " ".join(self.code() for _ in range(rng.randint(1, 3))),
            f"{self.word('en')} {self.code()} {rng.choice(_SHELL)} "
            f"{self.word('en')} -{self._chars('alnrsIL0', 1, 3)}",
            f'{name()}({{"{name()}":["{self.word()}",{self.number()}],'
            f'"{name()}":{rng.choice(("true", "null"))}}})',
            rng.choice(
                ("}", "};", "});", "]", "],", "{", ")", "...", "---", "```", "</div>", "#", "##", "$")
            ),
            rng.choice(("├── ", "└── ", "│   ├── ", "│   └── ", "├─ ", "└─ ")) + self.code(),
            f"L{self._digits(1, 4)}: {self.phrase(5)}",
            f"│ {self.phrase(2)}  │ {self.number()} │ {self.token()} │",
        )
        return rng.choice(forms)

    def _cased(self) -> str:
        word, roll = self.word(), self._rng.random()
        if roll < 0.04:
            return f"{word}{self._rng.choice('---/—')}{self.word()}"
        return word.upper() if roll < 0.09 else word.capitalize() if roll < 0.28 or word == "i" else word

    def _name(self) -> str:
        words = [self.word("en").replace("'", "") for _ in range(self._rng.choice((1, 1, 1, 2, 2, 3)))]
        camel = words[0] + "".join(map(str.capitalize, words[1:]))
        forms = (
            "_".join(words),
            "-".join(words),
            camel,
            camel[0].upper() + camel[1:],
            "_".join(words).upper(),
        )
        return self._rng.choices(forms, (3, 2, 3, 1, 1))[0] + self._digits(1, 2) * (self._rng.random() < 0.1)

    def _digits(self, fewest: int, most: int) -> str:
        """Runs of one digit are what a reader miscounts."""
        repeated = self._rng.choice(("", "0" * 12, "0" * 4, self._rng.choice(string.digits) * 10))
        return self._chars(string.digits + repeated, fewest, most)

    def _chars(self, choices: str, fewest: int, most: int) -> str:
        return "".join(self._rng.choices(choices, k=self._rng.randint(fewest, most)))

    def _tricky(self) -> str:
        return self._rng.choice(_TRICKY)

    def _operator(self) -> str:
        return self._rng.choice(_OPERATORS if self._rng.random() < 0.75 else SIGNS)

    def _jumble(self) -> str:
        letters = string.ascii_letters
        pools = (letters, letters + string.digits, letters + string.punctuation, letters + ACCENTED + SIGNS)
        return self._chars(self._rng.choice(pools), 1, 8)

    def _other_script(self) -> str:
        words = [self.word(self._other) for _ in range(self._rng.randint(1, 3))]
        if self._other in ("zh", "ja"):
            return "".join(words) + self._rng.choice(("", "", *"。，、：（）"))
        return " ".join(words)
