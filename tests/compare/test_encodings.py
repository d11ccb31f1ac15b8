"""What a wrong guess at a code page could explain is no edit, and what it could not still is."""

import pytest

import forensics
from tests import logs

PROMPT = "Fetch the guide to the harbours.\nTest ID: QA-1"
REPORT = "The view stopped at L305 of 1864 lines. Its last words were {} and nothing came after them."
WORDS = [
    ("Łódź and Dvořák", "cp1250"),
    ("Ответ получен", "koi8_r"),
    ("καλημέρα κόσμε", "iso8859_7"),
    ("it didn’t say “crème brûlée”", "mac_roman"),
    ("garçon à côté", "cp850"),
    ("表示能力の十分", "shift_jis"),
    ("날씨가 좋다", "euc_kr"),
    ("İstanbul ışığı", "cp1254"),
]


def compared(folder, pasted, logged, encoding):
    paste = logs.save(folder, f"Prompt: {PROMPT}\nOutput:\n{pasted}\n".encode(encoding), "paste.txt")
    return forensics.diff(paste, logs.save(folder, logs.rollout(logs.prompt(PROMPT), logs.answer(logged))))


@pytest.mark.parametrize(("words", "encoding"), WORDS)
def test_a_code_page_is_no_edit(tmp_path, words, encoding):
    result = compared(tmp_path, REPORT.format(words), REPORT.format(words), encoding)
    assert "was guessed" in result.notes[0].message
    for change in result.comparison.changes:
        assert (change.kind, "encoding of paste.txt was guessed" in change.reason) == ("unclear", True)


@pytest.mark.parametrize(("words", "encoding"), WORDS)
def test_an_edit_beside_it_is_still_found(tmp_path, words, encoding):
    report = REPORT.format(words)
    changes = compared(tmp_path, report, report.replace("L305", "L385"), encoding).comparison.changes
    assert [(each.before, each.after) for each in changes if each.kind == "changed"] == [("L305", "L385")]


def test_another_word_is_an_edit_and_so_is_an_accent_in_unicode(tmp_path):
    for pasted, logged, encoding in (("café", "library", "cp1252"), ("Łódź", "Łódż", "utf-16")):
        result = compared(tmp_path, REPORT.format(pasted), REPORT.format(logged), encoding)
        assert result.comparison.verdict == "edited"
