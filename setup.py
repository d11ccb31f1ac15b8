"""Lists the packages. `patterns/` lies outside `forensics/` and ships inside it, which TOML cannot say."""

from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["forensics*"], exclude=["*.__pycache__"]),
        "forensics.patterns",
    ],
    package_dir={"forensics.patterns": "patterns"},
)
