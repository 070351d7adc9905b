"""The case study: its log, its two studies, and the tables that it leaves for the site."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.affinity.study import RankStudy
from earlyrev.csv_files import read_table, write_csv
from earlyrev.errors import NotEnoughData
from earlyrev.logs.examples import movielens
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log
from earlyrev.replication import bai_claims, bai_scopes, li_scopes
from earlyrev.replication.recording.job import Job, attributes
from earlyrev.replication.recording.record import record
from earlyrev.replication.rule import effects, judge
from earlyrev.replication.scorecard import CELL
from earlyrev.reviewers.study import ReviewerStudy
from earlyrev.study import Study

LOG_VARIABLE, TABLES_VARIABLE = "EARLYREV_CASE", "EARLYREV_TABLES"
LAST_CHAPTER = "case_verdicts"
"""It reads the effects that the other chapters leave, so it runs after them."""
TUNED_UP_TO = 1_000_000
"""Pairs in the evaluation set. Tuning takes about five times as long as one run of Table 4."""


def case_log() -> ReviewLog:
    """MovieLens, or the saved log that the environment variable EARLYREV_CASE points to."""
    saved = os.environ.get(LOG_VARIABLE)
    return read_log(saved) if saved else movielens()


def reviewer_studies(log: ReviewLog) -> tuple[ReviewerStudy, ReviewerStudy]:
    """Bai et al. in the wide scope: one study for describing, and one for predicting."""
    predicting = bai_scopes.wide_for_predicting(log)
    with suppress(NotEnoughData):
        if len(predicting.evaluated.pairs.winner) > TUNED_UP_TO:
            predicting = predicting.varied(tune=False)
    return bai_scopes.wide_for_describing(log), predicting


def rank_study(log: ReviewLog) -> RankStudy:
    """Li et al., with a slot length and a catalogue that suit the log."""
    return RankStudy.suited_to(log)


def keep(part: str, study: Study, names: Iterable[str] = (), **more: Callable) -> None:
    """While the site is being built, write a study's tables for it: those named, or else all.

    Each of `more` is a function from the study to a further table.
    """
    if part == "ranks":
        more.setdefault("effects", lambda study: li_scopes.wide_effects(study.log))
    _write(part, Job(study, attributes(names or study.TABLES) | more))


def keep_reviewers(describing: ReviewerStudy, predicting: ReviewerStudy) -> None:
    """As :func:`keep`, for Bai et al.'s two studies."""
    first = ReviewerStudy.TABLES.index("evaluation_set")
    sections = (
        (describing, ReviewerStudy.TABLES[:first], bai_claims.DESCRIPTIVE),
        (predicting, ReviewerStudy.TABLES[first:], bai_claims.PREDICTIVE),
    )
    jobs = (
        Job(study, attributes(names) | {"effects": partial(effects, claims)})
        for study, names, claims in sections
    )
    _write("reviewers", *jobs)


def judged(log: ReviewLog) -> pd.DataFrame:
    """Every claim of both papers, judged on the log in the wide scope."""
    if folder := os.environ.get(TABLES_VARIABLE):
        found = [read_table(Path(folder, f"{part}_effects.csv")) for part in ("reviewers", "ranks")]
    else:
        claims = bai_claims.DESCRIPTIVE, bai_claims.PREDICTIVE
        found = [*map(effects, claims, reviewer_studies(log)), li_scopes.wide_effects(log)]
    table = judge(pd.concat(found, ignore_index=True)).assign(log=log.name)[CELL]
    if folder:
        write_csv(table, Path(folder, "claims.csv"))
    return table


def _write(part: str, *jobs: Job) -> None:
    if folder := os.environ.get(TABLES_VARIABLE):
        record(jobs, Path(folder), part, {})
