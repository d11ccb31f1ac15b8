"""Gives `~` in a path its usual meaning. A shell does that for a command, and nothing does for a script."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any


def with_home_expanded(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Applies to each parameter whose annotation names a path, and to the folders in `ReadOptions`."""
    signature = inspect.signature(operation)
    hints = {name: str(parameter.annotation) for name, parameter in signature.parameters.items()}

    @wraps(operation)
    def expanding(*positional: Any, **named: Any) -> Any:
        bound = signature.bind(*positional, **named)
        for name, value in bound.arguments.items():
            if "Path" in hints[name]:
                bound.arguments[name] = _expanded(value)
            elif "ReadOptions" in hints[name]:
                folders = {each: _expanded(getattr(value, each)) for each in ("model_dir", "patterns")}
                bound.arguments[name] = replace(value, **folders)
        return operation(*bound.args, **bound.kwargs)

    return expanding


def _expanded(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        # Unlike Path's method, this leaves a name such as Excel's ~$results.csv alone.
        path = os.path.expanduser(value)  # noqa: PTH111
        return path if isinstance(value, str) else Path(path)
    return list(map(_expanded, value)) if isinstance(value, Iterable) else value
