"""Render the site: gather the sources in a scratch folder, execute, run Sphinx, publish."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.logs import scratch
from earlyrev.logs.log import ReviewLog
from earlyrev.paths import ROOT
from earlyrev.report import case
from earlyrev.report._site import chapters
from earlyrev.report._site.publish import check_destination, publish


def build(
    out: Path, log: ReviewLog | None = None, *, stored: bool = False, strict: bool = False
) -> Path:
    """Build the book into `out` and return its first page. The sources are left untouched.

    With a `log`, only the case study is executed, on that log, and it opens the site. With
    `stored`, nothing is. With `strict`, a warning from Sphinx is an error.
    """
    check_destination(out)
    with scratch.folder() as folder:
        with scratch.needing_room(EarlyrevError):
            site = _make(folder, log, stored, strict)
        publish(site, out)
    return (out / "index.html").resolve()


def _make(folder: Path, log: ReviewLog | None, stored: bool, strict: bool) -> Path:
    source = folder / "book"
    shutil.copytree(ROOT / "book", source, copy_function=shutil.copyfile)
    shutil.copyfile(ROOT / "_config.yml", source / "_config.yml")
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text())
    tables, names = source / "tables", [] if stored else chapters.names()
    # A kernel that is killed cannot remove its own copy of the log, so that goes in our folder.
    environment = {case.TABLES_VARIABLE: str(tables), case.LOG_VARIABLE: "", "TMPDIR": str(folder)}
    if log is not None:
        log.save(folder / "log")
        environment[case.LOG_VARIABLE] = str(folder / "log")
        names = [name for name in chapters.names() if name.startswith("case_")]
        _open_with_case_study(contents)
    for last in (False, True):
        batch = [name for name in names if (name == case.LAST_CHAPTER) == last]
        chapters.execute_all(batch, source / "chapters", environment)
    (source / "_toc.yml").write_text(yaml.safe_dump(contents))
    with progress.waiting("Rendering"):
        return _render(source, tables, strict)


def _open_with_case_study(contents: dict) -> None:
    """Put the case study first, with its scorecard as the opening page."""
    parts, scorecard = contents["parts"], {"file": f"chapters/{case.LAST_CHAPTER}"}
    study = next(part for part in parts if scorecard in part["chapters"])
    parts.remove(study)
    study["chapters"].remove(scorecard)
    parts[0]["chapters"].insert(0, {"file": contents["root"]})
    parts.insert(0, study | {"caption": "Your log"})
    contents["root"] = scorecard["file"]


def _render(source: Path, tables: Path, strict: bool) -> Path:
    files = sorted(path.name for path in tables.glob("*"))
    links = "".join(f'\n- <a href="tables/{name}" download>{name}</a>' for name in files)
    with (source / "case_tables.md").open("a", encoding="utf-8") as page:
        page.write(links or "\nThis site was rendered from stored chapters, so it has no tables.")
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    flags = ["--warningiserror", "--keep-going"] if strict else []
    run = subprocess.run(
        [*jupyter_book, "build", "--quiet", *flags, str(source)],
        capture_output=True,
        text=True,
        env={**os.environ, "TMPDIR": str(source.parent)},
    )
    if run.returncode:
        raise EarlyrevError(f"Rendering the book failed.\n{run.stderr.strip()}")
    site = source / "_build" / "html"
    if files:
        shutil.copytree(tables, site / "tables")
    return site
