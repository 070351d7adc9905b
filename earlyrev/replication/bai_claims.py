"""Bai et al.'s empirical claims, each as estimates that should be above zero."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from earlyrev import stats, tails
from earlyrev.errors import NotEnoughData
from earlyrev.replication.rule import Claim
from earlyrev.reviewers import activity, popularity
from earlyrev.reviewers.protocol import METRICS
from earlyrev.reviewers.rankers.base import BASELINES
from earlyrev.reviewers.stages import EARLY
from earlyrev.reviewers.study import DIMENSIONS, SHARES, ReviewerStudy
from earlyrev.stats import Estimate

BEST_MARGIN = 0.01
"""How far another size may be ahead, on the mean of the five metrics, with 200 still "best"."""
MIN_USERS = 30
GROUPS = 20
LEADERS = ("ts", "svmcomp")

Parts = Callable[[ReviewerStudy], list[Estimate]]


def heavy_tail(study: ReviewerStudy) -> list[Estimate]:
    """The log-likelihood a user by which a power law beats a geometric law, resampling users."""
    counts = study.early_counts.query("early_reviews > 0")
    size = counts["early_reviews"].repeat(counts["users"]).to_numpy()
    if len(size) < MIN_USERS or size.max() < 3:
        raise NotEnoughData(f"A tail needs {MIN_USERS} early reviewers, one of them early thrice.")
    sums = np.column_stack([np.ones(len(size)), size, np.log(size)])
    return [stats.resample(sums, tails.power_over_geometric(size.max()), seed=study.settings.seed)]


def category_spread(study: ReviewerStudy) -> list[Estimate]:
    """Whether categories differ in the share of their early reviewers who are early again.

    Half of the products sort the categories into higher and lower, and the gap between the two is
    measured on the other half, so that chance differences average to zero. The error is a
    jackknife's, leaving out groups of those products.
    """
    early = study.staged.where(study.staged["stage"] == EARLY)
    lots = np.random.default_rng(study.settings.seed).permutation(len(early.products))
    group = lots[early["product"]] % (2 * GROUPS)

    def again(rows: np.ndarray) -> pd.Series:
        counts = activity.counts_by_category(early.where(rows))
        return (counts["early_reviews"] > 1).set_axis(counts["category"])

    sorting = again(group >= GROUPS)
    share = sorting.groupby("category").mean()
    higher = share.index[share > sorting.mean()]

    def gap(rows: np.ndarray) -> float:
        repeats = again(rows)
        above = repeats.index.isin(higher)
        return repeats[above].mean() - repeats[~above].mean()

    without = [gap((group < GROUPS) & (group != left_out)) for left_out in range(GROUPS)]
    return [Estimate(gap(group < GROUPS), np.sqrt((GROUPS - 1) * np.var(without)), GROUPS - 1)]


def early_gap(measure: str, study: ReviewerStudy) -> list[Estimate]:
    """Early minus later reviews, over all reviews, as the paper compares them."""
    if (measure, "all reviews") not in study.gaps:
        raise NotEnoughData(f"The log has no {'text' if measure == 'length' else 'votes'}.")
    return [study.gaps[measure, "all reviews"]]


def higher_rating(study: ReviewerStudy) -> list[Estimate]:
    """The gap in ratings with spammers removed, then with them kept.

    The spam score removes early reviewers who are far from the crowd, and those are mostly harsh.
    That alone opens a small gap, so the claim has to hold both ways.
    """
    uncut = ReviewerStudy(study.log, replace(study.settings, spam_share=0))
    return early_gap("rating", study) + early_gap("rating", uncut)


def pull(column: str, sign: int, study: ReviewerStudy) -> list[Estimate]:
    """The change in popularity that goes with `column`, in the claimed direction."""
    change = popularity.pull(study.popularity, column, study.settings.seed)
    return [replace(change, value=sign * change.value)]


def beats(winners: tuple[str, ...], losers: tuple[str, ...], metric: str = "mean") -> Parts:
    """Each of `winners` minus each of `losers`."""
    return lambda study: [
        study.comparison.difference(winner, loser, metric)
        for winner in winners
        for loser in losers
        if loser not in winners
    ]


def more_data(study: ReviewerStudy) -> list[Estimate]:
    """The nine methods' mean score with all training products, minus that with a fifth."""
    least, most = (study.by_share[share].wide["mean"] for share in (SHARES[0], SHARES[-1]))
    gain: pd.Series = (most - least).mean(axis=1)
    return [stats.mean(gain, seed=study.settings.seed)]


def best_size(study: ReviewerStudy) -> list[Estimate]:
    """MERM with 200 dimensions minus each other size, plus the margin."""
    others = (size for size in DIMENSIONS if size != 200)
    gains = (study.by_dimension.difference("merm 200", f"merm {size}", "mean") for size in others)
    return [replace(gain, value=gain.value + BEST_MARGIN) for gain in gains]


_MEAN = "the mean of the five metrics"
_PERCENTILE = "popularity percentile (0 to 1) within a category"

CLAIMS = (
    Claim(
        "early_heavy_tail",
        "Early-review counts are heavy-tailed",
        "Log-likelihood a user, power law minus geometric law",
        heavy_tail,
    ),
    Claim(
        "early_by_category",
        "They vary by category",
        "Share of early reviewers who are early again, higher minus lower categories",
        category_spread,
    ),
    Claim(
        "early_rating",
        "Early reviewers rate higher",
        "Early minus later rating on the log's scale, with spammers removed and kept",
        higher_rating,
    ),
    Claim(
        "early_helpful",
        "They are more helpful",
        "Early minus later helpfulness",
        partial(early_gap, "helpfulness"),
    ),
    Claim(
        "early_length",
        "They write longer",
        "Early minus later words a review",
        partial(early_gap, "length"),
    ),
    Claim(
        "rating_popularity",
        "High early ratings go with popularity",
        f"Gain in {_PERCENTILE} for one early star",
        partial(pull, "early_rating", 1),
    ),
    Claim(
        "helpful_praise",
        "Helpful praise goes with popularity",
        f"Gain in {_PERCENTILE} as positive early reviews get all yes votes",
        partial(pull, "positive", 1),
    ),
    Claim(
        "helpful_complaint",
        "Helpful complaints go against it",
        f"Loss of {_PERCENTILE} as negative early reviews get all yes votes",
        partial(pull, "negative", -1),
    ),
    Claim("ner_beats_nr", "NER beats NR", f"Difference in {_MEAN}", beats(("ner",), ("nr",))),
    Claim("sper_beats_per", "SPER beats PER", f"Difference in {_MEAN}", beats(("sper",), ("per",))),
    Claim(
        "ts_svm_lead",
        "TrueSkill and SVMComp lead the baselines",
        f"Each minus each other baseline, in {_MEAN}",
        beats(LEADERS, BASELINES),
    ),
    *(
        Claim(
            f"merm_best_{metric}",
            f"MERM beats all baselines on {metric}",
            f"MERM minus each baseline, in {metric}",
            beats(("merm",), BASELINES, metric),
        )
        for metric in METRICS
    ),
    Claim(
        "more_data",
        "More training data helps",
        f"All minus a fifth of the training products, in {_MEAN} over nine methods",
        more_data,
    ),
    Claim(
        "best_200",
        "200 dimensions is best",
        f"MERM at 200 minus each other size, in {_MEAN}, plus a margin of {BEST_MARGIN}",
        best_size,
    ),
)
