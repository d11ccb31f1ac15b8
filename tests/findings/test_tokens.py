import hashlib
import shutil
import socket
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random
from threading import Event, Thread

import pytest

from forensics import limits
from forensics.errors import ForensicsError
from forensics.findings import Tokenizer, tokens
from forensics.findings.tokens import Meter, download_vocabulary
from tests.logs import pick, view

STAND_IN = b"YQ== 0\n"


@pytest.fixture(scope="module")
def vocabulary(shared):
    return shared / "tiktoken-cache"


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(tokens, "VOCABULARY_SHA256", hashlib.sha256(STAND_IN).hexdigest())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@contextmanager
def serving(body, status=200):
    """A server on this computer. With no body, it never answers."""
    finished = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if body is None:
                finished.wait()
                return
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/vocabulary"
        finally:
            finished.set()
            server.shutdown()


def test_without_the_vocabulary_a_count_is_a_labelled_estimate_and_nothing_is_fetched(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("the network was used"))
    assert Meter(Tokenizer()).measure("naïve\ud800") == {
        "characters": 6,
        "tokens": 3,
        "tokens_by": "estimate",
    }


def test_a_named_folder_gives_exact_counts(found, vocabulary):
    assert Meter(Tokenizer(vocabulary)).measure("Hello, world!")["tokens"] == 4
    assert pick(found(view([0], 9), "web_view", tokenizer_dir=vocabulary), "tokens_by") == ["o200k_base"]


def test_the_counts_are_those_of_tiktokens_own_encoding(vocabulary, monkeypatch, tmp_path):
    import tiktoken

    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(shutil.copytree(vocabulary, tmp_path / "copy")))
    theirs, random = tiktoken.get_encoding("o200k_base"), Random(1)
    pieces = [
        "tide",
        "Tide",
        "TIDE",
        "'s",
        "'LL",
        " ",
        "  ",
        "\n",
        "\r\n",
        "12345",
        "/",
        "…",
        "\u0301",
        "潮",
        "ǅ",
    ]
    meter = Meter(Tokenizer(vocabulary))
    for text in ("".join(random.choices(pieces, k=40)) for _ in range(200)):
        assert meter.measure(text)["tokens"] == len(theirs.encode(text))


def test_tiktokens_own_cache_is_used(vocabulary, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(vocabulary))
    assert Tokenizer().vocabulary.parent == vocabulary


@pytest.mark.parametrize(
    ("text", "method"),
    [("<|endoftext|>", "o200k_base"), ("\ud800", "o200k_base"), (" " * 1_000_001, "estimate")],
    ids=["special token", "half a pair", "a million spaces"],
)
def test_texts_that_trip_tiktoken(vocabulary, text, method):
    assert Meter(Tokenizer(vocabulary)).measure(text)["tokens_by"] == method


def test_past_a_files_allowance_counts_are_estimates(vocabulary, monkeypatch):
    monkeypatch.setattr(limits, "TOKENIZED_CHARACTERS", 8)
    meter = Meter(Tokenizer(vocabulary))
    assert [meter.measure("Hello")["tokens_by"] for _ in range(2)] == ["o200k_base", "estimate"]


def test_a_copy_with_windows_line_ends_is_intact(tmp_path, stand_in):
    (tmp_path / "o200k_base.tiktoken").write_bytes(STAND_IN.replace(b"\n", b"\r\n"))
    assert Tokenizer(tmp_path).vocabulary == tmp_path / "o200k_base.tiktoken"


def test_a_damaged_vocabulary_is_refused_and_left_alone(tmp_path):
    (damaged := tmp_path / "o200k_base.tiktoken").write_bytes(STAND_IN)
    with pytest.raises(ForensicsError, match="no intact o200k_base"):
        Tokenizer(tmp_path)
    assert damaged.read_bytes() == STAND_IN


def test_a_download_is_kept_and_not_repeated(stand_in):
    with serving(STAND_IN) as url:
        saved = download_vocabulary(url)
    with serving(b"", 500) as url:
        assert download_vocabulary(url) == saved == Tokenizer().vocabulary


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [(None, 200, "no answer in 0.3 s"), (b"", 404, "404"), (b"Sign in to the Wi-Fi", 200, "something other")],
)
def test_a_failed_download_says_why_and_leaves_nothing(stand_in, tmp_path, body, status, words):
    with serving(body, status) as url, pytest.raises(ForensicsError, match=words):
        download_vocabulary(url, seconds=0.3 if body is None else 10)
    assert not (tmp_path / "cache").exists()
