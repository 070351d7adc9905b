"""Least squares on min-max normalised columns, compiled: a tuned backtest makes a million fits.

The arguments are those of :class:`~earlyrev.affinity.arx.Rows`. `series` numbers each term's
series, and the first term is the outcome.
"""

import numpy as np

from earlyrev.compiling import compiled

TOLERANCE = 1e-7


@compiled()
def scalings(
    low: np.ndarray, high: np.ndarray, series: np.ndarray, used: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each term, what to subtract and what to multiply by. A series' `used` lags share both."""
    shift, scale = np.zeros(len(low)), np.zeros(len(low))
    for term in range(len(low)):
        least, most = np.inf, -np.inf
        for other in range(len(low)):
            if used[other] and series[other] == series[term]:
                least, most = min(least, low[other]), max(most, high[other])
        if used[term]:
            shift[term], scale[term] = least, 1 / (most - least) if most > least else 0.0
    return shift, scale


@compiled()
def solve(
    factor: np.ndarray, shift: np.ndarray, scale: np.ndarray, used: np.ndarray
) -> tuple[np.ndarray, float, int]:
    """Each term's weight, the squared residuals and the number of weights, by Gram-Schmidt.

    A term that the earlier ones determine gets no weight. On a thin log the four daily ratings
    can be one column four times, and a pseudo-inverse gives their rounding errors huge weights.
    """
    n_rows, n_terms = len(factor), len(shift)
    left = np.empty((n_terms, n_rows))
    for term in range(n_terms):
        for row in range(n_rows):
            left[term, row] = (factor[row, term + 1] - shift[term] * factor[row, 0]) * scale[term]
    along, kept = np.zeros((n_terms, n_terms)), 0
    for term in range(1, n_terms):
        square = _dot(left[term], left[term]) if used[term] else 0.0
        if square > TOLERANCE**2:
            kept += 1
            for later in range(n_terms):
                if later == 0 or (later > term and used[later]):
                    along[term, later] = _dot(left[term], left[later]) / square
                    for row in range(n_rows):
                        left[later, row] -= along[term, later] * left[term, row]
    weights = np.zeros(n_terms)
    for term in range(n_terms - 1, 0, -1):
        weights[term] = along[term, 0] - _dot(along[term], weights)
    return weights, _dot(left[0], left[0]), kept


@compiled()
def forecasts(
    factor: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    series: np.ndarray,
    choices: np.ndarray,
    inputs: np.ndarray,
) -> np.ndarray:
    """For each row of `choices`, fit the terms that it marks and apply the weights to `inputs`."""
    totals = np.zeros((len(choices), inputs.shape[1]))
    for at in range(len(choices)):
        shift, scale = scalings(low, high, series, choices[at])
        weights = solve(factor, shift, scale, choices[at])[0] * scale
        for term in range(1, len(weights)):
            for product in range(inputs.shape[1]):
                totals[at, product] += weights[term] * (inputs[term - 1, product] - shift[term])
    return totals


@compiled()
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total
