"""Sets up matplotlib for a command. A script keeps its own set-up, so the library does none of this."""

import logging
import os

from forensics.folders import cache_folder


def keep_plotting_apart() -> None:
    """By itself it would make folders in the user's home, and list every font: on macOS, for many seconds."""
    os.environ["MPLCONFIGDIR"] = str(cache_folder() / "matplotlib")
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
    # A notebook's `!forensics` inherits a backend that this environment need not have.
    os.environ.pop("MPLBACKEND", None)
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
