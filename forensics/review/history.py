"""What the decisions file says of a result's questions, line by line. Undo rests on this alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from forensics.model.review import Decision, Question
from forensics.review.answers import OPEN


class Step(NamedTuple):
    """An answer that has not been undone, and the one that it replaced."""

    line: int
    made: Decision
    replaced: Decision | None


class History:
    def __init__(
        self, lines: Sequence[Decision], questions: Iterable[Question], hashes: Iterable[str]
    ) -> None:
        """`hashes` are those of the files that were read."""
        ids = {key: question.id for question in questions for key in (*question.other_ids, question.id)}
        present = set(hashes)
        self.length = len(lines)
        self._latest: dict[str, Decision] = {}
        self._steps: defaultdict[str, list[Step]] = defaultdict(list)
        for line, decision in enumerate(lines):
            if decision.id in ids and present.issuperset(file.sha256 for file in decision.files):
                self._add(line, replace(decision, id=ids[decision.id]))

    def _add(self, line: int, decision: Decision) -> None:
        steps = self._steps[decision.id]
        if decision.action == "undo":
            del steps[-1:]
        elif decision.action != "note":
            # An earlier line need not have stood: taking a run apart overrules its captures' pairings.
            replaced = self._latest.get(decision.id) if decision.action == "change" else None
            steps.append(Step(line, decision, replaced))
        self._latest[decision.id] = decision

    def open_note(self, identifier: str) -> str | None:
        latest = self._latest.get(identifier)
        return latest.note if latest and latest.answer == OPEN else None

    def last_steps(self) -> list[Step]:
        """Those of the last answer: one for each place that it went to, since they share its time."""
        last = sorted((steps[-1] for steps in self._steps.values() if steps), key=lambda step: step.line)
        return [step for step in last if step.made.time == last[-1].made.time]

    def reversal(self, step: Step) -> Decision:
        """The line that undoes `step`. A question that is open again keeps its note."""
        earlier = step.replaced or replace(self._latest[step.made.id], answer=OPEN)
        return replace(earlier, action="undo")
