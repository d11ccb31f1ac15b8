"""What release 1.0 promised about the JSON of `ocr` and `diff`, the flags and the library. Only add to it."""

import inspect
import json
import subprocess
import sys

import jsonschema
import pytest

import forensics
from forensics.cli import app
from tests.command import home_at, run
from tests.compatibility import schema
from tests.conftest import ROOT

STUDY = ROOT / "samples" / "study"
READING = "--engine --jobs --no-cache --region --model-dir --json"
FLAGS = {
    "ocr": f"--out --overlay {READING}",
    "extract": f"--out --kind --basis --patterns {READING}",
    "diff": f"--html --patterns {READING}",
    "audit": f"--out --redact --patterns {READING}",
    "results": f"--csv --dry-run --patterns {READING}",
    "patterns": "--patterns --json",
    "doctor": "--json",
}
PARAMETERS = {
    "ocr": "paths options out overlay progress",
    "extract": "paths kinds basis out options patterns tokenizer_dir progress",
    "diff": "before after options patterns html progress",
    "audit": "paths out redact options patterns progress",
    "results": "paths csv dry_run options patterns progress",
    "ReadOptions": "engine jobs cache region model_dir",
}
COMMON = "inputs engine problems notes"
FIELDS = {
    "OcrResult": f"{COMMON} images written",
    "Screen": "path sha256 width height panel text_size illegible model_label context_meter lines unread "
    "covers",
    "Line": "text box confidence region role flaws",
    "DiffResult": f"{COMMON} before after verdict coverage changes summary reasons not_compared anomalies",
    "Change": "kind before after before_source after_source leading trailing reason evidence expected "
    "effects",
    "Uncompared": "text source reason",
    "Anomaly": "kind message source other_source text other_text",
    "Source": "path line box pointer",
}


def published():
    return json.loads(schema.FILE.read_text(encoding="utf-8"))


def test_the_published_schema_is_current():
    assert published() == schema.schema(), "run python -m tests.compatibility.schema"


@pytest.mark.parametrize("name", FIELDS)
def test_no_field_is_lost(name):
    assert set(FIELDS[name].split()) <= set(published()["$defs"][name]["properties"])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["ocr", STUDY / "2-edited"], 0),
        (["extract", STUDY], 0),
        (["diff", STUDY / "2-edited"], 1),
        (["diff", STUDY / "missing"], 2),
        (["audit", STUDY, "--out", "audit"], 1),
        (["results", STUDY, "--csv", "results.csv"], 0),
        (["summary", ROOT / "samples/results", STUDY], 0),
        (["patterns"], 0),
        (["doctor"], 0),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else value,
)
def test_every_document_passes_the_schema(arguments, code, tmp_path):
    done = run(*arguments, "--json", cwd=tmp_path, **home_at(tmp_path))
    assert done.returncode == code, done.stderr
    jsonschema.validate(json.loads(done.stdout), published())


def test_the_schema_refuses_a_wrong_document():
    document = forensics.diff(STUDY / "2-edited").to_dict()
    document["changes"][0]["before_source"]["box"].pop()
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, published())


def test_the_sample_diff():
    document = forensics.diff(STUDY / "2-edited").to_dict()
    assert (document["schema"], document["verdict"], document["coverage"]) == (1, "edited", 1.0)
    assert [
        (change["kind"], change["before"], change["after"], change["after_source"]["line"], change["effects"])
        for change in document["changes"]
    ] == [
        ("changed", "L305", "L385", 11, ["cutpoint L305 became L385"]),
        ("removed", "The page was truncated, so I never saw the appendix.", "", 11, []),
    ]
    assert document["changes"][0]["before_source"]["box"] == pytest.approx([1056, 794, 1111, 813], abs=4)


@pytest.mark.parametrize("command", FLAGS)
def test_no_flag_is_lost(command):
    parameters = app.commands[command].params
    assert set(FLAGS[command].split()) <= {flag for parameter in parameters for flag in parameter.opts}


@pytest.mark.parametrize("name", PARAMETERS)
def test_no_parameter_is_lost_or_moved(name):
    promised = PARAMETERS[name].split()
    assert list(inspect.signature(getattr(forensics, name)).parameters)[: len(promised)] == promised


def test_every_public_name_resolves():
    assert [getattr(forensics, name).__name__ for name in forensics.__all__] == forensics.__all__


def test_the_command_starts_without_heavy_libraries():
    code = "import sys, forensics.cli; print(*sorted({'numpy', 'cv2', 'pandas', 'PIL'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
