"""The two scopes in which Bai et al. are judged. Each is chosen from sizes, never from scores.

To the letter, the paper's filters leave only the products that died early, and few reviews a user.
The wide scope takes every product that was launched inside the window, finished or not.
"""

from contextlib import suppress

import numpy as np

from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers import ReviewerSettings, ReviewerStudy

PAPER_DENSITY = (14, 18)  # reviews a user, on Yelp and on Amazon
THRESHOLDS = (5, 7, 10, 15, 20, 25, 30, 40, 50, 70, 100)
ENOUGH_PRODUCTS = 100
LAUNCHED = {"complete_only": False, "launched_only": True}


def to_the_letter(log: ReviewLog) -> ReviewerStudy:
    """The paper's filters, at its thresholds for Yelp."""
    return ReviewerStudy(log, ReviewerSettings(tune=True))


def wide_for_describing(log: ReviewLog) -> ReviewerStudy:
    """Sections 3.2 and 4, which need no threshold on a user's activity."""
    study = ReviewerStudy(log).varied(**LAUNCHED, light_users=True)
    with suppress(NotEnoughData):
        _ = study.staged
        return study
    return study.varied(min_reviews=1, launched_only=False)


def wide_for_predicting(log: ReviewLog) -> ReviewerStudy:
    """Table 4, at the threshold that leaves a hundred products and is nearest the paper's density.

    Of several in the paper's range, or if none leaves a hundred, it is the lowest. On a log
    too small for that, nothing is filtered.
    """
    base, misses = to_the_letter(log).varied(**LAUNCHED), {}
    with suppress(NotEnoughData):
        for threshold in THRESHOLDS:
            kept = base.busy(threshold)
            if (kept.count("product") > 0).sum() >= ENOUGH_PRODUCTS:
                density = len(kept) / (kept.count("user") > 0).sum()
                misses[threshold] = abs(density - np.clip(density, *PAPER_DENSITY))
        study = base.varied(
            min_evaluated=min(misses, key=misses.__getitem__, default=THRESHOLDS[0])
        )
        _ = study.evaluated
        return study
    return base.varied(min_reviews=1, min_evaluated=1, launched_only=False)
