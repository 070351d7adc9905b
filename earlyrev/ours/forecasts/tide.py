"""Tide, our count model: a regression that shares out a slot's ratings."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from earlyrev.affinity.forecasters import forecaster
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import RankSettings
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.predictors import TINY, Predictors, predictors, standing

GROUPS = ("launch",)
RATE_WEIGHTS = (1, 0.4, 0.55, 0.7, 0.8, 0.9, 1)
"""Where the weights of the group "rates" start. All others start at zero."""
RIDGE = 2  # how firmly the weights are held there
DISPERSION = 0.03  # a count's variance is its mean, plus this times the mean's square
TOP_PLACES = 15  # the product in this place counts half as much as the leader
LESSON_PLACES = 120
FADE, LEVEL_FADE = 26, 3  # half-lives in slots, of a lesson for the weights and for the level
STEPS = 6
YOUNG = 6  # slots; until then the rates lean on their priors, and say little of the level


@forecaster("tide")
@dataclass(frozen=True)
class Tide:
    """The model, or for an ablation a part of it.

    Attributes:
        exposed: Measure rates against the site's traffic since each product's first rating.
        learns: Fit the weights to the log's latest slots.
        groups: The predictors to use beside the rates.
    """

    exposed: bool = True
    learns: bool = True
    groups: tuple[str, ...] = GROUPS
    gives_counts: ClassVar = True

    def __call__(self, past: Panel, settings: RankSettings | None = None) -> np.ndarray:
        """Each product's expected ratings in the slot after the last of `past`."""
        now = past.as_of(past.n_slots - 1, predictors, self.exposed)
        x = self._design(now)
        weights, level = np.pad(RATE_WEIGHTS, (0, x.shape[1] - len(RATE_WEIGHTS))), 0.0
        slots = range(max(past.n_slots - decay.MEMORY, past.first_target), past.n_slots)
        lessons = [past.as_of(slot, _lesson, self) for slot in slots]
        if self.learns and (lessons := [lesson for lesson in lessons if lesson[1].any()]):
            weights, level = _fit(lessons, weights)
        if past.n_slots < YOUNG:
            usual = decay.weighted_count(past, decay.WEEK)[now.products].sum()
            level = np.log(usual / np.exp(x @ weights).sum() + TINY)
        # A product unlike any in the lessons must not be sent far beyond all of its own rates.
        rates = now.groups["rates"]
        fastest = rates[:, 0] + rates[:, :0:-1].cumsum(axis=1).max(axis=1).clip(min=0)
        expected = np.exp(np.minimum(x @ weights + level, fastest + 1).round(10))

        # The rest of the catalogue carries on from the weaker half of the contenders.
        scores, weaker = standing(decay.decayed_counts(past)), now.places >= np.median(now.places)
        scores *= np.median(expected[weaker] / scores[now.products[weaker]])
        scores[now.products] = expected
        return scores

    def _design(self, known: Predictors) -> np.ndarray:
        return np.hstack([known.groups[name] for name in ("rates", *self.groups)])


Lesson = tuple[np.ndarray, np.ndarray, np.ndarray]


def _lesson(panel: Panel, model: Tide) -> Lesson:
    """The predictors before the panel's last slot, its counts, and how much each row matters."""
    slot = panel.n_slots - 1
    known = panel.as_of(slot - 1, predictors, model.exposed)
    rows = np.argsort(known.places, kind="stable")[:LESSON_PLACES]
    matters = 1 / (1 + (known.places[rows] - 1) / TOP_PLACES)
    counts = panel.affinity(slot)[known.products[rows]] / (1 - panel.missing / panel.slot_days)
    return model._design(known)[rows], counts, matters


def _fit(lessons: list[Lesson], start: np.ndarray) -> tuple[np.ndarray, float]:
    """Negative-binomial weights by Fisher scoring, and the intercept of the latest slots.

    Each slot has an intercept of its own, so a busy week teaches nothing about who leads.
    """
    x, y, matters = (np.concatenate(part) for part in zip(*lessons, strict=True))
    sizes = np.array([len(lesson[1]) for lesson in lessons])
    firsts, slot = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    ago = np.arange(len(sizes))[::-1]
    faded, weights = matters * 0.5 ** (ago / FADE)[slot], start.astype(np.float64)
    for _ in range(STEPS):
        mean = np.exp(x @ weights)
        mean *= (np.bincount(slot, matters * y) / np.bincount(slot, matters * mean))[slot]
        trust = faded / (1 + DISPERSION * mean)
        information = trust * mean
        centres = np.add.reduceat(x * information[:, None], firsts)
        centred = x - (centres / np.bincount(slot, information)[:, None])[slot]
        step = np.linalg.solve(
            (centred.T * information) @ centred + RIDGE * np.eye(len(start)),
            centred.T @ (trust * (y - mean)) - RIDGE * (weights - start),
        )
        # One wild count can ask for a step that overshoots.
        weights = weights + step / max(abs(centred @ step).max() / 2, 1)
    recent = matters * 0.5 ** (ago / LEVEL_FADE)[slot]
    return weights, float(np.log(recent @ y / (recent @ np.exp(x @ weights))))
