"""What `watch --capture` costs while an answer streams, and how soon its verdict comes. It needs Linux.

    python -m benchmarks.capture_speed [--seeds FIRST LAST] [--scale N] [--keep FOLDER]

Each seed is an invented chat that streams in Chromium, on a virtual display of 1440 x 900 points. For odd
seeds the log has another digit than the screen. Nobody scrolls.
"""

import argparse
import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.desktop import virtual_display
from benchmarks.invented.archives import rollout
from benchmarks.invented.looks import invent_look
from benchmarks.invented.page import window_html
from benchmarks.invented.wording import invent_chat
from benchmarks.tables import print_table

_POINTS = (1440, 900)
_PATIENCE_SECONDS = 120
# Hides all that follows the prompt, then brings it back at 100 characters a second.
_STREAM = """async () => {
    const thread = document.getElementById("thread"), scroller = document.getElementById("scroller");
    const parts = [...thread.children].slice(1), texts = [];
    const walker = document.createTreeWalker(thread, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.data.trim() && parts.some(part => part.contains(node))) texts.push([node, node.data]);
    }
    const hidden = parts.flatMap(part => [part, ...part.querySelectorAll("p, li, tr, pre, table, code, hr")]);
    hidden.forEach(each => each.style.display = "none");
    texts.forEach(([node]) => node.data = "");
    window.stream = async () => {
        for (const [node, text] of texts) {
            hidden.filter(each => each.contains(node)).forEach(each => each.style.display = "");
            const step = node.parentElement.closest(".prose") ? 10 : text.length;
            for (let end = step; end < text.length + step; end += step) {
                node.data = text.slice(0, end);
                scroller.scrollTop = scroller.scrollHeight;
                await new Promise(done => setTimeout(done, 100));
            }
        }
        hidden.forEach(each => each.style.display = "");
        scroller.scrollTop = scroller.scrollHeight;
    };
}"""


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def wait_for(lines: "queue.Queue[str]", pattern: str) -> re.Match[str]:
    while not (match := re.search(pattern, line := lines.get(timeout=_PATIENCE_SECONDS))):
        print(line, end="", file=sys.stderr)
    print(line, end="", file=sys.stderr)
    return match


def play(
    seed: int, page: Page, logs: Path, watch: int, lines: "queue.Queue[str]"
) -> tuple[str, str, float, float]:
    """The app, the verdict, the share of a core while text streamed, and the seconds to the verdict."""
    random = Random(seed)
    look = replace(
        invent_look(random), width=_POINTS[0], height=_POINTS[1], frame="window", scroll_button=False
    )
    chat = invent_chat(random)
    chat = replace(chat, turns=chat.turns[:1])
    if "Test ID" not in chat.turns[0].prompt:
        chat = chat.with_turn(0, prompt=f"{chat.turns[0].prompt}\n\nTest ID: BL-1")
    page.set_content(window_html(chat, replace(look, size=max(look.size, 13))))
    page.evaluate(_STREAM)
    if seed % 2:
        answer = re.sub(
            r"(?<=\d\d)\d", lambda digit: str((int(digit[0]) + 5) % 10), chat.turns[0].answer, count=1
        )
        chat = chat.with_turn(0, answer=answer)
    records, log = rollout(chat).splitlines(keepends=True), logs / f"rollout-{seed}.jsonl"
    log.write_text("".join(records[:-3]), encoding="utf-8")
    wait_for(lines, "capturing the screen")
    began, spent = time.perf_counter(), processor_seconds(watch)
    page.evaluate("stream()")
    ended = time.perf_counter()
    share = (processor_seconds(watch) - spent) / (ended - began)
    with log.open("a", encoding="utf-8") as stream:
        stream.writelines(records[-3:])
    verdict = wait_for(lines, r"  (Edited|Inconclusive|Display changes only|Unchanged|sealed)")[1]
    return look.app, verdict, share, time.perf_counter() - ended


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, nargs=2, default=(101, 110))
    parser.add_argument("--scale", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and the store")
    arguments, results = parser.parse_args(), {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        virtual_display(*(side * arguments.scale for side in _POINTS)) as display,
        sync_playwright() as playwright,
    ):
        folder = arguments.keep or Path(scratch)
        (folder / "logs").mkdir(parents=True)
        variables = os.environ | {
            "DISPLAY": display.name,
            "FORENSICS_CACHE_DIR": scratch,
            "XDG_SESSION_TYPE": "",
        }
        flags = ["--kiosk", "--window-position=0,0", "--window-size={},{}".format(*_POINTS), "--disable-gpu"]
        flags.append(f"--force-device-scale-factor={arguments.scale}")
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(
            executable_path=program, headless=False, args=flags, env=variables
        )
        page = browser.new_page(no_viewport=True)
        window = page.context.new_cdp_session(page)
        place = {"windowId": window.send("Browser.getWindowForTarget")["windowId"]}
        # With no window manager there is no full screen, so the toolbar is pushed off the top.
        toolbar = page.evaluate("outerHeight - innerHeight")
        bounds = {"left": 0, "top": -toolbar, "width": _POINTS[0], "height": _POINTS[1] + toolbar}
        window.send("Browser.setWindowBounds", {**place, "bounds": bounds})
        command = [sys.executable, "-m", "forensics", "watch", "logs", "--capture", "--csv", "rows.csv"]
        lines: queue.Queue[str] = queue.Queue()
        variables["HOME"] = scratch
        with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True) as watch:
            listener = threading.Thread(target=lambda: [*map(lines.put, watch.stdout or ())])
            listener.start()
            try:
                wait_for(lines, "Capture is on")
                for seed in range(arguments.seeds[0], arguments.seeds[1] + 1):
                    results[seed] = play(seed, page, folder / "logs", watch.pid, lines)
            finally:
                watch.terminate()
                listener.join()
    rows = [
        (seed, app, "edited" if seed % 2 else "clean", verdict, f"{share:.2f}", f"{seconds:.1f}")
        for seed, (app, verdict, share, seconds) in results.items()
    ]
    print_table(("Seed", "App", "Log", "Verdict", "Cores while streaming", "Seconds to the verdict"), rows)
    _, _, shares, waits = zip(*results.values(), strict=True)
    print(f"Median {median(shares):.2f} of a core (target 0.33), and {median(waits):.1f} s (target 5).")


if __name__ == "__main__":
    main()
