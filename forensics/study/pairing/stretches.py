"""Pairs each stretch of a recording as a screenshot, since one recording may hold several runs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import reduce

from forensics.identity.fingerprints import Fingerprint, fingerprint_of
from forensics.model.recording import stretches_of
from forensics.model.screen import Screen
from forensics.model.source import Problem, clock_time
from forensics.screens.stitching.stitch import stitch
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.clock import capture_time
from forensics.study.pairing.grouping import Group
from forensics.study.pairing.manifest import ManifestRun
from forensics.study.run import Pairing


@dataclass(frozen=True, slots=True)
class _Stretch:
    shot: Shot
    path: str
    number: int
    seconds: tuple[float, float]


class Stretches:
    """While pairing goes on, a stretch has a name of its own: its recording's path and its number."""

    def __init__(self) -> None:
        self._by_name: dict[str, _Stretch] = {}

    def shots_of(self, screens: Sequence[Screen]) -> Iterator[Shot]:
        """One for each screenshot and each stretch."""
        for screen in (screen for screen in screens if screen.time is None):
            shown = fingerprint_of(stitch([screen]))
            yield Shot(screen.path, shown, capture_time(screen.path), bool(screen.conversation_lines))
        stretches = stretches_of(screens)
        counts = Counter(frames[0].path for frames in stretches)
        for frames in stretches:
            path, number, end = frames[0].path, frames[0].stretch or 0, frames[-1].time or 0.0
            began = capture_time(path)
            name = f"{path}#{number}" if counts[path] > 1 else path
            taken = began and began + timedelta(seconds=end)
            shot = Shot(name, fingerprint_of(stitch(frames)), taken, is_stretch=counts[path] > 1)
            start = min(
                (line.appeared_at or 0.0 for line in frames[0].lines if line.vanished is not None),
                default=end,
            )
            self._by_name[name] = _Stretch(shot, path, number, (start, end))
            yield shot

    def listed(self, runs: Sequence[ManifestRun]) -> list[ManifestRun]:
        """A recording that the manifest lists for a run is all that run's."""
        return [
            replace(run, screenshots=tuple(name for path in run.screenshots for name in self._names_of(path)))
            for run in runs
        ]

    def digest(self, pairing: Pairing, sha256: str) -> str:
        """What a run knows the file by. Runs that share a recording must not pass for one."""
        if len(pairing.stretches) in (0, len(self._names_of(pairing.screenshot))):
            return sha256
        return hashlib.sha256(f"{sha256}#{min(pairing.stretches)}".encode()).hexdigest()

    def regrouped(self, group: Group) -> Group:
        """With one pairing for each recording, under its own path."""
        by_path: defaultdict[str, list[Pairing]] = defaultdict(list)
        for pairing in group.pairings:
            by_path[self._path_of(pairing.screenshot)].append(pairing)
        pairings = []
        for path, parts in by_path.items():
            own = [stretch for part in parts if (stretch := self._by_name.get(part.screenshot))]
            seconds = (
                (min(each.seconds[0] for each in own), max(each.seconds[1] for each in own)) if own else None
            )
            numbers = tuple(stretch.number for stretch in own)
            pairings.append(replace(parts[0], screenshot=path, seconds=seconds, stretches=numbers))
        return replace(group, pairings=pairings)

    def whole(self, shots: Sequence[Shot]) -> list[Shot]:
        """One for each file."""
        by_path: defaultdict[str, list[Shot]] = defaultdict(list)
        for shot in shots:
            by_path[self._path_of(shot.path)].append(shot)
        return [
            replace(
                parts[0],
                path=path,
                fingerprint=reduce(Fingerprint.joined, (part.fingerprint for part in parts)),
            )
            for path, parts in by_path.items()
        ]

    def sort_unpaired(
        self, unpaired: Sequence[Problem], groups: Sequence[Group]
    ) -> tuple[list[Problem], list[Problem]]:
        """The files of which nothing is paired, and the stretches that the others have left over."""
        paired = {pairing.screenshot for group in groups for pairing in group.pairings}
        files: dict[str, Problem] = {}
        left_over = []
        for problem in unpaired:
            stretch = self._by_name.get(problem.path)
            if stretch is None or stretch.path not in paired:
                files.setdefault(
                    self._path_of(problem.path), replace(problem, path=self._path_of(problem.path))
                )
            elif stretch.shot.has_a_chats_words:
                start, end = map(clock_time, stretch.seconds)
                left_over.append(Problem(stretch.path, f"from {start} to {end} {problem.message}"))
        return list(files.values()), left_over

    def _names_of(self, path: str) -> list[str]:
        return [name for name, stretch in self._by_name.items() if stretch.path == path] or [path]

    def _path_of(self, name: str) -> str:
        return self._by_name[name].path if name in self._by_name else name
