"""The diff's second look at a screenshot. Every answer is cached, so a cached diff opens no image."""

from functools import cached_property

from forensics.model.pixels import Lattice, ReaderName, Track
from forensics.model.screen import Screen
from forensics.recognition.cache import Cache
from forensics.recognition.options import ReadOptions


class PixelInspector:
    """It runs in the caller's process, since each picture has been decoded once without harm."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options

    def lattice(self, screen: Screen, track: Track, reader: ReaderName) -> Lattice:
        key = (screen.sha256, screen.time, track, reader)
        if (lattice := self._cache.get(Lattice, *key)) is None:
            lattice = self._read(screen, track, reader)
            self._cache.put(lattice, *key)
        return lattice

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._options)

    def _read(self, screen: Screen, track: Track, reader: ReaderName) -> Lattice:
        from forensics.inputs.images import open_colours
        from forensics.recognition.engines.loading import ppocr_for, screen_reader
        from forensics.screens.lines.crops import cut_crop
        from forensics.screens.lines.decoding import lattice_of
        from forensics.screens.lines.strips import cut_strip

        colours = open_colours(screen.path, screen.sha256, screen.time)
        if reader == "second":
            return ppocr_for(self._options).lattice(cut_crop(colours, track).pixels)
        # Our reader takes ink at the very end of a strip for a cover, so blank margins are added.
        margin = round(track.size)
        wider = track._replace(left=track.left - margin, right=track.right + margin)
        odds, _ = screen_reader().odds(cut_strip(colours, wider, within_sides=track[:2]).pixels)
        return lattice_of(odds, screen_reader().alphabet)
