"""`forensics doctor`."""

from pathlib import Path

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run


@command
@options.model_dir
@options.tokenizer_dir
@options.as_json
def doctor(model_dir: Path | None, tokenizer_dir: Path | None, as_json: bool) -> None:
    """Try the OCR engines, the cache and the screen, and say how to mend what is missing.

    Example:
      forensics doctor
    """
    from forensics.api.doctor import doctor
    from forensics.report.terminal.doctor import show

    run(lambda progress: doctor(model_dir=model_dir, tokenizer_dir=tokenizer_dir), show, as_json)
