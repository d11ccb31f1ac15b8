"""Holds screenshots of AI agent chats against their transcripts.

The names in `__all__` are the public library. Each is imported at first use, so the command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from forensics.version import VERSION

if TYPE_CHECKING:
    from forensics.api.audit import audit
    from forensics.api.diff import diff
    from forensics.api.extract import extract
    from forensics.api.ocr import ocr
    from forensics.api.results import results
    from forensics.api.review import decide
    from forensics.api.seal import seal
    from forensics.api.summary import summary
    from forensics.api.verify import verify
    from forensics.documents.audit import AuditResult
    from forensics.documents.diff import DiffResult
    from forensics.documents.extract import ExtractResult
    from forensics.documents.ocr import OcrResult
    from forensics.documents.results import ResultsResult
    from forensics.documents.review import ReviewResult
    from forensics.documents.seal import SealResult
    from forensics.documents.summary import SummaryResult
    from forensics.documents.verify import VerifyResult
    from forensics.errors import ForensicsError
    from forensics.model.change import Change, Comparison
    from forensics.model.finding import Finding
    from forensics.model.review import Decision, Question
    from forensics.model.source import Box, Problem, Source
    from forensics.recognition.options import ReadOptions
    from forensics.study.run import Run

__version__ = VERSION
__all__ = [
    "AuditResult",
    "Box",
    "Change",
    "Comparison",
    "Decision",
    "DiffResult",
    "ExtractResult",
    "Finding",
    "ForensicsError",
    "OcrResult",
    "Problem",
    "Question",
    "ReadOptions",
    "ResultsResult",
    "ReviewResult",
    "Run",
    "SealResult",
    "Source",
    "SummaryResult",
    "VerifyResult",
    "audit",
    "decide",
    "diff",
    "extract",
    "ocr",
    "results",
    "seal",
    "summary",
    "verify",
]

_OPERATIONS = ("ocr", "extract", "diff", "audit", "results", "summary", "seal", "verify")
_HOMES = {
    **{name: f"api.{name}" for name in _OPERATIONS},
    **{f"{name.title()}Result": f"documents.{name}" for name in _OPERATIONS},
    **dict.fromkeys(("Box", "Problem", "Source"), "model.source"),
    **dict.fromkeys(("Change", "Comparison"), "model.change"),
    **dict.fromkeys(("Decision", "Question"), "model.review"),
    "decide": "api.review",
    "ReviewResult": "documents.review",
    "Finding": "model.finding",
    "ForensicsError": "errors",
    "ReadOptions": "recognition.options",
    "Run": "study.run",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'forensics' has no attribute {name!r}")
        found = getattr(import_module(f"forensics.{_HOMES[name]}"), name)
        if _HOMES[name].startswith("api."):
            found = import_module("forensics.home").with_home_expanded(found)
        return globals().setdefault(name, found)

    def __dir__() -> list[str]:
        return __all__
