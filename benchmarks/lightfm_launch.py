"""LightFM, an established cold-start recommender, beside Scout under the launch protocol."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from lightfm import LightFM
from scipy.sparse import coo_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

from earlyrev.ours.invitations.launch import LaunchStudy
from earlyrev.ours.invitations.rivals import terms
from earlyrev.ours.invitations.scout import Scout
from earlyrev.replication.recording.real_logs import REAL_LOGS
from earlyrev.reviewers.rankers import Launch, Ranker, Training


@dataclass
class Warp(Ranker):
    """WARP ranks items for a user. We want users for a product, so the two swap roles.

    A product is described by its title's words and its main category alone, as a new one must be.
    Only the latest `share` of reviews is used, which is LightFM's one way to know about time.
    """

    share: float

    def fit(self, train: Training) -> Self:
        history = train.history
        history = history.where(history["day"] >= np.quantile(history["day"], 1 - self.share))
        products = history.reviewed_products()
        self.tfidf = TfidfVectorizer(analyzer=lambda row: [*terms(*row), ""])
        features = self.tfidf.fit_transform(products[["title", "category"]].to_numpy())
        rows = products.index.searchsorted(history["product"])
        shape = len(products), len(history.users)
        reviews = coo_matrix((np.ones(len(rows)), (rows, history["user"].copy())), shape)
        self.model = LightFM(no_components=32, loss="warp", max_sampled=30, random_state=train.seed)
        self.model.fit(reviews, user_features=features, epochs=15)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        features = self.tfidf.transform([(launch.title, launch.category)])
        product = (features @ self.model.user_embeddings)[0]
        return self.model.item_embeddings[users] @ product + self.model.item_biases[users]


def run(raw: Path) -> pd.DataFrame:
    """Scout, and LightFM on all and on recent reviews. `gain` is over the best LightFM."""
    tables = []
    for name in ("amazon-music", "ciao"):
        if not all(path.exists() for path in REAL_LOGS[name].paths(raw)):
            print(f"Skipped LightFM on {name}: its files are not under {raw}")
            continue
        peers = {f"LightFM, latest {share:.0%}": Warp(share) for share in (1, 0.3, 0.1)}
        scores = LaunchStudy(REAL_LOGS[name].read(raw, titled=True)).compare(
            peers | {"scout": Scout()}
        )
        tables.append(scores.table(list(peers)).assign(log=name))
    return pd.concat(tables) if tables else pd.DataFrame()
