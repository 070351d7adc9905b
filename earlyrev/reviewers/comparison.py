"""Section 6.4: from scores for each product to Table 4, with intervals and paired tests."""

from collections.abc import Sequence

import pandas as pd

from earlyrev import stats


class Comparison:
    """Scores of several methods on the same products: one row for each method and product.

    Beside the `metrics`, "mean" is their mean on each product.
    """

    def __init__(self, scores: pd.DataFrame, metrics: Sequence[str], seed: int = 0) -> None:
        self.methods, self.metrics, self.seed = list(scores["method"].unique()), metrics, seed
        scores = scores.assign(mean=scores[list(metrics)].mean(axis=1))
        self.wide = scores.pivot(index="product", columns="method")

    def mean(self, method: str, metric: str) -> stats.Estimate:
        """The mean over products. RCCP pools the pairs of all products, as Eq. 5 does."""
        return self.average(self.wide[metric, method], metric)

    def difference(self, method: str, other: str, metric: str) -> stats.Estimate:
        """`method` minus `other`, paired by product."""
        return self.average(self.wide[metric, method] - self.wide[metric, other], metric)

    def average(self, values: pd.Series, metric: str) -> stats.Estimate:
        """The mean of one value for each product, weighted as `metric` is."""
        weights = self.wide["pairs"].iloc[:, 0] if metric == "RCCP" else 1.0
        return stats.mean(values, weights, seed=self.seed)

    def best(self, methods: Sequence[str], metric: str) -> str:
        """Whichever of `methods` scores highest."""
        return max(methods, key=lambda method: self.mean(method, metric).value)

    def table(self, rivals: Sequence[str] = ()) -> pd.DataFrame:
        """`method`, `metric`, `value`, `low` and `high`.

        Where any of `rivals` was run, each row also has its `gain` over the best of them
        (`against`), with an interval and the two-sided `p` of the paired test.
        """
        rivals = [method for method in rivals if method in self.methods]
        best = {metric: self.best(rivals, metric) for metric in self.metrics if rivals}
        rows = []
        for method in self.methods:
            for metric in self.metrics:
                row = {"method": method, "metric": metric, **self.mean(method, metric).row()}
                if best:
                    gain = self.difference(method, best[metric], metric)
                    low, high = gain.interval()
                    row |= {"against": best[metric], "gain": gain.value}
                    row |= {"gain_low": low, "gain_high": high, "p": gain.p_value}
                rows.append(row)
        return pd.DataFrame(rows)
