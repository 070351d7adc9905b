"""From any forecaster's list to counts, intervals and chances, by how its recent lists fared."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import gammaln

from earlyrev.top import in_top

COVERAGE = 0.8
FADE = 13  # the half-life of a past list, in slots
SURPRISE = 3  # a past list counts as having got at most this many times its guesses
VARIANCES = np.array(list(product((1, 1.25, 1.6, 2.2, 3, 5), np.geomspace(0.002, 8, 19))))
"""Pairs (a, b) to choose from: a count with mean m has the variance a m + b m²."""
USUAL_VARIANCE = (1.25, 0.2)
DRAWS, MOST_CELLS = 4000, 4_000_000


@dataclass(frozen=True, eq=False)
class Chart:
    """The head of a model's list: `products`, their `ranks`, and a `guess` at each one's count."""

    products: np.ndarray
    ranks: np.ndarray
    guess: np.ndarray


@dataclass(frozen=True, eq=False)
class Outcome:
    """A past `chart`, the `counts` that its products got, and the best of the `outsiders`'."""

    chart: Chart
    counts: np.ndarray
    outsiders: np.ndarray


def spread(chart: Chart, history: list[Outcome], k: int, seed: int) -> dict[str, np.ndarray]:
    """`expected`, `low`, `high` and `chance` for the first `k` of `chart`.

    `history` has the latest slot first, and may be empty.
    """
    fade = 0.5 ** (np.arange(len(history)) / FADE)
    ratios = _ratios(history, fade, len(chart.ranks))
    expected = _falling(_corrected(chart, ratios), chart.ranks)
    size, p = _negative_binomial(expected, *_variance(history, fade, ratios, k))
    low, high = _interval(expected[:k], size[:k], p[:k])
    chance = _falling(_chances(size, p, history, k, seed), chart.ranks).clip(0, 1)
    return {"expected": expected[:k], "low": low, "high": high, "chance": chance[:k]}


def _ratios(history: list[Outcome], fade: np.ndarray, places: int) -> np.ndarray:
    """Counts over guesses, in place 1, places 2-3, 4-7 and so on. Each leans on the overall one."""
    bands = places.bit_length()
    got, guessed = np.zeros((2, bands))
    for past, weight in zip(history, fade, strict=True):
        band = np.log2(np.arange(len(past.counts)) + 1).astype(int)
        # A slot that ends a long silence beats any guess, and says nothing of the next one's bias.
        believed = min((SURPRISE * past.chart.guess.sum() + 1) / max(past.counts.sum(), 1), 1)
        got += weight * believed * np.bincount(band, past.counts, bands)
        guessed += weight * np.bincount(band, past.chart.guess, bands)
    lean = 5 + guessed / max(fade.sum(), 1)
    overall = (got.sum() + 5) / (guessed.sum() + 5)
    return (got + lean * overall) / (guessed + lean)


def _corrected(chart: Chart, ratios: np.ndarray) -> np.ndarray:
    middles = 1.5 * 2.0 ** np.arange(len(ratios)) - 0.5
    places = np.arange(len(chart.guess)) + 1
    return np.maximum(chart.guess * np.interp(np.log(places), np.log(middles), ratios), 1e-6)


def _falling(values: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The nearest values that never rise down the list, and are equal where its ranks are."""
    _, tie, sizes = np.unique(ranks, return_inverse=True, return_counts=True)
    means = np.bincount(tie, values) / sizes
    return isotonic_regression(means, weights=sizes, increasing=False).x[tie]


def _negative_binomial(
    mean: np.ndarray, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    excess = a - 1 + b * mean
    return mean / excess, 1 / (1 + excess)


def _variance(history: list[Outcome], fade: np.ndarray, ratios: np.ndarray, k: int) -> np.ndarray:
    """The likeliest of `VARIANCES` for the listed places. A weak prior decides a short history."""
    fit = -0.5 * (np.log(VARIANCES / USUAL_VARIANCE) ** 2).sum(axis=1)
    listed = slice(np.clip(k, 5, 200))
    for past, weight in zip(history, fade, strict=True):
        y, mean = past.counts[listed, None], _corrected(past.chart, ratios)[listed, None]
        size, p = _negative_binomial(mean, *VARIANCES.T)
        likelihood = gammaln(y + size) - gammaln(size) + size * np.log(p) + y * np.log1p(-p)
        fit += weight * likelihood.sum(axis=0)
    return VARIANCES[fit.argmax()]


def _interval(mean: np.ndarray, size: np.ndarray, p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole-number bounds around the rounded mean, with as nearly 80% between them as can be.

    The 10th and 90th percentiles of a small count hold far more, so either may move in by one.
    """
    from scipy.stats import nbinom

    tail = (1 - COVERAGE) / 2
    low = np.minimum(nbinom.ppf(tail, size, p) + np.array([[0], [0], [1], [1]]), mean.round())
    high = np.maximum(nbinom.ppf(1 - tail, size, p) - np.array([[0], [1], [0], [1]]), mean.round())
    held = nbinom.cdf(high, size, p) - nbinom.cdf(low - 1, size, p)
    # To hold too little is the worse fault.
    best = np.maximum(held - COVERAGE, 2 * (COVERAGE - held)).argmin(axis=0), np.arange(len(mean))
    return low[best].astype(int), high[best].astype(int)


def _chances(
    size: np.ndarray, p: np.ndarray, history: list[Outcome], k: int, seed: int
) -> np.ndarray:
    """Play the slot many times. Each time, the outsiders do what they did in one past slot."""
    rng, draws = np.random.default_rng(seed), int(np.clip(MOST_CELLS // len(size), 20, DRAWS))
    outsiders = np.full((max(len(history), 1), min(k, len(size))), -1)
    for row, past in zip(outsiders, history, strict=False):
        row[: len(past.outsiders)] = past.outsiders
    counts = rng.negative_binomial(size, p, (draws, len(size)))
    return in_top(np.hstack([counts, rng.choice(outsiders, draws)]), k).mean(axis=0)[: len(size)]
