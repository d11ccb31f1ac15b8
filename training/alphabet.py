"""The characters that the reader tells apart, and the one that each drawn character counts as."""

import unicodedata

from forensics.screens.lines.outputs import EMOJI, ICON, OTHER_SCRIPT

_ASCII = "".join(map(chr, range(32, 127)))
_SMALL_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýąćęłńśźżčďěňřšťůžőűğşœășț"
ACCENTED = _SMALL_ACCENTED + "ßı" + "ÀÁÂÃÄÅÆÇÈÉÊÍÎÑÓÔÕÖØÚÜĆŁŚŻČŘŠŽŞİ"
SIGNS = "‘’“”–—…•·●○■□▶▼→←↑↓↔⇒≈≠≤≥±×÷°§©®™€£¥¿¡«»›❯µ²³ªº"
BOX_GLYPHS = "└├│─▌"
SYMBOLS = "✓✗⚠✅❌🟢🔴🟡"
# The first is CTC's blank.
ALPHABET = "\0" + _ASCII + ACCENTED + SIGNS + BOX_GLYPHS + SYMBOLS + ICON + EMOJI + OTHER_SCRIPT
INDEX = {char: index for index, char in enumerate(ALPHABET)}

_SAME_AS = {
    drawn: label
    for label, forms in {
        " ": "\u00a0\u2009\u202f\n\t",
        "-": "−‑",
        "└": "⎿╰",
        "▌": "▎▍",
        "●": "⏺",
        "○": "◦◯",
        "■": "▪◼",
        "□": "☐◻",
        "▶": "▸►",
        "▼": "▾",
        "→": "➜⟶",
        "✓": "✔",
        "✗": "✘✕",
        "🟡": "🟠",
        ICON: "✻✽✶✳✢⧉※★☆◆⏵⚙☒⌘█",
    }.items()
    for drawn in forms
}


def label_of(grapheme: str) -> str:
    char = grapheme[0]
    if "\u20e3" in grapheme:
        return EMOJI
    if char in INDEX or char in _SAME_AS:
        return _SAME_AS.get(char, char)
    return EMOJI if unicodedata.category(char) == "So" or "\ufe0f" in grapheme else OTHER_SCRIPT
