"""What only the researcher can say about a row, and what to suggest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from forensics.merge import columns
from forensics.merge.columns import DATE, NOTES, TEST, TIMESTAMP
from forensics.merge.sheet import Sheet
from forensics.study.draft_note import draft_note
from forensics.study.names import fold
from forensics.study.run import Run

_RECENT_ROWS = 20
_ALWAYS_ASKED = ("hypothesis_match", NOTES, "_version")
# How the app was set up. A judgement of another run is no guide to this one, and is never suggested.
_SETTINGS = (
    "_version",
    "_condition",
    "workspace_present",
    "permission_level",
    "model_selector",
    *columns.SHARED,
)
_FEWEST_ROWS_OF_A_SETTING = 3
# If a run's records do not give these, the researcher can still read them off the agent's report.
_IN_THE_REPORT = frozenset(
    {"output_chars", "tokens_est", "truncated", "tools_named", "last_50_chars", columns.NOTE, *columns.KEY}
)


@dataclass(frozen=True, slots=True)
class Question:
    column: str
    default: str
    takes_number: bool


@dataclass(frozen=True, slots=True)
class Draft:
    """A run's row as it would be written, and the blank cells that are worth asking for."""

    run: str
    line: int
    cells: Mapping[str, str]
    questions: tuple[Question, ...]
    # Those of `cells` that are not asked for, since all the rows above have that one value.
    constants: Mapping[str, str] = field(default_factory=dict)


def draft_of(sheet: Sheet, line: int, run: Run) -> Draft:
    """Of the many blank columns of a wide file, only those that the rows above make use of are asked for."""
    row = next(row for row in sheet.rows if row.line == line)
    above = [
        each for each in sheet.rows if each.line < line and not each.is_blank and not sheet.is_ragged(each)
    ]
    test = columns.positions(sheet.names).get(TEST)
    ordinal = 1 + sum(fold(each.value(test)) == fold(row.value(test)) for each in above)
    cells, constants, questions = {}, {}, []
    for at, name in enumerate(map(columns.our_name, sheet.names)):
        heading, earlier = sheet.header.value(at), [each.value(at) for each in above]
        previous = next(filter(None, reversed(earlier[-_RECENT_ROWS:])), "")
        if row.value(at):
            cells[heading] = row.value(at)
        elif not _is_asked(name, is_in_use=bool(previous)):
            continue
        elif _never_changes(name, earlier, run):
            cells[heading] = constants[heading] = previous
        else:
            default = draft_note(run, ordinal) if name == NOTES else previous * name.endswith(_SETTINGS)
            questions.append(Question(heading, default, columns.is_whole_number(name)))
    return Draft(run.title, line, cells, tuple(questions), constants)


def _is_asked(name: str, *, is_in_use: bool) -> bool:
    if name in columns.FROM_EVIDENCE - _IN_THE_REPORT - columns.REPORTED or name in ("", DATE, TIMESTAMP):
        return False
    return name.endswith(_ALWAYS_ASKED) or (is_in_use and not name.startswith("verified_"))


def _never_changes(name: str, earlier: Sequence[str], run: Run) -> bool:
    """Whether to fill the column without asking. Versions and conditions can change in any run."""
    is_measured = name in _IN_THE_REPORT or "reported_" in name or columns.is_whole_number(name)
    if is_measured or name.endswith((*_ALWAYS_ASKED, "_condition")) or len(set(earlier)) > 1:
        return False
    if name.endswith(_SETTINGS):
        return len(earlier) >= _FEWEST_ROWS_OF_A_SETTING
    # A flagged run may be the first exception.
    return len(earlier) >= _RECENT_ROWS and not run.flags
