"""The errors that users meet. Each names its file and says what to do."""

from os import PathLike


class ForensicsError(Exception):
    """The operation cannot run. The command line shows the message and exits 2."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None) -> None:
        super().__init__(message, path)
        self.message = message
        self.path = None if path is None else str(path)

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class InputError(ForensicsError):
    """One file cannot be read. A batch records it as a problem and goes on."""
