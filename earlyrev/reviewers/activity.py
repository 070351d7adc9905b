"""Section 3.2: how often users come early, overall (Fig. 3) and by category (Figs. 4 and 5)."""

import numpy as np
import pandas as pd

from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.stages import EARLY

PAPER_BINS = (10, 20)
"""The edges of Fig. 5 (Yelp). Fig. 4 (Amazon) has 50 and 100."""


def early_counts(log: ReviewLog) -> pd.DataFrame:
    """Fig. 3: how many `users` wrote each number of `early_reviews`, zero included."""
    early = log.where(log["stage"] == EARLY).count("user")[log.count("user") > 0]
    counts, users = np.unique(early, return_counts=True)
    return pd.DataFrame({"early_reviews": counts, "users": users})


def counts_by_category(log: ReviewLog) -> pd.DataFrame:
    """The `early_reviews` of each user in each category where there is at least one."""
    category, names = log.categories()
    early = log.where(log["stage"] == EARLY)
    key = early["user"].astype(np.int64) * len(names) + category[early["product"]]
    key, count = np.unique(key, return_counts=True)
    counts = pd.DataFrame(
        {
            "user": key // len(names),
            "category": pd.Categorical.from_codes(key % len(names), names),
            "early_reviews": count,
        }
    )
    counts = counts[counts["category"] != ""]
    if counts["category"].nunique() < 2:
        raise NotEnoughData("Comparing categories needs at least two: name them with `products`.")
    return counts


def category_bins(log: ReviewLog, edges: tuple[int, int] | None = None) -> pd.DataFrame:
    """Figs. 4 and 5: the `share` of a category's early reviewers in three bins of their count.

    The twenty categories with the most early reviewers are shown. Without `edges`, the paper's
    are used if a twentieth of users get past the first, and otherwise (1, 3).
    """
    counts = counts_by_category(log)
    low, high = edges or (
        PAPER_BINS if (counts["early_reviews"] > PAPER_BINS[0]).mean() >= 0.05 else (1, 3)
    )
    labels = [f"up to {low}", f"{low + 1} to {high}", f"over {high}"]
    bins = pd.cut(counts["early_reviews"], [0, low, high, np.inf], labels=labels).rename("bin")
    users = counts.groupby(["category", bins], observed=False).size().unstack()
    total = users.sum(axis=1)
    users = users.loc[total[total > 0].nlargest(20).index]
    table = users.stack().rename("users").reset_index().astype({"category": str, "bin": str})
    return table.assign(share=table["users"] / table.groupby("category")["users"].transform("sum"))
