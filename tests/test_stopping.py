"""A signal ends a command quietly and leaves no copy of the reviews. A full folder is named."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX signals")

TIMEOUT = 90
ROWS = "user,product,rating,time,text\n" + "u,p,5,2014-01-13,a fine lamp\n" * 20_000
# Each piece of work would last for hours. It runs inside `inspect`, with the reviews copied.
COMMAND = """
import pathlib, sys, threading, time
from earlyrev.cli import main
from earlyrev.logs import read

def started():
    threading.Timer(0.3, pathlib.Path("started").touch).start()

def spin(n):
    x = 1
    for _ in range(n):
        x = (x * 48271 + 1) % 2147483647
    return x

def work(db, *rest):
    {}

read.build_log = work
main()
"""
COMPILED = "import numba; loop = numba.njit(nogil=True)(spin); loop(1); started(); "
WORK = {
    "python": "started(); time.sleep(1e4)",
    "query": "started(); db.run('SELECT sum(hash(range)) FROM range(10000000000000)')",
    "kernel": COMPILED + "loop(10**13)",
    "pool": COMPILED + "from earlyrev.parallel import side_by_side; "
    "side_by_side([lambda: loop(10**13)] * 9, '', 9)",
}
BOOK = """
import pathlib
from earlyrev.cli import main
from earlyrev.report._site import book, chapters

chapters.NOTEBOOKS = pathlib.Path("notebooks")
book.ROOT = pathlib.Path("root")
book.sys = type("Sphinx", (), {"executable": "./sphinx"})
main()
"""


@pytest.fixture
def start(tmp_path):
    """Start Python in `tmp_path`, with an empty temporary folder that must end empty."""
    (temporary := tmp_path / "temporary").mkdir()
    (tmp_path / "log.csv").write_text(ROWS)
    processes = []

    def start(code, *arguments):
        # A shell ignores Ctrl-C in what it runs in the background, and nohup ignores SIGHUP.
        heed = "import signal; [signal.signal(n, signal.SIG_DFL) for n in (1, 2, 15)]\n"
        processes.append(
            subprocess.Popen(
                [sys.executable, "-c", heed + code, *arguments],
                cwd=tmp_path,
                env={**os.environ, "TMPDIR": str(temporary)},
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
    assert list(temporary.iterdir()) == []


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def stop(process, folder, name):
    wait_until(lambda: (folder / "started").exists() or process.poll() is not None)
    assert any((folder / "temporary").iterdir()), process.communicate()[1]
    process.send_signal(number := getattr(signal, name))
    assert process.communicate(timeout=TIMEOUT)[1] == ""
    assert process.returncode == 128 + number


@pytest.mark.parametrize(
    ("work", "name"),
    [("query", "SIGINT"), ("kernel", "SIGTERM"), ("pool", "SIGINT"), ("python", "SIGHUP")],
)
def test_one_signal_ends_any_work(start, tmp_path, work, name):
    stop(start(COMMAND.format(WORK[work]), "inspect", "log.csv"), tmp_path, name)


@pytest.mark.parametrize(("stage", "name"), [("chapter", "SIGINT"), ("sphinx", "SIGTERM")])
def test_the_book_ends_its_processes_and_leaves_the_earlier_site(start, tmp_path, stage, name):
    pytest.importorskip("jupytext")
    psutil = pytest.importorskip("psutil")
    endless = (
        "import os, tempfile, time\ntempfile.mkdtemp()\n"
        f"os.chdir({str(tmp_path)!r})\nopen('pid', 'w').write(str(os.getpid()))\n"
        "os.rename('pid', 'started')\ntime.sleep(1e3)\n"
    )
    site = {"site/index.html": "earlier", "site/.earlyrev-site.json": '["index.html"]'}
    sources = {"root/book/a.md": "", "root/_config.yml": "", "root/_toc.yml": "root: a"}
    programs = {"notebooks/a.py": f"# %%\n{endless}", "sphinx": f"#!{sys.executable}\n{endless}"}
    for file, content in (site | sources | programs).items():
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(content)
    (tmp_path / "sphinx").chmod(0o755)
    stored = ["--stored"] if stage == "sphinx" else []
    stop(start(BOOK, "book", "--out", "site", *stored), tmp_path, name)

    def has_ended():
        try:
            return psutil.Process(int((tmp_path / "started").read_text())).status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)
    assert {f"site/{f.name}": f.read_text() for f in (tmp_path / "site").iterdir()} == site


def test_handlers_last_only_as_long_as_a_command(run):
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    run("--help")
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == before


def test_a_full_temporary_folder_is_named(start, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    process = start(f"{limit}\nfrom earlyrev.cli import main; main()", "inspect", "log.csv")
    refusal = process.communicate(timeout=TIMEOUT)[1]
    assert f"{tmp_path / 'temporary'} is full" in refusal
    assert "TMPDIR" in refusal
    assert "damaged" not in refusal
