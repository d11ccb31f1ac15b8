"""The program's entry. Any Python 3 can run this file far enough to say what is wrong."""

import atexit
import gc
import sys

_OLDEST_PYTHON = (3, 11)
_COULD_NOT_RUN = 2
_OBJECTS_A_COLLECTION = 200_000


def main() -> None:
    if sys.version_info < _OLDEST_PYTHON:
        found = sys.version.split()[0]
        _refuse(f"forensics needs Python 3.11 to 3.14, and this is {found}. Install one from python.org.")
    # Starting up and reading a log make many objects and hardly any cycles. By default the collector would
    # search them hundreds of times in vain, and once more at exit.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    try:
        from forensics import cli
    except Exception as error:
        _refuse(f"forensics cannot start ({error}). Install it again, in a fresh virtual environment.")
    cli.main()


def _refuse(message: str) -> None:
    """Left to Python, the exit code would be 1, which means that an edit was found."""
    try:
        print(message, file=sys.stderr)
    finally:
        sys.exit(_COULD_NOT_RUN)


if __name__ == "__main__":
    main()
