"""What release 1.0 promised about `results` and `audit`. Scripts rely on it: add to it, never change it."""

import hashlib
from pathlib import Path

import pytest

from benchmarks.invented.chat import Command
from forensics.api.audit import audit
from forensics.api.results import results
from tests.study.builders import chat, save

LOGS = ("1-untouched/rollout.jsonl", "2-edited/rollout.jsonl", "3-cascade/export.md")
RESULTS_CSV = (
    "session_id,test_id,url,model_observed,model_intelligence_level,cutpoint_line,cutpoint_basis,"
    "web_total_lines,tokens_removed,tokens_kept,cache_miss,truncation_note,retrieval_path,paginated,"
    "input_est_chars,output_chars,tokens_est,truncated,tools_named,flags,evidence_sha256,hypothesis_match,"
    "notes\r\n"
    "0198f3a2-6c1d-7b40-9e55-2d7a41c0be13,BL-1,https://almanac.example.net/tide-tables,GPT-5.6 Luna,High,"
    "142,observed,388,2290,500,no,web view stopped at L142 of 388 lines; shell output lost 2290 tokens,"
    'web_then_shell,no,,11160,2790,mixed,"web.run, curl",,{hashes[0]},,\r\n'
    "0198f3b7-10e4-7c92-a3f8-5b6e90d27c44,SC-2,https://docs.example.org/bridge-loads,GPT-5.5,Medium,"
    "385,claimed,1864,,,,agent says the web view stopped at L385 of 1864 lines,"
    "web_only,no,,24600,6150,yes,web.run,,{hashes[1]},,\r\n"
    ",OP-4,https://www.example.com/moth-species,,,,,,,,,,"
    'web_only,yes,,9400,,no,"read_url_content, view_content_chunk",,{hashes[2]},,\r\n'
)
# What later releases put at the end of each of those lines.
ADDED = (
    ",surface,last_50_chars,completeness,fetch_failures,web_calls,shell_calls,approvals,duration_seconds,"
    "artifact_path,artifact_size_bytes,fetch_retried,web_total_chars,view_last_line,view_end,chunks_read,"
    "chunks_total,skills,memory_cited,chat_timer_seconds,verdict,reported_output_chars,reported_truncated,"
    "reported_truncation_point,reported_tokens_est,reported_file_size_bytes,reported_md5_checksum,"
    "reported_lines,reported_words,reported_code_blocks,reported_table_rows,reported_headers,chunks_basis,"
    "lines_read,tools_dropped,redirect_target",
    ",codex,,,,1,1,0,47.6,,,,,142,early,,,,no,," + "," * 11 + ",,143,,",
    ",codex,,,,1,0,0,38.6,,,,,385,early,,,,no,," + "," * 11 + ",,,,",
    ",,,,,4,0,,,,,,,,,2,12,,,," + "," * 11 + ",claimed,,,",
)
CUTPOINTS_CSV = (
    "\ufeffsession_id,test_id,model_observed,model_intelligence_level,layer,basis,doubtful,url,first_line,"
    "cutpoint_line,total_lines,removed,kept,original,unit,source_path,source_line,source_pointer,source_box,"
    "text,evidence_sha256\r\n"
    "0198f3a2-6c1d-7b40-9e55-2d7a41c0be13,BL-1,GPT-5.6 Luna,High,web_view,observed,,"
    "https://almanac.example.net/tide-tables,0,142,388,,,,,{paths[0]},9,,,L142:,{hashes[0]}\r\n"
    "0198f3a2-6c1d-7b40-9e55-2d7a41c0be13,BL-1,GPT-5.6 Luna,High,tool_output,observed,,"
    ",,,,2290,500,2790,tokens,{paths[0]},13,,,…2290 tokens truncated…,{hashes[0]}\r\n"
    "0198f3a2-6c1d-7b40-9e55-2d7a41c0be13,BL-1,GPT-5.6 Luna,High,web_view,claimed,,"
    ",,142,388,,,,,{paths[0]},16,,,stopped at `L142,{hashes[0]}\r\n"
    "0198f3b7-10e4-7c92-a3f8-5b6e90d27c44,SC-2,GPT-5.5,Medium,web_view,claimed,,"
    ",,385,1864,,,,,{paths[1]},11,,,stopped at `L385,{hashes[1]}\r\n"
)
ADDED_TO_CUTPOINTS = (",lower_bound", ",", ",", ",", ",")
# For each object, by its place in the document, its fields and their types when they are not null.
STUDY_SHAPE = {
    "": "schema:int tool:dict command:str inputs:list engine:dict problems:list notes:list runs:list "
    "runs_without_transcript:list unpaired:list passed_over:list",
    "inputs": "path:str sha256:str",
    "passed_over": "path:str message:str",
    "runs": "transcript:str continuations:list screenshots:list sha256:str verdict:str coverage:float "
    "changes:list anomalies:list session_id:str test_id:str url:str model:str level:str app:str started:str "
    "expected_chars:int facts:dict report:dict cuts:list flags:list pairings:list",
    "runs.changes": "kind:str before:str after:str before_source:dict after_source:dict",
    "runs.facts": "cutpoint_line:int cutpoint_basis:str web_total_lines:int tokens_removed:int "
    "tokens_kept:int cache_miss:bool truncation_note:str retrieval_path:str paginated:bool tools_used:list "
    "web_calls:int shell_calls:int failures:int approvals:int files_written:list duration_seconds:float "
    "context_tokens:int context_window:int",
    "runs.report": "source:dict output_chars:int tokens_est:int truncated:str says_web_cut:bool "
    "says_shell_cut:bool tools_named:list",
    "runs.cuts": "kind:str value:int basis:str text:str source:dict",
    "runs.flags": "kind:str message:str evidence:list",
    "runs.flags.evidence": "text:str source:dict",
    "runs.pairings": "screenshot:str method:str reason:str",
}
AUDIT_SHAPE = {"": "report:str redacted:bool"}
RESULTS_SHAPE = {
    "": "csv:str dry_run:bool rows:list backup:str cutpoints_csv:str cutpoints_added:int",
    "rows": "run:str path:str action:str line:int cells:dict disagreements:list reason:str",
    "rows.disagreements": "column:str typed:str found:str",
}
FRAME_COLUMNS = (
    "session_id test_id url model level app started expected_chars cutpoint_line cutpoint_basis "
    "web_total_lines tokens_removed tokens_kept cache_miss truncation_note retrieval_path paginated "
    "tools_used web_calls shell_calls failures approvals files_written duration_seconds context_tokens "
    "context_window output_chars tokens_est truncated tools_named verdict coverage flag_kinds transcript "
    "screenshots"
)


@pytest.fixture
def study(tmp_path, pytestconfig):
    save(tmp_path / "more/flagged.jsonl", chat(1, steps=(Command("cat ~/.codex/memories/a.md", "L305"),)))
    save(tmp_path / "more/note.txt", "Buy stamps.\n")
    return [pytestconfig.rootpath / "samples/study", tmp_path / "more"]


def assert_shape(document, shape):
    for place, fields in shape.items():
        objects = [document]
        for name in filter(None, place.split(".")):
            values = (owner[name] for owner in objects if owner[name])
            objects = [item for value in values for item in (value if isinstance(value, list) else [value])]
        assert objects, place
        for name, kind in (field.split(":") for field in fields.split()):
            assert {type(owner[name]).__name__ for owner in objects} <= {kind, "NoneType"}, (place, name)


def test_the_csv_files(tmp_path, pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath / "samples/study")
    paths = list(map(Path, LOGS))
    hashes = [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]
    results(paths, csv=tmp_path / "results.csv")
    files = (("results.csv", RESULTS_CSV, ADDED), ("cutpoints.csv", CUTPOINTS_CSV, ADDED_TO_CUTPOINTS))
    for name, first, added in files:
        pinned = "".join(f"{line}{more}\r\n" for line, more in zip(first.splitlines(), added, strict=True))
        assert (tmp_path / name).read_bytes().decode() == pinned.format(paths=paths, hashes=hashes)


def test_the_files_of_the_first_release_merge_unchanged(tmp_path, pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath / "samples/study")
    hashes = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in LOGS]
    stored = {
        tmp_path / name: pinned.format(paths=LOGS, hashes=hashes).encode()
        for name, pinned in (("results.csv", RESULTS_CSV), ("cutpoints.csv", CUTPOINTS_CSV))
    }
    for path, data in stored.items():
        path.write_bytes(data)
    assert results(LOGS, csv=tmp_path / "results.csv").problems == ()
    assert {path: path.read_bytes() for path in stored} == stored


def test_the_audit_document(study, tmp_path):
    result = audit(study, out=tmp_path / "report")
    for shape in (STUDY_SHAPE, AUDIT_SHAPE):
        assert_shape(result.to_dict(), shape)
    assert set(FRAME_COLUMNS.split()) <= set(result.to_dataframe())


def test_the_results_document(study, tmp_path):
    typed = save(tmp_path / "typed.csv", "test_id,model,output_chars\nBL-1,GPT-5.6 Luna,7\n")
    document = results(study, csv=typed).to_dict()
    for shape in (STUDY_SHAPE, RESULTS_SHAPE):
        assert_shape(document, shape)
