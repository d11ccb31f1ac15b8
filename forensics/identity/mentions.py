"""Finds a test's ID in text of any kind, even as OCR has read it."""

import re

_TEST_ID = re.compile(
    r"(?<![^\W_])Test(?:\\?[ _-])?[IL1]D[*_`]*\s*[:=][\s*_`\"']*"
    r"([A-Za-z]{1,8} ?[-‐‑–—] ?\d+[a-z]?\b(?![-_.]\w)|[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*)",
    re.IGNORECASE,
)


def find_test_ids(text: str) -> list[str]:
    """The distinct IDs after `Test ID:`, wherever it stands. One without a digit is a placeholder."""
    found = (re.sub(r" ?[-‐‑–—] ?", "-", match[1]) for match in _TEST_ID.finditer(text))
    return list(dict.fromkeys(name for name in found if any(map(str.isdigit, name))))
