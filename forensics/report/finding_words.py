"""Puts a finding into a short phrase that cannot be misread."""

from collections.abc import Callable, Mapping
from typing import Any

from forensics.model.finding import Finding

Details = Mapping[str, Any]
_LAYERS = {"storage": "in the log's copy only", "display": "on screen only", "chunk": "in a chunk"}
_MOST_GAPS = 3


def describe(finding: Finding) -> str:
    details: Details = finding.details
    phrase = _PHRASES.get(finding.kind)
    try:
        words = phrase(finding.value, details) if phrase else _joined(finding.value)
    except (KeyError, TypeError, ValueError):
        # A user's rule may give one of our kinds other fields.
        words = ""
    marks = (f"({mark})" for mark in ("doubtful", "withdrawn") if details.get(mark))
    return _joined(words or " ".join(finding.text.split()), *marks, by=" ")


def _joined(*parts: object, by: str = ", ") -> str:
    return by.join(str(part) for part in parts if part not in (None, "", False) or part.__class__ is int)


def _given(details: Details, name: str, template: str) -> str | None:
    return template.format(details[name]) if name in details else None


def _call(name: str, details: Details) -> str:
    target = next(filter(None, map(details.get, ("url", "host", "ref_id", "query", "command"))), "")
    arguments = (
        _given(details, key, key + " {}")
        for key in ("lineno", "offset", "response_length", "position", "positions")
    )
    return _joined(_joined(name, details.get("action"), " ".join(target.split())[:120], by=" "), *arguments)


def _truncation(removed: int | None, details: Details) -> str:
    amounts = {"produced": details.get("original"), "kept": details.get("kept"), "removed": removed}
    bound = "at least " if details.get("lower_bound") else ""
    stated = [
        f"{bound * (word != 'kept')}{amount:,} {word}"
        for word, amount in amounts.items()
        if amount is not None
    ]
    words = f"{details.get('unit', 'units')}: {', '.join(stated)}" if stated else None
    unstated = (
        (_given(details, "about", "about {} removed") or "amount removed not stated")
        if removed is None
        else None
    )
    start, size = _given(details, "from_offset", "read from {:,}"), _given(details, "size", "{} produced")
    return _joined(words, start, size, unstated, _LAYERS.get(details.get("layer", "")), details.get("url"))


def _cutpoint(last: int, details: Details) -> str:
    stop = _joined(f"stopped at L{last}", _given(details, "total", "of {:,} lines"), by=" ")
    return _joined(stop, (details.get("first") and f"from L{details['first']}") or None, details.get("url"))


def _view(seen: int, details: Details) -> str:
    gaps = [f"L{first}-L{last}" for first, last in details["gaps"]]
    more = f" and {len(gaps) - _MOST_GAPS} more" if len(gaps) > _MOST_GAPS else ""
    estimated = details.get("tokens_by") == "estimate"
    return _joined(
        f"L{details['first']}-L{details['last']}"
        + (f" without {' '.join(gaps[:_MOST_GAPS])}{more}" if gaps else ""),
        _joined(f"{seen:,}", _given(details, "total", "of {:,}"), "lines", _share(details), by=" "),
        _given(details, "characters", "{:,} characters"),
        _given(details, "tokens", "{:,} tokens (estimate)" if estimated else "{:,} tokens"),
        details.get("url"),
    )


def _chunks(read: int, details: Details) -> str:
    counted = _joined(read, _given(details, "listed", "of {:,}"), "chunks read", _share(details), by=" ")
    return _joined(counted, _given(details, "bytes_hidden", "{:,} bytes hidden"), details.get("url"))


def _fetch_error(url: str | None, details: Details) -> str:
    cause = _joined(
        details.get("status"), _given(details, "target", "to {}") or details.get("reason"), by=" "
    )
    url = f"from {url}" if url and "target" in details else url
    retry = {True: "retried", False: "not retried", None: None}[details.get("retried")]
    approval = "with approval" if details.get("escalated") else None
    return _joined(_joined(details.get("class"), cause, by=": "), _joined(retry, approval, by=" "), url)


def _share(details: Details) -> str | None:
    """Rounded down, so that only a whole page is 100%."""
    if details.get("claimed_cut"):
        return "(but the agent says that the last is cut)"
    return f"({int(details['share'] * 100 + 1e-6)}%)" if "share" in details else None


def _timer(seconds: int, details: Details) -> str:
    clock = f"{seconds // 60}m {seconds % 60}s" if seconds >= 60 else f"{seconds}s"
    return f"{clock} by the log" if "milliseconds" in details else clock


_PHRASES: dict[str, Callable[[Any, Details], str]] = {
    "tool_call": _call,
    "truncation": _truncation,
    "cutpoint": _cutpoint,
    "web_view": _view,
    "page_coverage": _view,
    "chunk_coverage": _chunks,
    "timer": _timer,
    "total_lines": lambda total, details: _joined(f"{total:,} lines", details.get("url")),
    "total_chars": lambda total, details: _joined(f"{total:,} characters", details.get("url")),
    "chunk_index": lambda count, details: _joined(f"{count:,} chunks listed", details.get("url")),
    "fetch_error": _fetch_error,
    "quoted_marker": lambda amount, details: f"quotes a cut of {amount:,} {details['unit']} made elsewhere",
}
