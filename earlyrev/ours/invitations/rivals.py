"""Baselines that the paper lacks: recent activity, a profile of interests, and neighbours."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import hstack

from earlyrev.ours.invitations.catalogue import Weights, words
from earlyrev.ours.invitations.past import Past, UpToDate
from earlyrev.ours.invitations.signals import HALF_LIVES, LATEST
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, ranker
from earlyrev.top import in_top

FRONT = 5


@ranker("recent")
@dataclass
class Recent(UpToDate):
    """The number of reviews before the launch, each fading with its age.

    Without a `half_life`, in days, it takes the one whose top hundred, when nine tenths of the
    history had been written, went on to write the most of products' first five reviews.
    """

    half_life: float | None = None
    needs_order: ClassVar = False
    reads_product: ClassVar = False

    def fit(self, train: Training) -> Self:
        self.past = train.once(Past)
        self.life = self.half_life or self._best_half_life()
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self._counts(users, launch.day, self.life)

    def _counts(self, users: np.ndarray, day: int, half_life: float) -> np.ndarray:
        alike = np.broadcast_to(np.float32(1), len(self.past.catalogue.codes))
        return self.past.totals(users, day, alike, self.past.fading(half_life))

    def _best_half_life(self) -> float:
        day, known, (rows, reviews) = (
            int(np.quantile(self.past.log["day"], 0.9)),
            self.past.known,
            self.past.timelines,
        )
        later = np.flatnonzero((reviews["day"] >= day) & (reviews["place"] <= FRONT))
        writers = np.searchsorted(rows[known], later, "right") - 1
        return max(
            HALF_LIVES, key=lambda life: in_top(self._counts(known, day, life), 100)[writers].sum()
        )


@ranker("tfidf")
@dataclass
class Profile(Ranker):
    """The summed TF-IDF cosine between the new product and those that the user has reviewed.

    A product's terms are the words of its title, its brand and each of its labels. With a
    `half_life`, in days, only reviews before the launch count, and they fade.
    """

    half_life: float | None = None
    needs_order: ClassVar = False

    def fit(self, train: Training) -> Self:
        from sklearn.feature_extraction.text import TfidfTransformer

        self.past = train.once(Past)
        counts = hstack(
            [self.past.catalogue.words.counts, self.past.catalogue.labels.counts], "csr"
        )
        self.tfidf = TfidfTransformer().fit(counts)
        self.described = self.tfidf.transform(counts, copy=False).tocsc()
        return self

    def columns(self, launch: Launch) -> list[int]:
        """Where the product's terms are in `described`, which has a row for each past product."""
        text, labels = self.past.catalogue.words.columns, self.past.catalogue.labels.columns
        columns = [text[word] for word in words(launch.title, launch.brand) if word in text]
        return columns + [
            len(text) + labels[name]
            for name in launch.labels or [launch.category]
            if name in labels
        ]

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        columns = self.columns(launch)
        # Scaling the new product's vector to unit length would not change the order of users.
        cosines = self.described[:, columns] @ self.tfidf.idf_[columns].astype(np.float32)
        day = launch.day if self.half_life else self.past.log.window[1] + 1
        return self.past.totals(users, day, cosines, self.past.fading(self.half_life or np.inf))


@ranker("neighbours")
@dataclass
class Neighbours(UpToDate):
    """Item-to-item neighbours: a user's fading reviews of products that share reviewers with this.

    A product's likeness is the reviewers shared, over its own number to the power `damping`, which
    at a half is the cosine. Every product has the `floor` besides, so that activity decides ties.
    """

    half_life: float = 80.0
    damping: float = 0.5
    floor: float = 0.001
    needs_order: ClassVar = False

    def fit(self, train: Training) -> Self:
        self.past = train.once(Past)
        return self

    def view(self, launch: Launch) -> Launch:
        return Launch("", "", launch.day, reviewers=launch.reviewers)

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        past = self.past
        reviews, _ = past.by_users(np.array(launch.reviewers, np.int64), launch.day, LATEST)
        products, shared = Weights.summed(reviews["product"], np.ones(len(reviews)))
        likeness = Weights(products, shared / past.spans(products, launch.day)[1] ** self.damping)
        weights = past.catalogue.dense(likeness) + np.float32(self.floor)
        return past.totals(users, launch.day, weights, past.fading(self.half_life))
