import hashlib
from random import Random

import numpy as np
import pytest
from PIL import Image

from benchmarks.filming import Film
from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import discover
from forensics.inputs.images import open_picture
from forensics.inputs.video import Video


def film(seconds=6):
    made = Film(window=(320, 240), em=12).add("prose", "Second 0", 0.2)
    for step in range(1, 5 * seconds):
        made.put(0, f"Step {step} of the count", 0.2)
    return made


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.webm", "a.gif"])
def test_a_picture_is_the_very_frame_that_was_sampled(tmp_path, name):
    path = film().save(tmp_path / name).rename(tmp_path / "Écran 100%d")
    [file], _ = discover(path)
    assert (file.is_recording, file.is_image) == (True, False)
    video = Video(file.path)
    frames = list(video.frames(0.5))
    assert (video.seconds, video.fault) == (6, None)
    for frame in (frames[9], frames[0], frames[-1], frames[4]):
        picture = open_picture(file.path, file.sha256, frame.time)
        assert np.array_equal(np.asarray(picture)[..., ::-1], frame.pixels)


def test_a_frame_that_stays_is_sampled_though_it_ends_a_burst(tmp_path):
    made = Film(window=(320, 240), em=12).add("prose", "One", 1.02).put(0, "Two", 0.02).put(0, "Three", 0.5)
    frames = Video(str(made.put(0, "Four", 3).save(tmp_path / "a.gif"))).frames(1 / 6)
    assert [(frame.time, frame.until) for frame in frames] == [(0, 1.02), (1.04, 1.54), (1.54, 4.54)]


def test_a_gif_of_one_frame_is_a_screenshot(tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "a.gif")
    [file], _ = discover(tmp_path)
    assert (file.is_recording, file.is_image) == (False, True)


@pytest.mark.parametrize("name", ["a.mkv", "a.gif"])
def test_what_comes_before_a_cut_is_kept(tmp_path, name, capfd):
    path = film().save(tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    video = Video(str(path))
    assert 2 < list(video.frames(0.5))[-1].time < 5
    assert "is cut off after" in video.fault
    assert not capfd.readouterr().err


def test_damage_is_reported_and_its_frames_are_marked(tmp_path):
    path = film().save(tmp_path / "a.mp4")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 1500] = Random(1).randbytes(1500)
    path.write_bytes(data)
    video = Video(str(path))
    marks = [frame.is_damaged for frame in video.frames(0.1)]
    assert (marks[0], any(marks), marks[-1]) == (False, True, False)
    assert "is damaged at" in video.fault


def test_a_movie_that_was_never_finished_says_so(tmp_path):
    path = film().save(tmp_path / "a.mov")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut off before the recorder finished"):
        Video(str(path))


@pytest.mark.parametrize(
    ("limit", "message"), [("RECORDING_SECONDS", "longer than"), ("FRAME_PIXELS", "pixels")]
)
def test_limits(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=message):
        Video(str(film(2).save(tmp_path / "a.mp4")))


def test_a_changed_file_gives_no_frame(tmp_path):
    with pytest.raises(InputError, match="changed while"):
        open_picture(str(film(1).save(tmp_path / "a.mp4")), hashlib.sha256().hexdigest(), 0.0)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_list_of_times_that_trimming_has_shifted_loses_no_frame(tmp_path, name):
    path = str(film(3).save(tmp_path / name))
    trimmed = Video(path)
    trimmed._times = [0.0, 0.03, *(time + 0.7 for time in trimmed._times)]
    trimmed.seconds += 0.7
    spans = [[(frame.time, frame.until) for frame in video.frames(0.5)] for video in (trimmed, Video(path))]
    assert spans[0] == spans[1]
