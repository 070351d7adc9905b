"""Section 5.2.3: turn each product's order of reviews into two-player competitions."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.stages import EARLY, earlier_reviews

BUDGET, BUDGET_PER_REVIEW = 5_000_000, 20
"""A log may have the larger of these numbers of pairs. The paper's has 3.1 million, 11 a review."""


class Pairs(NamedTuple):
    r"""The set :math:`\mathcal T`, grouped by product and shuffled within each.

    Row `winner[i]` of the log came before row `loser[i]`. Product code p has the rows
    ``rows[p]:rows[p + 1]`` and the pairs ``offsets[p]:offsets[p + 1]``.

    Most users of a raw log are in no pair, so models keep parameters for `players` only. User code
    u is player ``number[u]``, and row i is by ``player[i]``. The last player stands for all others.
    """

    winner: np.ndarray
    loser: np.ndarray
    offsets: np.ndarray
    rows: np.ndarray
    user: np.ndarray
    player: np.ndarray
    number: np.ndarray
    players: int
    sampled: bool = False

    def users(self) -> tuple[np.ndarray, np.ndarray]:
        """The user codes of the winners and of the losers."""
        return self.user[self.winner], self.user[self.loser]

    def games(self) -> tuple[np.ndarray, np.ndarray]:
        """The same, as players."""
        return self.player[self.winner], self.player[self.loser]


def sample_pairs(log: ReviewLog, seed: int = 0, most: int | None = None) -> Pairs:
    """Every early against non-early pair, and as many again drawn from the other pairs.

    Reviews of one day form no pair. Past the budget, the first kind is sampled too, from the
    largest products down, so that the cost stays linear. With `most`, only a seeded sample of the
    products gets pairs, about that many in all.
    """
    rng = np.random.default_rng(seed)
    product, rows, is_early = log["product"], log.offsets(), log["stage"] == EARLY
    size, early = log.count("product"), log.where(is_early).count("product")
    first_later, end = (rows[:-1] + early)[product], rows[1:][product]
    day_start = rows[product] + earlier_reviews(log)
    next_day = np.searchsorted(day_start, day_start, side="right")

    every, budget = early * (size - early), max(BUDGET, BUDGET_PER_REVIEW * len(log))
    too_many = bisect(
        range(size.max()), budget, key=lambda cap: 2 * np.minimum(every, cap * size).sum()
    )
    wanted = np.minimum(every, (too_many - 1) * size)
    if sampled := bool(most and 2 * wanted.sum() > most):
        drawn = rng.permutation(np.flatnonzero(wanted))
        wanted[drawn[2 * (wanted[drawn].cumsum() - wanted[drawn]) >= most]] = 0
    across = _draw(first_later, np.where(is_early, end, first_later), rows, wanted, rng)
    within = _draw(next_day, np.where(is_early, first_later, end), rows, wanted, rng)
    winner, loser = np.concatenate([across, within], axis=1)
    order = np.argsort(product[winner] + rng.random(len(winner)))
    offsets = np.append(0, np.bincount(product[winner], minlength=len(size)).cumsum())
    user, plays = np.array(log["user"]), np.zeros(len(log.users), bool)
    plays[user[np.diff(offsets)[product] > 0]] = True
    others = int(plays.sum())
    number = np.full(len(plays), others, np.int32)
    number[plays] = np.arange(others)
    players = number[user], number, others + 1
    return Pairs(winner[order], loser[order], offsets, rows, user, *players, sampled)


def _draw(
    start: np.ndarray,
    stop: np.ndarray,
    rows: np.ndarray,
    wanted: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Up to `wanted` distinct pairs for each product, where row i beats rows start[i]:stop[i].

    A product's pairs are numbered and cut into equal runs, and one is drawn from each run, so
    those that are not drawn cost nothing.
    """
    numbered = np.append(0, (stop - start).cumsum())
    available = np.diff(numbered[rows])
    taken = np.minimum(wanted, available)
    run = np.arange(taken.sum()) - (taken.cumsum() - taken).repeat(taken)
    of, count = available.repeat(taken), taken.repeat(taken)
    number = rng.integers(run * of // count, (run + 1) * of // count)
    number += numbered[rows[:-1]].repeat(taken)
    winner = np.searchsorted(numbered, number, side="right") - 1
    return np.array([winner, start[winner] + number - numbered[winner]], np.int32)
