"""Tries each part of the installation. Imports are late, since any of them may be what is broken."""

import importlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path

from forensics.documents.doctor import Check, DoctorResult
from forensics.errors import ForensicsError
from forensics.inputs.files import discover
from forensics.model.source import Problem
from forensics.recognition.installed import INSTALL_TESSERACT, OPENCV_BUILDS, REINSTALL, engine_versions
from forensics.recognition.options import ReadOptions
from forensics.version import PACKAGE, VERSION

_OPENCV, *_OTHER_OPENCVS = OPENCV_BUILDS
# Workers load these, and a worker that cannot start does not say why.
_NATIVE_MODULES = ("cv2", "onnxruntime")
_TEST_LINE = "The view stopped at line 305 of 1864."


def doctor(*, model_dir: Path | None = None, tokenizer_dir: Path | None = None) -> DoctorResult:
    """Uses no network, and leaves no file behind."""
    trials: Mapping[str, Callable[[], Check]] = {
        "forensics": _system,
        "libraries": _libraries,
        "screen": partial(_engine, ReadOptions()),
        "ppocr": partial(_engine, ReadOptions("ppocr", model_dir=model_dir)),
        "tesseract": _tesseract,
        "rules": _rules,
        "tokenizer": partial(_tokenizer, tokenizer_dir),
        "cache": _cache,
        "logs": _logs,
        "capture": _capture,
        "hook": _hook,
    }
    checks = tuple(_attempt(name, trial) for name, trial in trials.items())
    broken = (check for check in checks if check.status == "broken")
    return DoctorResult(
        checks=checks, problems=tuple(Problem("", f"the {c.name} check failed.") for c in broken)
    )


def _attempt(name: str, trial: Callable[[], Check]) -> Check:
    try:
        return trial()
    except ForensicsError as error:
        fault, _, remedy = error.message.partition(". ")
        return Check(name, "broken", str(ForensicsError(fault, error.path)), remedy or REINSTALL)
    except Exception as error:
        return Check(name, "broken", f"{type(error).__name__}: {error}", REINSTALL)


def _system() -> Check:
    details = {
        "python": platform.python_version(),
        "system": platform.platform(terse=True),
        "machine": platform.machine(),
    }
    found = f"{VERSION}, with Python {details['python']} on {platform.system()} {details['machine']}"
    return Check(
        "forensics", "ok", found, details={"version": VERSION, "executable": sys.executable, **details}
    )


def _libraries() -> Check:
    required = (line for line in metadata.requires(PACKAGE) or () if "extra ==" not in line)
    names = [re.split(r"[^\w.-]", line)[0] for line in required]
    versions = {name: version for name in (*names, *_OTHER_OPENCVS) if (version := _version_of(name))}
    broken = partial(Check, "libraries", "broken", details=versions)
    if rivals := [name for name in _OTHER_OPENCVS if name in versions]:
        remedy = f"pip uninstall {' '.join(rivals)} {_OPENCV}, then pip install {_OPENCV}"
        return broken(f"{' and '.join(rivals)} and {_OPENCV} overwrite each other's files", remedy)
    if missing := [name for name in names if name not in versions]:
        return broken(f"not installed: {', '.join(missing)}", REINSTALL)
    for module in _NATIVE_MODULES:
        try:
            importlib.import_module(module)
        except (ImportError, OSError) as error:
            return broken(f"{module} does not load ({error})", REINSTALL)
    return Check("libraries", "ok", ", ".join(map(" ".join, versions.items())), details=versions)


def _version_of(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _tesseract() -> Check:
    if shutil.which("tesseract") is None:
        return Check(
            "tesseract", "absent", "not installed; only --engine tesseract needs it", INSTALL_TESSERACT
        )
    return _engine(ReadOptions("tesseract"))


def _engine(options: ReadOptions) -> Check:
    versions = engine_versions(options)
    if options.engine == "tesseract":
        label, remedy = f"version {versions['tesseract']}", f"It needs its English data. {INSTALL_TESSERACT}"
    elif options.engine == "screen":
        label, remedy = "our own reader", REINSTALL
    else:
        label, remedy = versions["model"], "Try without --model-dir." if options.model_dir else REINSTALL
    text = _read_test_line(replace(options, cache=False, jobs=1))
    if text.split() != _TEST_LINE.split():
        return Check(options.engine, "broken", f"{label} did not read a test line: {text}", remedy, versions)
    return Check(options.engine, "ok", f"{label} read a test line exactly", details=versions)


def _read_test_line(options: ReadOptions) -> str:
    """What the engine makes of a drawn line, by the way that every screenshot takes, or why it failed."""
    from PIL import Image, ImageDraw

    from forensics.recognition.batch import read_screens

    picture = Image.new("RGB", (720, 160), "white")
    ImageDraw.Draw(picture).text((60, 60), _TEST_LINE, "black", font_size=28)
    with tempfile.TemporaryDirectory() as folder:
        picture.save(Path(folder, "test.png"))
        screens, problems = read_screens(discover([folder])[0], options)
    if problems:
        return problems[0].message.rpartition(". ")[0]
    return " ".join(line.text for line in screens[0].lines) or "no text was found"


def _rules() -> Check:
    from forensics.findings import load_rules

    count = len(list(load_rules()))
    return Check(
        "rules", "ok", f"{count} built in; `forensics patterns` lists them", details={"rules": count}
    )


def _tokenizer(folder: Path | None) -> Check:
    from forensics.findings.tokens import ENCODING, Tokenizer

    if vocabulary := Tokenizer(folder).vocabulary:
        return Check("tokenizer", "ok", f"{ENCODING}, from {vocabulary}", details={"path": str(vocabulary)})
    remedy = (
        "For exact counts, run `forensics extract` once with --download-tokenizer, or use --tokenizer-dir."
    )
    return Check("tokenizer", "absent", f"no {ENCODING} vocabulary, so token counts are estimates", remedy)


def _cache() -> Check:
    from forensics.folders import cache_folder

    folder = cache_folder().absolute()
    try:
        # A folder that is not there yet is made on first use, if its parent allows.
        with tempfile.TemporaryFile(dir=next(filter(os.path.lexists, (folder, *folder.parents)), folder)):
            sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    except OSError as error:
        found = f"{folder} cannot be written ({error.strerror}), so screenshots are read afresh each time"
        return Check(
            "cache",
            "broken",
            found,
            "Set FORENSICS_CACHE_DIR to a folder of your own.",
            {"path": str(folder)},
        )
    found = f"{sum(sizes) / 1e6:.1f} MB in {folder}; it is safe to delete"
    return Check(
        "cache", "ok", found, details={"path": str(folder), "files": len(sizes), "bytes": sum(sizes)}
    )


def _logs() -> Check:
    """Counts files by their names, and opens none."""
    from forensics.custody.places import capture_folders, log_places

    refused: list[Problem] = []
    logs, captures = ([place for place in each if place.exists] for each in (log_places(), capture_folders()))
    counts = {place: sum(1 for _ in place.files(problems=refused)) for place in (*logs, *captures)}
    if refused:
        remedies = dict.fromkeys(problem.message for problem in refused)
        found = "\n".join(f"{problem.path} cannot be read" for problem in refused)
        return Check("logs", "broken", found, " ".join(remedies))
    if not logs:
        return Check("logs", "absent", "no app's log folder was found", "Give `forensics watch` a PATH.")
    lines = [f"{place.app}: {counts[place]} in {place.path}" for place in logs]
    lines += [f"{place.app}: {place.path}" for place in captures] or ["no screenshot folder was found"]
    return Check("logs", "ok", "\n".join(lines), details={str(place.path): counts[place] for place in logs})


def _capture() -> Check:
    from forensics.custody.capture.displays import check_displays

    try:
        sizes = check_displays()
    except ForensicsError as error:
        fault, _, remedy = error.message.partition(". ")
        return Check("capture", "absent", f"{fault}; only `watch --capture` needs that", remedy)
    found = ", ".join(f"{width} x {height}" for width, height in sizes)
    return Check("capture", "ok", f"`watch --capture` can grab {found}", details={"displays": len(sizes)})


def _hook() -> Check:
    """With full paths: an app that was started from the Dock has another PATH, and runs hooks elsewhere."""
    program = shutil.which("forensics", path=Path(sys.executable).parent)
    words = [*([program] if program else [sys.executable, "-P", "-m", "forensics"]), "seal", "--hook"]
    words += ["--store", str(Path("results/sealed").absolute())]
    line = f"{(subprocess.list2cmdline if sys.platform == 'win32' else shlex.join)(words)} || exit 0"
    return Check(
        "hook", "ok", "an app's hook can seal each test with this command:", details={"command": line}
    )
