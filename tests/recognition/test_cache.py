"""A reading is never served to code other than that which made it."""

import pytest

from forensics.recognition.cache import code_digest


@pytest.mark.parametrize(
    "changed",
    ["normalise.py", "screens/analysis.py", "screens/layout/column.py", "recognition/engines/ppocr.py"],
)
def test_the_digest_covers_subpackages(changed, tmp_path):
    for copy in ("old", "new"):
        (tmp_path / copy / changed).parent.mkdir(parents=True)
        (tmp_path / copy / changed).write_text(f"# {copy}")
    assert code_digest(tmp_path / "old") != code_digest(tmp_path / "new")
