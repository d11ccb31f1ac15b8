"""A display that only exists in memory."""

import os
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image


@dataclass(frozen=True)
class Display:
    # The value for DISPLAY.
    name: str
    size: tuple[int, int]
    # The server's pixels, in the XWD format.
    file: Path

    def show(self, picture: Image.Image) -> None:
        desktop = Image.new("RGB", self.size, "#35506b")
        desktop.paste(picture)
        with self.file.open("r+b") as stream:
            header = struct.unpack(">20I", stream.read(80))
            # Past the header and the colour table.
            stream.seek(header[0] + 12 * header[19])
            stream.write(desktop.tobytes("raw", "BGRX"))


@contextmanager
def virtual_display(width: int, height: int) -> Iterator[Display]:
    reading, writing = os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        settings = ["-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0", f"{width}x{height}x24"]
        command = ["Xvfb", "-displayfd", str(writing), "-fbdir", folder, *settings]
        with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
            os.close(writing)
            try:
                with os.fdopen(reading) as number:
                    yield Display(f":{int(number.readline())}", (width, height), Path(folder, "Xvfb_screen0"))
            finally:
                server.terminate()
