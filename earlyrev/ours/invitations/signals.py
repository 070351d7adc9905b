"""What a user's past says about a new product, using only reviews from before its launch day."""

from typing import NamedTuple

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.invitations.catalogue import Catalogue
from earlyrev.parallel import Once
from earlyrev.reviewers.rankers.base import Launch
from earlyrev.reviewers.stages import BOUNDS, earlier_reviews

HALF_LIVES = np.array([5, 20, 80, 320, np.inf])
KINDS = ("reviews", "days", "early", "fresh", "category", "category early", "title")
EXTRAS = ("since last", "since first", "best title", "category share")
NAMES = (*(f"{kind} {life:g}" for kind in KINDS for life in HALF_LIVES), *EXTRAS)
LATEST = 1000
"""Only this many of a user's latest reviews are read, so that no user costs more than that."""
MIN_REVIEWS = 5
"""A review counts as early only once its product has this many."""
NEVER = np.iinfo(np.uint16).max
REVIEW = np.dtype([("day", "u2"), ("early_since", "u2"), ("product", "i4"), ("fresh", "f4")])


class Timelines(NamedTuple):
    """Reviews sorted by user and day. User code u has ``reviews[rows[u]:rows[u + 1]]``.

    A review's `product` is its number in the catalogue, and `fresh` is 1 / its place there.
    """

    rows: np.ndarray
    reviews: np.ndarray


class Past:
    """A log, indexed so that any user's signals can be read off as they stood on any day.

    Attributes:
        authors: Every review's user, in the order of their days.
        known: The codes of the users who have a review.
    """

    def __init__(self, log: ReviewLog) -> None:
        self.log, self.catalogue, self._once = log, Catalogue(log), Once()
        self._offsets, written = log.offsets(), log.count("user")
        self._before = np.append(0, np.bincount(log["day"], minlength=log.window[1] + 1).cumsum())
        self.known, rows = np.flatnonzero(written), np.append(0, written.cumsum())
        self.authors, self.timelines = (
            np.empty(len(log), np.int32),
            Timelines(rows, np.empty(len(log), REVIEW)),
        )
        number = np.zeros(len(log.products), np.int32)
        number[self.catalogue.codes] = np.arange(len(self.catalogue.codes))
        columns = log["user"], log["product"], log["day"], earlier_reviews(log)
        _arrange(*columns, self._offsets, number, self._before, self.authors, self.timelines)
        self.fading = 0.5 ** (np.arange(log.window[1] - log.window[0] + 2)[:, None] / HALF_LIVES)

    def signals(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        """A row for each user and a column for each of `NAMES`.

        Each kind of review is counted with five half-lives, in days. "days" counts a day once,
        "fresh" weights a review by 1 / its place on the product, and "title" by the likeness of
        that product's title to the new one.
        """
        products = self.catalogue
        weights = products.kind, products.in_category(launch.category), products.likeness(launch)
        table = _scan(self.timelines, users, launch.day, *weights, self.fading)
        table[:, -1] = self.share(launch)
        return table

    def totals(
        self, users: np.ndarray, day: int, by_product: np.ndarray, by_age: np.ndarray
    ) -> np.ndarray:
        """Each user's reviews before `day`, weighted by their products and their ages in days."""
        return _totals(self.timelines, users, day, by_product, by_age)

    def share(self, launch: Launch) -> float:
        """The part of the reviews before the launch that were in its category."""
        before = self._once(launch.category, lambda: self._category_before(launch.category))
        return before[min(launch.day, len(before) - 1)] / max(self.reviews_before(launch.day), 1)

    def reviews_before(self, day: int) -> int:
        """How many of `authors` wrote before `day`."""
        return int(self._before[min(day, len(self._before) - 1)])

    def reviewers(self, products: np.ndarray) -> np.ndarray:
        """For each user code, whether it reviewed one of the products that `products` marks."""
        marked = np.zeros(len(self.log.users), bool)
        marked[self.log["user"][self._rows(np.flatnonzero(products))[0]]] = True
        return marked

    def _rows(self, products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log's rows on these products, and how many each has."""
        codes = self.catalogue.codes[products]
        ends = self._offsets[codes + 1]
        sizes = ends - self._offsets[codes]
        return np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes), sizes

    def _category_before(self, name: str) -> np.ndarray:
        weights = self.catalogue.in_category(name)[self.catalogue.kind]
        products = np.flatnonzero(weights)
        rows, sizes = self._rows(products)
        daily = np.bincount(
            self.log["day"][rows], weights[products].repeat(sizes), len(self._before) - 1
        )
        return np.append(0, daily.cumsum())


@compiled()
def _arrange(
    user: np.ndarray,
    product: np.ndarray,
    day: np.ndarray,
    earlier: np.ndarray,
    offsets: np.ndarray,
    number: np.ndarray,
    before: np.ndarray,
    authors: np.ndarray,
    timelines: Timelines,
) -> None:
    """Fill `authors` and `timelines` by two counting sorts, first by day and then by user."""
    by_day, free = np.empty(len(day), REVIEW), before.copy()
    for row in range(len(day)):
        review, authors[free[day[row]]] = by_day[free[day[row]]], user[row]
        free[day[row]] += 1
        review.day, review.product, review.fresh = (
            day[row],
            number[product[row]],
            1 / (1 + earlier[row]),
        )
        # A review is early from the day that enough others have followed it, and then for good.
        decider = offsets[product[row]] + max(int(earlier[row] / BOUNDS[0] + 1e-9), MIN_REVIEWS - 1)
        review.early_since = day[decider] if decider < offsets[product[row] + 1] else NEVER
    free = timelines.rows.copy()
    for row, author in enumerate(authors):
        timelines.reviews[free[author]] = by_day[row]
        free[author] += 1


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
                total += (
                    by_product[review.product] * by_age[min(today - review.day, len(by_age) - 1)]
                )
        totals[i] = total
    return totals


@compiled()
def _scan(
    past: Timelines,
    users: np.ndarray,
    today: int,
    kind: np.ndarray,
    in_category: np.ndarray,
    likeness: np.ndarray,
    fading: np.ndarray,
) -> np.ndarray:
    table = np.zeros((len(users), len(NAMES)), np.float32)
    lives, reviews = len(HALF_LIVES), past.reviews
    sums = np.empty((len(KINDS), lives))
    for i, user in enumerate(users):
        first, end = past.rows[user], past.rows[user + 1]
        while end > first and reviews[end - 1].day >= today:
            end -= 1
        if end == first:
            continue
        sums[:], best = 0.0, 0.0
        for row in range(max(first, end - LATEST), end):
            review = reviews[row]
            new_day = row == first or review.day != reviews[row - 1].day
            same, alike = in_category[kind[review.product]], likeness[review.product]
            best = max(best, alike)
            early, fresh = review.early_since < today, review.fresh
            weights = (
                1.0,
                1.0 * new_day,
                1.0 * early,
                1.0 * fresh,
                1.0 * same,
                1.0 * same * fresh,
                1.0 * alike,
            )
            age = min(today - review.day, len(fading) - 1)
            for life in range(len(HALF_LIVES)):
                for at in range(len(KINDS)):
                    sums[at, life] += weights[at] * fading[age, life]
        for at in range(len(KINDS)):
            for life in range(lives):
                table[i, at * lives + life] = sums[at, life]
        table[i, -4], table[i, -3] = today - reviews[end - 1].day, today - reviews[first].day
        table[i, -2] = best
    return table
