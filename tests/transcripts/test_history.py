"""Codex forks and reverts, which hold none of their earlier turns."""

import pytest
import zstandard

from forensics.api.extract import extract
from forensics.inputs.files import discover
from forensics.study.pairing.threads import join_thread
from forensics.transcripts import inherited_lines, read_transcript
from tests.logs import answer, jsonl, prompt, read, said, save, shell, wrapped

ROOT, FORK, REVERT, OTHER = (f"{digit * 8}-0000-7000-8000-000000000000" for digit in "abcd")


def paginated(thread, words, base=None, **meta):
    """Each of `words` is a turn of eight records."""
    if base:
        meta["history_base"] = {"thread_id": base[0], "end_ordinal_exclusive": base[1]}
    turns = [each for word in words for each in (*prompt(word), *shell(word), *answer(f"{word} done"))]
    records = [wrapped("session_meta", {"id": thread, **meta}), *turns]
    return jsonl(*({"ordinal": at, **record} for at, record in enumerate(records, base[1] if base else 0)))


def prompts(conversation):
    return [text for kind, text in said(conversation) if kind == "prompt"]


PARENT = paginated(ROOT, ["One", "Two"])
CHILD = paginated(FORK, ["Three"], (ROOT, 9), forked_from_id=ROOT)


@pytest.mark.parametrize("name", [f"rollout-1-{ROOT}.jsonl", "renamed.txt"])
def test_a_fork_takes_the_turns_before_it_from_its_parent(tmp_path, name):
    parent, child = save(tmp_path, PARENT, name), save(tmp_path, CHILD)
    fork = read(child)
    assert (prompts(fork), fork.problems, fork.anomalies) == (["One", "Three"], (), ())
    assert (fork.session.id, fork.session.parent_id) == (FORK, ROOT)
    assert fork.events[0].source.path == str(parent)
    assert list(inherited_lines(str(child))) == [path for path, _ in fork.inherited] == [str(parent)]


def test_the_parent_is_found_in_codexs_folders_archived_and_compressed(tmp_path):
    day, archive = tmp_path / "sessions/2026/07/02", tmp_path / "archived_sessions"
    day.mkdir(parents=True)
    archive.mkdir()
    save(archive, zstandard.compress(PARENT.encode()), f"rollout-1-{ROOT}.jsonl.zst")
    assert prompts(read(save(day, CHILD))) == ["One", "Three"]


def test_a_parent_that_is_missing_or_too_short_is_a_problem(tmp_path):
    child = save(tmp_path, CHILD)
    assert ["was not found" in problem.message for problem in read(child).problems] == [True]
    assert read_transcript(discover(child)[0][0], inherit=False).problems == ()
    save(tmp_path, "".join(PARENT.splitlines(True)[:5]), "parent")
    assert ["ends before" in problem.message for problem in read(child).problems] == [True]


def test_reverts_are_one_run_whose_dropped_turns_are_withdrawn(tmp_path):
    files = [
        save(tmp_path, PARENT, f"rollout-1-{ROOT}.jsonl"),
        save(tmp_path, paginated(ROOT, ["Three", "Four"], (ROOT, 9)), f"rollout-2-{ROOT}_{REVERT}.jsonl"),
        save(tmp_path, paginated(ROOT, ["Five"], (REVERT, 18)), f"rollout-3-{ROOT}_{OTHER}.jsonl"),
    ]
    assert prompts(read(files[2])) == ["One", "Three", "Five"]
    whole = join_thread([read(file) for file in files])
    asked = [(event.text, event.turn, event.withdrawn) for event in whole.events if event.kind == "prompt"]
    assert asked == [
        ("One", 0, False),
        ("Two", 1, True),
        ("Three", 2, False),
        ("Four", 3, True),
        ("Five", 4, False),
    ]


def test_extract_names_the_parent_and_lists_its_calls_once(tmp_path):
    save(tmp_path, PARENT, "parent")
    alone, both = extract(save(tmp_path, CHILD), kinds="tool_call"), extract(tmp_path, kinds="tool_call")
    assert (len(alone.inputs), len(alone.findings), len(both.inputs), len(both.findings)) == (2, 2, 2, 3)
