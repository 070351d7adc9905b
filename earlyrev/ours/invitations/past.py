"""A log, indexed by user and by product so that it can be read as it stood on any day."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.invitations.catalogue import Catalogue
from earlyrev.parallel import Once
from earlyrev.reviewers.rankers.base import Ranker
from earlyrev.reviewers.stages import earlier_reviews

REVIEW = np.dtype([("day", "i4"), ("product", "i4"), ("place", "i4")])


class Timelines(NamedTuple):
    """Reviews sorted by user and day. User code u has ``reviews[rows[u]:rows[u + 1]]``.

    A review's `product` is its number in the catalogue, and its `place` there counts from 1.
    """

    rows: np.ndarray
    reviews: np.ndarray


class Past:
    """The index of one log.

    Attributes:
        authors: Every review's user, in the order of their days.
        known: The codes of the users who have a review.
    """

    def __init__(self, log: ReviewLog) -> None:
        self._offsets, written = log.offsets(), log.count("user")
        self.log, self.catalogue, self._once = log, Catalogue(log, self._offsets), Once()
        self._before = np.append(0, np.bincount(log["day"], minlength=log.window[1] + 1).cumsum())
        self.known, self.authors = np.flatnonzero(written), np.empty(len(log), np.int32)
        self.timelines = Timelines(np.append(0, written.cumsum()), np.empty(len(log), REVIEW))
        number = np.zeros(len(log.products), np.int32)
        number[self.catalogue.codes] = np.arange(len(self.catalogue.codes))
        columns = log["user"], log["product"], log["day"], earlier_reviews(log)
        _arrange(*columns, number, self._before, self.authors, self.timelines)

    def fading(self, half_life: float | tuple[float, ...]) -> np.ndarray:
        """What a review counts for at each age in days, for one half-life or a row of them."""
        ages = np.arange(self.log.window[1] - self.log.window[0] + 2)
        return self._once(half_life, lambda: 0.5 ** np.divide.outer(ages, half_life))

    def totals(
        self, users: np.ndarray, day: int, by_product: np.ndarray, by_age: np.ndarray
    ) -> np.ndarray:
        """Each user's reviews before `day`, weighted by their products and their ages in days."""
        return _totals(self.timelines, users, day, by_product, by_age)

    def reviews_before(self, day: int) -> int:
        """How many of `authors` wrote before `day`."""
        return int(self._before[min(day, len(self._before) - 1)])

    def by_users(self, users: np.ndarray, day: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        """At `most` the latest reviews of each user before `day`, and how many each has there."""
        rows, reviews = self.timelines
        ends = _ends(rows[users], rows[users + 1], reviews["day"], day)
        sizes = np.minimum(ends - rows[users], most)
        return reviews[runs(ends, sizes)], sizes

    def spans(self, products: np.ndarray, day: int) -> tuple[np.ndarray, np.ndarray]:
        """Where each product's reviews before `day` end among the log's rows, and their number."""
        codes = self.catalogue.codes[products]
        starts = self._offsets[codes]
        ends = _ends(starts, self._offsets[codes + 1], self.log["day"], day)
        return ends, ends - starts

    def reviewers(self, products: np.ndarray, day: int) -> np.ndarray:
        """For each user code, whether it reviewed one of these products before `day`."""
        marked = np.zeros(len(self.log.users), bool)
        marked[self.log["user"][runs(*self.spans(products, day))]] = True
        return marked


class UpToDate(Ranker):
    """A ranker that reads its `past` only up to a launch's day, and so may be shown a later one."""

    past: Past

    def reading(self, past: Past) -> Self:
        """What it has learnt, applied to another index of the same users."""
        other = copy(self)
        other.past = past
        return other


def runs(ends: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each of `ends`, the so many numbers before it, one run after another."""
    return np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)


@compiled()
def _ends(starts: np.ndarray, ends: np.ndarray, day: np.ndarray, today: int) -> np.ndarray:
    found = ends.copy()
    for at in range(len(starts)):
        if ends[at] > starts[at] and day[ends[at] - 1] >= today:
            found[at] = starts[at] + np.searchsorted(day[starts[at] : ends[at]], today)
    return found


@compiled()
def _arrange(
    user: np.ndarray,
    product: np.ndarray,
    day: np.ndarray,
    earlier: np.ndarray,
    number: np.ndarray,
    before: np.ndarray,
    authors: np.ndarray,
    timelines: Timelines,
) -> None:
    """Fill `authors` and `timelines` by two counting sorts, first by day and then by user."""
    by_day, free = np.empty(len(day), np.int32), before.copy()
    for row in range(len(day)):
        by_day[free[day[row]]], authors[free[day[row]]] = row, user[row]
        free[day[row]] += 1
    free = timelines.rows.copy()
    for at in range(len(day)):
        row, review = by_day[at], timelines.reviews[free[authors[at]]]
        review.day, review.product, review.place = day[row], number[product[row]], earlier[row] + 1
        free[authors[at]] += 1


@compiled()
def _totals(
    past: Timelines, users: np.ndarray, today: int, by_product: np.ndarray, by_age: np.ndarray
) -> np.ndarray:
    totals = np.empty(len(users), np.float32)
    for i, user in enumerate(users):
        total = 0.0
        for row in range(past.rows[user], past.rows[user + 1]):
            review = past.reviews[row]
            if review.day < today:
                age = min(today - review.day, len(by_age) - 1)
                total += by_product[review.product] * by_age[age]
        totals[i] = total
    return totals
