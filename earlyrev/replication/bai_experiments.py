"""Our own experiments on Bai et al.: other readings, the spam score's worth, and why MERM loses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from earlyrev import progress, stats
from earlyrev.errors import NotEnoughData
from earlyrev.replication.bai_claims import CLAIMS
from earlyrev.reviewers import cleaning, spam
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.protocol import contests
from earlyrev.reviewers.rankers.base import RANKERS, Launch, OneNumber, Ranker, Training, fitted
from earlyrev.reviewers.rankers.merm import MERM
from earlyrev.reviewers.stages import LAGGARD
from earlyrev.reviewers.study import ReviewerStudy
from earlyrev.reviewers.tuning import Tuned

READINGS: dict[str, dict] = {
    "our defaults": {},
    "stages by elapsed time": {"stage_cut": "time"},
    "stages by a fitted normal": {"stage_cut": "normal"},
    "no lifetime test": {"complete_only": False},
    "spammers kept": {"spam_share": 0},
}
MERM_READINGS: dict[str, dict] = {
    "MERM starts near zero": {},
    "no titles": {"titles": "none"},
    "test titles unseen": {"titles": "training"},
}
RIVALS = ("nr", "ner", "sper", "bt")


def section4_sensitivity(study: ReviewerStudy) -> pd.DataFrame:
    """The estimates behind Section 4's claims under each `reading`, with plain 95% intervals."""
    names = ("early_rating", "early_helpful", "early_length", "rating_popularity")
    rows = []
    for reading, varied in _variants(study, READINGS):
        for claim in (claim for claim in CLAIMS if claim.name in names):
            try:
                rows.append(
                    {"reading": reading, "claim": claim.name, **claim.parts(varied)[0].row()}
                )
            except NotEnoughData:
                continue
    return _table(rows)


def table4_sensitivity(study: ReviewerStudy) -> pd.DataFrame:
    """Untuned MERM minus the best of NR, NER, SPER and Bradley-Terry, under each `reading`."""
    tables = []
    for reading, varied in _variants(study, READINGS | MERM_READINGS):
        merm = MERM(start_length=0.001) if reading == "MERM starts near zero" else MERM()
        try:
            scores = varied.compare({**RANKERS.choose(RIVALS), "merm": merm}).table(RIVALS)
        except NotEnoughData:
            continue
        gains = scores[scores["method"] == "merm"][
            ["metric", "against", "gain", "gain_low", "gain_high"]
        ]
        tables += (
            gains.set_axis(["metric", "against", "value", "low", "high"], axis=1)
            .assign(reading=reading)
            .to_dict("records")
        )
    return _table(tables)


def spam_against_labels(study: ReviewerStudy) -> pd.DataFrame:
    """Each spam score's AUC for users most of whose reviews the site filtered (`label` -1).

    The users are those to whom cleaning applies the score. The interval is DeLong's.
    """
    if "label" not in study.log:
        raise NotEnoughData("The log has no filter labels.")
    log = cleaning.drop_inactive(cleaning.drop_duplicates(study.log), study.settings.min_reviews)
    scores = spam.spam_scores(log)
    filtered = (log.mean("user", log["label"] == -1) > 0.5)[scores.index]
    removed = (study.cleaned.count("user") == 0)[scores.index]
    rows = []
    for name, score in scores.items():
        # For each user, the share of the other group that scores lower.
        below = score.rank() - score.groupby(filtered).rank()
        caught, cleared = below[filtered] / (~filtered).sum(), below[~filtered] / filtered.sum()
        error = np.sqrt(caught.var() / len(caught) + cleared.var() / len(cleared))
        rows.append({"score": name, **stats.Estimate(caught.mean(), error).row()})
    return pd.DataFrame(rows).assign(
        users=len(scores), filtered=filtered.mean(), filtered_if_removed=filtered[removed].mean()
    )


class Era(OneNumber):
    """A probe: users rank by the mean date of their training reviews, oldest first."""

    def strengths(self, train: Training) -> np.ndarray:
        day = train.log.mean("user", train.log["day"])
        return -np.nan_to_num(day, nan=np.nanmean(day))


@dataclass
class Probe(Ranker):
    """A ranker trained `blind` to products, or with sampled `negatives` as the last to come."""

    ranker: Ranker
    blind: bool = False
    negatives: bool = False

    def fit(self, train: Training) -> Self:
        if self.blind:
            train = replace(train, titles=Titles(None))
        if self.negatives:
            absent = [
                pd.DataFrame({"user": np.delete(c.candidates, c.reviewers), "product": c.product})
                for c in contests(train).values()
            ]
            never = pd.concat(absent).assign(day=train.log.window[1] + 1, stage=LAGGARD)
            rows = pd.concat([train.log.reviews[list(never)], never]).astype(np.int32)
            rows = rows.sort_values(["product", "day", "user"], ignore_index=True)
            train = replace(train, log=replace(train.log, reviews=rows))
        self.fitted = fitted(self.ranker, train)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.fitted.score(launch, users)


def merm_diagnosis(study: ReviewerStudy) -> pd.DataFrame:
    """Table 4's metrics for MERM with one thing changed at a time, beside three yardsticks."""
    quiet = MERM(start_length=0.001)
    rankers = {
        **RANKERS.choose(["ner", "bt"]),
        "user's era alone": Era(),
        "merm": MERM(),
        "MERM, tuned": Tuned(MERM()),
        "MERM from zero": quiet,
        "from zero, no titles": Probe(quiet, blind=True),
        "from zero, with negatives": Probe(quiet, negatives=True),
    }
    return (
        ReviewerStudy(study.log, replace(study.settings, tune=False))
        .compare(rankers)
        .table(["ner", "bt"])
    )


def _variants(
    study: ReviewerStudy, readings: dict[str, dict]
) -> Iterator[tuple[str, ReviewerStudy]]:
    for reading, change in progress.track(readings.items(), "Readings"):
        yield reading, ReviewerStudy(study.log, replace(study.settings, tune=False, **change))


def _table(rows: list[dict]) -> pd.DataFrame:
    if not rows:
        raise NotEnoughData("The log is too small under every reading.")
    return pd.DataFrame(rows)
