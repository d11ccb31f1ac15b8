"""How often `forensics diff` finds a planted edit, and how often it accuses an honest archive.

    python -m benchmarks.diff_accuracy generate FOLDER [--seeds tuning|reporting|FIRST-LAST]
    python -m benchmarks.diff_accuracy score FOLDER [--seeds ...] [--engine tesseract]

Publish only the first scoring of the reporting seeds. Once a fault in them has been mended, take new ones.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks.folding import folded
from benchmarks.invented.camera import chromium
from benchmarks.invented.cases import Case, folder_of, load_or_draw
from benchmarks.tables import print_table, share
from forensics.model.change import EDITS, Change, Comparison
from forensics.recognition.options import ReadOptions

SEEDS = {"tuning": range(140), "reporting": range(91_000, 91_060)}
_SIZE_STEPS = (0, 10, 11, 12, 13, 14, 16, 20, 28)
_MEASURES = ("Edits found", "Edits inconclusive", "Edits missed", "False accusations", "Clean inconclusive")


@dataclass(frozen=True)
class Outcome:
    case: Case
    comparison: Comparison

    @property
    def edits(self) -> list[Change]:
        return [change for change in self.comparison.changes if change.kind in EDITS]

    @property
    def fault(self) -> str | None:
        case, verdict = self.case, self.comparison.verdict
        if case.group == "edit":
            return self._edit_fault()
        if self.edits:
            return "ACCUSED"
        if case.group == "unrelated":
            return None if verdict == "inconclusive" else "WRONG PAIR CLEARED"
        if verdict == "inconclusive":
            return None if case.group == "partial" else "inconclusive"
        named = {change.kind for change in self.comparison.changes if not change.expected}
        if case.kind and case.kind not in named:
            return "unnamed"
        return "needless change" if named - {case.kind} else None

    def _edit_fault(self) -> str | None:
        if not self.edits:
            return "edit inconclusive" if self.comparison.verdict == "inconclusive" else "MISSED"
        planted = [edit for edit in self.edits if _quotes(edit, self.case)]
        if not planted:
            return "misquoted"
        return "surplus edit" if len(planted) < len(self.edits) else None


def _quotes(edit: Change, case: Case) -> bool:
    """Whether `edit` is the planted one. Where words repeat, its ends may fairly fall elsewhere."""
    for planted, quoted in ((case.went, edit.before), (case.came, edit.after)):
        words = [folded(word).strip(".,:;") for word in planted.split()]
        if words and sum(word in folded(quoted) for word in words) >= 0.6 * len(words):
            return True
    return False


def _records(seed: int, root: Path) -> list[tuple[Case, Path, Path]]:
    folder = folder_of(root, seed)
    return [(case, folder / case.before, folder / case.after) for case in load_or_draw(None, seed, root)]


def score_seed(seed: int, root: Path, options: ReadOptions) -> list[Outcome]:
    from forensics.api.diff import diff

    records = _records(seed, root)
    return [Outcome(case, diff(before, after, options=options).comparison) for case, before, after in records]


def print_failure(outcome: Outcome, root: Path) -> None:
    case, comparison = outcome.case, outcome.comparison
    folder = folder_of(root, case.seed)
    planted = f" {case.went!r} -> {case.came!r}" if case.group == "edit" else ""
    print(f"{outcome.fault}: {case.group} {case.kind}{planted}")
    print(f"  forensics diff {folder / case.before} {folder / case.after}")
    setting = f"{case.app}, {case.degradation}, {case.text_pixels} px"
    print(f"  {setting}: {comparison.verdict}, coverage {comparison.coverage:.2f}")
    for change in comparison.changes[:6]:
        print(f"    {change.kind} {change.before[:90]!r} -> {change.after[:90]!r} {change.reason or ''}")
    for reason in comparison.reasons:
        print(f"    {reason}")


def _measures(outcomes: Sequence[Outcome]) -> list[str]:
    edited = [outcome.fault for outcome in outcomes if outcome.case.group == "edit"]
    honest = [outcome.fault for outcome in outcomes if outcome.case.group != "edit"]
    clean = [outcome.fault for outcome in outcomes if outcome.case.group == "clean"]
    return [
        share(edited.count(None) + edited.count("surplus edit"), len(edited)),
        share(edited.count("edit inconclusive"), len(edited)),
        share(edited.count("MISSED") + edited.count("misquoted"), len(edited)),
        share(honest.count("ACCUSED"), len(honest)),
        share(clean.count("inconclusive"), len(clean)),
    ]


def _print_by(title: str, outcomes: Sequence[Outcome], key: Callable[[Case], str]) -> None:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome.case)].append(outcome)
    print_table((title, *_MEASURES), ([name, *_measures(groups[name])] for name in sorted(groups)))


def _size(case: Case) -> str:
    return f"from {max(step for step in _SIZE_STEPS if step <= case.text_pixels):2} px"


def _obstacle(case: Case) -> str:
    """Beside a cover or a notice, `inconclusive` can be the honest verdict."""
    found = ["cover"] * (case.degradation == "covered") + ["notice"] * case.has_notice
    return " and ".join(found) or "none"


def print_figures(outcomes: Sequence[Outcome]) -> None:
    _print_by("Obstacle", outcomes, _obstacle)
    _print_by("Answer", outcomes, lambda case: "with marks" if case.has_marks else "without marks")
    _print_by("Degradation", outcomes, lambda case: case.degradation)
    _print_by("App", outcomes, lambda case: case.app)
    _print_by("Edit", [each for each in outcomes if each.case.group == "edit"], lambda case: case.kind)
    _print_by("Text size", outcomes, _size)
    digits = [each for each in outcomes if each.case.group != "edit" or "digit" in each.case.kind]
    _print_by("One digit, unblurred", [each for each in digits if each.case.degradation != "blurred"], _size)
    _print_by("Cases", outcomes, lambda _: "all")
    checks = (("display", "Display changes named"), ("unrelated", "Wrong pairs refused"))
    for group, label in checks:
        faults = [outcome.fault for outcome in outcomes if outcome.case.group == group]
        print(f"\n{label}: {share(faults.count(None), len(faults))}", end="")
    faults = [outcome.fault for outcome in outcomes if outcome.case.group == "edit"]
    print(f"\nA false edit beside the true one: {share(faults.count('surplus edit'), len(faults))}")


def _seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return SEEDS.get(text) or range(int(first), int(last or first) + 1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=("generate", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--seeds", type=_seed_range, help="default: generate tuning, score all that are there"
    )
    parser.add_argument("--engine", choices=("screen", "ppocr", "tesseract"), default="screen")
    parser.add_argument("--jobs", type=int, default=2, help="seeds scored at once")
    arguments = parser.parse_args()
    root = arguments.folder
    if arguments.action == "generate":
        with chromium() as browser:
            for seed in arguments.seeds or SEEDS["tuning"]:
                print(f"seed {seed}: {len(load_or_draw(browser, seed, root))} cases", flush=True)
        return
    drawn = sorted(int(index.parent.name) for index in root.glob("*/cases.json"))
    seeds = [seed for seed in drawn if arguments.seeds is None or seed in arguments.seeds]
    if not seeds:
        parser.error(f"{root} holds none of these seeds. Run generate first.")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        score = partial(score_seed, root=root, options=ReadOptions(engine=arguments.engine, jobs=1))
        outcomes = []
        for outcome in chain.from_iterable(pool.map(score, seeds)):
            outcomes.append(outcome)
            if outcome.fault:
                print_failure(outcome, root)
    print_figures(outcomes)


if __name__ == "__main__":
    main()
