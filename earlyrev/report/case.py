"""The case study: its log, its two studies, and the tables that it leaves for the site."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.affinity.study import RankSettings, RankStudy
from earlyrev.claims import effects, judge
from earlyrev.logs.examples import movielens
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log
from earlyrev.report.scorecard import RANK_CLAIMS, REVIEWER_CLAIMS
from earlyrev.report.tables import write_csv
from earlyrev.results import read_table
from earlyrev.results.job import Job, Tables, attributes
from earlyrev.results.record import record
from earlyrev.reviewers.rankers import TABLE_4
from earlyrev.reviewers.study import ReviewerSettings, ReviewerStudy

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
    settings = ReviewerSettings.suited_to(log)
    return ReviewerStudy(log, replace(settings, models=TABLE_4, tune=len(log) <= TUNED_UP_TO))


def rank_study(log: ReviewLog) -> RankStudy:
    """Li et al., with a slot length and a catalogue that suit the log."""
    return RankStudy(log, RankSettings.suited_to(log))


PAPERS = {"reviewers": (reviewer_study, REVIEWER_CLAIMS), "ranks": (rank_study, RANK_CLAIMS)}


def keep(part: str, study: object, tables: Tables | None = None) -> None:
    """While the site is being built, write `tables` for it: by default, all of a paper's."""
    if folder := os.environ.get(TABLES_VARIABLE):
        if tables is None:
            tables = attributes(study.TABLES)  # type: ignore[attr-defined]
            tables["effects"] = partial(effects, PAPERS[part][1])
        record([Job(study, tables)], Path(folder), part, {})


def verdicts(log: ReviewLog) -> pd.DataFrame:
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
