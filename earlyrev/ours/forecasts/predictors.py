"""What Tide knows of the products that could lead the next slot."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, softmax

from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.compiling import compiled
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.decay import DAY, DAYS, MONTHS, WEEK, WEEKS
from earlyrev.top import contenders

CONTENDERS = 200
BORROWED = 3  # how many ratings' worth a rate borrows from the next slower one
RECENT_TICKS = 56
BREAKS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 21, 28])  # ticks ago, at which a rate may have changed
BREAK_ODDS, BREAK_SHAPE = 0.02, 0.7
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
    middle = counts[:, 1:-1]
    return (middle / (middle.sum(axis=0) + TINY)).sum(axis=1) + TINY**2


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
    row = np.full(panel.n_products, -1, np.int32)
    row[products] = np.arange(len(products))
    traffic = np.diff(np.searchsorted(panel["day"], np.arange(days + 1, dtype=np.int32)))
    ratings = panel["rating"].astype(np.float64)
    first_day, recent, novices, stars = _tally(
        row[panel["product"]], panel["user"], panel["day"], ratings, weights, tick, len(products)
    )

    # Exposure is measured in slots of today's traffic.
    busy = traffic if exposed else np.ones(days)
    usual = busy @ weights[:, WEEKS] / weights[:, WEEKS].sum()
    busy = busy / (usual * panel.slot_days + TINY)
    since = np.cumsum((weights * busy[:, None])[::-1], axis=0)[::-1]
    rates = _rates(counts, since[first_day * exposed] + 0.15)
    by_tick = np.bincount(np.arange(days) // tick, busy[::-1], RECENT_TICKS)[:RECENT_TICKS] + TINY

    logs, size = np.log(rates), np.log1p(counts[:, WEEK]) / 3
    surge, trend = logs[:, DAY] - logs[:, WEEK], logs[:, DAYS] - logs[:, WEEKS]
    age = (days - first_day) / (7 * tick)
    launched = first_day >= 7 * tick  # the others may be older than the log
    steady = since[0, WEEK] / (since[0, -1] + TINY)
    fresh = np.maximum(counts[:, WEEK] / (counts[:, -1] + 2) - steady, 0)
    shift = _shift(recent, by_tick, rates)
    novice_share = novices.sum(axis=0) / (counts[:, WEEK:MONTHS].sum(axis=0) + TINY)
    groups = {
        "rates": [logs[:, -1], *-np.diff(logs).T],
        "launch": [
            *(launched * fade for fade in (np.exp(-age), 4 / (4 + age), 26 / (26 + age))),
            fresh,
            fresh * surge,
            fresh * size,
        ],
        "bursts": [
            size,
            size * trend,
            size * (logs[:, WEEKS] - logs[:, -2]),
            np.maximum(surge, 0),
            np.maximum(logs[:, WEEK] - logs[:, MONTHS], 0),
            _evenness(recent[:, :7], by_tick[:7]),
            np.maximum(shift, 0),
            np.minimum(shift, 0),
        ],
        "raters": [
            *((novices - novice_share * counts[:, WEEK:MONTHS]) / (counts[:, WEEK:MONTHS] + 3)).T,
            (stars - ratings.mean() * counts[:, WEEKS])
            / ((ratings.std() or 1) * (counts[:, WEEKS] + 5)),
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


def _evenness(recent: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """0 for ratings that were spread like the site's, and less for a spike of one day."""
    total = recent.sum(axis=1)
    overlap = np.sqrt(recent * total[:, None] * exposure / exposure.sum()).sum(axis=1)
    return np.log((overlap + 2) / (total + 2))


def _shift(recent: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """The log ratio of the rate since a break to the usual rate, averaged over likely breaks.

    A break's odds compare two gamma-Poisson rates, before and after it, with one for both spans.
    """
    usual, noise = rates[:, [WEEKS]], 1 + 0.05 * rates[:, [WEEK]]
    prior = BREAK_SHAPE / usual

    def evidence(count: np.ndarray, span: np.ndarray) -> np.ndarray:
        shape = count / noise + BREAK_SHAPE
        fit = gammaln(shape) - shape * np.log(span / noise + prior)
        return fit - gammaln(BREAK_SHAPE) + BREAK_SHAPE * np.log(prior)

    counts, spans = recent.cumsum(axis=1), exposure.cumsum()
    reach = np.minimum(2 * BREAKS + 6, RECENT_TICKS)
    (after, short), (both, long) = ((counts[:, n - 1], spans[n - 1]) for n in (BREAKS, reach))
    odds = evidence(after, short) + evidence(both - after, long - short) - evidence(both, long)
    chances = softmax(np.column_stack([odds + np.log(BREAK_ODDS), np.zeros(len(odds))]), axis=1)
    return (chances[:, :-1] * np.log((after + BREAK_SHAPE) / (short + prior) / usual)).sum(axis=1)


@compiled()
def _tally(
    row: np.ndarray,
    user: np.ndarray,
    day: np.ndarray,
    rating: np.ndarray,
    weights: np.ndarray,
    tick: int,
    n: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """First days, counts by ticks ago, and decayed sums of newcomers' ratings and of stars."""
    first_day, joined = np.full(n, -1), np.full(user.max() + 1, -1, np.int32)
    recent, novices, stars = np.zeros((n, RECENT_TICKS)), np.zeros((n, 2)), np.zeros(n)
    for at in range(len(row)):
        i, when = row[at], day[at]
        if joined[user[at]] < 0:
            joined[user[at]] = when
        if i < 0:
            continue
        if first_day[i] < 0:
            first_day[i] = when
        ago = (len(weights) - 1 - when) // tick
        if ago < RECENT_TICKS:
            recent[i, ago] += 1
        if joined[user[at]] == when:
            novices[i, 0] += weights[when, WEEK]
            novices[i, 1] += weights[when, WEEKS]
        stars[i] += weights[when, WEEKS] * rating[at]
    return first_day, recent, novices, stars
