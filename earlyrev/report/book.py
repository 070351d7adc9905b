"""Render the site: gather the sources in a scratch folder, execute, run Sphinx, publish."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from earlyrev.errors import EarlyrevError
from earlyrev.report import api_pages, chapters
from earlyrev.report.publish import check_destination, publish
from earlyrev.report.sources import ROOT


def build(out: Path, *, stored: bool = False, strict: bool = False) -> Path:
    """Build the book into `out` and return its first page. The sources are left untouched."""
    check_destination(out)
    with TemporaryDirectory(prefix="earlyrev-") as scratch:
        source = Path(scratch)
        shutil.copytree(ROOT / "book", source, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copyfile(ROOT / name, source / name)
        api_pages.write(source)
        if not stored:
            chapters.execute_all(chapters.names(), source / "chapters")
        publish(_render(source, strict), out)
    return (out / "index.html").resolve()


def _render(source: Path, strict: bool) -> Path:
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    flags = ["--warningiserror", "--keep-going"] if strict else []
    run = subprocess.run(
        [*jupyter_book, "build", "--quiet", *flags, str(source)], capture_output=True, text=True
    )
    if run.returncode:
        raise EarlyrevError(f"Rendering the book failed.\n{run.stderr.strip()}")
    return source / "_build" / "html"
