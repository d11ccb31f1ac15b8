"""Makes two texts comparable when one was read from pixels."""

import unicodedata

_SHAPES = str.maketrans("’‘“”–—−", "''\"\"---", "•●◦└·")


def folded(text: str) -> str:
    """`text` without spacing, bullets, or the shapes of quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_SHAPES).split())
