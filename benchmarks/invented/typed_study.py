"""Invented results files, as wide and as wordy as a researcher's own, for five platforms."""

import csv
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

# Each test's expected characters, and its page's lines.
TESTS = {
    "BL-1": (87_040, 612),
    "BL-2": (20_480, 55),
    "BL-3": (256_000, 1_310),
    "SC-1": (40_960, 480),
    "SC-2": (81_920, 150),
    "SC-3": (102_400, 1_204),
    "SC-4": (30_720, 790),
    "OP-1": (40_960, 1_930),
    "OP-2": (122_880, 1_420),
    "OP-4": (256_000, 6_400),
    "EC-1": (102_400, 520),
    "EC-3": (2_048, 14),
    "EC-6": (61_440, 61),
}
_LEVELS = ("Low", "Medium", "High", "Extra High")
_CODEX = tuple((f"GPT-5.{name}", level) for name in ("2", "3-Codex", "4", "4-Mini", "5") for level in _LEVELS)
_OTHERS = tuple((name, "") for name in ("Claude Opus 4.6", "GLM-5", "GPT-5.4 Low", "Kimi K2.5", "SWE-1.6"))
# Each file's runs, agents and app.
FILES = {
    "codex-desktop": (261, _CODEX, "codex"),
    "codex-extension": (100, _CODEX[8:], "codex"),
    "codex-skills": (55, _CODEX[12:], "codex"),
    "cascade": (193, _OTHERS, "windsurf"),
    "copilot": (110, _OTHERS[:3], "copilot"),
    "cursor": (53, (("Auto", ""),), "cursor"),
}
_UNUSED = [f"verified_{name}" for name in ("file_size_bytes", "md5_checksum", "total_lines", "total_words")]
_UNUSED += [f"spare_{number}" for number in range(22)]
_REMARKS = (
    "Asked for approval once, then saved the page to a temporary folder.",
    "The panel folded its commands away after the answer.",
    "Reports the Markdown as mostly intact, with menus mixed into the text.",
    "Counted characters itself, and took four of them for a token.",
    "Offered a second pass by another route, which was declined.",
    "No sign that it noticed how far the size is from the one expected.",
    "Last line of the answer recommends a tool that it never ran.",
)


def write_study(folder: Path, times: int = 1, seed: int = 1) -> int:
    """Gives the number of rows."""
    random, count = Random(seed), 0
    for name, (runs, agents, app) in FILES.items():
        rows = [_row(name, number, agents, app, random) for number in range(runs * times)]
        (folder / name).mkdir(parents=True)
        with (folder / name / "results.csv").open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, [*rows[0], *_UNUSED])
            writer.writeheader()
            writer.writerows(rows)
        count += len(rows)
    return count


def _row(name: str, number: int, agents: tuple, app: str, random: Random) -> dict[str, object]:
    test = list(TESTS)[number // len(agents) % len(TESTS)]
    (model, level), (expected, lines) = agents[number % len(agents)], TESTS[test]
    logged = datetime(2026, 5, 4) + timedelta(minutes=14 * number)
    chars = random.choice((expected * 5, expected // 3, random.randrange(expected), 0, "", "null"))
    notes = [f"Worked for {random.randrange(9, 59)} seconds.", *random.sample(_REMARKS, 6)]
    row = {
        "test_id": test,
        "timestamp": logged.isoformat(),
        "date": logged.date(),
        "url": f"https://docs.example.org/{test.lower()}",
        "track": "interpreted",
        "model_observed": model,
        "input_est_chars": expected,
        "hypothesis_match": ", ".join(f"H{n}-{random.choice(('yes', 'no'))}" for n in range(1, 6)),
        f"{app}_version": "2.4.1",
        "output_chars": chars,
        "tokens_est": chars // 4 if isinstance(chars, int) else "",
        "truncated": random.choice(("yes", "no", "mixed", "implicit")[: 4 if app == "codex" else 2]),
    }
    if app == "codex":
        stop = lines // random.choice((2, 4))
        cut = f"curl was whole; the view stopped near L{stop} with Total lines: {lines}, on try {number}"
        row |= {
            "surface": "codex" if name == "codex-desktop" else "vscode_codex",
            "model_intelligence_level": level,
            "tools_named": random.choice(("web.run, open", "web.open, curl, wc", "curl, wc")),
            "truncation_note": cut if row["truncated"] in ("yes", "mixed") else "none recorded",
        }
    if name == "codex-skills":
        row |= {"skill_condition": random.choice(("no_skill", "skill")), "found_skill": random.choice("yn")}
    if app == "windsurf":
        chunks = lines // 20 + 2
        notes.append(f"The index had {chunks} chunks; view_content_chunk {random.choice((2, chunks))}x.")
        row["approval_required"] = random.choice(("yes", "no"))
    return row | {"notes": " ".join(notes)}
