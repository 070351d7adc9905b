"""What every ranker is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self, TypeVar

import numpy as np

from earlyrev.errors import EarlyrevError
from earlyrev.logs.launches import Launch
from earlyrev.logs.log import ReviewLog
from earlyrev.models import Registry, as_call, checked, fresh, label
from earlyrev.parallel import Once
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.pairs import Pairs, sample_pairs

T = TypeVar("T")

BASELINES = ("nr", "ner", "per", "sper", "bt", "bc", "ts", "svmcomp")
"""The eight methods that Table 4 sets against MERM."""
TABLE_4 = ("random", "seen", *BASELINES, "merm")
"""The paper's nine methods, after two controls."""

RANKERS = Registry(TABLE_4, lambda model: isinstance(model, Ranker), "a Ranker")


def ranker(name: str) -> Callable[[T], T]:
    """Register a class of :class:`Ranker`.

    Args:
        name: What settings, `compare` and `invite` will know it by, in any case.

    Returns:
        A decorator, which leaves the class as it is.

    Example:
        >>> from earlyrev.reviewers import MERM, ReviewerSettings
        >>> @ranker("mine")
        ... class Mine(MERM): ...
        >>> ReviewerSettings(models=["mine", "merm"]).models
        ('mine', 'merm')
    """
    return RANKERS.register(name)


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """What a ranker may learn from.

    Attributes:
        log: The training products' reviews, with their `stage`.
        titles: The source of product vectors.
        seed: For every random draw.
        eligible: Which user codes may be candidates. None means all.
        most_pairs: If given, about that many `pairs` come from a seeded sample of the products.
    """

    log: ReviewLog
    _everything: ReviewLog
    titles: Titles
    seed: int = 0
    eligible: np.ndarray | None = None
    most_pairs: int | None = None
    _hidden: np.ndarray | None = None
    _once: Once = field(default_factory=Once, init=False)

    def __repr__(self) -> str:
        return f"Training(<{self.log!r}>)"

    @classmethod
    def on(cls, log: ReviewLog, seed: int = 0) -> "Training":
        """Train on all of a log that has stages."""
        return cls(log, log, Titles(log.reviewed_products(), seed), seed)

    @property
    def history(self) -> ReviewLog:
        """All reviews but the test products', made on first use. The paper's methods read none."""
        log, hidden = self._everything, self._hidden
        if hidden is None:
            return log
        return self._once("history", lambda: log.where(~hidden[log["product"]]))

    @property
    def pairs(self) -> Pairs:
        """The competitions, the same for every pairwise method."""
        return self._once(Pairs, lambda: sample_pairs(self.log, self.seed, self.most_pairs))

    def once(self, derive: Callable[[ReviewLog], T]) -> T:
        """``derive(history)``, worked out once for all rankers."""
        return self._once(derive, lambda: derive(self.history))

    @cached_property
    def products(self) -> np.ndarray:
        """The codes of the training products."""
        return np.flatnonzero(self.log.count("product"))

    def without(self, products: np.ndarray) -> "Training":
        """The same, with no trace of these products' reviews."""
        hidden = np.isin(np.arange(len(self.log.products)), products)
        hidden |= self._hidden is not None and self._hidden
        return replace(self, log=self.log.where(~hidden[self.log["product"]]), _hidden=hidden)


class Ranker(ABC):
    """Scores users for a product. Write `fit` and `score`. Constructors only store settings.

    Example:
        >>> from earlyrev import invite, simulate
        >>> class InCategory(Ranker):
        ...     def fit(self, train):
        ...         self.log = train.history
        ...         return self
        ...     def score(self, launch, users):
        ...         alike = (self.log.products["category"] == launch.category).to_numpy()
        ...         return self.log.where(alike[self.log["product"]]).count("user")[users]
        >>> len(invite(simulate(2000), category="Kitchen", k=3, model=InCategory()))
        3
    """

    grid: ClassVar[dict[str, tuple[float, ...]]] = {}
    """The values that tuning tries for each setting."""
    needs_order: ClassVar = True
    """Whether it can learn nothing unless some product has reviews on different days."""
    reads_product: ClassVar = True
    """Whether the title or the category plays any part."""

    @abstractmethod
    def fit(self, train: Training) -> Self:
        """Learn from `train`, a :class:`Training`, and return `self`."""

    @abstractmethod
    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        """:math:`S(p, u)` for a launch and each code in `users`. Higher means earlier."""

    def view(self, launch: Launch) -> Launch:
        """The part of `launch` that `score` reads. Products that look alike are scored once."""
        return launch if self.reads_product else Launch("", "", launch.day)

    def __repr__(self) -> str:
        return as_call(self)


class OneNumber(Ranker):
    """A ranker that gives each user one strength, whatever the product. Write `strengths`.

    Example:
        >>> from earlyrev import invite, simulate
        >>> class Busiest(OneNumber):
        ...     def strengths(self, train):
        ...         return train.history.count("user")
        >>> invite(simulate(2000), k=3, model=Busiest())["score"].is_monotonic_decreasing
        True
    """

    reads_product: ClassVar = False

    @abstractmethod
    def strengths(self, train: Training) -> np.ndarray:
        """One number for every user code. Users who are not in `train` get the prior."""

    def fit(self, train: Training) -> Self:
        self.strength = np.asarray(self.strengths(train))
        if self.strength.shape != (len(train.log.users),):
            raise EarlyrevError(
                f"The model {label(self)!r} must give a strength to each of "
                f"{len(train.log.users):,} user codes, and gave the shape {self.strength.shape}."
            )
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.strength[users].astype(np.float64)


def fitted(model: Ranker, train: Training) -> Ranker:
    """A copy of `model`, fitted. `model` itself learns nothing."""
    copy = fresh(model)
    result = copy.fit(train)
    return result if isinstance(result, Ranker) else copy


def user_scores(model: Ranker, launch: Launch, users: np.ndarray) -> np.ndarray:
    """A fitted model's scores, checked. It gets its own copy of `users`, which others share."""
    return checked(model.score(launch, users.copy()), model, len(users), "users")
