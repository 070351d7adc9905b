"""Repeat reviews, which both papers leave out."""

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.logs.log import ReviewLog


def first_reviews(log: ReviewLog) -> ReviewLog:
    """Keep each user's earliest review of each product."""
    return log.where(_is_first(log["user"], log["product"], len(log.users)))


@compiled()
def _is_first(user: np.ndarray, product: np.ndarray, n_users: int) -> np.ndarray:
    last_product = np.full(n_users, -1, np.int32)
    first = np.empty(len(user), np.bool_)
    for row in range(len(user)):
        first[row] = last_product[user[row]] != product[row]
        last_product[user[row]] = product[row]
    return first
