"""`forensics doctor`."""

from forensics.cli import options
from forensics.cli.extract import TokenizerDir
from forensics.cli.running import run


def doctor(
    model_dir: options.ModelDir = None, tokenizer_dir: TokenizerDir = None, as_json: options.AsJson = False
) -> None:
    """Try the OCR engines, the tokenizer and the cache, and say how to mend what is missing.

    Example:
      forensics doctor
    """
    from forensics.api.doctor import doctor
    from forensics.report.terminal.doctor import show

    run(lambda progress: doctor(model_dir=model_dir, tokenizer_dir=tokenizer_dir), show, as_json)
