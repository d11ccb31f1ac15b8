"""forensics-runs.toml, in which a researcher says which files are one run, and what the run is."""

import os
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.inputs.files import describe_os_error
from forensics.study.names import level_name
from forensics.study.pairing.sealed import IN_PLACE, Origins
from forensics.study.run import Identity

FILE_NAME = "forensics-runs.toml"
_LABELS = ("session_id", "test_id", "url", "model", "level")


@dataclass(frozen=True, slots=True)
class ManifestRun:
    transcript: str | None
    screenshots: tuple[str, ...]
    labels: Identity

    def relabel(self, identity: Identity) -> Identity:
        given = {name: value for name in _LABELS if (value := getattr(self.labels, name))}
        return replace(identity, **given)


class _Inputs:
    """The study's files, to be found by the names that a manifest gives them."""

    def __init__(self, paths: Iterable[str], origin: Origins) -> None:
        self._by_name = {_comparable(origin(path)): path for path in paths}

    def matching(self, folder: Path, name: str) -> list[str]:
        wanted = _comparable(str(folder / name))
        if wanted in self._by_name:
            return [self._by_name[wanted]]
        pattern = wanted.replace("[", "[[]")
        names = (n for n in self._by_name if fnmatchcase(n, pattern) or n.startswith(wanted + os.sep))
        return [self._by_name[found] for found in names]


def read_manifests(
    paths: Sequence[str], images: Iterable[str], others: Iterable[str], *, origin: Origins = IN_PLACE
) -> list[ManifestRun]:
    """A faulty manifest stops everything: to go on would pair against the researcher's word."""
    inputs = _Inputs(images, origin), _Inputs(others, origin)
    runs: list[ManifestRun] = []
    for path in paths:
        runs += _read_manifest(path, Path(origin(path)).parent, *inputs)
        named = Counter(file for run in runs for file in (run.transcript, *run.screenshots) if file)
        if twice := [file for file, times in named.items() if times > 1]:
            raise ForensicsError(f"gives {twice[0]} to two runs. Keep it in one.", path)
    return runs


def _read_manifest(path: str, folder: Path, images: _Inputs, others: _Inputs) -> list[ManifestRun]:
    try:
        document = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ForensicsError(describe_os_error(error), path) from error
    except (ValueError, RecursionError) as error:
        raise ForensicsError(f"is not TOML in UTF-8 ({error}). Mend it and run again.", path) from error
    tables = document.pop("run", [])
    if document or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ForensicsError("may hold only [[run]] tables. Start each run with a line [[run]].", path)
    runs = []
    for number, table in enumerate(tables, start=1):
        try:
            runs.append(_read_run(table, folder, images, others))
        except ValueError as error:
            raise ForensicsError(f"run {number}: {error}", path) from error
    return runs


def _read_run(table: dict[str, object], folder: Path, images: _Inputs, others: _Inputs) -> ManifestRun:
    listed = table.pop("screenshots", [])
    names = listed if isinstance(listed, list) else [listed]
    if unknown := sorted(table.keys() - {"transcript", *_LABELS}):
        raise ValueError(f"{unknown[0]} is unknown. Use transcript, screenshots, {', '.join(_LABELS)}.")
    if not all(isinstance(value, str) for value in (*table.values(), *names)):
        raise ValueError("a value is not text. Put it in quotes.")
    texts = {key: str(value) for key, value in table.items()}
    transcripts = _find(others, folder, texts["transcript"]) if "transcript" in texts else []
    screenshots = dict.fromkeys(path for name in names for path in _find(images, folder, str(name)))
    if len(transcripts) > 1 or not (transcripts or screenshots):
        raise ValueError("name one transcript, some screenshots, or both.")
    session_id, test_id, url, model, level = map(texts.get, _LABELS)
    labels = Identity(session_id, test_id, url, model, level_name(level))
    return ManifestRun(next(iter(transcripts), None), tuple(screenshots), labels)


def _find(inputs: _Inputs, folder: Path, name: str) -> list[str]:
    if found := inputs.matching(folder, name):
        return found
    raise ValueError(f"{name} is not among the files given. Names count from the manifest's folder.")


def _comparable(path: str) -> str:
    """Nobody types the narrow space in a macOS screenshot's name."""
    return unicodedata.normalize("NFKC", os.path.normcase(os.path.abspath(path)))  # noqa: PTH100
