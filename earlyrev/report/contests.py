"""Our models against their strongest rivals, summed up over the logs."""

import numpy as np
import pandas as pd

from earlyrev.stats import Estimate


def strongest(contest: pd.DataFrame, ours: str = "scout") -> pd.DataFrame:
    """From a benchmark's table, each log's best other method, with `ours` as a column."""
    rivals = contest[~contest["method"].str.startswith(ours)]
    best = rivals.loc[rivals.groupby("log", sort=False)["value"].idxmax()]
    return best.assign(ours=best["value"] + best["lead"])


def over_logs(rows: pd.DataFrame, column: str) -> tuple[float, float, float]:
    """The mean `lead` of one row a log, or their geometric mean `ratio`, and its 95% interval.

    The interval is for these logs, from each one's own `error`, and not for logs in general.
    """
    there, back = (np.log, np.exp) if column == "ratio" else (np.asarray, np.asarray)
    errors = rows["error"].to_numpy()
    # Satterthwaite's degrees of freedom, as if each error came from eight cuts or blocks.
    freedom = 7 * (errors @ errors) ** 2 / (errors**4).sum()
    mean = Estimate(
        float(there(rows[column]).mean()), np.sqrt(errors @ errors) / len(rows), freedom
    )
    value, low, high = back(list(mean.row().values())).tolist()
    return value, low, high
