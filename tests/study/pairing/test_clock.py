from datetime import UTC, datetime

import pytest

from forensics.model.conversation import Session
from forensics.study.pairing.clock import capture_time, local_span

AFTERNOON = datetime(2026, 5, 12, 16, 42, 48)


@pytest.mark.parametrize(
    "name",
    [
        "Screenshot 2026-05-12 at 4.42.48\u202fPM.png",
        "Screenshot 2026-05-12 at 4.42.48\u00a0pm (2).png",
        "Bildschirmfoto 2026-05-12 um 16.42.48.png",
        "截屏2026-05-12 下午4.42.48.png",
        "Screenshot 2026-05-12 164248.png",
        "Screenshot_20260512_164248.png",
    ],
)
def test_the_time_in_a_name(name):
    assert capture_time(name) == AFTERNOON


def test_a_renamed_file_gives_its_metadatas_time_and_never_its_own(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"\x89PNG")
    assert capture_time(str(path)) is None
    path.write_bytes(b"\x89PNG<exif:DateTimeOriginal>2026-05-12T16:42:48</")
    assert capture_time(str(path)) == AFTERNOON


def test_a_logs_name_gives_its_zone():
    session = Session(started=datetime(2026, 5, 12, 11, 12, 48, tzinfo=UTC))
    assert local_span("rollout-2026-05-12T16-40-01-abc.jsonl", session) == (AFTERNOON, AFTERNOON)
