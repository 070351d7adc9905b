"""What Tide knows of the products that could lead the next slot."""

from dataclasses import dataclass

import numpy as np

from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.decay import DAY, WEEK, WEEKS
from earlyrev.top import contenders

CONTENDERS = 200
BORROWED = 3  # how many ratings' worth a rate borrows from the next slower one
TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Predictors:
    """The contenders' `products` and `places`, and one matrix of their predictors for each group.

    The group "rates" holds the log of the slowest rate, and then each rate's log ratio to the next
    slower one, from the fastest on.
    """

    products: np.ndarray
    places: np.ndarray
    groups: dict[str, np.ndarray]


def standing(counts: np.ndarray) -> np.ndarray:
    """A first guess for a whole catalogue: shares of the decayed `counts`, over five half-lives."""
    shares = 1 / (np.einsum("ij->j", counts) + TINY)
    shares[[0, -1]] = 0
    return np.einsum("ij,j->i", counts, shares) + TINY**2


def predictors(panel: Panel, exposed: bool = True) -> Predictors:
    """The predictors at the end of `panel`.

    If `exposed`, a rate is ratings per unit of the site's traffic since the product's first
    rating. That takes out weekdays, holidays and growth. Otherwise every day counts alike.
    """
    everyone = decay.decayed_counts(panel)
    guess = standing(everyone)
    products = np.flatnonzero(contenders(guess, CONTENDERS))
    counts, weights, tick = everyone[products], decay.day_weights(panel), decay.tick_days(panel)
    days = len(weights)
    traffic = np.diff(np.searchsorted(panel["day"], np.arange(days + 1, dtype=np.int32)))
    first_day = panel.products["first_day"].to_numpy()[products]

    # Exposure is measured in slots of today's traffic.
    busy = traffic if exposed else np.ones(days)
    usual = busy @ weights[:, WEEKS] / decay.days_seen(panel, WEEKS)
    busy = busy / (usual * panel.slot_days + TINY)
    since = np.cumsum((weights * busy[:, None])[::-1], axis=0)[::-1]
    rates = _rates(counts, since[first_day * exposed] + 0.15)

    logs, size = np.log(rates), np.log1p(counts[:, WEEK]) / 3
    surge = logs[:, DAY] - logs[:, WEEK]
    age = (days - first_day) / (7 * tick)
    launched = first_day >= panel.padding + 7 * tick  # the others may be older than the log
    steady = since[0, WEEK] / (since[0, -1] + TINY)
    fresh = np.maximum(counts[:, WEEK] / (counts[:, -1] + 2) - steady, 0)
    groups = {
        "rates": [logs[:, -1], *-np.diff(logs).T],
        "launch": [
            *(launched * fade for fade in (np.exp(-age), 4 / (4 + age), 26 / (26 + age))),
            fresh,
            fresh * surge,
            fresh * size,
        ],
    }
    stacked = {name: np.column_stack(columns) for name, columns in groups.items()}
    return Predictors(products, rank(guess[products]), stacked)


def _rates(counts: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """Ratings a slot at each half-life. Where ratings are few, a rate stays near the slower one."""
    rates = counts / (exposure + 0.5) + TINY
    for h in reversed(range(counts.shape[1] - 1)):
        rates[:, h] = (counts[:, h] + BORROWED) / (exposure[:, h] + BORROWED / rates[:, h + 1])
    return rates
