"""A log cut at a date: what was known, what was launched next, and how a ranker does on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from earlyrev.logs.days import to_date
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.invitations.scout import Scout
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, user_scores
from earlyrev.reviewers.stages import label_stages
from earlyrev.top import contenders, in_top

MIN_REVIEWS, MIN_PRODUCTS = 5, 15
MOST_PAIRS = 1_000_000
SIZES = (20, 50, 100)  # of a list


def as_it_stands(log: ReviewLog, seed: int = 0, sampled: bool = False) -> Training:
    """Train on a log up to its end: no lifetime test, and stages by the reviews so far.

    Stages are learnt from products with five reviews, or with two where few have five. If
    `sampled`, a seeded sample of them stands in for a great many, where pairs are formed.
    """
    history = first_reviews(log)
    size = history.count("product")
    least = MIN_REVIEWS if np.count_nonzero(size >= MIN_REVIEWS) >= MIN_PRODUCTS else 2
    staged = label_stages(history.where((size >= least)[history["product"]]))
    titles = Titles(staged.reviewed_products(), seed)
    return Training(staged, history, titles, seed, most_pairs=MOST_PAIRS if sampled else None)


def leaders(
    model: Ranker, launch: Launch, known: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The top `k` of the `known` users who have not written, with any who tie, and their scores."""
    wrote, seen = launch.reviewers, model.view(launch)
    users = model.shortlist(seen, k + len(wrote)) if isinstance(model, Scout) else None
    users = known if users is None else users
    scores = user_scores(model, seen, users)
    if wrote:
        free = ~np.isin(users, wrote)
        users, scores = users[free], scores[free]
    best = np.flatnonzero(contenders(scores, k))
    return users[best], scores[best]


class NewProduct(NamedTuple):
    """A product launched after a cut, the known users to find (`early`), and how many `unknown`."""

    product: int
    launch: Launch
    early: np.ndarray
    unknown: int


@dataclass(frozen=True, eq=False, repr=False)
class Cut:
    """What was known on one day, and the products launched from then until the next cut.

    Attributes:
        joined: The day of each user code's first review.
        arrivals: All of the `launches`, or a seeded sample of them.
    """

    day: int
    log: ReviewLog
    joined: np.ndarray
    arrivals: list[NewProduct]
    launches: int
    seed: int
    sampled: bool

    def __repr__(self) -> str:
        sizes = f"{len(self.known):,} known users, {len(self.arrivals):,} launches"
        return f"Cut({to_date(self.day)}, {sizes})"

    @property
    def known(self) -> np.ndarray:
        """The codes of the users who had written."""
        return np.flatnonzero(self.joined < self.day)

    @property
    def train(self) -> Training:
        """All that came before. It is made anew each time, since eight would fill the memory."""
        return as_it_stands(self.log.before(self.day), self.seed, self.sampled)

    def judge(self, model: Ranker) -> pd.DataFrame:
        """For each product with somebody to find: how many each list `found`, and its recall."""
        alike: dict[Launch, list[NewProduct]] = {}
        for new in self.arrivals:
            if len(new.early):
                seen = model.view(new.launch)._replace(reviewers=new.launch.reviewers)
                alike.setdefault(seen, []).append(new)
        rows, known = [], self.known
        for launch, arrivals in alike.items():
            everyone = known if launch.day == self.day else np.flatnonzero(self.joined < launch.day)
            users, scores = leaders(model, launch, everyone, max(SIZES))
            invited = np.array([in_top(scores, k) for k in SIZES])
            for new in arrivals:
                at = np.searchsorted(users, new.early).clip(max=len(users) - 1)
                found = invited[:, at] @ (users[at] == new.early)
                rows.append((new.product, *found, *found / len(new.early)))
        columns = [f"{measure}@{k}" for measure in ("found", "Recall") for k in SIZES]
        return pd.DataFrame(rows, columns=["product", *columns]).assign(cut=self.day)
