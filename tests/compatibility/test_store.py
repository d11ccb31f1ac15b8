"""A store of format version 1, which every later release must open, verify and add to. Only add to this."""

import inspect
import json
import shutil
from pathlib import Path

import jsonschema
import pytest

import forensics
from forensics.cli import app
from tests.command import home_at, run
from tests.compatibility import schema

STORE = Path(__file__).parent / "store-1"
HEAD = "39c3766dd517ade0f9a6ca1d4f2824c7faba6648bae0c36bae4d2cb3bca56918"
FLAGS = {
    "seal": "--store --tests-only --hook --json",
    "verify": "--store --head --html --json",
    "watch": "--store --csv --once --all --patterns --engine --jobs --no-cache --json",
}
FIELDS = {
    "SealResult": "store head sealed passed_over",
    "SealedFile": "path kind session_id sha256 sealed_at sealed_copy added",
    "VerifyResult": "store head seals store_is_sound sessions",
    "SealedSession": "session_id path sealed_at status changes remarks sealed_copy origin seals witness "
    "evidence_page",
    "WatchResult": "store head watched runs sessions",
}


def published():
    return json.loads(schema.FILE.read_text(encoding="utf-8"))


@pytest.fixture
def store(tmp_path):
    return Path(shutil.copytree(STORE, tmp_path / "store"))


@pytest.fixture
def log(tmp_path):
    """The fuller of the store's two seals of its log."""
    fullest = max(STORE.glob("files/*/*.jsonl"), key=lambda path: path.stat().st_size)
    return Path(shutil.copyfile(fullest, tmp_path / "renamed.jsonl"))


def test_it_verifies_and_takes_new_seals(store, log):
    result = forensics.verify(log, store=store)
    assert (result.exit_code, result.head, result.seals) == (0, HEAD, 3)
    assert [(each.session_id, each.status, each.seals) for each in result.sessions] == [("s-1", "intact", 2)]
    log.write_bytes(log.read_bytes().replace(b"L305", b"L385"))
    forensics.seal(log, store=store)
    assert (store / "ledger.jsonl").read_bytes().startswith((STORE / "ledger.jsonl").read_bytes())
    result = forensics.verify(log, store=store, head=HEAD)
    assert (result.problems, [(each.status, each.seals) for each in result.sessions]) == ((), [("edited", 3)])


def test_it_is_a_study(store):
    assert [(run.identity.test_id, run.facts.cutpoint_line) for run in forensics.audit(store).runs] == [
        ("ZZ-1", 305)
    ]


def test_a_new_store_has_the_same_form(log, tmp_path):
    forensics.seal(log, store=tmp_path / "new")
    old, new = ((folder / "ledger.jsonl").read_bytes().splitlines() for folder in (STORE, tmp_path / "new"))
    assert new[0] == old[0]
    assert json.loads(new[1]).keys() >= json.loads(old[1]).keys()


def test_a_later_version_is_refused_and_left_alone(store, log):
    ledger = store / "ledger.jsonl"
    ledger.write_bytes(later := ledger.read_bytes().replace(b'"version":1', b'"version":2'))
    with pytest.raises(forensics.ForensicsError, match="Upgrade"):
        forensics.seal(log, store=store)
    assert ledger.read_bytes() == later


@pytest.mark.parametrize("command", FLAGS)
def test_flags_and_documents(command, store, log, tmp_path):
    parameters = app.commands[command].params
    assert set(FLAGS[command].split()) <= {flag for parameter in parameters for flag in parameter.opts}
    log.write_bytes(log.read_bytes().replace(b"L305", b"L385"))
    once = ["--once"] * (command == "watch")
    done = run(command, log, "--store", store, "--json", *once, **home_at(tmp_path))
    assert done.returncode == {"seal": 0, "verify": 1, "watch": 3}[command]
    jsonschema.validate(json.loads(done.stdout), published())


def test_no_field_or_parameter_is_lost():
    for name, fields in FIELDS.items():
        assert set(fields.split()) <= set(published()["$defs"][name]["properties"])
    assert list(inspect.signature(forensics.seal).parameters)[:4] == [
        "paths",
        "store",
        "tests_only",
        "progress",
    ]
    assert list(inspect.signature(forensics.verify).parameters)[:5] == [
        "paths",
        "store",
        "head",
        "html",
        "progress",
    ]
