"""Are the simulator's raw users like those of real raw logs?"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.logs import real_logs
from earlyrev import simulate


def run(raw: Path) -> pd.DataFrame:
    real = {log.name: log for log in real_logs(raw) if log.name in ("steam", "yelpzip")}
    drawn = {shape: simulate(600_000, shape=shape, text=False) for shape in ("sparse", "dense")}
    rows = []
    for name, log in (real | drawn).items():
        written = np.sort(log.count("user"))
        rows.append(
            {
                "log": name,
                "users a review": len(written) / len(log),
                "write once": (written == 1).mean(),
                "write twice": (written == 2).mean(),
                "write ten or more": (written >= 10).mean(),
                "reviews by the busiest 1%": written[-len(written) // 100 :].sum() / len(log),
            }
        )
    return pd.DataFrame(rows)
