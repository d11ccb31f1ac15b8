import pytest

from forensics.api.extract import extract
from forensics.report.terminal.extract import lines
from tests.logs import OPEN, answer, prompt, rollout, save, script, view


@pytest.mark.parametrize(
    ("cut", "is_whole"), [("Yes, it ends at line 8, mid-sentence.", False), ("No.", True)]
)
def test_the_summary_has_the_test_and_the_report_and_no_false_100_percent(tmp_path, cut, is_whole):
    report = answer(f"1. Characters: 9,000\n2. Tokens: ~2,250\n3. Truncated: {cut}")
    result = extract(
        save(tmp_path, rollout(prompt("TEST_ID: QA-1"), script(OPEN, view(range(9), 9)), report))
    )
    text = "\n".join(lines(result))
    assert "QA-1" in text and "9,000 characters, 2,250 tokens" in text
    assert ("100%" in text, "cutpoint " in text) == (is_whole, False)
