"""Past launches as they looked beforehand: the examples that Scout learns from."""

from typing import NamedTuple

import numpy as np

from earlyrev.ours.invitations.signals import MIN_REVIEWS, NAMES, Past
from earlyrev.reviewers.rankers.base import Launch
from earlyrev.reviewers.stages import EARLY, earlier_reviews, label_stages

MAX_LAUNCHES = 2000
MAX_REVIEWERS = 20
ACTIVE, ANYONE = 40, 30
"""How many users are drawn for comparison: authors of recent reviews, and users at large."""
RECENT = 3000
LEAD = 0.04
"""Half of the launches are seen up to this share of the log's span before they happened."""


class Examples(NamedTuple):
    """Rows of users, in one group for each launch; group g has `sizes[g]` rows.

    `credit` is how much each user should have been picked. `offset` is minus the log of the chance
    of being drawn for comparison, which undoes the sampling's preference for active users.
    """

    signals: np.ndarray
    credit: np.ndarray
    offset: np.ndarray
    sizes: np.ndarray


def past_launches(past: Past, seed: int = 0) -> Examples:
    """The latest launches' first reviewers, each launch beside a sample of other users.

    An early reviewer has a credit of 1, and the k-th reviewer otherwise 1 / k. Later launches count
    for more, and one with many early reviewers for less than their number.
    """
    history, rng = past.log, np.random.default_rng(seed)
    log = label_stages(history.where((history.count("product") >= MIN_REVIEWS)[history["product"]]))
    products = log.reviewed_products()
    rows, user, early = log.offsets(), log["user"], log["stage"] == EARLY
    products = products.assign(day=log["day"][rows[products.index]])
    began, ended = history["day"].min(), history["day"].max()
    products = products[products["day"] > began].sort_values("day", kind="stable")
    products = products.tail(MAX_LAUNCHES)
    everyone = past.known
    place = earlier_reviews(log) + 1
    leads = rng.uniform(-1, 1, len(products)).clip(min=0) * LEAD * (ended - began)
    weights = 0.5 ** np.linspace(2, 0, len(products))

    groups = [(np.empty((0, len(NAMES)), np.float32), np.empty(0), np.empty(0))]
    for product, lead, weight in zip(products.itertuples(), leads, weights, strict=True):
        day = max(int(product.day - lead), began + 1)
        own = np.arange(rows[product.Index], rows[product.Index + 1])
        first = own[np.lexsort((rng.random(len(own)), place[own]))[:MAX_REVIEWERS]]
        credit = np.where(early[first], 1, 1 / place[first])
        recent = np.sort(past.authors[: past.reviews_before(day)][-RECENT:])
        drawn = np.append(rng.choice(recent, ACTIVE), rng.choice(everyone, ANYONE))
        users = np.append(user[first], drawn[~np.isin(drawn, user[first], kind="sort")])
        lately = np.searchsorted(recent, users, "right") - np.searchsorted(recent, users)
        groups.append(
            (
                past.signals(Launch(product.title, product.category, day), users),
                np.pad(weight * credit / np.sqrt(credit.sum()), (0, len(users) - len(first))),
                -np.log(ACTIVE * lately / len(recent) + ANYONE / len(everyone)),
            )
        )
    signals, credits, offsets = zip(*groups, strict=True)
    sizes = np.array([len(credit) for credit in credits[1:]], int)
    return Examples(np.vstack(signals), np.concatenate(credits), np.concatenate(offsets), sizes)
