"""Bai et al.'s empirical claims, each as estimates that should be above zero."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from earlyrev import stats, tails
from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData
from earlyrev.replication.rule import Claim, Margin
from earlyrev.results import published
from earlyrev.reviewers import BASELINES, ReviewerStudy, activity, popularity
from earlyrev.reviewers.protocol import METRICS
from earlyrev.reviewers.stages import EARLY
from earlyrev.reviewers.study import DIMENSIONS, SHARES
from earlyrev.stats import Estimate

TOLERANCE = 0.01
"""How far another size may be ahead, on the mean of the five metrics, with 200 still "best"."""
MIN_USERS = 30
GROUPS = 20
LEADERS = ("ts", "svmcomp")

_TABLE_4 = published("bai_table4").query("log == 'Amazon (paper)'")
AMAZON = _TABLE_4.pivot(index="method", columns="metric", values="value").assign(
    mean=lambda t: t.mean(axis=1)
)
"""The paper's scores on its Amazon set."""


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


def star_gap(study: ReviewerStudy) -> Estimate:
    """The gap in ratings, on a scale that is stretched to five stars."""
    (gap,), (low, high) = early_gap("rating", study), study.log.rating_scale
    stretch = 1 if high == 5 else 4 / (high - low)
    return replace(gap, value=stretch * gap.value, error=stretch * gap.error)


def higher_rating(study: ReviewerStudy) -> list[Estimate]:
    """The gap in ratings with spammers removed, then with them kept.

    The spam score removes early reviewers who are far from the crowd, and those are mostly harsh.
    That alone opens a small gap, so the claim has to hold both ways.
    """
    return [star_gap(study), star_gap(study.varied(spam_share=0))]


def pull(column: str, sign: int, study: ReviewerStudy) -> list[Estimate]:
    """The change in popularity that goes with `column`, in the claimed direction."""
    products = study.popularity
    if column in popularity.TONES and column in products and "helpful_total" not in study.log:
        products = products.assign(**{column: products[column].rank(pct=True)})
    change = popularity.pull(products, column, study.settings.seed)
    return [replace(change, value=sign * change.value)]


def gated(study: ReviewerStudy) -> ReviewerStudy:
    """The study, unless merely having a history gives the reviewers away."""
    if seen_over_random(study).interval()[0] > 0:
        raise NotEnoughData("The control Seen beats Random, so this set cannot test a ranker.")
    return study


def seen_over_random(study: ReviewerStudy) -> Estimate:
    """What knowing who has a training review is worth, in the mean of the five metrics."""
    return _controls(study).difference("seen", "random")


@lru_cache(maxsize=1)
def _controls(study: ReviewerStudy) -> Comparison:
    return study.compare(["seen", "random"])


def beats(
    winners: tuple[str, ...], losers: tuple[str, ...], metric: str, study: ReviewerStudy
) -> list[Estimate]:
    """Each of `winners` minus each of `losers`."""
    scores = gated(study).comparison
    return [scores.difference(a, b, metric) for a in winners for b in losers]


def more_data(study: ReviewerStudy) -> list[Estimate]:
    """The nine methods' mean score with all training products, minus that with a fifth."""
    most, least = gated(study).comparison, study.by_share[SHARES[0]]
    gains = [most.series(name) - least.series(name) for name in (*BASELINES, "merm")]
    return [most.average(pd.concat(gains, axis=1).mean(axis=1))]


def leads_at_every_size(study: ReviewerStudy) -> list[Estimate]:
    """MERM minus each baseline, with each share of the training products."""
    sweep = gated(study).by_share.values()
    return [scores.difference("merm", name) for scores in sweep for name in BASELINES]


def best_size(study: ReviewerStudy) -> list[Estimate]:
    """MERM with 200 dimensions minus each other size, plus the tolerance."""
    scores = gated(study).varied(models=["merm"]).by_dimension
    gains = (scores.difference("merm 200", f"merm {size}") for size in DIMENSIONS if size != 200)
    return [replace(gain, value=gain.value + TOLERANCE) for gain in gains]


def contest(
    name: str, text: str, winners: tuple[str, ...], losers: tuple[str, ...], metric: str = "mean"
) -> Claim:
    """A claim that Table 4 prints, with its narrowest gap on Amazon as the published effect."""
    scores = AMAZON[metric]
    margin = Margin.half_of(scores[list(winners)].min() - scores[list(losers)].max())
    gap = "The narrowest gap" if len(winners) * len(losers) > 1 else "The gap"
    measured = f"{gap}, in {_MEAN if metric == 'mean' else metric}"
    return Claim(name, text, measured, partial(beats, winners, losers, metric), margin)


def _others(*names: str) -> tuple[str, ...]:
    return tuple(name for name in BASELINES if name not in names)


def _in_votes(study: ReviewerStudy) -> Margin | None:
    counts = "helpful_yes" in study.log and "helpful_total" not in study.log
    return Margin(0.5, "half a vote, where votes have no denominator") if counts else None


_MEAN = "the mean of the five metrics"
_PERCENTILE = "popularity percentile (0 to 1) within a category"
_HELPFUL = published("bai_table2").query("measure == 'helpfulness'").set_index("stage")["value"]
_FIVE_PLACES = Margin(0.05, "five percentiles, from the least helpful to the most")
_PRINTED = Margin(0.01, "one point in a score; the paper's figure has no numbers")

DESCRIPTIVE = (
    Claim(
        "early_heavy_tail",
        "Early-review counts are heavy-tailed",
        "Log-likelihood a user, power law minus geometric law",
        heavy_tail,
        Margin(0.01, "each user's count is 1% likelier"),
    ),
    Claim(
        "early_by_category",
        "They vary by category",
        "Share of early reviewers who are early again, higher minus lower categories",
        category_spread,
        Margin(0.05, "one early reviewer in twenty"),
    ),
    Claim(
        "early_rating",
        "Early reviewers rate higher",
        "Early minus later rating in stars: the weaker of spammers removed and kept",
        higher_rating,
        Margin(0.05, "it would change a mean that is shown to a tenth of a star"),
    ),
    Claim(
        "early_helpful",
        "They are more helpful",
        "Early minus later helpfulness: the share of yes votes, or else their number",
        partial(early_gap, "helpfulness"),
        Margin.half_of(_HELPFUL["early"] - _HELPFUL["majority"]),
        _in_votes,
    ),
    Claim(
        "early_length",
        "They write longer",
        "Early minus later words a review",
        partial(early_gap, "length"),
        Margin(10, "a short sentence"),
    ),
    Claim(
        "rating_popularity",
        "High early ratings go with popularity",
        f"Gain in {_PERCENTILE} for one early star",
        partial(pull, "early_rating", 1),
        Margin(0.02, "two percentiles a star"),
    ),
    Claim(
        "helpful_praise",
        "Helpful praise goes with popularity",
        f"Gain in {_PERCENTILE} as positive early reviews go from least to most helpful",
        partial(pull, "positive", 1),
        _FIVE_PLACES,
    ),
    Claim(
        "helpful_complaint",
        "Helpful complaints go against it",
        f"Loss of {_PERCENTILE} as negative early reviews go from least to most helpful",
        partial(pull, "negative", -1),
        _FIVE_PLACES,
    ),
)
ON_TABLE_4 = (
    contest("nr_worst", "NR is the worst baseline", _others("nr"), ("nr",)),
    contest("ner_beats_nr", "NER beats NR", ("ner",), ("nr",)),
    contest("sper_beats_per", "SPER beats PER", ("sper",), ("per",)),
    contest("bc_beats_bt", "Blade-Chest beats Bradley-Terry", ("bc",), ("bt",)),
    contest("ts_svm_lead", "TrueSkill and SVMComp lead the baselines", LEADERS, _others(*LEADERS)),
    contest("merm_beats_ts_svm", "MERM beats TrueSkill and SVMComp", ("merm",), LEADERS),
    *(
        contest(
            f"merm_best_{metric}",
            f"MERM beats all baselines on {metric}",
            ("merm",),
            BASELINES,
            metric,
        )
        for metric in METRICS
    ),
)
ON_SWEEPS = (
    Claim(
        "more_data",
        "More training data helps",
        f"All minus a fifth of the training products, in {_MEAN} over nine methods",
        more_data,
        _PRINTED,
    ),
    Claim(
        "merm_every_size",
        "MERM leads at every training size",
        f"The narrowest gap to a baseline at any of five sizes, in {_MEAN}",
        leads_at_every_size,
        _PRINTED,
    ),
    Claim(
        "best_200",
        f"No size beats 200 dimensions by {TOLERANCE}",
        f"MERM at 200 minus the best other size, in {_MEAN}, plus a tolerance of {TOLERANCE}",
        best_size,
        Margin(TOLERANCE / 2, "half of the tolerance"),
    ),
)
PREDICTIVE = (*ON_TABLE_4, *ON_SWEEPS)
CLAIMS = (*DESCRIPTIVE, *PREDICTIVE)
