"""What every ranker is given, and what it must do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.pairs import Pairs, sample_pairs
from earlyrev.reviewers.signals import Launch, Past


@dataclass(frozen=True, eq=False)
class Training:
    """What a ranker may learn from.

    Attributes:
        log: The training products' reviews, with their `stage`.
        history: Every review that is not a test product's, complete lifetime or not. The paper's
            methods do not read it.
        titles: The source of product vectors.
        seed: For every random draw.
        eligible: Which user codes may be candidates. None means all.
    """

    log: ReviewLog
    history: ReviewLog
    titles: Titles
    seed: int = 0
    eligible: np.ndarray | None = None

    @classmethod
    def on(cls, log: ReviewLog, seed: int = 0) -> "Training":
        """Train on all of a log that has stages."""
        return cls(log, log, Titles(log.reviewed_products(), seed), seed)

    @cached_property
    def pairs(self) -> Pairs:
        """The competitions, the same for every pairwise method."""
        return sample_pairs(self.log, self.seed)

    @cached_property
    def past(self) -> Past:
        """`history`, indexed for asking what was known on a given day."""
        return Past(self.history)

    @cached_property
    def products(self) -> np.ndarray:
        """The codes of the training products."""
        return np.flatnonzero(self.log.count("product"))

    def without(self, products: np.ndarray) -> "Training":
        """The same, with no trace of these products' reviews."""
        keep = np.ones(len(self.log.products), bool)
        keep[products] = False
        log, history = (part.where(keep[part["product"]]) for part in (self.log, self.history))
        return replace(self, log=log, history=history)


class Ranker(ABC):
    """Scores users for a product. Constructors only store settings."""

    grid: ClassVar[dict[str, tuple[float, ...]]] = {}
    """The values that tuning tries for each setting."""
    needs_order: ClassVar = True
    """Whether it can learn nothing unless some product has reviews on different days."""
    reads_product: ClassVar = True
    """Whether the title or the category plays any part."""

    @abstractmethod
    def fit(self, train: Training) -> Self:
        """Learn from `train`."""

    @abstractmethod
    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        """:math:`S(p, u)` for each user code. Higher means earlier."""

    def view(self, launch: Launch) -> Launch:
        """The part of `launch` that `score` reads. Products that look alike are scored once."""
        return launch if self.reads_product else Launch("", "", launch.day)


class OneNumber(Ranker):
    """A ranker that gives each user one strength, whatever the product."""

    reads_product: ClassVar = False

    @abstractmethod
    def strengths(self, train: Training) -> np.ndarray:
        """One number for every user code. Users who are not in `train` get the prior."""

    def fit(self, train: Training) -> Self:
        self.strength = np.asarray(self.strengths(train), np.float64)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.strength[users]
