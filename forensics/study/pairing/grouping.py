"""Gives each screenshot to a run: by the manifest, else by its folder, else by what it shows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from forensics.identity.fit import measure
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.study.disk_store import DiskStore
from forensics.study.pairing.archives import Archive, archive_of
from forensics.study.pairing.assignment import Paired, Unpaired, pair
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.folders import Folders, folder_of
from forensics.study.pairing.index import Candidate, RunIndex
from forensics.study.pairing.manifest import FILE_NAME, ManifestRun
from forensics.study.pairing.sealed import IN_PLACE, Origins
from forensics.study.pairing.unpaired import runs_without_transcript
from forensics.study.run import Pairing

_FOREIGN_WORDING = 0.15
_LISTED = "the manifest lists it"
_SEALED = "`watch` paired the two by their content, and sealed them so"


@dataclass
class Group:
    """The files of one run."""

    archive: Archive | None
    pairings: list[Pairing] = field(default_factory=list)
    listed: ManifestRun | None = None


def texts_shown_beside(
    texts: Sequence[str],
    runs: Sequence[Archive],
    shots: Sequence[Shot],
    stored: DiskStore[Conversation],
    origin: Origins = IN_PLACE,
) -> Iterator[Archive]:
    """Pasted text is a run, whatever its form, if it lies with screenshots of it and with no other run."""
    folders = Folders([origin(run.path) for run in runs])
    shots_in: defaultdict[Path, list[Shot]] = defaultdict(list)
    for shot in shots:
        shots_in[folder_of(origin(shot.path))].append(shot)
    for path in texts:
        folder = folder_of(origin(path))
        if (beside := shots_in[folder]) and not folders.has_transcript(folder):
            text = archive_of(stored[path])
            if any(measure(shot.fingerprint, text.candidate.fingerprint).is_plausible for shot in beside):
                yield text


def group_files(
    runs: Sequence[Archive],
    shots: Sequence[Shot],
    manifest: Sequence[ManifestRun],
    origin: Origins = IN_PLACE,
) -> tuple[list[Group], list[Problem]]:
    """The runs, and for each screenshot that is in none the reason."""
    groups = [Group(run) for run in runs]
    given = _by_ledger(runs, shots, origin.partners) | _apply_manifest(
        manifest, groups, {shot.path for shot in shots}
    )
    shots = [shot for shot in shots if shot.path not in given or given[shot.path].run < len(runs)]
    candidates = [run.candidate for run in runs]
    by_folder, misfiled = _by_folder([shot for shot in shots if shot.path not in given], candidates, origin)
    outcomes = given | pair([s for s in shots if s.path not in misfiled], candidates, by_folder | given)
    unpaired: dict[str, Unpaired] = {path: Unpaired(why, is_foreign=False) for path, why in misfiled.items()}
    for path, outcome in outcomes.items():
        if isinstance(outcome, Paired):
            groups[outcome.run].pairings.append(outcome.pairing)
        else:
            unpaired[path] = outcome
    left = [shot for shot in shots if shot.path in unpaired and shot.path not in misfiled]
    foreign = [shot for shot in left if unpaired[shot.path].is_foreign]
    for orphans in runs_without_transcript(foreign, [s for s in left if not unpaired[s.path].is_foreign]):
        groups.append(Group(None, [Pairing(s.path, "content", unpaired.pop(s.path).reason) for s in orphans]))
    remedy = f"Say whose it is with `forensics review`, with a folder for its run, or in {FILE_NAME}."
    reasons = [
        Problem(shot.path, f"is unpaired: {unpaired[shot.path].reason}. {remedy}")
        for shot in shots
        if shot.path in unpaired
    ]
    return groups, reasons


def _apply_manifest(
    manifest: Sequence[ManifestRun], groups: list[Group], readable: set[str]
) -> dict[str, Paired]:
    place = {group.archive.path: index for index, group in enumerate(groups) if group.archive}
    given: dict[str, Paired] = {}
    for listed in manifest:
        screenshots = [path for path in listed.screenshots if path in readable]
        # A transcript that could not be read is a problem already, and its screenshots are still one run.
        run = place.get(listed.transcript or "", len(groups))
        if run < len(groups):
            groups[run].listed = listed
        elif screenshots:
            groups.append(Group(None, listed=listed))
        given |= {path: Paired(run, Pairing(path, "manifest", _LISTED)) for path in screenshots}
    return given


def _by_ledger(
    runs: Sequence[Archive], shots: Sequence[Shot], partners: Mapping[str, str]
) -> dict[str, Paired]:
    place = {path: index for index, run in enumerate(runs) for path in (run.path, *run.continuations)}
    return {
        shot.path: Paired(place[partners[shot.path]], Pairing(shot.path, "content", _SEALED))
        for shot in shots
        if partners.get(shot.path) in place
    }


def _by_folder(
    shots: Sequence[Shot], runs: Sequence[Candidate], origin: Origins
) -> tuple[dict[str, Paired], dict[str, str]]:
    """The screenshots that lie with one transcript, and why some that do are surely not of it."""
    folders, index = Folders([origin(run.path) for run in runs]), RunIndex(runs)
    fits = [
        (shot, run, measure(shot.fingerprint, runs[run].fingerprint))
        for shot in shots
        if shot.shows_a_chat and (run := folders.run_beside(origin(shot.path))) is not None
    ]
    pictured = {run for _, run, fit in fits if fit.shared and not fit.doubt}
    paired, misfiled = {}, {}
    for shot, run, fit in fits:
        name = PurePath(runs[run].path).name
        # The run has a screenshot that fits, so this is a pile of many runs' screenshots.
        if fit.same_test is False or (run in pictured and fit.replaced and not fit.is_plausible):
            continue
        # A recording goes on while a person looks at another chat, which may be a private one.
        if shot.is_stretch and run in pictured and fit.wording < _FOREIGN_WORDING and shot.has_a_chats_words:
            continue
        if fit.doubt > 1 and (rival := _exact_fit(shot, index)):
            misfiled[shot.path] = f"it lies with {name}, but its numbers are those of {rival.path}"
        else:
            paired[shot.path] = Paired(run, Pairing(shot.path, "folder", f"it lies with {name} alone"))
    return paired, misfiled


def _exact_fit(shot: Shot, index: RunIndex) -> Candidate | None:
    alike = (index.runs[run] for run in index.like(shot.fingerprint))
    fits = ((run, measure(shot.fingerprint, run.fingerprint)) for run in alike)
    return next((run for run, fit in fits if fit.is_plausible and fit.shared and not fit.doubt), None)
