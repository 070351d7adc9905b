"""The pooled ARX model (Section 3, Eq. 2) and the choice of its orders by FPE."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from earlyrev.affinity import least_squares
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.regressors import Regressors, Term
from earlyrev.affinity.settings import RankSettings
from earlyrev.errors import NotEnoughData

MOST_G, MOST_H = 8, 3  # how far the search for orders goes
MIN_ROWS = 100  # in a window whose orders are compared: ten for each of the paper's weights


def fpe(rss: float, n: int, d: int) -> float:
    """Akaike's final prediction error, for `n` rows, `d` weights and squared residuals `rss`."""
    return rss / n * (n + d) / (n - d) if n > d else np.nan


@dataclass(frozen=True)
class Fit:
    """Least-squares `weights` by term, their squared residuals and their FPE."""

    weights: dict[Term, float]
    rss: float
    fpe: float


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows, reduced to what least squares needs.

    The triangular factor of a matrix's QR decomposition has as few rows as columns, yet gives the
    same weights and the same sum of squared residuals for any choice of its columns. So a slot
    with 100,000 products is reduced once, and then serves ten fits or a whole grid of orders.

    Attributes:
        terms: What the columns are. The first, with lag 0, is the outcome.
        factor: The triangular factor, with a column of ones before the terms.
        low: The least value of each term.
        high: The greatest.
        n: How many rows there were.
    """

    terms: tuple[Term, ...]
    factor: np.ndarray
    low: np.ndarray
    high: np.ndarray
    n: int

    @classmethod
    def of(cls, columns: Mapping[Term, np.ndarray]) -> Rows:
        """Reduce columns of equal length, of which the first is the outcome."""
        values = np.array(list(columns.values()), dtype=np.float64)
        n = values.shape[1]
        factor = _reduced(np.vstack([np.ones(n), values]).T)
        return cls(tuple(columns), factor, values.min(axis=1), values.max(axis=1), n)

    @classmethod
    def pool(cls, parts: Sequence[Rows]) -> Rows:
        """Put several slots' rows together."""
        return cls(
            parts[0].terms,
            _reduced(np.concatenate([part.factor for part in parts])),
            np.array([part.low for part in parts]).min(axis=0),
            np.array([part.high for part in parts]).max(axis=0),
            sum(part.n for part in parts),
        )

    def scaling(self) -> tuple[np.ndarray, np.ndarray]:
        """Min-max normalisation of each term, over its series' lags: a shift, and then a factor."""
        return least_squares.scalings(self.low, self.high, _series(self.terms), self.mark())

    def mark(self, terms: Sequence[Term] | None = None) -> np.ndarray:
        """Which columns are the outcome or one of `terms` (or any)."""
        return np.array([terms is None or not term[1] or term in terms for term in self.terms])

    def fit(self, terms: Sequence[Term] | None = None) -> Fit:
        """Regress the normalised outcome on normalised `terms` (or all), with no intercept.

        A term that the earlier ones determine gets no weight.
        """
        used = self.mark(terms)
        weights, rss, kept = least_squares.solve(self.factor, *self.scaling(), used)
        named = {self.terms[at]: float(weights[at]) for at in np.flatnonzero(used)[1:]}
        return Fit(named, rss, fpe(rss, self.n, kept))

    def predict(self, columns: Mapping[Term, np.ndarray]) -> np.ndarray:
        """Fit all terms, and apply the weights to new `columns`. The result is normalised."""
        inputs = np.array([columns[term] for term in self.terms[1:]], np.float64)
        return self.predict_each(inputs, self.mark()[None])[0]

    def predict_each(self, inputs: np.ndarray, choices: np.ndarray) -> np.ndarray:
        """As :meth:`predict`, for several models that each have only the terms that they mark."""
        totals = least_squares.forecasts(
            self.factor, self.low, self.high, _series(self.terms), choices, inputs
        )
        # Rounding error must not turn a tie into an order.
        return totals.round(12)

    def squared_errors(self, fits: Sequence[Fit], parts: Sequence[Rows]) -> np.ndarray:
        """The squared residuals of each of `fits` (a column) in each of the pooled `parts`."""
        shift, scale = self.scaling()
        signed = [[1, *(-fit.weights.get(term, 0) for term in self.terms[1:])] for fit in fits]
        scaled = np.array(signed) * scale
        residual = np.column_stack([-scaled @ shift, scaled]).T
        return np.array([((part.factor @ residual) ** 2).sum(axis=0) for part in parts])


def slot_rows(panel: Panel, regressors: Regressors) -> list[Rows]:
    """For each of the latest training slots, one row for each product."""
    settings = regressors.settings
    panel.require(settings.history_slots, "Fitting the ARX model")
    slots = range(panel.n_slots - settings.training_slots, panel.n_slots)
    return [panel.as_of(slot, _last_rows, regressors) for slot in slots]


def training_rows(panel: Panel, regressors: Regressors) -> Rows:
    """The latest training slots' rows, pooled."""
    return Rows.pool(slot_rows(panel, regressors))


def predict(panel: Panel, regressors: Regressors) -> np.ndarray:
    """Eq. 2 for the slot after the panel's last, on the normalised scale."""
    return training_rows(panel, regressors).predict(regressors.columns(panel, panel.n_slots))


def weights(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """AffRank's `weight` for each `series` and `lag`, fitted to the latest slots."""
    fit = training_rows(panel, Regressors("rank", settings)).fit()
    rows = [(*term, weight) for term, weight in fit.weights.items()]
    return pd.DataFrame(rows, columns=["series", "lag", "weight"])


def order_grid(rows: Rows) -> pd.DataFrame:
    """The `fpe` of every pair of orders `g` and `h` that `rows` can supply. At h = 0 it is AR."""
    fits = order_fits(rows)
    return pd.DataFrame({"g": g, "h": h, "fpe": fit.fpe} for (g, h), fit in fits.items())


def order_fits(rows: Rows) -> dict[tuple[int, int], Fit]:
    """The fits behind :func:`order_grid`, by their orders."""
    target, inputs = rows.terms[0][0], rows.terms[1:]
    if rows.n <= len(inputs):
        raise NotEnoughData(
            f"Comparing orders needs more than {len(inputs)} training rows, and there are "
            f"{rows.n}. Raise `top` or use a log with more products."
        )
    most_g = max((lag for name, lag in inputs if name == target), default=0)
    most_h = max((lag for name, lag in inputs if name != target), default=0)
    fits = {}
    for g in range(min(most_g, 1), most_g + 1):
        for h in range(0 if g else 1, most_h + 1):
            terms = [(name, lag) for name, lag in inputs if lag <= (g if name == target else h)]
            fits[g, h] = rows.fit(terms)
    return fits


def fpe_grid(
    panel: Panel, settings: RankSettings, g: int = MOST_G, h: int = MOST_H
) -> pd.DataFrame:
    """AffRank's FPE for all orders up to `g` and `h`, on identical rows from the latest slots."""
    return order_grid(training_rows(panel, Regressors("rank", replace(settings, g=g, h=h))))


def fpe_by_slot(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """Each slot's part (a row) in the FPE of each pair of orders (a column).

    The search is repeated on training windows that do not overlap, back from the panel's end
    through the backtest's slots, while they have 100 rows. A window's FPE is split among its slots
    as its squared error is. Slots are numbered back from the end, where the last is -1.
    """
    widest = replace(settings, g=MOST_G, h=MOST_H)
    panel.require(widest.history_slots, "Comparing orders")
    earliest = max(widest.history_slots, panel.n_slots - settings.backtest_slots + 1)
    tables: list[np.ndarray] = []
    for end in range(panel.n_slots, earliest - 1, -settings.training_slots):
        parts = slot_rows(panel.before(end), Regressors("rank", widest))
        pooled = Rows.pool(parts)
        if pooled.n < MIN_ROWS:
            break
        fits = order_fits(pooled)
        charges = [fit.fpe / fit.rss if fit.rss else 0.0 for fit in fits.values()]
        tables.insert(0, pooled.squared_errors(list(fits.values()), parts) * charges)
    if not tables:
        raise NotEnoughData(f"Comparing orders needs {MIN_ROWS} training rows. Raise `top`.")
    table, orders = np.vstack(tables), pd.MultiIndex.from_tuples(list(fits), names=["g", "h"])
    return pd.DataFrame(table, range(-len(table), 0), orders)


def _last_rows(panel: Panel, regressors: Regressors) -> Rows:
    slot = panel.n_slots - 1
    outcome = regressors.outcome(panel, slot)[: panel.known(slot)]
    return Rows.of({(regressors.target, 0): outcome} | regressors.columns(panel, slot))


def _reduced(matrix: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.linalg.qr(matrix, mode="r"))


@cache
def _series(terms: tuple[Term, ...]) -> np.ndarray:
    return np.unique([name for name, _ in terms], return_inverse=True)[1]
