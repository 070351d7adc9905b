"""The four methods of Section 4, and what any forecaster must do."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from earlyrev.affinity import arx
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import FORECASTERS, RankSettings
from earlyrev.models import checked, fresh

Forecaster = Callable[[Panel, RankSettings], np.ndarray]

T = TypeVar("T")


def forecaster(name: str) -> Callable[[T], T]:
    """Register a forecaster.

    A forecaster is a function of the past (a `Panel`) and the settings. It returns one score for
    each product of that past, higher for those that it expects to attract more new ratings in the
    next slot. ``past.as_of`` keeps work on a slot from being repeated in a backtest.

    Args:
        name: What settings, `compare` and `forecast` will know it by, in any case.

    Returns:
        A decorator, which leaves the function as it is.

    Example:
        >>> from earlyrev import forecast, simulate
        >>> @forecaster("total")
        ... def total(past, settings):
        ...     return past.counts.sum(axis=1)
        >>> forecast(simulate(4000, weeks=20), k=3, model="total")["rank"].tolist()
        [1, 2, 3]
    """
    return FORECASTERS.register(name)


def next_scores(model: str | Forecaster, past: Panel, settings: RankSettings) -> np.ndarray:
    """A forecaster's scores for the slot after the last of `past`, checked."""
    scores = fresh(FORECASTERS.make(model))(past, settings)
    return checked(scores, model, past.n_products, "products")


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
