"""An invented study with one of everything that a report must keep apart, and ways to read its pages."""

from benchmarks.invented.chat import Command, Fetch
from tests import logs
from tests.merge.test_logging import log
from tests.review import studies
from tests.study.builders import URL, chat, save

CLAIMS = "1. Characters: 8,000\n2. Truncated: Yes, the web view stopped at L77 of 500 lines."


def write_study(folder):
    recall = Command("cat /Users/marlowe/.codex/memories/MEMORY.md", "Nothing yet.")
    long_output = Command(f"curl -sS {URL}", "lock gate sluice\n" * 200, token_budget=100)
    runs = (
        chat(1, model="gpt-5.4", effort="low"),
        chat(200, model="gpt-5.4", effort="low", seed=1),
        chat(3, model="gpt-5.4-mini"),
        chat(4, test="QA-2", steps=(Fetch(URL, 99, 100),), answer="1. Characters: 4,000\n2. Truncated: No."),
        chat(5, test="QA-3", steps=(recall,), answer="1. Characters: 300\n2. Truncated: No."),
        chat(6, test="QA-4", steps=(long_output,), answer=CLAIMS),
    )
    for number, run in enumerate(runs):
        save(folder / f"logs/{number}.jsonl", run, code_mode=True)
    failure = logs.script(
        logs.OPEN, f"Internal Error ()\nTotal lines: 1\nL0: Failed to fetch {logs.URL}: Cache miss"
    )
    save(
        folder / "logs/failed.jsonl",
        logs.rollout(logs.prompt("Test ID: QA-7"), failure, logs.answer("It failed.")),
    )
    # These logs hold no output of the web tool, so its cache miss is only the agent's word.
    missed = log("s-5", "QA-5").replace("500 lines.", "500 lines. The first fetch failed with a cache miss.")
    save(folder / "logs/missed.jsonl", missed)
    save(folder / "logs/desktop.jsonl", log("s-6", "QA-5", app="Codex Desktop"))
    lines = ["1. Characters: 24,600", "2. Truncated: Yes, the web view stopped at L305 of 1864 lines."]
    lines.append("I used the web tool and nothing else for this fetch.")
    studies.draw(folder / "edited/shot.png", "QA-6", lines)
    answer = "\n".join(lines).replace("24,600", "31,900").replace("L305", "L385")
    studies.write(folder / "edited/log.jsonl", "QA-6", answer, "s-7")
    return folder


def listed(page, heading):
    """The cells of one column of the list of runs, as far as they are shown."""
    return page.locator(f'#runs tbody tr:visible td[data-label="{heading}"]')


def clipboard(page, awaited):
    """The page writes to it a moment after the click."""
    return page.evaluate(
        """async (awaited) => {
            for (let tries = 0; tries < 600; tries++) {
                const text = await navigator.clipboard.readText();
                if (text.includes(awaited)) return text.replaceAll("\\r", "");
                await new Promise((resume) => setTimeout(resume, 50));
            }
        }""",
        awaited,
    )
