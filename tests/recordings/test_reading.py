import pytest

from benchmarks.filming import Film

PROMPT = "Fetch the harbour guide and report its size."
CLAIM = "The view stopped at L305 of 1864 lines, so the appendix was never seen."
CLOSING = "Both tide tables came through whole."
NOTES = [
    f"The {thing} section has {count} entries in all."
    for count, thing in enumerate(
        (
            "ferry",
            "beacon",
            "pilot",
            "dredging",
            "mooring",
            "customs",
            "weather",
            "fishing",
            "rescue",
            "canal",
        ),
        21,
    )
]


def begun(**look):
    return Film(**look).add("prompt", PROMPT)


def texts(recording, vanished=None):
    return [line.text for line in recording.lines if vanished in (None, line.vanished)]


@pytest.mark.parametrize("name", ["run.mp4", "run.gif"])
def test_a_card_that_was_open_for_half_a_second_is_read_and_marked(watch, name):
    film = begun().add("row", "Searched the web", 1.1).add("card", "Total lines: 1864", 0.5)
    film.blocks.pop()
    recording = watch(film.hold(0.5).add("prose", CLOSING, 1), name)
    assert texts(recording) == [PROMPT, "Searched the web", "Total lines: 1864", CLOSING]
    [card] = [line for line in recording.lines if line.vanished]
    assert card.text == "Total lines: 1864"
    assert 1.6 <= card.appeared_at <= card.time < card.vanished_at <= 2.3
    assert recording.seconds == pytest.approx(3.6, abs=0.01)


def test_a_stream_that_stalls_leaves_no_half_words_and_no_raw_markdown(watch):
    film = begun().add("prose", "**Extent", 0.8).put(-1, "Extent: the view stopped at L30", 2)
    film.blocks.insert(1, ("row", "Searched the web"))
    film.hold(0.6).put(-1, "Extent: the view stopped at L305 of 1864 lines.", 0.3).stream(CLOSING).hold(1.5)
    assert texts(watch(film)) == [
        PROMPT,
        "Searched the web",
        "Extent: the view stopped at L305 of 1864 lines.",
        CLOSING,
    ]


def test_a_recording_that_stops_in_mid_word_gives_no_line_of_it(watch):
    recording = watch(begun().add("prose", CLOSING).stream("The view stopped at L30").hold(0.6))
    assert texts(recording) == [PROMPT, CLOSING]
    assert "streaming" in recording.frames[-1].lines[-1].flaws


def test_a_running_timer_gives_one_value_and_costs_few_frames(watch):
    film = begun().add("row", "Working for 1s", 1)
    for second in range(2, 20):
        film.put(1, f"Working for {second}s", 1)
    recording = watch(film.put(1, "Worked for 19s").add("prose", CLOSING, 1), "run.gif")
    assert texts(recording) == [PROMPT, "Worked for 19s", CLOSING]
    assert not texts(recording, vanished=True)
    assert len(recording.frames) <= 2


def test_scrolling_both_ways_gives_each_line_once_and_none_has_vanished(watch):
    film = begun()
    for note in NOTES:
        film.stream(note, 15)
    film.hold(1)
    for film.back in (*range(0, 240, 40), *range(240, -1, -60)):
        film.hold(0.6 if film.back == 240 else 0.1)
    recording = watch(film.hold(2))
    assert texts(recording) == [PROMPT, *NOTES]
    assert not texts(recording, vanished=True)


@pytest.mark.parametrize("is_last", [False, True])
def test_one_replaced_digit_gives_both_wordings(watch, is_last):
    film = begun().stream(CLAIM)
    film.hold(2) if is_last else film.stream(CLOSING).hold(2)
    recording = watch(film.put(1, CLAIM.replace("L305", "L385"), 2))
    assert texts(recording, vanished=True) == [CLAIM]
    assert texts(recording, vanished=False)[:2] == [PROMPT, CLAIM.replace("L305", "L385")]


def test_the_pointer_passing_over_a_line_changes_nothing(watch):
    film = begun().add("prose", CLAIM).add("prose", CLOSING)
    for across in (60, 215, 230, 400):
        film.pointer = (across, 84)
        film.hold(0.7)
    recording = watch(film)
    assert texts(recording) == [PROMPT, CLAIM, CLOSING]
    assert not texts(recording, vanished=True)


def test_a_window_that_moves_is_followed(watch):
    film = begun(desktop=(960, 600), corner=(20, 30)).add("prose", CLAIM, 1)
    for film.corner in ((60, 40), (140, 70), (220, 100)):
        film.hold(0.2)
    recording = watch(film.stream(CLOSING).hold(1.5))
    assert texts(recording) == [PROMPT, CLAIM, CLOSING]
    assert {frame.stretch for frame in recording.frames} == {0}
    assert recording.lines[-1].box.left > 220


def test_two_runs_of_one_prompt_are_two_stretches_and_no_edit(watch):
    film = Film()
    for claim in (CLAIM, CLAIM.replace("L305", "L412")):
        film.blocks = []
        film.hold(0.5).add("prompt", PROMPT).stream(claim).stream(CLOSING).hold(1.5)
    recording = watch(film)
    assert texts(recording) == [PROMPT, CLAIM, CLOSING, PROMPT, CLAIM.replace("L305", "L412"), CLOSING]
    assert not texts(recording, vanished=True)
    assert {frame.stretch for frame in recording.frames} == {0, 1}


def test_what_stood_for_a_line_that_comes_back_was_a_cover(watch):
    film = begun().add("prose", CLAIM).add("prose", CLOSING, 1)
    film.put(1, CLAIM.replace("L305 of 1864", "Copy to clipboard"), 1.5).put(1, CLAIM, 1)
    recording = watch(film, "run.gif")
    assert texts(recording) == [PROMPT, CLAIM, CLOSING]
    assert not texts(recording, vanished=True)


def test_a_card_in_the_place_of_a_status_that_comes_back_is_kept(watch):
    film = begun().add("prose", CLOSING).add("row", "Thinking about the page", 1)
    status = film.blocks.pop()
    film.add("card", "Total lines: 1864").blocks.pop()
    assert "Total lines: 1864" in texts(watch(film.add(*status, 1), "run.gif"), vanished=True)
