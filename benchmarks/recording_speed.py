"""Speed and memory of `forensics ocr` on recordings, cold, in one run. It needs ffmpeg and Tesseract.

    python -m benchmarks.recording_speed FOLDER... [--every N] [--minutes M]

The recordings in the folders are held against pytesseract on one frame a second. With --every it reads
only each Nth of those frames, and its time is scaled up. An invented Retina recording of M minutes at 60
frames a second is held against only decoding it, and against one a tenth as long. Everything gets two cores.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

import cv2

from benchmarks.filming import Film
from benchmarks.ocr_peers import PROCESSES
from benchmarks.tables import print_table
from benchmarks.timing import time_python
from forensics.inputs.files import discover
from forensics.inputs.video import Video

_RATE = 60
_CLIP_SECONDS = 3
_WORDS = ("page", "view", "line", "tool", "fetch", "table", "index", "chunk", "header", "footer", "limit")
_MEASURED = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run([sys.executable, "-m", "forensics", *sys.argv[1:]], stdout=subprocess.PIPE)
seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
lines = sum(len(each["lines"]) for each in json.loads(done.stdout)["recordings"])
print(json.dumps([seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), lines]))
"""


def read(*paths: object) -> tuple[float, float, int]:
    """The seconds, the megabytes of the largest process, and the lines that were read."""
    output = time_python("-c", _MEASURED, "ocr", *paths, "--no-cache", "--jobs", PROCESSES, "--json")[1]
    seconds, megabytes, lines = json.loads(output)
    return seconds, megabytes, lines


def pytesseract_seconds(paths: list[str], every: int, scratch: Path) -> float:
    """Decoding the frames and saving them is not counted."""
    frames, whole = [], 0
    for number, path in enumerate(paths):
        for frame in Video(path).frames(1):
            for _ in range(int(frame.until - 1e-6) - int(frame.time - 1e-6) if frame.time else 1):
                whole += 1
                if whole % every == every // 2:
                    frames.append(scratch / f"{number}-{whole}.png")
                    cv2.imwrite(str(frames[-1]), frame.pixels)
    return time_python("-m", "benchmarks.ocr_peers", "pytesseract", *frames)[0] * whole / len(frames)


def decoding_seconds(path: Path) -> float:
    """Frames are decoded, and not even converted to colour."""
    start, capture = (
        time.perf_counter(),
        cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, PROCESSES]),
    )
    while capture.grab():
        pass
    return time.perf_counter() - start


def long_recordings(minutes: float, scratch: Path) -> tuple[Path, Path]:
    """A tenth of the length, and all of it. Clips are encoded once and repeated, which is quick."""
    film, random = (
        Film(window=(2880, 1800), em=28).add("prompt", "Fetch every page of the guide.", 0),
        Random(1),
    )
    clips = []
    for part in range(10):
        film.takes = []
        for _ in range(3):
            words = " ".join(random.choices(_WORDS, k=24))
            film.stream(f"Page {random.randrange(100, 999)} has a {words}.", step=40)
        busy = _encoded(film, scratch / f"busy-{part}.mp4")
        film.takes = []
        film.blocks.append(("row", ""))
        for second in range(_CLIP_SECONDS):
            film.put(-1, f"Working for {second + 1}s", 1)
        film.blocks.pop()
        idle = _encoded(film, scratch / f"idle-{part}.mp4")
        clips.append([busy, *[idle] * max(round(6 * minutes / _CLIP_SECONDS), 1)])
    return _joined(clips[0], scratch / "tenth.mp4"), _joined(
        [clip for part in clips for clip in part], scratch / "all.mp4"
    )


def _encoded(film: Film, path: Path) -> Path:
    rate = 1 if all(seconds == 1 for _, seconds in film.takes) else 10
    source = ("-f", "rawvideo", "-pix_fmt", "gray", "-s", "{}x{}".format(*film.window), "-r", rate, "-i", "-")
    coding = (
        "-vf",
        f"format=yuv420p,fps={_RATE}",
        "-c:v",
        "libx264",
        "-preset",
        "ultrafast",
        "-coder",
        "cabac",
    )
    frames = b"".join(picture.convert("L").tobytes() * count for picture, count in film.pictures(rate))
    subprocess.run(["ffmpeg", "-v", "error", *map(str, (*source, *coding, path))], input=frames, check=True)
    return path


def _joined(clips: list[Path], path: Path) -> Path:
    listing = path.with_suffix(".txt")
    listing.write_text("".join(f"file {clip.name}\n" for clip in clips))
    subprocess.run(["ffmpeg", "-v", "error", "-f", "concat", "-i", listing, "-c", "copy", path], check=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--every", type=int, default=10)
    parser.add_argument("--minutes", type=float, default=10, help="0 leaves out the long recording")
    arguments = parser.parse_args()
    paths = [file.path for file in discover(arguments.folders)[0] if file.is_recording]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if paths:
            ours, theirs = read(*paths)[0], pytesseract_seconds(paths, arguments.every, scratch)
            print_table(
                (f"Reader, {len(paths)} recordings", "Seconds", "Times forensics"),
                [
                    ("forensics", f"{ours:.1f}", "1.0"),
                    ("pytesseract, a frame a second", f"{theirs:.1f}", f"{theirs / ours:.1f}"),
                ],
            )
        if arguments.minutes:
            tenth, whole = long_recordings(arguments.minutes, scratch)
            short, long, decoding = read(tenth), read(whole), decoding_seconds(whole)
            print_table(
                ("2880 x 1800 at 60 fps", "Length, s", "Seconds", "Largest process, MB", "Lines"),
                [
                    (label, f"{Video(str(path)).seconds:.0f}", f"{seconds:.1f}", f"{megabytes:.0f}", lines)
                    for label, path, (seconds, megabytes, lines) in (
                        ("A tenth", tenth, short),
                        ("All", whole, long),
                    )
                ],
            )
            print(f"\nReading takes {long[0] / decoding:.2f} times the {decoding:.1f} s of only decoding.")
            print(f"Ten times the length takes {long[0] / short[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
