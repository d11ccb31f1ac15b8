"""A report's folder. Only what forensics wrote there, and nobody has changed, is replaced or removed."""

from collections.abc import Collection, Iterable
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.output import check_replaceable
from forensics.provenance import is_signed

INDEX, RUNS, AUDIT_TABLES = "index.html", "runs", "tables.md"
_GENERATED = (f"{RUNS}/*.html", "plots/*.svg")


def check_folder(out: Path, names: Iterable[str]) -> None:
    """Raises now what would otherwise stop the report after all the screenshots were read."""
    if out.exists() and not out.is_dir():
        raise ForensicsError("is a file. Give --out a folder.", out)
    for path in (*(out / name for name in names), *_generated_in(out)):
        check_replaceable(path)


def remove_others(out: Path, written: Collection[str]) -> None:
    """An earlier report's files would be sent along with this one, pictures and user names included."""
    for path in _generated_in(out):
        if path.relative_to(out).as_posix() not in written:
            check_replaceable(path)
            try:
                path.unlink()
            except OSError as error:
                raise ForensicsError("is left from an earlier report. Delete it.", path) from error


def _generated_in(out: Path) -> list[Path]:
    return sorted(path for pattern in _GENERATED for path in out.glob(pattern) if is_signed(path))
