"""Every choice that Li et al. make or leave open. The defaults are theirs, where they give one."""

from dataclasses import dataclass

from earlyrev.models import Registry
from earlyrev.study import Settings

FEATURES = ("history", "distance", "rating")
PADDINGS = ("zero", "first")
PAPER_MODELS = ("lazyrank", "ar", "affvaluerank", "affrank")
PAPER_PRODUCTS = 75
MOST_CURVES = 300  # less rated products have hardly a curve, and pairs grow as the square

FORECASTERS = Registry(PAPER_MODELS, callable, "a function of the past and the settings")


@dataclass(frozen=True, repr=False)
class RankSettings(Settings):
    """How a log is cut into slots, and how its ranks are forecast and scored.

    Args:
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

    Example:
        >>> RankSettings(slot_days=28, top=75)
        RankSettings(slot_days=28, top=75)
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
        self._at_least(slot_days=1, backtest_slots=1, g=1, h=1, training_slots=1, radius=0, seed=0)
        if self.top is not None:
            self._at_least(top=2)
        self._one_of(first_weekday=range(7), padding=PADDINGS)
        self._names("models", FORECASTERS.known)
        self._names("features")
        self._require("features", set(self.features) <= set(FEATURES), f"some of {FEATURES}")

    @property
    def history_slots(self) -> int:
        """How many slots must come before the first that can be forecast."""
        return self.training_slots + max(self.g, self.h)
