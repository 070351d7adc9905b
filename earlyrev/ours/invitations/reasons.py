"""Why a user is on a list, in facts that a seller can check."""

import numpy as np

from earlyrev.logs.days import to_date
from earlyrev.ours.invitations.catalogue import words
from earlyrev.ours.invitations.past import Past
from earlyrev.ours.invitations.scout import Scout
from earlyrev.ours.invitations.signals import Signals
from earlyrev.reviewers.rankers.base import Launch, Ranker

RECENT_DAYS, FRONT = 90, 3
TELLING = 0.2
"""A fact is a reason if it adds this much to Scout's score, which is a fifth more chance."""
LONGEST_TITLE = 60


def reasons(model: Ranker, past: Past, launch: Launch, users: np.ndarray) -> list[str]:
    """Each user's activity, and then other facts: for Scout those that drove it, the most first."""
    facts = _Facts(past, launch)
    drivers = model.drivers(launch, users) if isinstance(model, Scout) else None
    found = []
    for at, user in enumerate(users):
        own = past.timelines.reviews[slice(*past.timelines.rows[user : user + 2])]
        groups = ["walks", "title", "labels", "category", "earliness"]
        if drivers:
            groups = sorted(
                (g for g in groups if drivers[g][at] >= TELLING), key=lambda g: -drivers[g][at]
            )
        told = (getattr(facts, group)(own) for group in ["activity", *groups])
        found.append("; ".join(filter(None, told)))
    return found


class _Facts:
    """A sentence on a user's own reviews for each group of signals. Empty if there is no such."""

    def __init__(self, past: Past, launch: Launch) -> None:
        products = self.products = past.catalogue
        self.launch, self.titles = launch, past.log.products["title"].array
        self.near = products.dense(Signals(past, launch).related[2]) if launch.reviewers else None
        self.in_category = products.in_category(launch.category)
        # A commoner word, such as "movie" in 60 of 12,000 titles, is no real likeness.
        having = {word: products.words.having(word) for word in words(launch.title, launch.brand)}
        rare = 2 * np.cbrt(len(products.codes))
        self.words = {
            word: having[word]
            for word in sorted(having, key=lambda w: len(having[w]))
            if 0 < len(having[word]) <= rare
        }
        others = (
            (name, products.labels.having(name))
            for name in launch.labels
            if name != launch.category
        )
        self.rarest = sorted(others, key=lambda label: len(label[1]))

    def activity(self, own: np.ndarray) -> str:
        lately = np.count_nonzero(own["day"] >= self.launch.day - RECENT_DAYS)
        count = (
            f"{_some(lately, 'review')} in {RECENT_DAYS} days"
            if lately
            else _some(len(own), "review")
        )
        return f"{count}, the last on {to_date(int(own['day'][-1]))}"

    def earliness(self, own: np.ndarray) -> str:
        times = np.count_nonzero(own["place"] <= FRONT)
        return f"among the first {FRONT} on {_some(times, 'product')}" * bool(times)

    def category(self, own: np.ndarray) -> str:
        times = np.count_nonzero(self.in_category[self.products.kind[own["product"]]])
        return f"{times:,} in {self.launch.category}" * bool(times)

    def labels(self, own: np.ndarray) -> str:
        shared = ((name, len(_among(own, having))) for name, having in self.rarest)
        return next((f"{times:,} in {name}" for name, times in shared if times), "")

    def title(self, own: np.ndarray) -> str:
        for word, having in self.words.items():
            if len(shared := _among(own, having)):
                title = self.titles[self.products.codes[shared[-1]]]
                title = title if len(title) <= LONGEST_TITLE else title[: LONGEST_TITLE - 1] + "…"
                return f'reviewed "{title}" (shares "{word}")'
        return ""

    def walks(self, own: np.ndarray) -> str:
        times = 0 if self.near is None else np.count_nonzero(self.near[own["product"]])
        return f"{_some(times, 'product')} in common with its reviewers" * bool(times)


def _among(own: np.ndarray, products: np.ndarray) -> np.ndarray:
    """The products of `own` that are among these, which are sorted."""
    if not len(products):
        return products
    at = np.searchsorted(products, own["product"].astype(products.dtype)).clip(
        max=len(products) - 1
    )
    return own["product"][products[at] == own["product"]]


def _some(count: int | np.integer, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
