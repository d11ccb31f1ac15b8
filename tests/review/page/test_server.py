"""Whom the page's server answers, and with what."""

import hashlib
import signal
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import forensics


def status(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=120)
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    connection.request("POST" if body else "GET", path, body, headers)
    with connection.getresponse() as response:
        response.read()
    connection.close()
    return response.status


def test_it_answers_only_its_own_page(study, start):
    (edit,) = forensics.audit(study / "one").review.open
    _, address = start(study / "one")
    parts, answer = urlsplit(address), f"id={edit.id}&answer=same"
    assert (parts.hostname, status(address, f"{parts.path}all")) == ("127.0.0.1", 200)
    refused = [
        status(address, "/"),
        status(address, parts.path[:-2] + "/"),
        status(address, "/%C3%A9/"),
        status(address, parts.path, Host=f"example.org:{parts.port}"),
        status(address, parts.path, Origin="http://example.org"),
        status(address, f"{parts.path}answer", answer),
        status(address, f"{parts.path}answer", answer, Origin="null"),
        status(address, f"{parts.path}answer", answer, Origin="http://example.org"),
    ]
    assert (set(refused), Path("results").exists()) == ({403}, False)
    assert status(address, f"{parts.path}answer", answer, Origin=f"http://{parts.netloc}") == 303
    assert forensics.audit(study / "one").exit_code == 0


def test_it_serves_the_studys_pictures_and_no_other_file(study, start):
    _, address = start(study / "one")

    def picture(name):
        digest = hashlib.sha256((study / name).read_bytes()).hexdigest()
        return status(address, f"{urlsplit(address).path}picture/{digest}")

    assert [picture(name) for name in ("one/shot.png", "one/log.jsonl", "two/shot.png")] == [200, 404, 404]
    assert status(address, f"{urlsplit(address).path}picture/../two/shot.png") == 404


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_it_with_a_summary(study, start):
    process, address = start(study / "one")
    status(address, urlsplit(address).path)
    process.send_signal(signal.SIGINT)
    printed, messages = process.communicate(timeout=120)
    assert (process.returncode, printed.strip()) == (3, "1 question open, 0 decided.")
    assert "Traceback" not in messages
