"""Whom to invite to review a product that nobody has reviewed yet."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs.days import to_date
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_products
from earlyrev.logs.spelling import Spellings
from earlyrev.models import label
from earlyrev.ours.invitations.launch import as_it_stands, leaders
from earlyrev.ours.invitations.signals import Past
from earlyrev.reviewers.rankers.base import RANKERS, Launch, Ranker, fitted
from earlyrev.study import at_least

RECENT_DAYS = 365
COLUMNS = ["product", "rank", "user", "score", "reason"]


def invite(
    log: ReviewLog,
    title: str = "",
    category: str = "",
    *,
    new: pd.DataFrame | None = None,
    k: int = 20,
    model: str | Ranker = "scout",
    seed: int = 0,
) -> pd.DataFrame:
    """The `k` likeliest early reviewers among all known users, as of the log's end.

    Args:
        log: The reviews so far.
        title: The new product's title, if known.
        category: Its category: any of the log's labels, in any case. An unseen one plays no part.
        new: Many products in place of one, with the columns of a products file. They share one fit.
        k: How many users to list for each product.
        model: A ranker, or its name. A copy of it is fitted.
        seed: For every random draw, and the order of tied users.

    Returns:
        One row an invitation: `product`, `rank`, `user`, `score` and `reason`.

    Example:
        >>> from earlyrev import simulate
        >>> invite(simulate(2000), "Golden Kettle", "Kitchen", k=3)["rank"].tolist()
        [1, 2, 3]
    """
    at_least("k", k, 1)
    if new is not None and (title or category):
        raise EarlyrevError("Give `title` and `category`, or `new`, but not both.")
    if new is None:
        new = pd.DataFrame({"product": [""], "title": [title or ""], "category": [category or ""]})
    else:
        new = read_products(new)
    chosen = RANKERS.make(model)
    train, known = as_it_stands(log, seed), np.flatnonzero(log.count("user"))
    if chosen.needs_order and not len(train.pairs.winner):
        raise NotEnoughData(
            f"{label(model)} learns from the order of a product's reviews, and no product has "
            "reviews on two days. Choose another `model`, such as scout."
        )
    past, spellings = train.once(Past), Spellings(train.history.reviewed_products())
    lots = np.random.default_rng(seed).permutation(len(known))

    @cache
    def top(launch: Launch) -> tuple[np.ndarray, np.ndarray]:
        users, scores = leaders(ranker, launch, known, k)
        best = np.lexsort((lots[np.searchsorted(known, users)], -scores))[:k]
        return users[best], scores[best]

    @cache
    def invitations(launch: Launch) -> pd.DataFrame:
        users, scores = top(ranker.view(launch))
        return pd.DataFrame(
            {
                "rank": np.arange(1, len(users) + 1),
                "user": log.users[users],
                "score": scores,
                "reason": reasons(past, launch, users),
            }
        )

    tables = []
    with threadpool_limits(1):
        with progress.waiting("Learning"):
            ranker = fitted(chosen, train)
        described = new[["product", "title", "category"]].to_numpy()
        for product, title, category in progress.track(described, "Products"):
            launch = Launch(title, next(iter(spellings.of(category)), ""), log.window[1] + 1)
            tables.append(invitations(launch).assign(product=product or title or "new product"))
    return (
        pd.concat(tables, ignore_index=True)[COLUMNS] if tables else pd.DataFrame(columns=COLUMNS)
    )


def unseen_categories(log: ReviewLog, categories: Iterable[str]) -> list[str]:
    """Those of `categories` that no reviewed product has."""
    spellings = Spellings(log.reviewed_products())
    return [name for name in dict.fromkeys(categories) if name and not spellings.of(name)]


def reasons(past: Past, launch: Launch, users: np.ndarray) -> list[str]:
    """For each user, facts that a seller can check. They are the same whichever model chose."""
    products, timelines, found = past.catalogue, past.timelines, []
    likeness, carries = products.likeness(launch), products.in_category(launch.category)
    for user in users:
        own = timelines.reviews[slice(*timelines.rows[user : user + 2])]
        day, product = own["day"].astype(int), own["product"]
        recent = day >= launch.day - RECENT_DAYS
        early = np.count_nonzero(recent & (own["early_since"] < launch.day))
        facts = [f"last active {to_date(day[-1])}"]
        if recent.any():
            facts.append(f"early in {early} of {recent.sum()} in the last year")
        if in_category := np.count_nonzero(carries[products.kind[product]]):
            facts.append(f"{in_category} in {launch.category}")
        if likeness[product].any():
            nearest = products.titles[product[likeness[product].argmax()]]
            facts.append(f'most alike: "{nearest}"')
        found.append("; ".join(facts))
    return found
