"""Checks that `pip install .` needs no compiler on any system and Python that the README names.

pip takes the newest release of a package even if that has no wheel for the machine. So each target is
resolved twice, freely and from wheels alone, and the two must agree.
"""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# uv's name for each, and the version of macOS.
SYSTEMS = {
    "macOS 14": ("aarch64-apple-darwin", "14.0"),
    "macOS 15": ("aarch64-apple-darwin", "15.0"),
    "Windows x64": ("x86_64-pc-windows-msvc", ""),
    "Linux x64": ("x86_64-manylinux_2_28", ""),
    "Linux arm64": ("aarch64-manylinux_2_28", ""),
}


def resolve(system: str, python: str, *options: str) -> set[str]:
    platform, macos = SYSTEMS[system]
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--extra", "test", "--quiet"]
    command += ["--no-header", "--no-annotate", "--python-platform", platform, "--python-version", python]
    environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    done = subprocess.run([*command, *options], env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{system}, Python {python}: {done.stderr}")
    return set(done.stdout.splitlines())


def main() -> None:
    failed = False
    for system, python in product(SYSTEMS, PYTHONS):
        compiled = sorted(resolve(system, python) - resolve(system, python, "--only-binary", ":all:"))
        print(
            f"{system}, Python {python}: " + (f"no wheel of {', '.join(compiled)}" if compiled else "wheels")
        )
        failed = failed or bool(compiled)
    if failed:
        sys.exit("Cap these packages for that system in pyproject.toml.")


if __name__ == "__main__":
    main()
