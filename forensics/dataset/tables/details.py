"""Results details, and the same measures side by side: a line a measure, and a column a group of runs."""

from collections.abc import Iterator, Mapping, Sequence, Set

from forensics.dataset.frame import order_of, reported
from forensics.dataset.model import StudyRow, edited_rows
from forensics.dataset.profiles import Numbers, Rows, Tally, has_classes, numbers_of, tally
from forensics.dataset.tables.table import Cell, Table, Topic, count, in_words, marked, span, table_of
from forensics.merge.columns import CHARS

Groups = Mapping[str, Rows]
_Line = list[Cell | str]

# So that a table fits a page.
_MOST_GROUPS = 4
_MOST_NAMES = 12
_CLASSES = ("truncated", "approval_required", "pagination_observed", "paginated", "view_end", "completeness")
_SIZES = {CHARS: "Output chars", "tokens_est": "Tokens est.", "verified_file_size_bytes": "Verified bytes"}
_LEFT_OUT = {"zeros": "cells of 0", "nulls": "null", "blanks": "blank", "unread": "no number"}
# What a run was, as opposed to how it went.
_NO_OUTCOMES = ("test_id", "url", "date", "model_observed", "model_intelligence_level", "input_est_chars")
_NOTE = (
    "Sizes and classes of truncation are what the agents reported. A range, a median and a mean "
    "include zeros, and leave out cells that are blank or null."
)


def details(
    topic: Topic, title: str, rows: Sequence[StudyRow], groups: Groups, *, in_full: bool = False
) -> Iterator[Table]:
    """`in_full` adds every other column of a few values that is not the same throughout."""
    lines = [*_scope(rows, groups)]
    others = dict.fromkeys(column for row in rows for column in row.cells) if in_full else {}
    for column in dict.fromkeys((*_CLASSES, *others)):
        values = {name: tally((at, reported(rows[at], column)) for at in own) for name, own in groups.items()}
        if column in _CLASSES or _is_an_outcome(column, values):
            lines += _classes(column, values)
    lines += _approvals(rows, groups)
    for column, label in _SIZES.items():
        cells = (tally((at, reported(rows[at], column)) for at in own) for own in groups.values())
        lines += _sizes(label, [numbers_of(column, values) for values in cells], edited_rows(rows, column))
    names = list(groups)
    parts = -(-len(names) // _MOST_GROUPS)
    for part in range(parts):
        first, last = (len(names) * each // parts for each in (part, part + 1))
        shown = [[line[0], *line[1 + first : 1 + last]] for line in lines]
        shown = [line for line in shown if any(isinstance(cell, Cell) and cell.rows for cell in line)]
        heading = title + f" ({part + 1} of {parts})" * (parts > 1)
        yield table_of(topic, heading, ("Measure", *names[first:last]), shown, _NOTE * (part == 0))


def _scope(rows: Sequence[StudyRow], groups: Groups) -> Iterator[_Line]:
    def distinct(name: str, own: Rows) -> list[str]:
        values = (rows[at].cells.get(name) if name == "url" else getattr(rows[at], name) for at in own)
        return sorted(set(filter(None, values)), key=order_of(name))

    def named(names: Sequence[str], own: Rows) -> Cell:
        more = f", and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
        return Cell(f"{len(names)}: {', '.join(names[:_MOST_NAMES])}{more}", own) if names else Cell()

    yield ["Runs", *map(count, groups.values())]
    for label, name in (("Tests", "test_id"), ("URLs", "url")):
        yield [label, *(Cell(len(distinct(name, own)), own) for own in groups.values())]
    for label, name in (("Models", "model"), ("Levels", "level")):
        yield [label, *(named(distinct(name, own), own) for own in groups.values())]


def _is_an_outcome(column: str, values: Mapping[str, Tally]) -> bool:
    whole = tally((at, value) for each in values.values() for value, own in each.items() for at in own)
    is_short = all(len(value) <= 30 for value in whole)
    is_the_grouping = all(len(each) == 1 for each in values.values()) and set(whole) == set(values)
    is_own = column not in (*_NO_OUTCOMES, *_SIZES) and not column.startswith("reported_")
    return is_own and is_short and len(whole) > 1 and has_classes(column, whole) and not is_the_grouping


def _classes(column: str, values: Mapping[str, Tally]) -> Iterator[_Line]:
    """A group that has no such column gets no counts."""
    groups = [{value.lower(): own for value, own in each.items()} for each in values.values()]
    for value in sorted({value for each in groups for value in each}, key=order_of(column)):
        cells = [count(each.get(value, ())) if any(each) else Cell() for each in groups]
        yield [f"{in_words(column)}: {value.replace('_', ' ') or 'blank'}", *cells]


def _approvals(rows: Sequence[StudyRow], groups: Groups) -> Iterator[_Line]:
    logged = [
        [at for at in own if rows[at].cells.get("approvals", "").isdecimal()] for own in groups.values()
    ]
    for label, has_asked in (("Approval asked, by the log", True), ("No approval asked, by the log", False)):
        cells = ([at for at in own if bool(int(rows[at].cells["approvals"])) == has_asked] for own in logged)
        yield [label, *(count(some) if own else Cell() for some, own in zip(cells, logged, strict=True))]


def _sizes(label: str, groups: Sequence[Numbers], edited: Set[int]) -> Iterator[_Line]:
    if not any(each.n or each.nulls or each.unread for each in groups) and label != _SIZES[CHARS]:
        return
    yield [f"{label}: range", *(marked(span(each.min, each.max, each.rows["n"]), edited) for each in groups)]
    yield [f"{label}: median", *(marked(Cell(each.median, each.rows["n"]), edited) for each in groups)]
    yield [f"{label}: mean", *(marked(Cell(each.mean, each.rows["n"]), edited) for each in groups)]
    if any(each.zeros for each in groups):
        others = (tuple(sorted({*each.rows["n"]} - {*each.rows["zeros"]})) for each in groups)
        means = (Cell(each.mean_without_zeros, own) for each, own in zip(groups, others, strict=True))
        yield [f"{label}: mean without zeros", *(marked(mean, edited) for mean in means)]
    for kind, words in _LEFT_OUT.items():
        yield [f"{label}: {words}", *(count(each.rows[kind]) for each in groups)]
