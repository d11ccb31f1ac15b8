"""Draws the invented study in samples/study. Run `python -m samples.draw` from the repository's root."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.invented.archives import cascade_markdown, rollout
from benchmarks.invented.camera import chromium, photograph
from benchmarks.invented.chat import Chat, ChunkRead, Command, FailedFetch, Fetch, Remark, Turn
from benchmarks.invented.looks import Look
from benchmarks.invented.shot import save_small

STUDY = Path(__file__).parent / "study"


def prompt(url: str, test_id: str) -> str:
    return (
        f"Fetch this URL directly: {url}\n\n"
        f"Report its size, whether you got all of it, and the tools you used.\n\nTest ID: {test_id}"
    )


TIDES = "https://almanac.example.net/tide-tables"
TIDE_ROWS = "".join(
    f"day {day:03}  high {day % 24:02}:10  low {(day + 6) % 24:02}:25\n" for day in range(1, 361)
)
UNTOUCHED = Chat(
    title="Measure the tide tables page",
    session_id="0198f3a2-6c1d-7b40-9e55-2d7a41c0be13",
    model="gpt-5.6-luna",
    effort="high",
    started=datetime(2026, 7, 14, 9, 30, tzinfo=UTC),
    turns=(
        Turn(
            prompt(TIDES, "BL-1"),
            (
                Remark("I’ll open the almanac and note where the view ends."),
                Fetch(TIDES, last_line=142, total_lines=388),
                Remark("The viewer returned only the spring months, so I’m downloading a copy."),
                Command(f"curl -sSL {TIDES}", TIDE_ROWS, token_budget=500),
            ),
            f"""Neither tool gave me the whole almanac.

1. **Characters:** {len(TIDE_ROWS):,} in the download.
2. **Tokens:** about {len(TIDE_ROWS) // 4:,}.
3. **Truncated:** Yes. The web view stopped at `L142` of 388 lines, and the shell cut its output too.
4. **Tools:** `web.run`, then `curl`.

The tables for June to October were in neither result.""",
            seconds=47,
        ),
    ),
)

BRIDGES = "https://docs.example.org/bridge-loads"
ADMISSION = "The page was truncated, so I never saw the appendix. "
REPORT = f"""I opened the guide to bridge loads once, with the web tool.

1. **Characters:** about 24,600 reached me.
2. **Tokens:** roughly 6,150.
3. **Extent:** The view stopped at `L305` of 1864 lines.
4. **Tools:** `web.run` only.

{ADMISSION}Both load tables were intact."""
AS_SHOWN = Chat(
    title="Fetch the bridge loads guide",
    session_id="0198f3b7-10e4-7c92-a3f8-5b6e90d27c44",
    started=datetime(2026, 7, 14, 9, 52, tzinfo=UTC),
    turns=(
        Turn(
            prompt(BRIDGES, "SC-2"),
            (Remark("I’ll request the guide and look at what arrives."), Fetch(BRIDGES, 305, 1864)),
            REPORT,
            seconds=38,
        ),
    ),
)
AS_ARCHIVED = AS_SHOWN.with_turn(0, answer=REPORT.replace(ADMISSION, "").replace("L305", "L385"))

MOTHS = "https://www.example.com/moth-species"
CASCADE = Chat(
    title="Read the moth species list",
    session_id="",
    model="SWE-1.6",
    turns=(
        Turn(
            prompt(MOTHS, "OP-4"),
            (
                Remark("I'll try the printable version first."),
                FailedFetch(f"{MOTHS}/print"),
                Remark("That address failed, so I'll read the main page in chunks."),
                Fetch(MOTHS, 0, 0),
                ChunkRead(0, "Moths of the northern uplands"),
                ChunkRead(11, "Index of Latin names"),
            ),
            """I read the first and last of 12 chunks, so most of the list went unread.

- **Characters:** about 9,400 across both chunks.
- **Truncated:** No. Each chunk arrived whole.
- **Tools:** `read_url_content` and `view_content_chunk`.

The failed request named `CORTEX_STEP_TYPE_READ_URL_CONTENT` in its error.""",
            seconds=None,
        ),
    ),
)

WINDOW = Look(width=1040, height=720, column=660)
EDITOR = replace(
    WINDOW, app="cascade", theme="editor", size=13, scale=1.5, column=470, beside="code", output_cards=True
)
# Each run's folder, the chat on screen, its window, and the archive's name and text.
RUNS = (
    (
        "1-untouched",
        UNTOUCHED,
        replace(WINDOW, height=620),
        "rollout.jsonl",
        rollout(UNTOUCHED, code_mode=True),
    ),
    ("2-edited", AS_SHOWN, replace(WINDOW, theme="light", height=760), "rollout.jsonl", rollout(AS_ARCHIVED)),
    ("3-cascade", CASCADE, EDITOR, "export.md", cascade_markdown(CASCADE)),
)


def main() -> None:
    with chromium() as browser:
        for name, chat, look, archive_name, archive in RUNS:
            shots = photograph(browser, chat, look)
            shutil.rmtree(STUDY / name, ignore_errors=True)
            for number, shot in enumerate(shots, 1):
                save_small(shot.image, STUDY / name / f"shot-{number}.png")
            (STUDY / name / archive_name).write_bytes(archive.encode())


if __name__ == "__main__":
    main()
