"""Section 4.2: early reviews and the popularity that follows (Figs. 9 and 10)."""

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.characteristics import helpfulness
from earlyrev.reviewers.lifetimes import lifetimes
from earlyrev.reviewers.stages import EARLY, MAJORITY

RATING_BINS = ("[1, 2)", "[2, 3)", "[3, 4)", "[4, 5]")
TONES = ("positive", "negative")
ALL = "all products"
CATEGORIES_SHOWN = 6
MIN_MAJORITY = 5  # one review alone would make a rate of 1 a day


def product_table(log: ReviewLog, measure: str = "rate", least: int = MIN_MAJORITY) -> pd.DataFrame:
    """Each product's `popularity`, beside what its early reviews said.

    Popularity is the "count" of majority-stage reviews or, given `least` of them, their daily
    "rate" from the first to the last. `early_rating` is in stars. `positive` (four stars or more)
    and `negative` (two or fewer) are those early reviews' mean helpfulness, less the line between
    the paper's low and high bins.
    """
    majority, early = (log.where(log["stage"] == stage) for stage in (MAJORITY, EARLY))
    span, count = lifetimes(majority), pd.Series(majority.count("product"))
    rate = count[count >= least] / (span["last"] - span["first"] + 1)
    table = log.products[["category"]].assign(
        popularity=rate if measure == "rate" else count[count > 0],
        early_rating=early.mean("product", early.stars()),
    )
    if "helpful_yes" in log:
        score, stars = helpfulness(early), early.stars()
        high_above = 0.5 if "helpful_total" in log else np.median(score)
        for tone, rows in zip(TONES, (stars >= 4, stars <= 2), strict=True):
            rows = rows & ~np.isnan(score)
            table[tone] = early.where(rows).mean("product", score[rows]) - high_above
    table = table.dropna(subset=["popularity", "early_rating"])
    if table.empty:
        raise NotEnoughData(f"No product has early reviews and {least} of the majority.")
    return table


def by_rating(products: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Fig. 9: mean popularity in four bins of the early rating, as its caption gives them."""
    bins = pd.cut(products["early_rating"], [-np.inf, 2, 3, 4, np.inf], False, RATING_BINS)
    return _binned(products, bins, seed)


def by_helpfulness(products: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Fig. 10: mean popularity where positive or negative early reviews were, or not, helpful."""
    if "positive" not in products or products[list(TONES)].isna().all(axis=None):
        raise NotEnoughData("The log has no helpfulness votes on early reviews.")
    edges, labels = [-np.inf, 0, np.inf], ["low", "high"]
    tables = [
        _binned(products, pd.cut(products[tone], edges, labels=labels), seed).assign(tone=tone)
        for tone in TONES
        if products[tone].notna().any()
    ]
    return pd.concat(tables, ignore_index=True)


def pull(products: pd.DataFrame, column: str, seed: int = 0) -> stats.Estimate:
    """The gain in popularity percentile (0 to 1) for one unit of `column`, within a category.

    Percentiles keep a few hits from deciding the answer. The
    paper's bins would mislead: the mean of many early reviews is likelier to clear the line than
    that of a few, and products with many are the popular ones.
    """
    if column not in products:
        raise NotEnoughData("The log has no helpfulness votes.")
    known = products.dropna(subset=column)
    return stats.slope(
        known[column].to_numpy(),
        known.groupby("category")["popularity"].rank(pct=True).to_numpy(),
        cluster=np.arange(len(known)),
        within=pd.factorize(known["category"])[0],
        seed=seed,
    )


def _binned(products: pd.DataFrame, bins: pd.Series, seed: int) -> pd.DataFrame:
    sizes = products["category"].value_counts(sort=False).sort_index().drop("", errors="ignore")
    groups = {ALL: products} | {
        name: products[products["category"] == name]
        for name in sizes.nlargest(CATEGORIES_SHOWN).index
    }
    return pd.DataFrame(
        {"category": name, "bin": label, "products": len(part), **stats.mean(part, seed=seed).row()}
        for name, group in groups.items()
        for label, part in group["popularity"].groupby(bins[group.index], observed=True)
    )
