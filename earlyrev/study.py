"""The shape that every study has: one log, checked settings, and tables made on first use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar

from earlyrev.comparison import Comparison
from earlyrev.errors import EarlyrevError
from earlyrev.logs.log import ReviewLog
from earlyrev.models import Registry


@dataclass(frozen=True, repr=False)
class Settings:
    """Choices that are checked when made and never change. Vary them with `dataclasses.replace`."""

    def __repr__(self) -> str:
        changed = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in changed)})"

    def _require(self, name: str, sound: bool, wanted: str) -> None:
        if not sound:
            raise EarlyrevError(f"`{name}` must be {wanted}, not {getattr(self, name)!r}.")

    def _at_least(self, **bounds: int) -> None:
        for name, bound in bounds.items():
            at_least(name, getattr(self, name), bound)

    def _one_of(self, **choices: Collection) -> None:
        for name, allowed in choices.items():
            listed = ", ".join(map(repr, allowed))
            self._require(name, getattr(self, name) in allowed, f"one of {listed}")

    def _names(self, name: str, spell: Callable[[str], str] = str) -> None:
        """Store a list of names as a tuple, which nobody can change under a computed table."""
        given = getattr(self, name)
        names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else ()
        sound = bool(names) and all(isinstance(each, str) for each in names)
        self._require(name, sound, "a list of names")
        object.__setattr__(self, name, tuple(dict.fromkeys(map(spell, names))))


def at_least(name: str, value: object, bound: int) -> None:
    """Refuse an option that is not a whole number from `bound` up."""
    if not isinstance(value, Integral) or value < bound:
        raise EarlyrevError(f"`{name}` must be a whole number of at least {bound}, not {value!r}.")


@dataclass(frozen=True, eq=False, repr=False)
class Study(ABC):
    """One protocol on one log. A table that the log cannot support raises NotEnoughData."""

    log: ReviewLog
    settings: Any

    TABLES: ClassVar[tuple[str, ...]]
    """The attributes that are small tidy tables, with no user in them."""
    MODELS: ClassVar[Registry]

    def __post_init__(self) -> None:
        if not isinstance(self.log, ReviewLog):
            raise EarlyrevError("A study needs a ReviewLog, from read_log or ReviewLog.from_frame.")
        kind: Any = fields(self)[1].default_factory
        if not isinstance(self.settings, kind):
            raise EarlyrevError(f"{type(self).__name__} needs {kind.__name__} as its settings.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(<{self.log!r}>, {self.settings!r})"

    @cached_property
    def comparison(self) -> Comparison:
        """The models of `settings`, scored on the same products or slots."""
        return self._compare(self.MODELS.choose(self.settings.models))

    def compare(self, models: Any) -> Comparison:
        """Score any models exactly as the study's own are scored, tuning included.

        Args:
            models: Models or their names: a mapping by label, a list, or just one. One alone is
                tested against the study's own models.

        Returns:
            A comparison, whose `table()` pairs each model with the best of the others.

        Example:
            >>> from earlyrev import simulate
            >>> from earlyrev.reviewers import SPER, ReviewerStudy
            >>> found = ReviewerStudy(simulate(8000)).compare({"mine": SPER(), "theirs": "ner"})
            >>> found.table().query("metric == 'Hit@5'")[["method", "against"]].values.tolist()
            [['mine', 'theirs'], ['theirs', 'mine']]
        """
        found = self._compare(self.MODELS.choose(models))
        return found.beside(self.comparison) if len(found.methods) == 1 else found

    @abstractmethod
    def _compare(self, models: dict[str, Any]) -> Comparison: ...
