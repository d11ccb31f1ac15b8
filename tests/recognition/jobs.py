"""A job for the pool's tests. Workers import it by name."""

import os
import sys
import time

from forensics.errors import ForensicsError, InputError


def obey(order, report):
    report(0.5)
    print("noise")
    print("noise", file=sys.stderr, flush=True)
    if order == "crash":
        os._exit(9)
    if order == "hang":
        time.sleep(600)
    if order in ("bad file", "bad model", "bug"):
        raise {"bad file": InputError, "bad model": ForensicsError, "bug": KeyError}[order](order)
    return os.getpid() if order == "pid" else os.environ.get(order, order)
