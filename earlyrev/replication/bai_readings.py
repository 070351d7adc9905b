"""Bai et al. under other readings: one change at a time, and in every combination."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import kendalltau

from earlyrev import progress
from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData
from earlyrev.replication import bai_claims
from earlyrev.replication.bai_claims import AMAZON, ON_TABLE_4
from earlyrev.replication.rule import WIDE, Claim, effects
from earlyrev.reviewers import BASELINES, ReviewerStudy
from earlyrev.reviewers.protocol import TOP_K

Factors = Mapping[str, Mapping[str, dict]]
"""For each open question, the settings that each answer stands for."""

_STAGES: dict[str, dict] = {"by rank": {"stage_cut": "rank"}, "by time": {"stage_cut": "time"}}
_PRODUCTS: dict[str, dict] = {
    "launched": {"complete_only": False},
    "complete": {"complete_only": True},
}
SECTION_4: Factors = {
    "stages": _STAGES | {"by a bell": {"stage_cut": "normal"}},
    "products": _PRODUCTS | {"all": {"launched_only": False}},
    "users": {"all": {}, "active": {"light_users": False}},
    "spammers": {"removed": {}, "kept": {"spam_share": 0}},
}
TABLE_4: Factors = {
    "negatives": {"by user": {"negatives": "user"}, "by review": {"negatives": "review"}},
    "products": _PRODUCTS,
    "threshold": {str(least): {"min_evaluated": least} for least in (10, 30)},
    "stages": _STAGES,
}

_EITHER: dict[str, dict] = {
    "stages by elapsed time": {"stage_cut": "time"},
    "stages by a fitted bell": {"stage_cut": "normal"},
    "spammers kept": {"spam_share": 0},
    "every product": {"launched_only": False},
}
DESCRIBING: dict[str, dict] = _EITHER | {
    "active users only": {"light_users": False},
    "popularity as a count": {"popularity": "count"},
}
PREDICTING = _EITHER | {"negatives by review": {"negatives": "review"}}
MOST_PAIRS = 2_000_000
"""On a larger set only the readings that leave the baselines' fits as they are get tried."""


def one_at_a_time(claims: Sequence[Claim], study: ReviewerStudy) -> pd.DataFrame:
    """The effects of descriptive claims under each single change of `reading`."""
    return _labelled(claims, {name: study.varied(**change) for name, change in DESCRIBING.items()})


def table4_one_at_a_time(study: ReviewerStudy) -> pd.DataFrame:
    """The effects of the claims on Table 4 under each single change of `reading`."""
    small = len(bai_claims.gated(study).evaluated.pairs.winner) <= MOST_PAIRS
    studies = {name: study.varied(**change) for name, change in PREDICTING.items() if small}
    studies["hits over survivors"] = _rescored(study, over_survivors)
    studies["a shared component"] = _rescored(study, with_shared_component)
    return _labelled(ON_TABLE_4, studies)


def over_survivors(study: ReviewerStudy, scores: Comparison) -> Comparison:
    """Eq. 4 with only the early reviewers who pass the evaluation filter as its denominator."""
    contests = study.folds.contests.values()
    times = {c.product: c.all_early / c.early.sum() if c.early.any() else np.nan for c in contests}
    table = scores.scores
    hits = {k: table[k] * table["product"].map(times) for k in TOP_K if k.startswith("Hit")}
    return replace(scores, scores=table.assign(**hits))


def with_shared_component(study: ReviewerStudy, scores: Comparison) -> Comparison:
    """The same scores, but MERM's from product vectors that have one component in common."""
    return study.varied(titles="shared", models=["merm"]).comparison.beside(scores)


def section4_curve(study: ReviewerStudy) -> pd.DataFrame:
    """Each `outcome` of Section 4 that the log has, under every combination of readings."""
    outcomes: dict[str, Callable] = {
        "rating": bai_claims.star_gap,
        "helpfulness": lambda s: bai_claims.early_gap("helpfulness", s)[0],
        "length": lambda s: bai_claims.early_gap("length", s)[0],
        "popularity rate": lambda s: bai_claims.pull("early_rating", 1, s)[0],
        "popularity count": lambda s: bai_claims.pull(
            "early_rating", 1, s.varied(popularity="count")
        )[0],
    }
    rows = []
    for answers, varied in _combinations(study, SECTION_4):
        for outcome, measure in outcomes.items():
            with suppress(NotEnoughData):
                rows.append(answers | {"outcome": outcome} | measure(varied).row())
    return pd.DataFrame(rows)


def table4_curve(study: ReviewerStudy) -> pd.DataFrame:
    """Under every combination of readings: how like the published Table 4 ours is.

    `tau` is Kendall's between the two orders of the nine methods, averaged over the top-k metrics.
    `value` is MERM's OR@5 minus the best baseline's, and `lead` that as a share of the latter.
    """
    rows = []
    for answers, varied in _combinations(study, TABLE_4):
        with suppress(NotEnoughData):
            usual = varied.comparison
            for vectors, scores in (
                ("own", usual),
                ("shared", with_shared_component(varied, usual)),
            ):
                for hits, table in (
                    ("actual", scores),
                    ("survivors", over_survivors(varied, scores)),
                ):
                    size = {"evaluated": len(varied.evaluated.products)}
                    seen = bai_claims.seen_over_random(varied).row("seen")
                    rows.append(
                        answers
                        | {"vectors": vectors, "hits": hits}
                        | size
                        | _likeness(table)
                        | seen
                    )
    return pd.DataFrame(rows)


def _likeness(scores: Comparison) -> dict:
    means = scores.wide[list(TOP_K)].mean().unstack(0)
    taus = [kendalltau(means.loc[AMAZON.index, k], AMAZON[k]).statistic for k in TOP_K]
    overlap = means["OR@5"]
    best = overlap[list(BASELINES)].idxmax()
    return {
        "tau": np.mean(taus),
        "against": best,
        **scores.difference("merm", best, "OR@5").row(),
        "lead": overlap["merm"] / overlap[best] - 1,
        "nr_over_random": overlap["nr"] / overlap["random"],
    }


def _combinations(study: ReviewerStudy, factors: Factors) -> Iterator[tuple[dict, ReviewerStudy]]:
    for answers in progress.track(list(product(*factors.values())), "Readings"):
        named = dict(zip(factors, answers, strict=True))
        changes = {
            k: v for factor, answer in named.items() for k, v in factors[factor][answer].items()
        }
        yield named, study.varied(**changes)


def _rescored(study: ReviewerStudy, change: Callable[..., Comparison]) -> ReviewerStudy:
    class Rescored(ReviewerStudy):
        @cached_property
        def comparison(self) -> Comparison:
            return change(study, study.comparison)

    return Rescored(study.log, study.settings)


def _labelled(claims: Sequence[Claim], studies: dict[str, ReviewerStudy]) -> pd.DataFrame:
    found = (
        effects(claims, studies.pop(name)).assign(scope=WIDE, reading=name)
        for name in list(studies)
    )
    return pd.concat(found, ignore_index=True)
