"""Established recommenders, as rankers of users: LightFM for launches, and ALS for second waves."""

from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Self

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from lightfm import LightFM
from scipy.sparse import coo_matrix, csr_matrix, hstack
from sklearn.preprocessing import normalize

from earlyrev.ours import Profile
from earlyrev.ours.invitations.past import Past, UpToDate
from earlyrev.reviewers.rankers import Launch, Ranker, Training

PENALTY = 10.0


@dataclass
class Warp(Ranker):
    """WARP ranks items for a user. We want users for a product, so the two swap roles.

    A product is described by the terms that `tfidf` and Scout see, as a new one must be. Only the
    latest `share` of reviews is used, and their weights halve with every `fade` of all reviews.
    """

    share: float
    epochs: int = 15
    fade: float = np.inf

    def fit(self, train: Training) -> Self:
        self.terms = Profile().fit(train)
        rows, reviews = self.terms.past.timelines
        late = reviews["day"] >= np.quantile(reviews["day"], 1 - self.share)
        self.users, user = np.unique(
            np.arange(len(rows) - 1).repeat(np.diff(rows))[late], return_inverse=True
        )
        products, product = np.unique(reviews["product"][late], return_inverse=True)
        self.model = LightFM(no_components=32, loss="warp", max_sampled=30, random_state=train.seed)
        features = _with_constant(self.terms.described.tocsr()[products])
        since = 1 - np.searchsorted(np.sort(reviews["day"]), reviews["day"][late], "right") / len(
            late
        )
        ones, weights = (
            coo_matrix((each, (product, user)))
            for each in (np.ones(len(user)), 0.5 ** (since / self.fade))
        )
        self.model.fit(ones, user_features=features, sample_weight=weights, epochs=self.epochs)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        columns, idf = self.terms.columns(launch), self.terms.tfidf.idf_
        row = normalize(csr_matrix((idf[columns], columns, [0, len(columns)]), (1, len(idf))))
        product = (_with_constant(row) @ self.model.user_embeddings)[0]
        known = self.model.item_embeddings @ product + self.model.item_biases
        scores = np.full(len(self.terms.past.log.users), known.min() - 1)
        scores[self.users] = known
        return scores[users]


@dataclass
class Als(UpToDate):
    """implicit's ALS, in which a review's confidence fades with a `half_life` in days.

    The factors are learnt at the cut. On the day, the product's reviewers and the latest authors
    are folded in from all that they have written, and then the product. Activity decides ties.
    """

    factors: int
    half_life: float
    alpha: float = 20.0

    def fit(self, train: Training) -> Self:
        self.past = train.once(Past)
        written = self._confidence(
            self.past.known, self.past.log.window[1] + 1, len(self.past.catalogue.codes)
        )
        self.model = AlternatingLeastSquares(
            self.factors, PENALTY, iterations=8, num_threads=1, random_state=train.seed
        )
        self.model.fit(written, show_progress=False)
        self.vectors = np.zeros((len(train.log.users), self.factors), np.float32)
        self.vectors[self.past.known] = self.model.user_factors
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        past, wrote = self.past, np.array(launch.reviewers)
        fresh = np.union1d(wrote, past.authors[: past.reviews_before(launch.day)][-1000:])
        written = self._confidence(fresh, launch.day, len(self.model.item_factors))
        vectors = self.model.recalculate_user(np.arange(len(fresh)), written)
        first = vectors[np.searchsorted(fresh, wrote)]
        gram = self.model.XtX + self.alpha * first.T @ first + PENALTY * np.eye(self.factors)
        product = np.linalg.solve(gram, (1 + self.alpha) * first.sum(axis=0)).astype(np.float32)
        scores, alike = self.vectors @ product, np.ones(len(past.catalogue.codes), np.float32)
        scores[fresh] = vectors @ product
        return scores[users] + 1e-9 * past.totals(
            users, launch.day, alike, past.fading(80.0)
        ).astype(float)

    def _confidence(self, users: np.ndarray, day: int, products: int) -> csr_matrix:
        reviews, counts = self.past.by_users(users, day, len(self.past.log))
        confidence = 1 + self.alpha * 0.5 ** ((day - reviews["day"]) / self.half_life)
        shape = len(users), len(self.past.catalogue.codes)
        return csr_matrix(
            (confidence, reviews["product"], np.append(0, counts.cumsum())), shape, np.float32
        )[:, :products]


class FreshProfile(Profile, UpToDate):
    """The TF-IDF profile, kept up to date. Its terms' weights are those of the whole log."""

    def reading(self, past: Past) -> Profile:
        return _profile(past, self.half_life)


@lru_cache(8)
def _profile(past: Past, half_life: float) -> Profile:
    return Profile(half_life).fit(SimpleNamespace(once=lambda _: past))


def _with_constant(features: csr_matrix) -> csr_matrix:
    return hstack([features, np.full((features.shape[0], 1), 0.3)], "csr", np.float32)
