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
    """How often each document (a row of `counts`) has each term, whose column is in `columns`.

    `lengths` counts each document's different terms.
    """

    counts: csc_array
    columns: dict[str, int]
    lengths: np.ndarray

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
        return cls(counts, dict(columns), np.bincount(counts.indices, minlength=shape[0]))

    def having(self, term: str) -> np.ndarray:
        """The documents with this term, in order."""
        at = self.columns.get(term)
        start, end = (0, 0) if at is None else self.counts.indptr[at : at + 2]
        return self.counts.indices[start:end]

    def alike(self, terms: Sequence[str], known: int, most: int, power: int) -> "Weights":
        """How like these terms the first `known` documents are, by terms that at `most` have.

        A shared term counts by a `power` of its inverse document frequency, scaled to at most 1.
        """
        found, values, terms = [np.empty(0, int)], [np.empty(0)], sorted(set(terms))
        for term in terms:
            having = self.having(term)
            having = having[: np.searchsorted(having, having.dtype.type(known))]
            if len(having) <= most:
                rarity = np.log((known + 1) / (len(having) + 1)) / np.log(known + 2)
                found.append(having)
                values.append(rarity**power / np.sqrt(self.lengths[having] * len(terms)))
        return Weights.summed(np.concatenate(found), np.concatenate(values))


class Weights(NamedTuple):
    """Some `products`, by their numbers in the catalogue, and a value for each."""

    products: np.ndarray
    values: np.ndarray

    @classmethod
    def summed(cls, products: np.ndarray, values: np.ndarray) -> "Weights":
        """Each product once, with the sum of its values."""
        distinct, at = np.unique(products, return_inverse=True)
        return cls(distinct, np.bincount(at, values).astype(np.float64))


def words(title: str, brand: str) -> tuple[str, ...]:
    """The words of a title. A brand is one more."""
    return (*tokens(title), f"by {brand.lower()}") if brand else tokens(title)


class Catalogue:
    """The reviewed products, numbered in the order of their launches.

    Attributes:
        codes: Each one's code in the log.
        launched: The day of its first review.
        kind: Products of one kind have the same labels.
        words: Each product's words.
        labels: Each product's labels. To have none is the label "".
    """

    def __init__(self, log: ReviewLog, offsets: np.ndarray) -> None:
        codes = np.flatnonzero(np.diff(offsets))
        self.codes = codes[np.argsort(log["day"][offsets[codes]], kind="stable")]
        self.launched = log["day"][offsets[self.codes]]
        products = log.products[["title", "brand", "category", "categories"]].iloc[self.codes]
        self.words = Index.of(map(words, products["title"].tolist(), products["brand"].tolist()))
        kinds = products.groupby(["category", "categories"])
        self.kind, described = kinds.ngroup().to_numpy(np.int32), kinds.size().index
        self._kinds = Index.of(product_labels(*each) or [""] for each in described)
        self._main = described.get_level_values(0).to_numpy(object)
        counts = self._kinds.counts.tocsr()[self.kind].tocsc()
        self.labels = Index(counts, self._kinds.columns, self._kinds.lengths[self.kind])

    def in_category(self, name: str) -> np.ndarray:
        """For each kind: 1 under its main category, 1 / n under another of n labels, or 0."""
        weights = np.zeros(len(self._main), np.float32)
        if name:
            kinds = self._kinds.having(name)
            weights[kinds] = np.where(self._main[kinds] == name, 1, 1 / self._kinds.lengths[kinds])
        return weights

    def known(self, day: int) -> int:
        """How many products had been launched before `day`."""
        return int(np.searchsorted(self.launched, np.int32(day)))

    def by_words(self, launch: Launch) -> Weights:
        """The earlier products that share rare words of the title, or the brand."""
        terms = words(launch.title, launch.brand)
        return self.words.alike(terms, self.known(launch.day), COMMON, power=4)

    def by_labels(self, launch: Launch) -> Weights:
        """The earlier products that share rare labels, as a part of the likest one's."""
        known = self.known(launch.day)
        products, values = self.labels.alike(
            launch.labels, known, max(COMMON, known // 50), power=2
        )
        return Weights(products, (values / values.max(initial=1e-9)) ** 2)

    def dense(self, weights: Weights) -> np.ndarray:
        """A value for every product."""
        values = np.zeros(len(self.codes), np.float32)
        values[weights.products] = weights.values
        return values
