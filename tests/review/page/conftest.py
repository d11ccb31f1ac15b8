import os
import re
import signal
import subprocess

import pytest

from tests.command import COMMAND
from tests.review.page.browsing import NARROW


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport=NARROW)
    context.set_default_timeout(120_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: faults.extend(re.findall(r"^http(?!://127\.).*", request.url)))
    context.on("console", lambda message: faults.extend(re.findall(".*Security Policy.*", message.text)))
    yield context.new_page()
    context.close()
    assert not faults


def heed_ctrl_c():
    """A shell's background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def start():
    """Starts the real command, and gives its process and its page's address."""
    processes = []

    def start_review(*paths):
        arguments = [*COMMAND, "review", *map(str, paths), "--no-browser", "--jobs", "1"]
        process = subprocess.Popen(
            arguments,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=heed_ctrl_c if os.name == "posix" else None,
        )
        processes.append(process)
        return process, next(line.strip() for line in process.stderr if "http://" in line)

    yield start_review
    for process in processes:
        process.kill()
        process.communicate()
