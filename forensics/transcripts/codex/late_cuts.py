"""Codex logs a tool's output whole, and then cuts the model's copy to a budget. This repeats that cut."""

from math import ceil

from forensics.model.conversation import LateCut
from forensics.transcripts.unescaping import decode_output

_BYTES_A_TOKEN = 4


def late_cut(parts: list[str], budget_tokens: int) -> LateCut | None:
    """Parts are kept in turn. The one that overruns the budget loses its middle, and the rest are dropped."""
    sizes = [ceil(len(part.encode()) / _BYTES_A_TOKEN) for part in parts]
    if sum(sizes) <= budget_tokens:
        return None
    sent, left = [], budget_tokens
    for part, size in zip(parts, sizes, strict=True):
        if size <= left:
            sent.append(part)
        elif left:
            data, half = part.encode(), left * _BYTES_A_TOKEN // 2
            head, tail = (end.decode(errors="ignore") for end in (data[:half], data[-half:]))
            sent.append(f"{head}…{size - left} tokens truncated…{tail}")
        left = max(left - size, 0)
    return LateCut(decode_output("\n".join(sent)), sum(sizes), budget_tokens)
