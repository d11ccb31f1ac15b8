"""Names the files that people hand over by mistake, and says what to do with each."""

import re

_WORKBOOK = "is a workbook. Export the sheet as CSV: `forensics results --csv` fills that."
_DOCUMENT = "is a word processor's document, such as Word's. Save it as plain text (.txt)."
# A ZIP file names its parts in plain bytes, which tells the formats that are built on it.
_KINDS = (
    (rb"PK\x03\x04.*(?:xl/(?:work|_rels)|opendocument\.spreadsheet|Index/Tables/)", _WORKBOOK),
    (rb"PK\x03\x04.*(?:word/(?:document|_rels)|opendocument\.text)", _DOCUMENT),
    (rb"PK\x03\x04.*(?:ppt/|opendocument\.presentation)", "is a slide deck. Use the original screenshots."),
    (rb"PK\x03\x04", "is a ZIP archive. Unpack it, and name the folder."),
    (
        rb"\xd0\xcf\x11\xe0",
        "is an older Excel workbook or Word document. Save a sheet as CSV, or a document as plain text.",
    ),
    (rb"\x1f\x8b\x08|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a", "is a compressed archive. Unpack it first."),
    (rb"%PDF-", "is a PDF. Export the chat as text, or capture it as an image."),
    (rb"\s*\{\\rtf", "is rich text. Save it as plain text (in TextEdit: Format, Make Plain Text)."),
    (rb"SQLite format 3\x00", "is a database. Export the chat from its app, or use the app's log file."),
)


def what_else(start: bytes) -> str | None:
    """What a file that begins with these bytes is, if it is of a known kind that forensics does not read."""
    return next((words for signature, words in _KINDS if re.match(signature, start, re.DOTALL)), None)
