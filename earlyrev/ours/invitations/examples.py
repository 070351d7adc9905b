"""Past launches as they looked at the time: the examples that Scout learns from."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from earlyrev.logs.launches import launches
from earlyrev.ours.invitations.past import Past
from earlyrev.ours.invitations.signals import NAMES, RELATED, Signals
from earlyrev.reviewers.rankers.base import Launch
from earlyrev.reviewers.stages import BOUNDS

MAX_LAUNCHES = 2000
MAX_REVIEWERS = 20
LEAST_REVIEWS = 3
RECENT, BUSIEST, STRETCHES = 3000, 400, 16
DRAWS = {"recent": 40, "busiest": 40, "anyone": 30}
"""Users for comparison: authors of the latest 3,000 reviews, the 400 busiest of late, and any."""
RELATED_DRAWS = 15  # and so many reviewers of products that are related in each way
LEAD = 0.04
"""Half of the launches are seen up to this share of the log's span before they happened."""
WAVE_AFTER, LATEST_WAVE = 3, 12
"""Half of the second waves follow a third review, and the rest any of the first twelve."""
EVER = [NAMES.index(f"{kind} inf") for kind in ("reviews", *RELATED)]


class Examples(NamedTuple):
    """Rows of users, in one group for each launch; group g has `sizes[g]` rows.

    `credit` is how much each user should have been picked. `offset` is minus the log of the times
    that the user is drawn for comparison on average, which undoes the sampling's preferences.
    """

    signals: np.ndarray
    credit: np.ndarray
    offset: np.ndarray
    sizes: np.ndarray


def past_launches(past: Past, seed: int = 0, wave: bool = False) -> Examples:
    """The latest launches' first reviewers, or a `wave`'s next ones, beside a sample of others.

    Later launches count for more, and one with many reviewers for less than their number.
    """
    rng = np.random.default_rng(seed)

    @cache
    def busiest(stretch: int) -> np.ndarray:
        end = max(stretch * len(past.authors) // STRETCHES, 1)
        users, counts = np.unique(past.authors[end * 3 // 4 : end], return_counts=True)
        return np.sort(users[np.argsort(-counts, kind="stable")[:BUSIEST]])

    groups = [(np.empty((0, len(NAMES)), np.float32), np.empty(0), np.empty(0))]
    for launch, wrote, credit, weight in _outcomes(past, wave, rng):
        before, signals = past.reviews_before(launch.day), Signals(past, launch)
        pools = {
            "recent": np.sort(past.authors[:before][-RECENT:]),
            "busiest": busiest(before * STRETCHES // len(past.authors)),
            "anyone": past.known,
        }
        drawn = [pool[rng.integers(len(pool), size=DRAWS[name])] for name, pool in pools.items()]
        related, per_weight = _related_reviewers(signals, rng)
        others = np.concatenate(drawn + related)
        users = np.append(wrote, others[~np.isin(others, [*wrote, *launch.reviewers], kind="sort")])
        table, credit = signals.of(users), np.pad(credit, (0, len(users) - len(wrote)))
        times = table[:, EVER[1:]] @ per_weight
        for name, pool in pools.items():
            copies = np.searchsorted(pool, users, "right") - np.searchsorted(pool, users)
            times += DRAWS[name] * copies / len(pool)
        known = table[:, EVER[0]] > 0  # nobody could have invited the others
        if total := credit[known].sum():
            groups.append(
                (table[known], weight * credit[known] / np.sqrt(total), -np.log(times[known]))
            )
    tables, credits, offsets = zip(*groups, strict=True)
    sizes = np.array([len(credit) for credit in credits[1:]], int)
    return Examples(np.vstack(tables), np.concatenate(credits), np.concatenate(offsets), sizes)


def _outcomes(
    past: Past, wave: bool, rng: np.random.Generator
) -> Iterator[tuple[Launch, np.ndarray, np.ndarray, float]]:
    """A launch, who wrote next, their credit, and its weight.

    At a launch an early reviewer has a credit of 1, and the k-th reviewer otherwise 1 / k.
    """
    log, products = past.log, past.catalogue
    began, ended, user, day = products.launched[0], log.window[1] + 1, log["user"], log["day"]
    ends, sizes = past.spans(np.arange(len(products.codes)), ended)
    chosen = np.flatnonzero((sizes >= LEAST_REVIEWS + wave) & (products.launched > began))[
        -MAX_LAUNCHES:
    ]
    leads = rng.uniform(-1, 1, len(chosen)).clip(min=0) * LEAD * (ended - began)
    seen = np.maximum(products.launched[chosen] - leads, began + 1)
    described = launches(log.products.iloc[products.codes[chosen]], seen)
    for product, launch, weight in zip(
        chosen, described, 0.5 ** np.linspace(2, 0, len(chosen)), strict=True
    ):
        own = np.arange(ends[product] - sizes[product], ends[product])
        if wave:
            after = (
                WAVE_AFTER - 1
                if rng.random() < 0.5
                else rng.integers(min(len(own) - 1, LATEST_WAVE))
            )
            today = int(day[own[after]]) + 1
            launch = launch._replace(
                day=today, reviewers=tuple(user[own[day[own] < today]].tolist())
            )
            own = own[day[own] >= today]
        earlier = np.searchsorted(day[own], day[own])
        first = np.lexsort((rng.random(len(own)), earlier))[:MAX_REVIEWERS]
        counts = wave | (earlier[first] < BOUNDS[0] * len(own))
        yield launch, user[own[first]], np.where(counts, 1, 1 / (earlier[first] + 1)), weight


def _related_reviewers(
    signals: Signals, rng: np.random.Generator
) -> tuple[list[np.ndarray], np.ndarray]:
    """Reviewers drawn by related products' weights, and the draws for a unit of each weight."""
    drawn, per_weight = [], np.zeros(len(RELATED))
    for kind, (products, values) in enumerate(signals.related):
        if values.any():
            ends, sizes = signals.past.spans(products, signals.day)
            mass = (values * sizes).cumsum()
            at = np.searchsorted(mass, rng.random(RELATED_DRAWS) * mass[-1])
            drawn.append(signals.past.log["user"][ends[at] - 1 - rng.integers(sizes[at])])
            per_weight[kind] = RELATED_DRAWS / mass[-1]
    return drawn, per_weight
