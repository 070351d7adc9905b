import json

import pytest

from earlyrev import EarlyrevError
from earlyrev.report._site import publish


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != publish.MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def out(tmp_path):
    publish.publish(
        write(tmp_path / "old", {"index.html": "1", "a/old.png": "1"}), tmp_path / "out"
    )
    return write(tmp_path / "out", {"notes.txt": "mine", "a/mine.png": "mine"})


def test_a_rebuild_replaces_only_its_own_files(tmp_path, out):
    publish.publish(write(tmp_path / "new", {"index.html": "2"}), out)
    assert contents(out) == {"index.html": "2", "notes.txt": "mine", "a/mine.png": "mine"}


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/page.html", "a"])
def test_somebody_elses_file_in_the_way_stops_everything(tmp_path, out, name):
    before = contents(out)
    with pytest.raises(EarlyrevError, match="not written by earlyrev"):
        publish.publish(write(tmp_path / "new", {"index.html": "2", name: "2"}), out)
    assert contents(out) == before


def test_an_interrupted_copy_leaves_the_earlier_site(tmp_path, out, monkeypatch):
    def interrupt(site, incoming, **options):
        write(tmp_path / incoming, {"index.html": "half"})
        raise KeyboardInterrupt

    before = contents(out)
    monkeypatch.setattr(publish.shutil, "copytree", interrupt)
    with pytest.raises(KeyboardInterrupt):
        publish.publish(write(tmp_path / "new", {"index.html": "2"}), out)
    assert contents(out) == before


def test_a_manifest_cannot_reach_outside_the_site(tmp_path, out):
    write(tmp_path, {"outside.txt": "mine"})
    (out / publish.MANIFEST).write_text(json.dumps(["index.html", "../outside.txt"]))
    publish.publish(write(tmp_path / "new", {"index.html": "2"}), out)
    assert (tmp_path / "outside.txt").exists()
