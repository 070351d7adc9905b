"""What a user's past says about a product, using only reviews from before the day in question."""

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.ours.invitations.catalogue import Weights
from earlyrev.ours.invitations.past import Past, Timelines, runs
from earlyrev.reviewers.rankers.base import Launch

HALF_LIVES = (5.0, 20.0, 80.0, 320.0, np.inf)
RELATED = ("title", "labels", "walk", "far walk")
"""The kinds that weigh a review by how its product is related to the new one."""
KINDS = ("reviews", "days", "front", "category", *RELATED)
NAMES = tuple(f"{kind} {life:g}" for kind in KINDS for life in HALF_LIVES)
LATEST = 1000
"""Only this many of a user's latest reviews are read, so that no user costs more than that."""
STARTS, FIRST_STEPS, SECOND_STEPS, FAN = 20, 100, 20, 30
"""A walk leaves from the latest 20 reviewers to their latest 100 products. From the 30 that weigh
most it goes on to their latest 30 reviewers, and to their latest 20 products."""
WALK_HALF_LIFE = 400
FAR_TOTAL = 300  # what the far walk's weights add up to, over all reviews


class Signals:
    """Counts of each of `KINDS` of review at each of `HALF_LIVES`, for one launch and any users.

    "days" counts a day once, and "front" weighs a review by 1 / its place on the product.

    Attributes:
        related: The products' weights for each of `RELATED`.
    """

    def __init__(self, past: Past, launch: Launch) -> None:
        products = past.catalogue
        self.past, self.day = past, launch.day
        self.related = products.by_words(launch), products.by_labels(launch), *_walks(past, launch)
        self._weights = (
            products.kind,
            products.in_category(launch.category),
            tuple(map(products.dense, self.related)),
        )

    def of(self, users: np.ndarray) -> np.ndarray:
        """A row for each user and a column for each of `NAMES`."""
        fading = self.past.fading(HALF_LIVES)
        return _scan(self.past.timelines, users, self.day, *self._weights, fading)


def _walks(past: Past, launch: Launch) -> tuple[Weights, Weights]:
    """What else the product's reviewers reviewed, and what else the reviewers of those did."""
    users, day = np.array(launch.reviewers[-STARTS:], np.int64), launch.day
    if not len(users):
        return (Weights(users, np.empty(0)),) * 2

    def step(
        users: np.ndarray, weights: np.ndarray, most: int
    ) -> tuple[Weights, np.ndarray, np.ndarray]:
        reviews, counts = past.by_users(users, day, most)
        shares = (weights / np.sqrt(counts.clip(min=1))).repeat(counts)
        faded = shares * 0.5 ** ((day - reviews["day"]) / WALK_HALF_LIFE)
        products, values = Weights.summed(reviews["product"].astype(np.int64), faded)
        ends, sizes = past.spans(products, day)
        return Weights(products, values / sizes**0.4), ends, sizes

    near, ends, sizes = step(users, np.ones(len(users)), FIRST_STEPS)
    best = np.argsort(-near.values, kind="stable")[:FAN]
    counts = np.minimum(sizes[best], FAN)
    users = past.log["user"][runs(ends[best], counts)]
    weights = (near.values[best] / np.sqrt(counts)).repeat(counts)
    others = ~np.isin(users, launch.reviewers, kind="sort")
    far, _, sizes = step(users[others], weights[others], SECOND_STEPS)
    return near, far._replace(values=far.values * FAR_TOTAL / (far.values @ sizes or 1))


@compiled()
def _scan(
    past: Timelines,
    users: np.ndarray,
    today: int,
    kind: np.ndarray,
    in_category: np.ndarray,
    related: tuple[np.ndarray, ...],
    fading: np.ndarray,
) -> np.ndarray:
    table = np.zeros((len(users), len(KINDS), len(HALF_LIVES)), np.float32)
    reviews, (title, labels, walk, far_walk) = past.reviews, related
    sums = np.empty((len(HALF_LIVES), len(KINDS)))
    for i, user in enumerate(users):
        first, end = past.rows[user], past.rows[user + 1]
        while end > first and reviews[end - 1].day >= today:
            end -= 1
        sums[:] = 0.0
        for row in range(max(first, end - LATEST), end):
            day, product = reviews[row].day, reviews[row].product
            weights = (
                np.float32(1),
                np.float32(row == first or day != reviews[row - 1].day),
                np.float32(1 / reviews[row].place),
                in_category[kind[product]],
                title[product],
                labels[product],
                walk[product],
                far_walk[product],
            )
            age = min(today - day, len(fading) - 1)
            for life in range(len(HALF_LIVES)):
                for at in range(len(KINDS)):
                    sums[life, at] += weights[at] * fading[age, life]
        for life in range(len(HALF_LIVES)):
            for at in range(len(KINDS)):
                table[i, at, life] = sums[life, at]
    return table.reshape(len(users), len(NAMES))
