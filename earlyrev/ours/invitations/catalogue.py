"""The products of a log by their words and labels: which of them are like a new one?"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from earlyrev.logs.log import ReviewLog
from earlyrev.logs.spelling import product_labels, tokens
from earlyrev.reviewers.rankers.base import Launch

COMMON = 1000
"""A word that more titles than this have makes no two of them alike."""


class Index(NamedTuple):
    """How often each document (a row of `counts`) has each term, whose column is in `columns`."""

    counts: csc_array
    columns: dict[str, int]

    @classmethod
    def of(cls, documents: Iterable[Sequence[str]]) -> "Index":
        columns: dict[str, int] = defaultdict(count().__next__)
        terms, ends = array("i"), array("q", [0])
        for document in documents:
            terms.extend(map(columns.__getitem__, document))
            ends.append(len(terms))
        shape = len(ends) - 1, len(columns)
        counts = csr_array((np.ones(len(terms), np.float32), terms, ends), shape).tocsc()
        counts.sum_duplicates()
        return cls(counts, dict(columns))

    def having(self, term: str) -> np.ndarray:
        """The documents with this term, in order."""
        at = self.columns.get(term)
        start, end = (0, 0) if at is None else self.counts.indptr[at : at + 2]
        return self.counts.indices[start:end]


class Catalogue:
    """The reviewed products, numbered in the order of their launches.

    Attributes:
        codes: Each one's code in the log.
        kind: Products of one kind have the same labels.
        words: The words of each product's title.
        labels: The labels of each kind. To have none is the label "".
    """

    def __init__(self, log: ReviewLog) -> None:
        offsets = log.offsets()
        codes = np.flatnonzero(np.diff(offsets))
        self.codes = codes[np.argsort(log["day"][offsets[codes]], kind="stable")]
        self._launched = log["day"][offsets[self.codes]]
        products = log.products[["title", "category", "categories"]].iloc[self.codes]
        self.titles = products["title"].array
        self.words = Index.of(map(tokens, products["title"].tolist()))
        self._lengths = np.bincount(self.words.counts.indices, minlength=len(codes))
        kinds = products.groupby(["category", "categories"])
        self.kind, described = kinds.ngroup().to_numpy(np.int32), kinds.size().index
        self.labels = Index.of(product_labels(*each) or [""] for each in described)
        self._main = described.get_level_values(0).to_numpy(object)
        self._shares = 1 / np.bincount(self.labels.counts.indices).astype(np.float32)

    def in_category(self, name: str) -> np.ndarray:
        """For each kind: 1 under its main category, 1 / n under another of n labels, or 0."""
        weights = np.zeros(len(self._main), np.float32)
        if name:
            kinds = self.labels.having(name)
            weights[kinds] = np.where(self._main[kinds] == name, 1, self._shares[kinds])
        return weights

    def likeness(self, launch: Launch) -> np.ndarray:
        """For each product, the words that its title shares with the new one, by rarity.

        Rarity is the inverse document frequency among the products launched by then.
        """
        known = np.searchsorted(self._launched, np.int32(launch.day))
        likeness = np.zeros(len(self.codes), np.float32)
        words = sorted(set(tokens(launch.title)))
        for word in words:
            having = self.words.having(word)
            having = having[: np.searchsorted(having, having.dtype.type(known))]
            if len(having) <= COMMON:
                rarity = np.log((known + 1) / (len(having) + 1)) / np.log(known + 2)
                likeness[having] += rarity**4 / np.sqrt(self._lengths[having] * len(words))
        return likeness
