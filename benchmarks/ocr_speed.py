"""Speed and accuracy of `forensics ocr` beside pytesseract and RapidOCR, in one run.

    python -m benchmarks.ocr_speed FOLDER [--labels cases.json] [--also ppocr tesseract rapidocr]

Each reader gets two processes, and its time includes starting them. The labels are JSON of the form
{"ocr": [{"image": "a.png", "lines": ["..."]}]}, matched to the images by file name.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.folding import folded
from benchmarks.invented.camera import chromium, photograph
from benchmarks.invented.looks import Look
from benchmarks.invented.wording import invent_chat
from benchmarks.ocr_peers import PEERS, PROCESSES
from benchmarks.tables import print_table, share
from benchmarks.timing import time_forensics, time_python
from forensics.inputs.files import discover

# Runs in a small process of its own, since the peak is over every child that a process has had.
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


@dataclass(frozen=True)
class Run:
    reader: str
    seconds: float
    # By path.
    texts: Mapping[str, str]


def run_readers(images: list[str], readers: list[str], cache: Path) -> Iterator[Run]:
    for engine in (reader for reader in readers if reader not in PEERS):
        for state in ("cold", "cached"):
            options = ("--engine", engine, "--jobs", PROCESSES, "--json")
            seconds, output = time_forensics("ocr", *images, *options, cache=cache)
            texts = {
                image["path"]: "".join(
                    line["text"] for line in image["lines"] if line["region"] == "conversation"
                )
                for image in json.loads(output)["images"]
            }
            yield Run(f"forensics, {engine}, {state}", seconds, texts)
    for peer in (reader for reader in readers if reader in PEERS):
        seconds, output = time_python("-m", "benchmarks.ocr_peers", peer, *images)
        yield Run(f"{peer}, defaults", seconds, json.loads(output))


def errors_in(line: str, text: str) -> int:
    """The fewest character edits that turn `line` into some stretch of `text` (Sellers' algorithm)."""
    codes = np.array([ord(char) for char in text], dtype=int)
    steps = np.arange(len(text) + 1)
    costs = np.zeros_like(steps)
    for row, char in enumerate(line, 1):
        costs = np.r_[row, np.minimum(costs[1:] + 1, costs[:-1] + (codes != ord(char)))]
        costs = np.minimum.accumulate(costs - steps) + steps
    return int(costs.min())


def accuracy(run: Run, images: list[str], labels: Mapping[str, list[str]]) -> tuple[str, str]:
    lines = [
        (line, folded(run.texts.get(path, "")))
        for path in images
        for line in filter(None, map(folded, labels.get(Path(path).name, ())))
    ]
    errors = [errors_in(line, text) for line, text in lines]
    characters = sum(len(line) for line, _ in lines)
    return share(errors.count(0), len(lines)), f"{sum(errors) / characters:.2%}" if characters else "-"


def peak_megabytes_on_5k(folder: Path) -> float:
    look = Look(width=2560, height=1440, column=740, beside="prose")
    with chromium() as browser:
        path = photograph(browser, invent_chat(Random(5)), look)[0].save(folder / "5k")
    command = (sys.executable, "-m", "forensics", "ocr", path, "--no-cache", "--jobs", 1)
    return int(time_python("-c", _PEAK_MEMORY, *command)[1]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--also", nargs="+", choices=("ppocr", "tesseract", "rapidocr"), default=[])
    arguments = parser.parse_args()
    images = [file.path for file in discover([arguments.folder])[0] if file.is_image]
    if not images:
        parser.error(f"{arguments.folder} holds no images")
    cases = json.loads(arguments.labels.read_text(encoding="utf-8"))["ocr"] if arguments.labels else []
    labels = {Path(case["image"]).name: case["lines"] for case in cases}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        help_seconds = sorted(time_forensics("--help", cache=scratch)[0] for _ in range(5))[2]
        runs = list(run_readers(images, ["screen", "pytesseract", *arguments.also], scratch / "cache"))
        ours = runs[0].seconds
        print_table(
            (
                f"Reader, {len(images)} images",
                "Seconds",
                "Times the first",
                "Lines exact",
                "Character errors",
            ),
            (
                (
                    run.reader,
                    f"{run.seconds:.2f}",
                    f"{run.seconds / ours:.2f}",
                    *accuracy(run, images, labels),
                )
                for run in runs
            ),
        )
        print(f"\nCached, forensics is {ours / runs[1].seconds:.1f} times as fast as cold.")
        print(f"forensics --help: {help_seconds:.2f} s, the median of 5.")
        print(f"Largest process on a 5120 x 2880 screenshot: {peak_megabytes_on_5k(scratch):.0f} MB.")


if __name__ == "__main__":
    main()
