"""A worker process. It takes pickled jobs from standard input, and ends when that closes."""

import os
import pickle
import signal
import sys
from contextlib import suppress

from forensics.recognition.pool import attempt


def main() -> None:
    # The parent handles Ctrl-C, and stops its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(kind: str, value: object) -> None:
        answers.write(pickle.dumps((kind, value)))
        answers.flush()

    with suppress(EOFError):
        while True:
            function, job = pickle.load(sys.stdin.buffer)
            try:
                send("done", attempt(function, job, lambda share: send("share", share)))
            except Exception as error:
                send("error", error)


if __name__ == "__main__":
    main()
