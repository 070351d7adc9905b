"""`fetch`, against a server of our own on the loopback address."""

import gzip
import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from earlyrev import EarlyrevError, read_log
from earlyrev.logs import downloads

INPUTS = Path(__file__).parent / "inputs"
FILES = {
    "/reviews_Toys_5.json.gz": gzip.compress((INPUTS / "amazon-2014.json").read_bytes()),
    "/meta_Toys.json.gz": gzip.compress((INPUTS / "meta-2014.json").read_bytes()),
    "/ml-1m.zip": b"not what the publisher made",
    "/ratings.dat": b"1::2::3::1400000000\n" * 500,
}


@pytest.fixture
def server(monkeypatch):
    asked = []

    class Publisher(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path not in FILES:
                return self.send_error(404)
            body = FILES[self.path]
            self.send_response(200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[: 5000 if self.path == "/ratings.dat" else None])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as running:
        Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_a_download_is_readable_with_its_products_and_is_cached(server, tmp_path):
    mirror, asked = server
    paths = {downloads.fetch("amazon-2014/Toys", tmp_path, mirror) for _ in range(2)}
    assert len(asked) == 2
    assert (read_log(paths.pop()).products["title"] != "").sum() == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [("movielens-1m", "MD5"), ("movietweetings", "Incomplete"), ("amazon-2014/Nothing", "404")],
)
def test_a_wrong_cut_or_missing_download_leaves_no_file(server, tmp_path, name, words):
    with pytest.raises(EarlyrevError, match=words):
        downloads.fetch(name, tmp_path, server[0])
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_download_with_the_known_checksum_is_kept(server, tmp_path, monkeypatch):
    checksums = {"ml-1m.zip": "md5:" + hashlib.md5(FILES["/ml-1m.zip"]).hexdigest()}
    source = replace(downloads.SOURCES["movielens-1m"], checksums=checksums)
    monkeypatch.setitem(downloads.SOURCES, "movielens-1m", source)
    assert downloads.fetch("movielens-1m", tmp_path, server[0]).read_bytes() == FILES["/ml-1m.zip"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("yelp", "yelp.com/dataset"), ("amazon-2014", "CATEGORY"), ("amazon-2014/../x", "CATEGORY")],
)
def test_other_names_are_refused_before_any_request(server, tmp_path, name, words):
    with pytest.raises(EarlyrevError, match=words):
        downloads.fetch(name, tmp_path, server[0])
    assert not server[1]
