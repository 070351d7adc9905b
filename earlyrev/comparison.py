"""The paired comparison behind every table of scores: means, intervals, and gains over a rival."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.errors import EarlyrevError, NotEnoughData


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Several methods' scores on the same products or slots. A study's `compare` makes one.

    Args:
        scores: A row for each `method` and unit, with a column for each metric. If there is a
            column `cut`, the products of one cut are resampled together.
        metrics: Their names. "mean", their mean on each unit, can be asked for too.
        unit: "product", or "slot" for consecutive slots, which are resampled in runs.
        seed: For the resampling.
        unlisted: Methods that serve as rivals and get no row of their own.

    Example:
        >>> import pandas as pd
        >>> rows = {"method": ["old"] * 2 + ["new"] * 2, "product": [1, 2] * 2, "hit": [0, 1, 1, 1]}
        >>> Comparison(pd.DataFrame(rows), ["hit"])
        Means over 2 products; table() has the tests
              hit
        old 0.500
        new 1.000
    """

    scores: pd.DataFrame
    metrics: Sequence[str]
    unit: str = "product"
    seed: int = 0
    unlisted: tuple[str, ...] = ()

    def __repr__(self) -> str:
        means = [[self.mean(m, metric).value for metric in self.metrics] for m in self.methods]
        shown = pd.DataFrame(means, self.methods, self.metrics).to_string(float_format="%.3f")
        return f"Means over {len(self.wide):,} {self.unit}s; table() has the tests\n{shown}"

    @cached_property
    def methods(self) -> list[str]:
        """The methods' names, in the order given."""
        return [method for method in self._scored if method not in self.unlisted]

    @cached_property
    def wide(self) -> pd.DataFrame:
        """A row for each unit, and a column for each metric and method."""
        scores = self.scores.assign(mean=self.scores[list(self.metrics)].mean(axis=1))
        return scores.pivot(index=self.unit, columns="method")

    def series(self, method: str, metric: str = "mean") -> pd.Series:
        """One method's score on each unit."""
        if method not in self._scored:
            raise NotEnoughData(f"{method} was not run. Add it to `models`.")
        if metric not in (*self.metrics, "mean"):
            raise EarlyrevError(f"There is no metric {metric!r}. Choose from {self.metrics}.")
        return self.wide[metric, method]

    def mean(self, method: str, metric: str = "mean") -> stats.Estimate:
        """The mean over units. RCCP pools the pairs of all products, as Bai et al.'s Eq. 5 does."""
        return self.average(self.series(method, metric), metric)

    def difference(self, method: str, other: str, metric: str = "mean") -> stats.Estimate:
        """`method` minus `other`, paired by unit."""
        return self.average(self.series(method, metric) - self.series(other, metric), metric)

    def average(self, values: pd.Series, metric: str = "mean") -> stats.Estimate:
        """The mean of one value for each unit, weighted and resampled as `metric` is."""
        if self.unit == "slot":
            return stats.mean_over_time(values, seed=self.seed)
        if "cut" in self.scores:
            cuts = values.groupby(self.wide["cut"].iloc[:, 0]).agg(["mean", "count"])
            return stats.mean(cuts["mean"], cuts["count"], seed=self.seed)
        weights = self.wide["pairs"].iloc[:, 0] if metric == "RCCP" else 1.0
        return stats.mean(values, weights, seed=self.seed)

    def table(self, rivals: str | Sequence[str] = ()) -> pd.DataFrame:
        """Each `method`'s `value` on each `metric`, with a 95% interval and a paired test.

        Args:
            rivals: Each method is tested against the best of these or, if none of them was run,
                the best of the other methods.

        Returns:
            A row for each `method` and `metric`: its `value` from `low` to `high`, the method it
            is tested `against`, the `gain` from `gain_low` to `gain_high`, and a two-sided `p`.

        Example:
            >>> from earlyrev import simulate
            >>> from earlyrev.affinity import RankStudy
            >>> found = RankStudy(simulate(4000, weeks=20)).compare(["ar", "affrank", "lazyrank"])
            >>> set(found.table("ar")["against"])
            {'ar'}
        """
        rivals = [rivals] if isinstance(rivals, str) else rivals
        means = {(m, metric): self.mean(m, metric) for m in self._scored for metric in self.metrics}
        named, rows = [rival for rival in rivals if rival in self._scored], []
        as_row = stats.Estimate.share_row if self.unit == "slot" else stats.Estimate.row
        for method in self.methods:
            others = named or [other for other in self._scored if other != method]
            for metric in self.metrics:
                row = {"method": method, "metric": metric, **as_row(means[method, metric])}
                if others:
                    best = others[np.argmax([means[other, metric].value for other in others])]
                    gain = self.difference(method, best, metric)
                    row |= {"against": best, **gain.row("gain"), "p": gain.p_value}
                rows.append(row)
        return pd.DataFrame(rows)

    def contrasts(self) -> pd.DataFrame:
        """The paired difference of each `method` from each earlier one, its `rival`."""
        rows = []
        for place, method in enumerate(self._scored):
            for rival in self._scored[:place]:
                for metric in self.metrics:
                    gain = self.difference(method, rival, metric)
                    rows.append((method, rival, metric, *gain.row().values(), gain.p_value))
        columns = ["method", "rival", "metric", "value", "low", "high", "p"]
        return pd.DataFrame(rows, columns=columns)

    def leads(self, method: str) -> pd.DataFrame:
        """`method` minus each other one, on each metric, with the standard `error`."""
        pairs = [
            (other, metric) for other in self._scored if other != method for metric in self.metrics
        ]
        found = {pair: self.difference(method, *pair) for pair in pairs}
        return pd.DataFrame(
            {"method": other, "metric": metric, **lead.row(), "error": lead.error}
            for (other, metric), lead in found.items()
        )

    def beside(self, rivals: Comparison) -> Comparison:
        """These methods, to be tested against those of `rivals` as well."""
        more = rivals.scores[~rivals.scores["method"].isin(self._scored)]
        unlisted = (*self.unlisted, *more["method"].unique())
        return replace(self, scores=pd.concat([self.scores, more]), unlisted=unlisted)

    @cached_property
    def _scored(self) -> list[str]:
        return list(self.scores["method"].unique())
