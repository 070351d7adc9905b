"""The case study: its log, its two studies, and the tables that it leaves for the site."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.affinity.study import RankStudy
from earlyrev.csv_files import read_table, write_csv
from earlyrev.logs.examples import movielens
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log
from earlyrev.replication import bai_claims, li_claims
from earlyrev.replication.recording.job import Job, attributes
from earlyrev.replication.recording.record import record
from earlyrev.replication.rule import effects, judge
from earlyrev.reviewers.study import ReviewerStudy
from earlyrev.study import Study

LOG_VARIABLE, TABLES_VARIABLE = "EARLYREV_CASE", "EARLYREV_TABLES"
LAST_CHAPTER = "case_verdicts"
"""It reads the effects that the other chapters leave, so it runs after them."""
TUNED_UP_TO = 300_000
"""Reviews in the log. Tuning takes about five times as long as one run of Table 4."""


def case_log() -> ReviewLog:
    """MovieLens, or the saved log that the environment variable EARLYREV_CASE points to."""
    saved = os.environ.get(LOG_VARIABLE)
    return read_log(saved) if saved else movielens()


def reviewer_study(log: ReviewLog) -> ReviewerStudy:
    """Bai et al., with thresholds that suit the log."""
    settings = ReviewerStudy.suited_to(log).settings
    return ReviewerStudy(log, replace(settings, tune=len(log) <= TUNED_UP_TO))


def rank_study(log: ReviewLog) -> RankStudy:
    """Li et al., with a slot length and a catalogue that suit the log."""
    return RankStudy.suited_to(log)


PAPERS = {"reviewers": (reviewer_study, bai_claims.CLAIMS), "ranks": (rank_study, li_claims.CLAIMS)}


def keep(part: str, study: Study, names: Iterable[str] = (), **more: Callable) -> None:
    """While the site is being built, write a study's tables for it: those named, or else all.

    Each of `more` is a function from the study to a further table.
    """
    if folder := os.environ.get(TABLES_VARIABLE):
        tables = attributes(names or study.TABLES) | more
        if part in PAPERS:
            tables["effects"] = partial(effects, PAPERS[part][1])
        record([Job(study, tables)], Path(folder), part, {})


def judged(log: ReviewLog) -> pd.DataFrame:
    """Every claim of both papers, judged on the log."""
    folder = os.environ.get(TABLES_VARIABLE)
    found = [
        read_table(Path(folder, f"{part}_effects.csv")) if folder else effects(claims, study(log))
        for part, (study, claims) in PAPERS.items()
    ]
    table = judge(pd.concat(found, ignore_index=True)).assign(log=log.name)
    if folder:
        write_csv(table, Path(folder, "claims.csv"))
    return table
