"""The default engine: our own network for screen text. `training/` made it."""

from forensics.recognition.engines.runtime import open_session
from forensics.recognition.installed import OWN_MODEL
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.strips import planes_of


class ScreenReader:
    def __init__(self) -> None:
        self._session = open_session(OWN_MODEL)
        self.alphabet = ("", *self._session.get_modelmeta().custom_metadata_map["alphabet"])

    def odds(self, strip: Pixels) -> tuple[Pixels, Pixels]:
        characters, frames = self._session.run(None, {"planes": planes_of(strip)[None]})
        return characters, frames
