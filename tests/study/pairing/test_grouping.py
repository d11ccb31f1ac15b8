import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from forensics.identity.fingerprints import Fingerprint
from forensics.study.pairing.archives import archive_of
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import group_files
from forensics.study.pairing.manifest import ManifestRun
from forensics.study.run import Identity
from tests.study.builders import chat, read, rewritten, save, shot_of

OTHER_CHAT = chat(99, answer="Boil the barley for an hour, then stir in the leeks and leave it to cool.")
OTHER_CHAT = OTHER_CHAT.with_turn(0, prompt="How do I make a soup for six people tonight?", steps=())


@pytest.fixture
def group(tmp_path):
    def group(runs, shots, manifest=(), layout="logs/{}.jsonl"):
        """Each screenshot's run by session, None for a run without a transcript, or why it is unpaired."""
        names = [layout.format(f"{run.session_id}") for run in runs]
        archives = [
            archive_of(read(save(tmp_path / name, run))) for name, run in zip(names, runs, strict=True)
        ]
        archives = [
            replace(archive, candidate=replace(archive.candidate, span=(local(run, 0), local(run, 100))))
            for archive, run in zip(archives, runs, strict=True)
        ]
        placed = [replace(shot, path=str(tmp_path / shot.path)) for shot in shots]
        groups, unpaired = group_files(archives, placed, manifest)
        found = {p.screenshot: g.archive and g.archive.session_id for g in groups for p in g.pairings}
        found |= {problem.path: problem.message for problem in unpaired}
        return [found[shot.path] for shot in placed]

    return group


def local(run, seconds):
    return run.started.replace(tzinfo=None) + timedelta(seconds=seconds)


def test_a_short_answer_pairs_though_the_apps_words_outnumber_it(group):
    run = chat(1, answer="It stopped at L412.", steps=())
    chrome = (
        "Used two references. Some tools are switched off for this chat, so open the settings to see them."
    )
    shot = shot_of(run.with_turn(0, answer=f"{run.turns[0].answer}\n\n{chrome}"), "a.png")
    assert group([run, chat(2)], [shot]) == ["session-1"]


def one_digit_changed(run):
    cut = re.search(r"L\d+", run.turns[0].answer)[0]
    return rewritten(run, cut, f"L{int(cut[1:]) + 1}")


@pytest.mark.parametrize("part", ["whole", "report"])
def test_numbers_tell_many_alike_runs_apart_even_when_every_one_was_edited(group, part):
    runs = [chat(number) for number in range(60)]
    shots = [shot_of(run, f"shots/{number * 7 % 60 * 3}.png", part) for number, run in enumerate(runs)]
    assert group(list(map(one_digit_changed, runs)), shots) == [run.session_id for run in runs]


def test_a_run_that_lost_its_admission_still_finds_its_screenshot(group):
    runs = [chat(number) for number in range(5)]
    admission = re.search(r"Yes\..*", runs[2].turns[0].answer)[0]
    archived = [*runs[:2], rewritten(runs[2], admission, "No."), *runs[3:]]
    assert group(archived, [shot_of(runs[2], "a.png")]) == ["session-2"]


@pytest.mark.parametrize("others", [1, 2, 60])
def test_a_screenshot_is_never_given_to_a_run_that_merely_reads_like_it(group, others):
    shots = [shot_of(chat(100 + n), f"shots/{3 * n}.png", ("whole", "report")[n % 2]) for n in range(80)]
    outcomes = group([chat(number) for number in range(others)], shots)
    assert not [outcome for outcome in outcomes if outcome and outcome.startswith("session")]


def test_twins_are_told_apart_by_time_and_otherwise_left_unpaired(group):
    twins = [chat(1, seed=5), chat(2, seed=5)]
    timed, untimed = group(
        twins,
        [shot_of(twins[1], "late.png", taken=local(twins[1], 200)), shot_of(twins[0], "b.png", "report")],
    )
    assert timed == "session-2"
    assert "no better than" in untimed


def test_an_edited_run_keeps_its_screenshot_from_a_rerun_that_has_the_original_numbers(group):
    edited, rerun = chat(1, seed=5).with_turn(0, seconds=40), chat(2, seed=5).with_turn(0, seconds=95)
    archived = [one_digit_changed(edited), rerun]
    assert group(archived, [shot_of(edited, "a.png", taken=local(edited, 200))]) == ["session-1"]
    assert "unpaired" in group(archived, [shot_of(edited, "a.png")])[0]


def test_content_outranks_time(group):
    runs = [chat(1), chat(2)]
    assert group(runs, [shot_of(runs[0], "a.png", taken=local(runs[1], 200))]) == ["session-1"]


def test_a_screenshot_with_nothing_distinctive_follows_the_one_before_it(group):
    runs = [chat(1), chat(2), chat(3)]
    shots = [shot_of(runs[1], "IMG_10.png"), *(shot_of(runs[1], f"IMG_{n}.png", "closing") for n in (11, 40))]
    first, following, alone = group(runs, shots)
    assert (first, following, "unpaired" in alone) == ("session-2", "session-2", True)


def test_one_between_two_runs_screenshots_is_left_unpaired(group):
    runs = [chat(1), chat(2)]
    shots = [
        shot_of(runs[0], "IMG_1.png"),
        shot_of(runs[0], "IMG_2.png", "closing"),
        shot_of(runs[1], "IMG_3.png"),
    ]
    assert "unpaired" in group(runs, shots)[1]


def test_strays_make_no_run_even_when_taken_during_one(group):
    run = chat(1)
    shots = [
        shot_of(OTHER_CHAT, "soup.png", taken=local(run, 50)),
        Shot("cat.png", Fingerprint(), local(run, 60), False),
    ]
    soup, cat = group([run, chat(2)], shots)
    assert "no transcript has its wording" in soup
    assert "no prompt or answer" in cat


def test_screenshots_without_a_transcript_are_a_run_each(tmp_path):
    shots = [
        shot_of(chat(n), f"{name}.png", part)
        for n, name, part in [(1, "a", "whole"), (1, "b", "report"), (2, "c", "whole")]
    ]
    groups, unpaired = group_files([], shots, ())
    assert ([[p.screenshot for p in g.pairings] for g in groups], unpaired) == (
        [["a.png", "b.png"], ["c.png"]],
        [],
    )


def test_a_folder_settles_what_content_cannot(group):
    twins = [chat(1, seed=5), chat(2, seed=5)]
    shots = [shot_of(twins[0], "session-1/a.png"), shot_of(twins[1], "session-2/shots/a.png", "closing")]
    assert group(twins, shots, layout="{}/log.jsonl") == ["session-1", "session-2"]


def test_a_folder_keeps_a_screenshot_whose_every_number_was_changed(group):
    archived = chat(1).with_turn(0, answer=chat(7).turns[0].answer)
    assert group([archived], [shot_of(chat(1), "session-1/a.png")], layout="{}/log.jsonl") == ["session-1"]


def test_a_misfiled_screenshot_accuses_nobody(group):
    runs = [chat(1), chat(2), chat(3, test="QA-2")]
    shots = [shot_of(runs[1], "session-1/a.png"), shot_of(runs[2], "session-1/b.png")]
    same_test, other_test = group(runs, shots, layout="{}/log.jsonl")
    assert "its numbers are those of" in same_test
    assert other_test == "session-3"


def test_a_pile_beside_one_transcript_is_not_all_that_runs(group):
    shots = [shot_of(chat(n), f"logs/{3 * n}.png") for n in (1, 2, 3)]
    assert group([chat(1)], shots) == ["session-1", None, None]


def test_the_manifest_overrides_everything(group, tmp_path: Path):
    runs = [chat(1), chat(2)]
    manifest = [
        ManifestRun(str(tmp_path / "logs/session-2.jsonl"), (str(tmp_path / "a.png"),), Identity()),
        ManifestRun(None, (str(tmp_path / "b.png"),), Identity()),
    ]
    shots = [shot_of(runs[0], "a.png"), shot_of(runs[0], "b.png")]
    assert group(runs, shots, manifest) == ["session-2", None]
