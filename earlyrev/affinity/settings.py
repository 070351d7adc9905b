"""Every choice that the analyses leave open. The defaults are the paper's, where it gives one."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from earlyrev.affinity.panel import Panel
from earlyrev.errors import EarlyrevError
from earlyrev.logs.log import ReviewLog

FEATURES = ("history", "distance", "rating")
PADDINGS = ("zero", "first")
PAPER_MODELS = ("lazyrank", "ar", "affvaluerank", "affrank")
PAPER_PRODUCTS = 75


@dataclass(frozen=True)
class RankSettings:
    """How a log is cut into slots, and how its ranks are forecast and scored.

    Attributes:
        slot_days: The length of a slot.
        first_weekday: The day from which slots are counted, 0 for Monday to 6 for Sunday.
        top: Keep only this many of the most rated products. None keeps all.
        backtest_slots: Forecast this many of the last slots, or as many as the log allows.
        models: The names of the forecasters to compare.
        g: How many past ranks the ARX model uses.
        h: How many past slots of the other features it uses.
        training_slots: It is fitted to this many of the latest slots.
        features: Which of "history", "distance" and "rating" AffRank and AffValueRank use.
        radius: The Sakoe-Chiba band's reach, in slots either side of the diagonal.
        padding: In slots before its first, a product counts as having had no ratings ("zero") or
            as having done what it did in its first slot ("first").
        seed: Seeds the bootstrap and the permutation test.
    """

    slot_days: int = 7
    first_weekday: int = 0
    top: int | None = None
    backtest_slots: int = 52
    models: tuple[str, ...] = PAPER_MODELS
    g: int = 5
    h: int = 1
    training_slots: int = 10
    features: tuple[str, ...] = FEATURES
    radius: int = 4
    padding: str = "zero"
    seed: int = 0

    def __post_init__(self) -> None:
        least = {"backtest_slots": 1, "g": 1, "h": 1, "training_slots": 1, "radius": 0, "seed": 0}
        for name, bound in least.items():
            if getattr(self, name) < bound:
                raise EarlyrevError(f"{name} must be at least {bound}, not {getattr(self, name)}.")
        if not self.features or not set(self.features) <= set(FEATURES):
            raise EarlyrevError(f"features must be some of {FEATURES}, not {self.features!r}.")
        if self.padding not in PADDINGS:
            raise EarlyrevError(f"padding must be one of {PADDINGS}, not {self.padding!r}.")
        if not self.models or isinstance(self.models, str):
            raise EarlyrevError(f"models must be a tuple of names, such as {PAPER_MODELS}.")
        # Settings are keys to remembered results, so a list must become a tuple.
        object.__setattr__(self, "models", tuple(name.lower() for name in self.models))
        object.__setattr__(self, "features", tuple(self.features))

    @property
    def history_slots(self) -> int:
        """How many slots must come before the first that can be forecast."""
        return self.training_slots + max(self.g, self.h)

    @classmethod
    def suited_to(cls, log: ReviewLog) -> RankSettings:
        """A slot length and a catalogue size at which the log's top lists are more than ties.

        It is the shortest slot of 7, 28 and 91 days, and then the smallest catalogue of 75, 150
        and 300 products, in which the tenth best product of a recent slot typically gets three
        ratings. Ten slots must remain to forecast. No forecast's score is consulted.
        """
        suited = cls(top=PAPER_PRODUCTS)
        for slot_days, times in product((7, 28, 91), (1, 2, 4)):
            if log.window[1] - log.window[0] < slot_days * (suited.history_slots + 10):
                break
            suited = cls(slot_days=slot_days, top=PAPER_PRODUCTS * times)
            panel = Panel.from_log(log, slot_days, top=suited.top)
            recent = panel.counts[:, -suited.backtest_slots :].toarray()
            if np.median(np.sort(recent, axis=0)[-10:][0]) >= 3:
                break
        return suited
