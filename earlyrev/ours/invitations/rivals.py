"""Two baselines that the paper lacks: recent activity, and a profile of a user's interests."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from earlyrev.logs.spelling import product_labels, tokens
from earlyrev.ours.invitations.signals import HALF_LIVES, MIN_REVIEWS, Past
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, ranker
from earlyrev.reviewers.stages import earlier_reviews
from earlyrev.top import in_top

DESCRIPTION = ["title", "category", "categories"]


@ranker("recent")
class Recent(Ranker):
    """The number of reviews before the launch, each fading with its age.

    The half-life is the one whose top hundred, when nine tenths of the history had been written,
    went on to write the most of products' first five reviews.
    """

    needs_order = False
    reads_product = False

    def fit(self, train: Training) -> Self:
        self.past, history = train.once(Past), train.history
        day = int(np.quantile(history["day"], 0.9))
        later = history.where((history["day"] >= day) & (earlier_reviews(history) < MIN_REVIEWS))
        counts = self.past.signals(Launch("", "", day), np.arange(len(history.users)))
        found = [
            in_top(counts[:, life], 100) @ later.count("user") for life in range(len(HALF_LIVES))
        ]
        self.life = int(np.argmax(found))
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.past.signals(self.view(launch), users)[:, self.life]


def terms(title: str, category: str, categories: str = "") -> list[str]:
    """The words of a product's title, and each of its labels. To have none is a term too."""
    names = product_labels(category, categories) or [""]
    return [*tokens(title), *(f"in {name}" for name in names)]


@ranker("tfidf")
class Profile(Ranker):
    """The summed TF-IDF cosine between the new product and those that the user has reviewed.

    A product's terms are the words of its title, and each of its categories.
    """

    needs_order = False

    def fit(self, train: Training) -> Self:
        from sklearn.feature_extraction.text import TfidfVectorizer

        history = train.history
        products = history.reviewed_products()
        self.tfidf = TfidfVectorizer(analyzer=lambda row: terms(*row))
        described = self.tfidf.fit_transform(products[DESCRIPTION].to_numpy())
        reviewed = csr_array(
            (
                np.ones(len(history)),
                (history["user"], products.index.searchsorted(history["product"])),
            ),
            shape=(len(history.users), len(products)),
        )
        self.profiles = (reviewed @ described).tocsc()
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        columns, scores = self.tfidf.vocabulary_, np.zeros(self.profiles.shape[0])
        # Scaling the new product's vector to unit length would not change the order of users.
        for column in (columns[t] for t in terms(launch.title, launch.category) if t in columns):
            rows = slice(*self.profiles.indptr[column : column + 2])
            scores[self.profiles.indices[rows]] += (
                self.profiles.data[rows] * self.tfidf.idf_[column]
            )
        return scores[users]
