import pytest

import forensics
from forensics.errors import ForensicsError
from forensics.study.pairing.manifest import FILE_NAME, read_manifests
from forensics.study.run import Identity
from tests import logs

MACOS_NAME = "pile/Screenshot 2026-07-06 at 9.05.00\u202fAM.png"
IMAGES = ("pile/a-1.png", "pile/a-2.png", "pile/[b].png", "third/c.png", MACOS_NAME)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / FILE_NAME
        path.write_bytes(text.encode(encoding))
        images, logs = (
            [str(tmp_path / name) for name in names] for names in (IMAGES, ("1.jsonl", "2.jsonl"))
        )
        return read_manifests([str(path)], images, logs)

    return read


@pytest.mark.parametrize(
    ("listed", "found"),
    [
        ('["pile/a-*.png"]', IMAGES[:2]),
        ('"third"', ["third/c.png"]),
        ('["pile/[b].png"]', ["pile/[b].png"]),
        ('["pile/Screenshot 2026-07-06 at 9.05.00 AM.png"]', [MACOS_NAME]),
    ],
)
def test_screenshots_are_named_as_people_type_them(read, tmp_path, listed, found):
    (run,) = read(f'[[run]]\r\ntranscript = "1.jsonl"\r\nscreenshots = {listed}\r\n', "utf-8-sig")
    assert run.transcript == str(tmp_path / "1.jsonl")
    assert run.screenshots == tuple(str(tmp_path / name) for name in found)


def test_labels_replace_only_what_they_name(read):
    (run,) = read('[[run]]\ntranscript = "1.jsonl"\ntest_id = "QA-9"\nlevel = "xhigh"')
    assert run.relabel(Identity("s1", "QA-1", model="M")) == Identity("s1", "QA-9", None, "M", "Extra High")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[run]\n", "is not TOML"),
        ('[run]\ntranscript = "1.jsonl"', r"only \[\[run\]\] tables"),
        ('[[run]]\ntranscipt = "1.jsonl"', "run 1: transcipt is unknown"),
        ('[[run]]\ntranscript = "3.jsonl"', "3.jsonl is not among the files"),
        ('[[run]]\ntranscript = "*.jsonl"', "name one transcript"),
        ('[[run]]\ntranscript = "1.jsonl"\ntest_id = 4', "Put it in quotes"),
        ('[[run]]\nscreenshots = "third"\n[[run]]\nscreenshots = "*/c.png"', "c.png to two runs"),
    ],
)
def test_a_faulty_manifest_says_what_to_mend(read, text, complaint):
    with pytest.raises(ForensicsError, match=complaint) as raised:
        read(text)
    assert raised.value.path.endswith(FILE_NAME)


@pytest.mark.parametrize("comment", ["", "# Only the odd ones.\n\n"])
def test_a_manifest_or_a_rule_file_in_a_study_is_no_damaged_transcript(tmp_path, comment):
    logs.save(tmp_path, logs.rollout(logs.prompt("Test ID: QA-1"), logs.answer("Done.")), "1.jsonl")
    logs.save(tmp_path, f'{comment}[[run]]\ntranscript = "1.jsonl"\n', FILE_NAME)
    logs.save(tmp_path, f'{comment}[[rule]]\nid = "mine.retry"\n', "retry.toml")
    for result in (forensics.extract(tmp_path), forensics.audit(tmp_path)):
        assert (len(result.runs), result.problems) == (1, ())
