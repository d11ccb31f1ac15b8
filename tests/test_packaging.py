"""pyproject.toml names the libraries that the code imports, and no others."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.conftest import ROOT

# Only files of these are used: the recogniser's model.
NEVER_IMPORTED = {"rapidocr"}


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def imported_modules():
    for source in ROOT.glob("forensics/**/*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_the_dependencies_are_what_the_code_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonical(re.match(r"[\w.-]+", line)[0]) for line in project["dependencies"]}
    modules = {name.partition(".")[0] for name in imported_modules()} - {
        "forensics",
        *sys.stdlib_module_names,
    }
    providers = packages_distributions()
    assert {canonical(providers[module][0]) for module in modules} == declared - NEVER_IMPORTED
