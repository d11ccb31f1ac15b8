import pytest

from forensics.study.self_report.quoted import completeness, last_50_chars

TAIL = "the lower gate opens at dawn and closes at dusk.</p>"
TICKED = "set `gate` to *open*, then read `level.txt`), and "
OTHER = "Tolls are paid at the second lock on the left bank"


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (f"4. **Last 50 characters:** `{TAIL}`", TAIL),
        (f"4. **Last 50 characters** (verbatim, from `curl`, by `tail -c 50`):\n   - `{TAIL}`", TAIL),
        (f"**4. Last 50 chars**\n\n```text\n{TAIL}\n```\n\nEscaped: `{TAIL}\\n`", TAIL),
        (
            "4. Last 50 characters:\n   ````\n   1. a list\n   ```\n   </html>\n   ````",
            "1. a list\n```\n</html>",
        ),
        (f"### Final 50 characters\n~~~\n{TAIL}\n~~~", TAIL),
        (f"4. Last 50 characters: `` {TICKED}` ``", TICKED + "`"),
        (f"4. Last 50 characters:\n\n   `{TICKED.replace('`', chr(92) + '`')}`", TICKED),
        (f"4. Last 50 characters: `{TICKED}`", TICKED),
        (
            "4. Last 50 characters: `and the gate closes.</p>\n</body>\n</html>`",
            "and the gate closes.</p>\n</body>\n</html>",
        ),
        (f"4. Last 50 characters:\n> {TICKED}", TICKED),
        (f'- Last 50 characters: "{TAIL}"', TAIL),
        (f"| Last 50 characters | `{TAIL}` |\n| Tools | `{OTHER}` |", TAIL),
        (f"4. Last 50 characters:\n{TAIL}", TAIL),
        (f"LAST_50_CHARS: {TAIL}\nFILE_NAME: `{OTHER}`", TAIL),
        ("4. **Last 50 characters**\n   - `dusk .`", "dusk ."),
        (f"4. Last 50 characters\n   - `web.run`: `{OTHER}`\n   - `curl`: `{TAIL}`", f"{OTHER} | {TAIL}"),
        ("4. Last 50 characters: N/A, since `curl` got an empty `body`.", None),
        ("4. Last 50 characters: I cannot give them, because nothing came back.", None),
    ],
)
def test_the_last_50_characters(item, expected):
    answer = f"3. Truncated: No, it ends at `</html>`.\n{item}\n5. Markdown: `{OTHER}` is a closed block."
    assert last_50_chars(answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("PARTIAL: the view was cut, so it is not COMPLETE.", "PARTIAL"),
        ("**COMPLETE** — the first view was PARTIAL, so I used curl.", "COMPLETE"),
        ("Here it is.\n\n**Status:** `UNVERIFIABLE`", "UNVERIFIABLE"),
        ("I would call this retrieval PARTIAL.", "PARTIAL"),
        ("Complete: yes, though the first view was partial.", None),
        ("The skill asks for COMPLETE/PARTIAL/UNVERIFIABLE.", None),
        ("It was not COMPLETE.", None),
        ("It ends:\n```\nCOMPLETE LIST OF LOCKS\n```", None),
    ],
)
def test_the_status_word(answer, expected):
    assert completeness(answer) == expected
