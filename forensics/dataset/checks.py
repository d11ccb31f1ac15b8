"""What a person should look at before publishing, in the typed rows themselves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from forensics.dataset.cells import is_null, number_in
from forensics.dataset.model import UNPLACED, ItemToCheck, StudyRow
from forensics.dataset.typed_files import TypedFile
from forensics.merge.columns import MODEL, NOTES, SESSION, is_whole_number
from forensics.model.source import Source
from forensics.plurals import counted
from forensics.study.names import fold, level_name, spelling_in, split_label

_OPENING = re.compile(
    r"\d+(?:st|nd|rd|th) run,? (?:select(?:s|ed) )?"
    r"(?P<model>GPT[- ]\d\.\d(?:[- ](?:Mini|Codex|Luna|Sol|Terra))?)"
    r" (?P<level>Light/Low|Light|Low|Medium|High|Extra[- ]High|Ultra)\b"
)


def in_typed_file(file: TypedFile, indexes: Mapping[int, int]) -> Iterator[ItemToCheck]:
    """`indexes` gives each line's place among all the rows."""
    width, by_count = len(file.sheet.names), defaultdict(list)
    for line, count in file.ragged.items():
        by_count[count].append(line)
    for count, lines in by_count.items():
        unplaced = dict.fromkeys(
            n for line in lines for n, cell in file.rows[line].items() if cell == UNPLACED
        )
        outcome = f"Not read: {', '.join(unplaced)}" if unplaced else "Each cell could still be placed"
        message = f"{counted(len(lines), 'row')} of {count} cells, under a header of {width}. {outcome}."
        yield ItemToCheck(
            "ragged_row", message, Source(file.path, lines[0]), tuple(indexes[line] for line in lines)
        )
    counts = [name for name in next(iter(file.rows.values()), ()) if is_whole_number(name)]
    for line, row in file.placed_rows.items():
        for name in counts:
            if row[name] and not is_null(row[name]) and number_in(row[name], name) is None:
                message = f'{name} is "{row[name]}", which is in no figure.'
                yield ItemToCheck("not_a_number", message, Source(file.path, line), (indexes[line],))


def in_rows(rows: Sequence[StudyRow]) -> Iterator[ItemToCheck]:
    yield from _spellings(rows)
    sessions: defaultdict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        if any(map(str.isdigit, session := row.cells.get(SESSION, ""))) and row.is_counted:
            sessions[fold(session)].append(index)
        if (said := _OPENING.match(row.cells.get(NOTES, ""))) and row.model and row.level:
            noted = fold(split_label(said["model"])[0]), level_name(said["level"])
            if noted != (fold(row.model), row.level):
                message = f'The row says {row.model} {row.level}, and its notes begin "{said[0]}".'
                yield ItemToCheck("note_names_another", message, row.source, (index,))
    for indexes in (each for each in sessions.values() if len(each) > 1):
        message = (
            f"{len(indexes)} rows have the session {rows[indexes[0]].cells[SESSION]}, and each is counted."
        )
        yield ItemToCheck("two_rows", message, rows[indexes[-1]].source, tuple(indexes))


def _spellings(rows: Sequence[StudyRow]) -> Iterator[ItemToCheck]:
    """The tables count them as one model. The study's own queries do not."""
    spelt: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, row in enumerate(rows):
        if row.model and row.source.line:
            spelt[row.model][spelling_in(row.cells[MODEL])].append(index)
    for spellings in (each for each in spelt.values() if len(each) > 1):
        ranked = sorted(spellings.items(), key=lambda pair: -len(pair[1]))
        words = " and ".join(f'"{name}" in {counted(len(indexes), "row")}' for name, indexes in ranked)
        rarer = tuple(sorted(index for _, indexes in ranked[1:] for index in indexes))
        yield ItemToCheck(
            "two_spellings", f"{words}. They are counted as one model.", rows[rarer[0]].source, rarer
        )
