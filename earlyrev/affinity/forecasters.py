"""The four methods of Section 4 and two of ours, behind one interface.

A forecaster is a function of the past and the settings. It returns one score for each product of
that past, higher for those that it expects to attract more new ratings in the next slot::

    @forecaster("total")
    def total(past, settings):
        return past.counts.sum(axis=1)

Its name then works in ``RankSettings(models=...)``. Daily counts come from ``past.daily`` or
``past.reviews``, and ``past.as_of`` keeps per-slot work from being repeated in a backtest.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from earlyrev.affinity import arx, decay
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import RankSettings
from earlyrev.affinity.tide import Tide
from earlyrev.errors import EarlyrevError

Forecaster = Callable[[Panel, RankSettings], np.ndarray]

FORECASTERS: dict[str, Forecaster] = {}
COUNTING = ("ewma", "tide")
"""The forecasters whose scores are expected counts. Of any other, only the order is used."""


def forecaster(name: str) -> Callable[[Forecaster], Forecaster]:
    """A decorator that registers a forecaster under `name`."""

    def register(function: Forecaster) -> Forecaster:
        FORECASTERS[name.lower()] = function
        return function

    return register


def forecast(name: str, past: Panel, settings: RankSettings) -> np.ndarray:
    """The named method's scores for the slot after the last of `past`."""
    if name not in FORECASTERS:
        raise EarlyrevError(f"There is no model {name!r}. Choose from {', '.join(FORECASTERS)}.")
    scores = np.asarray(FORECASTERS[name](past, settings), dtype=np.float64)
    if scores.shape != (past.n_products,) or not np.isfinite(scores).all():
        raise EarlyrevError(
            f"The model {name!r} must give one finite score to each of {past.n_products} products."
        )
    return scores


@forecaster("lazyrank")
def lazyrank(past: Panel, settings: RankSettings) -> np.ndarray:
    """LazyRank: the next ranks are the last ones."""
    return -affinity_rank(past, past.n_slots - 1)


@forecaster("ar")
def ar(past: Panel, settings: RankSettings) -> np.ndarray:
    """AR: Eq. 2 with past ranks alone."""
    return affrank(past, replace(settings, features=("history",)))


@forecaster("affvaluerank")
def affvaluerank(past: Panel, settings: RankSettings) -> np.ndarray:
    """AffValueRank: Eq. 2 predicts affinities, which are then ranked."""
    return arx.predict(past, Regressors("affinity", settings))


@forecaster("affrank")
def affrank(past: Panel, settings: RankSettings) -> np.ndarray:
    """AffRank: Eq. 2 predicts ranks from past ranks, evolution distance and average ratings."""
    return -arx.predict(past, Regressors("rank", settings))


@forecaster("ewma")
def ewma(past: Panel, settings: RankSettings) -> np.ndarray:
    """Ours: an exponentially weighted count, at the half-life that did best in the latest slots."""
    return decay.weighted_count(past, decay.best_half_life(past))


@forecaster("tide")
def tide(past: Panel, settings: RankSettings) -> np.ndarray:
    """Ours: a count regression on rates at several half-lives, launches, bursts and raters."""
    return Tide()(past)
