"""Where the engines are and which versions they have, found without loading them."""

import hashlib
import importlib.util
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.recognition.options import ReadOptions

OWN_MODEL = Path(__file__).with_name("engines") / "screen.onnx"
_BUNDLED_MODEL = "PP-OCRv6_rec_small.onnx"
# Any of these provides cv2. forensics installs the first.
OPENCV_BUILDS = (
    "opencv-python-headless",
    "opencv-python",
    "opencv-contrib-python",
    "opencv-contrib-python-headless",
)
REINSTALL = "Install forensics again, in a fresh virtual environment."
INSTALL_TESSERACT = (
    "Install it (macOS: brew install tesseract; Debian: apt install tesseract-ocr; "
    "Windows: winget install UB-Mannheim.TesseractOCR, then add it to PATH), or drop --engine."
)


def model_file(folder: Path | None) -> Path:
    if folder is None:
        bundled = home_of("rapidocr") / "models" / _BUNDLED_MODEL
        if not bundled.is_file():
            raise ForensicsError(f"the recogniser is missing. {REINSTALL}", bundled)
        return bundled
    models = sorted(folder.glob("*.onnx"))
    recognisers = [model for model in models if "rec" in model.name.lower()] or models
    if len(recognisers) != 1:
        message = f"holds {len(recognisers)} recognisers (.onnx files). Name a folder that holds one."
        raise ForensicsError(message, folder)
    return recognisers[0]


@cache
def _versions(options: ReadOptions) -> dict[str, str]:
    model = model_file(options.model_dir)
    versions = {
        "name": options.engine,
        "reader_sha256": hashlib.sha256(OWN_MODEL.read_bytes()).hexdigest(),
        "model": model.name,
        "rapidocr": _version_of("rapidocr"),
        "onnxruntime": _version_of("onnxruntime"),
        "opencv": _version_of(*OPENCV_BUILDS),
        "pillow": _version_of("pillow"),
    }
    if options.model_dir:
        versions["model_sha256"] = hashlib.sha256(model.read_bytes()).hexdigest()
    if options.engine == "tesseract":
        versions["tesseract"] = _tesseract_version()
    return versions


def engine_versions(options: ReadOptions) -> dict[str, str]:
    """Raises ForensicsError, with the remedy, if the engine cannot run."""
    region = {"region": ",".join(map(str, options.region))} if options.region else {}
    return _versions(ReadOptions(options.engine, model_dir=options.model_dir)) | region


def home_of(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise ForensicsError(f"the {module} package is missing. {REINSTALL}")
    return Path(spec.origin).parent


@cache
def _version_of(*distributions: str) -> str:
    # Workers import this module too, and never ask.
    from importlib import metadata

    for name in distributions:
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(name)
    return "unknown"


def _tesseract_version() -> str:
    program = shutil.which("tesseract")
    if program is None:
        raise ForensicsError(f"the tesseract program is not installed. {INSTALL_TESSERACT}")
    try:
        reply = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20, check=True)
        return (reply.stdout or reply.stderr).split()[1]
    except (OSError, subprocess.SubprocessError, IndexError) as error:
        raise ForensicsError(f"does not run ({error}). {INSTALL_TESSERACT}", program) from error
