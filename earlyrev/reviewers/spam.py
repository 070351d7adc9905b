"""Section 3.1.2: three signs of a spammer, each scored in [0, 1] for every user code."""

import numpy as np
import pandas as pd

from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.stages import earlier_reviews

SPAM_SHARE = 0.0465
"""The share of Amazon's users that the paper removed."""


def early_deviation(log: ReviewLog) -> np.ndarray:
    r"""ED: the mean of :math:`|r - \bar r_p|` on a unit scale, weighted by rank :math:`^{-1.5}`."""
    rating = log.unit_ratings()
    product_mean = log.mean("product", rating).astype(np.float32)
    weight = (earlier_reviews(log) + 1).astype(np.float32) ** np.float32(-1.5)
    return log.mean("user", np.abs(rating - product_mean[log["product"]]), weight)


def review_text(log: ReviewLog) -> np.ndarray:
    """RT: the mean TF-IDF cosine between a user's own reviews, or 0 without two texts."""
    compared = log.where(~np.isnan(log["text_similarity"]))
    return np.nan_to_num(compared.mean("user", compared["text_similarity"]))


def time_bursts(log: ReviewLog) -> np.ndarray:
    """TS: reviews in one day's bursts of three top or two low ratings, of a brand or a category.

    Each of the two counts is divided by the largest that any user has, and they are averaged.
    """
    top = _reviews_in_bursts(log, log["rating"] == log.rating_scale[1], 3)
    low = _reviews_in_bursts(log, log.stars() <= 2, 2)
    return (top / top.max(initial=1) + low / low.max(initial=1)) / 2


def spam_scores(log: ReviewLog) -> pd.DataFrame:
    """ED, RT (if the log has text), TS and their mean `S`, for the users who have reviews."""
    scores = pd.DataFrame({"ED": early_deviation(log)})
    if "text_similarity" in log:
        scores["RT"] = review_text(log)
    scores["TS"] = time_bursts(log)
    return scores.assign(S=scores.mean(axis=1))[log.count("user") > 0]


def drop_spammers(log: ReviewLog, share: float = SPAM_SHARE, least: int = 1) -> ReviewLog:
    """Of the users with `least` reviews, remove the `share` with the highest `S`. Ties stay."""
    judged = log.count("user") >= least
    if share == 0 or not judged.any():
        return log
    # Rounded, so that the last bit of a sum cannot separate two equal scores.
    score = spam_scores(log)["S"].round(6)
    score, genuine = score[judged[score.index]], ~judged
    genuine[score.index[score <= score.quantile(1 - share, interpolation="higher")]] = True
    return log.where(genuine[log["user"]])


def _reviews_in_bursts(log: ReviewLog, rows: np.ndarray, at_least: int) -> np.ndarray:
    brand = log.products["brand"]
    group, names = pd.factorize(("by " + brand).where(brand != "", log.products["category"]))
    days = log.window[1] - log.window[0] + 1
    key = log["user"][rows].astype(np.int64) * days + (log["day"][rows] - log.window[0])
    key = key * len(names) + group[log["product"][rows]]
    key, size = np.unique(key, return_counts=True)
    burst = size >= at_least
    return np.bincount(key[burst] // (days * len(names)), size[burst], len(log.users))
