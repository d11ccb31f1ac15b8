"""Scripts rely on these outputs. A later version may add keys, columns and kinds, and must keep the rest."""

import csv
import io
import json
from pathlib import Path

import pandas
import pytest

from forensics.api.extract import extract

STORED = Path(__file__).with_name("extract")
INPUTS = ("rollout.jsonl", "chunks.txt")


@pytest.fixture
def result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    for name in INPUTS:
        # The same bytes, whatever Git did to the line ends.
        Path(name).write_bytes(stored(name).encode())
    return extract(INPUTS, patterns=STORED / "rules.toml")


def stored(name):
    return (STORED / name).read_text(encoding="utf-8")


def without_additions(now, pinned):
    if isinstance(now, dict) and isinstance(pinned, dict):
        return {key: without_additions(now[key], pinned[key]) for key in pinned if key in now}
    if isinstance(now, list) and isinstance(pinned, list) and len(now) == len(pinned):
        return list(map(without_additions, now, pinned))
    return now


def of_pinned_kinds(findings, pinned):
    return [finding for finding in findings if finding["kind"] in {each["kind"] for each in pinned}]


def test_the_json_document(result):
    now, pinned = json.loads(result.to_json()), json.loads(stored("findings.json"))
    now["findings"] = of_pinned_kinds(now["findings"], pinned["findings"])
    assert without_additions(now, pinned) == pinned


def test_the_csv_file(result):
    text = result.to_csv()
    now, pinned = (list(csv.DictReader(io.StringIO(each[1:]))) for each in (text, stored("findings.csv")))
    assert without_additions(of_pinned_kinds(now, pinned), pinned) == pinned
    assert list(now[0])[:22] == list(pinned[0])[:22]
    assert text.startswith("\ufeff") and text.count("\r\n") == len(now) + 1


def test_the_dataframe_keeps_integers_and_leaves_the_unrecorded_missing(result):
    frame = result.to_dataframe()
    cuts = frame[frame.kind == "truncation"]
    assert (cuts.value.tolist(), str(frame.kept.dtype)) == ([60, 310], "Int64")
    assert cuts.kept.tolist() == [40, pandas.NA]


def test_a_dataframe_of_nothing_has_its_columns(result):
    frame = extract(INPUTS[1], kinds="timer").to_dataframe()
    assert frame.empty and {"kind", "value", "kept", "path", "line"} <= set(frame.columns)
