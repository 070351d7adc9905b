"""Two baselines that the paper lacks: recent activity, and a profile of a user's interests."""

from typing import Self

import numpy as np
from scipy.sparse import hstack

from earlyrev.logs.spelling import tokens
from earlyrev.ours.invitations.signals import HALF_LIVES, MIN_REVIEWS, NEVER, Past
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, ranker
from earlyrev.reviewers.stages import earlier_reviews
from earlyrev.top import in_top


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
        self.alike = np.ones(len(self.past.catalogue.codes), np.float32)
        day = int(np.quantile(history["day"], 0.9))
        later = history.where((history["day"] >= day) & (earlier_reviews(history) < MIN_REVIEWS))
        writers, found = later.count("user")[self.past.known], []
        for self.life in range(len(HALF_LIVES)):
            found.append(in_top(self.score(Launch("", "", day), self.past.known), 100) @ writers)
        self.life = int(np.argmax(found))
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.past.totals(users, launch.day, self.alike, self.past.fading[:, self.life])


@ranker("tfidf")
class Profile(Ranker):
    """The summed TF-IDF cosine between the new product and those that the user has reviewed.

    A product's terms are the words of its title, and each of its categories.
    """

    needs_order = False

    def fit(self, train: Training) -> Self:
        from sklearn.feature_extraction.text import TfidfTransformer

        self.past = train.once(Past)
        products = self.past.catalogue
        counts = hstack(
            [products.words.counts.tocsr(), products.labels.counts.tocsr()[products.kind]]
        )
        self.tfidf = TfidfTransformer().fit(counts)
        self.described = self.tfidf.transform(counts).tocsc()
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        words, labels = self.past.catalogue.words.columns, self.past.catalogue.labels.columns
        columns = [words[word] for word in tokens(launch.title) if word in words]
        columns += [len(words) + labels[name] for name in [launch.category] if name in labels]
        # Scaling the new product's vector to unit length would not change the order of users.
        cosines = self.described[:, columns] @ self.tfidf.idf_[columns].astype(np.float32)
        return self.past.totals(users, NEVER, cosines, np.ones(1))
