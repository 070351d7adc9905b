"""Power laws and geometric laws on the sizes from 1 to the largest seen, by maximum likelihood.

Both fits depend on the data only through the number of sizes, their total and the total of their
logarithms. Each function here returns a statistic of those three, which makes resampling cheap.
"""

from collections.abc import Callable

import numpy as np

# The parameters among which the fits interpolate.
EXPONENTS = np.linspace(-1, 9, 401)
DECAY_RATES = np.geomspace(1e-6, 12, 401)

Statistic = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def exponent(largest: int) -> Statistic:
    """The slope of the likeliest power law, negative where it falls."""
    mean_log, _ = _likelihoods(np.log(np.arange(1.0, largest + 1)), EXPONENTS)
    return lambda n, total, logs: -np.interp(logs / n, mean_log, EXPONENTS[::-1])


def power_over_geometric(largest: int) -> Statistic:
    """The log-likelihood for each size by which the best power law beats the best geometric law."""
    sizes = np.arange(1.0, largest + 1)
    power, geometric = _likelihoods(np.log(sizes), EXPONENTS), _likelihoods(sizes, DECAY_RATES)
    return lambda n, total, logs: np.interp(logs / n, *power) - np.interp(total / n, *geometric)


def _likelihoods(x: np.ndarray, rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For laws proportional to exp(-rate * x): the mean of x, rising, and the log-likelihood.

    A law of this kind is the likeliest for data that share its mean.
    """
    means, fits = [], []
    for rate in rates[::-1]:
        weight = np.exp(-rate * x)
        means.append(weight @ x / weight.sum())
        fits.append(-rate * means[-1] - np.log(weight.sum()))
    return np.array(means), np.array(fits)
