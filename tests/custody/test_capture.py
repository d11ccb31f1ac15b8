import json
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

import forensics
from benchmarks.filming import Film, State
from forensics.custody.capture import camera, displays
from forensics.custody.capture.answer import Answer
from forensics.custody.capture.choosing import showing, to_keep
from forensics.custody.capture.stills import StillReader, from_prompt_on
from forensics.custody.capture.turns import TurnCapturer
from forensics.identity.fingerprints import fingerprint_of
from forensics.recognition.options import ReadOptions
from forensics.study.pairing.archives import archive_of
from tests import logs
from tests.command import home_at, run
from tests.custody.archive import append
from tests.custody.sitting import PATIENCE_SECONDS, rows_of, watching

PROMPT = "Fetch the tide tables and report what came back.\nTest ID: BL-1"
ITEMS = (
    "1. The response held about 48,210 characters of plain text.",
    "2. The view stopped at L305 of 1864 lines, before the appendix.",
    "3. Every table kept its header row and its closing rule.",
    "4. The last words were about low water at the northern pier.",
    "5. No marker said that anything had been left out of it.",
    "6. A second request would be needed for the remainder.",
)
ANSWER = "\n".join(ITEMS)
PRIVATE = (
    ("prompt", "Help me word a letter to my landlord about the boiler."),
    ("prose", "Begin with the date on which the heating failed, and ask for a repair within a week."),
)
CHAT = (("prompt", PROMPT), *(("prose", item) for item in ITEMS))


def window(blocks, height=700):
    return Film(window=(720, height)).draw(State(tuple(blocks)))


def still_of(reader, blocks, second=0.0, height=700):
    pixels = np.asarray(window(blocks, height))[..., ::-1].copy()
    return reader.cut(pixels, reader.read(pixels).panel, 1.7e9 + second)


@pytest.fixture(scope="module")
def reader():
    return StillReader(ReadOptions())


@pytest.fixture
def log(read):
    return read(logs.jsonl(*logs.prompt(PROMPT), *logs.answer(ANSWER)))


def test_it_says_where_to_scroll_until_all_has_been_seen(reader, log):
    top, middle, end = (still_of(reader, CHAT[part]) for part in (slice(2), slice(2, 5), slice(4, 7)))
    answer = Answer(log)
    assert answer.where_unseen([end]) == "scroll up to the start of the answer"
    assert answer.where_unseen([top]) == "scroll down to item 2"
    assert answer.where_unseen([top, end]) == "scroll up to item 2"
    assert answer.where_unseen([top, end, middle]) is None


def test_neither_a_private_chat_nor_an_earlier_run_of_the_test_is_kept(reader, log, read):
    other = [(kind, text.replace("305", "411").replace("48,210", "51,777")) for kind, text in CHAT]
    earlier = read(logs.jsonl(*logs.prompt(PROMPT), *logs.answer("\n".join(text for _, text in other[1:]))))
    stills = [still_of(reader, blocks, at) for at, blocks in enumerate((PRIVATE, CHAT, other, PRIVATE))]
    assert showing(stills, fingerprint_of(log), [archive_of(earlier).candidate]) == [stills[1]]


def test_what_stands_above_the_prompt_is_cut_off(reader):
    pixels = np.asarray(window((*PRIVATE, *CHAT[:3])))[..., ::-1].copy()
    screen = reader.read(pixels)
    still = reader.cut(pixels, from_prompt_on(screen, screen.panel, [PROMPT]), 0)
    assert still.screen.conversation_lines[0].text.startswith("Fetch the tide")


def test_a_stream_that_paused_in_a_number_accuses_nobody(reader, log, tmp_path):
    paused = (*CHAT[:2], ("row", "Searched the web"), ("prose", "2. The view stopped at L30"))
    stills = [still_of(reader, CHAT[:2]), still_of(reader, paused, 1), still_of(reader, CHAT, 2)]
    kept = to_keep(stills, log, Answer(log), stills[2].time, reader)
    assert [still.screen.conversation_lines[-1].text for still in kept] == ["Searched the web", ITEMS[-1]]
    (tmp_path / "shots").mkdir()
    for number, still in enumerate(kept):
        (tmp_path / f"shots/{number}.png").write_bytes(still.png)
    assert forensics.diff(tmp_path / "shots", log.path).comparison.verdict in ("unchanged", "display_only")


@pytest.mark.parametrize(("numbers", "verdict"), [("411 305", "edited"), ("305 411 305", "inconclusive")])
def test_words_that_were_replaced_are_an_edit_unless_they_only_interrupted(
    reader, log, tmp_path, numbers, verdict
):
    (tmp_path / "shots").mkdir()
    for second, number in enumerate(numbers.split()):
        still = still_of(reader, [(kind, text.replace("305", number)) for kind, text in CHAT], second)
        (tmp_path / f"shots/{9 - second}.png").write_bytes(still.png)
    assert forensics.diff(tmp_path / "shots", log.path).comparison.verdict == verdict


def test_every_display_is_looked_at_and_only_around_a_turn(reader, log, monkeypatch):
    """The chat is on the second display, beside a private one."""
    desktop, grabs = Image.new("RGB", (1500, 700), "#35506b"), []
    desktop.paste(window((*PRIVATE, *PRIVATE, *PRIVATE)), (0, 0))
    desktop.paste(window(CHAT), (780, 0))
    frames = [np.asarray(picture)[..., ::-1].copy() for picture in (window(PRIVATE), desktop)]

    @contextmanager
    def two_displays():
        yield lambda: grabs.append(1) or frames

    monkeypatch.setattr(camera, "opened_displays", two_displays)
    capturer, end = TurnCapturer(reader, lambda *_: []), time.monotonic() + PATIENCE_SECONDS
    capturer.step([], {"an old log": log}, is_last=False)
    assert (capturer.awaited, grabs) == ([], [])
    capturer.step([log], {}, is_last=False)
    captured = capturer.step([], {"key": log}, is_last=False)
    while not captured.stills and time.monotonic() < end:
        time.sleep(0.1)
        captured = capturer.step([], {}, is_last=False)
    (still,) = captured.stills["key"]
    assert [line.text for line in still.screen.conversation_lines][2:] == list(ITEMS)
    count = len(grabs)
    time.sleep(2 * camera.GRAB_SECONDS)
    assert len(grabs) == count


def test_a_sitting_asks_for_the_rest_of_an_answer_and_finds_the_edit_in_it(display, archive, tmp_path):
    table, cache = tmp_path / "rows.csv", tmp_path / "cache"
    variables = home_at(tmp_path) | {"DISPLAY": display.name, "FORENSICS_CACHE_DIR": str(cache)}
    arguments = (archive.home, "--capture", "--csv", table, "--store", archive.store)
    display.show(window(PRIVATE))
    with watching(*arguments, **variables) as (process, wait_for):
        wait_for("Capture is on")
        log = archive.write(1, logs.jsonl(*logs.prompt(PROMPT)))
        wait_for("capturing the screen")
        append(log, logs.jsonl(*logs.answer(ANSWER.replace("L305", "L385"))))
        wait_for("bring its chat into view")
        display.show(window(CHAT[3:]))
        wait_for("scroll up to the start")
        display.show(window(CHAT[:5], 420))
        wait_for("all of the answer has been seen.")
        wait_for("[-L305-] {+L385+}")
        process.terminate()
        assert [each["verdict"] for each in json.loads(process.stdout.read())["runs"]] == ["edited"]
    assert [row["verdict"] for row in rows_of(table)] == ["edited"]
    assert not any(b"landlord" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    pictures = forensics.ocr(list(archive.store.glob("files/*/*.png"))).images
    assert (len(pictures), any("landlord" in line.text for each in pictures for line in each.lines)) == (
        2,
        False,
    )
    assert forensics.audit(archive.store).exit_code == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can lack a display")
@pytest.mark.parametrize(("session", "remedy"), [("", "on the desktop"), ("wayland", "X11 session")])
def test_a_missing_display_is_named_with_its_remedy(archive, tmp_path, session, remedy):
    variables = home_at(tmp_path) | {"DISPLAY": "", "XDG_SESSION_TYPE": session}
    done = run("watch", archive.home, "--capture", "--store", archive.store, "--json", **variables)
    assert (done.returncode, remedy in json.loads(done.stdout)["problems"][0]["message"]) == (2, True)


def test_a_missing_permission_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setattr(displays, "_is_permitted", lambda asks: False)
    with pytest.raises(forensics.ForensicsError, match="Privacy & Security"):
        displays.check_displays()
