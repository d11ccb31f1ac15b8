"""A cell that a merge wrote follows the run's records and decisions, until a person changes it.

A later merge may be given fewer of the run's files. A value that those files lack is then kept.
"""

from collections.abc import Collection

from forensics.merge import history
from forensics.merge.columns import EDITED, EVIDENCE, FLAGS, KEY, NOTE, SESSION, SURFACE, VERDICT, disagrees
from forensics.merge.history import Entry
from forensics.merge.matching.keys import Cells
from forensics.merge.saved_outputs.flags import KINDS as FILE_FLAGS
from forensics.privacy.credentials import HIDDEN
from forensics.study.run import Run

# What captures or a manifest can add to a transcript's row.
_NOT_ONLY_FROM_THE_LOG = frozenset(
    {*KEY, SESSION, NOTE, "url", "cutpoint_line", "cutpoint_basis", "web_total_lines"}
    | {"tokens_removed", "tokens_kept", "cache_miss", "fetch_failures"}
    | {"view_last_line", "view_end", "chat_timer_seconds", VERDICT}
)
# It rests on another run, which need not be in this merge.
_ACROSS_RUNS = "reuses_artifact_path"


def lacking_records(run: Run, entry: Entry | None, inputs: Collection[str]) -> set[str]:
    """Those that the row was written from, and that this merge was not given. `inputs` are its hashes."""
    given = {*history.records_of(run), *[history.UNKNOWN] * bool(run.screenshots)}
    return {each for each in (entry.records if entry else ()) if each not in given and each not in inputs}


def updates(run: Run, ours: Cells, cells: Cells, lacking: Collection[str], *, is_new: bool) -> dict[str, str]:
    """The new value of each of `ours` that is out of date. `is_new` if the transcript has more to say now."""
    lacks_a_log = any(each.startswith(history.LOG) for each in lacking)
    lacks_all = bool(lacking) and (lacks_a_log or not run.transcript)
    lacks_captures = any(not each.startswith((history.LOG, history.MANIFEST)) for each in lacking)
    now = {}
    for name, old in ours.items():
        is_unsure = lacks_all or (bool(lacking) and name in _NOT_ONLY_FROM_THE_LOG)
        if name == EVIDENCE and not is_new:
            continue  # A file that was only saved again has another hash.
        if name in (*KEY, SURFACE) and name in cells and not disagrees(name, old, cells[name]):
            continue  # The file's commonest spelling of a name changes as rows are added.
        if name == FLAGS:
            kept = old.split(", ") if lacks_all else [_ACROSS_RUNS, *[EDITED] * lacks_captures]
            # Only the saved file itself can clear the flags that rest on it.
            kept += [] if run.saved_output else FILE_FLAGS
            now[name] = _flags(old, cells.get(name, ""), kept)
        elif not is_unsure or HIDDEN in cells.get(name, "") or (is_new and name in cells and name not in KEY):
            now[name] = cells.get(name, "")
    return {name: value for name, value in now.items() if value != ours[name]}


def _flags(old: str, new: str, kept: Collection[str]) -> str:
    flags = [*filter(None, new.split(", ")), *(flag for flag in old.split(", ") if flag in kept)]
    if set(flags) == set(old.split(", ")):
        return old
    return ", ".join(sorted(dict.fromkeys(flags), key=lambda flag: flag != EDITED))
