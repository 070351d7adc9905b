"""From Parquet through Section 4, at growing sizes and with one huge product or user."""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import earlyrev, python
from earlyrev import read_log, simulate
from earlyrev.reviewers.study import ReviewerStudy

# Amazon's 2014 data has 142.8 million reviews by 21 million users of 9.4 million products.
SIZES = (1_000_000, 10_000_000, 142_800_000)
SECTIONS_3_AND_4 = (
    "early_counts",
    "category_bins",
    "stage_means",
    "early_gaps",
    "popularity_by_rating",
    "popularity_by_helpfulness",
)


def run(raw: Path) -> pd.DataFrame:
    rows = []
    for reviews in SIZES:
        with TemporaryDirectory() as folder:
            users, products = (int(reviews * n / 142.8) for n in (21, 9.4))
            size = ("--reviews", reviews, "--users", users, "--products", products, "--weeks", 940)
            earlyrev("simulate", *size, "--no-text", "--out", folder)
            run = python("-m", __name__, folder)
        rows.append({"reviews": reviews, "seconds": run.seconds, "peak_gb": run.peak_gb})
        rows[-1] |= json.loads(run.output)
        print(rows[-1], flush=True)
    return pd.DataFrame(rows)


def skew(raw: Path) -> pd.DataFrame:
    """The same log with one product or one user of growing size added, through two commands."""
    base, rng, rows = (
        simulate(100_000, users=60_000, products=25_000, text=False),
        np.random.default_rng(0),
        [],
    )
    frame = base.to_frame()
    extras = [("nothing", 0), *(("one product", n) for n in (12_500, 25_000, 50_000))]
    for what, n in [*extras, *(("one user", n) for n in (5000, 10_000, 20_000))]:
        extra = frame.sample(n, random_state=0)
        if what == "one product":
            days = pd.to_timedelta(rng.integers(100, 900, n), unit="D")
            users = rng.choice(base.users, n, replace=n > len(base.users))
            extra = extra.assign(product="giant", user=users, time=frame["time"].min() + days)
        else:
            # Within 400 days, or the reader would take this user for many people.
            days = pd.to_timedelta(rng.integers(100, 500, n), unit="D")
            extra = frame.drop_duplicates("product").head(n)
            extra = extra.assign(user="giant", time=frame["time"].min() + days)
        with TemporaryDirectory() as folder:
            pd.concat([frame, extra]).to_parquet(Path(folder, "reviews.parquet"))
            base.products.to_parquet(Path(folder, "products.parquet"))
            loose = ("--min-reviews", 1, "--min-evaluated", 1, "--all-lifetimes", "--spam-share", 0)
            runs = {
                "section4_s": python("-m", __name__, folder),
                "table4_s": earlyrev("evaluate", "reviewers", folder, *loose),
            }
        seconds = {name: run.seconds for name, run in runs.items()}
        rows.append(
            {"added": what, "reviews": len(extra), **seconds, "peak_gb": runs["table4_s"].peak_gb}
        )
        print(rows[-1], flush=True)
    return pd.DataFrame(rows)


def section_4(folder: str) -> dict[str, float]:
    """The seconds that each step takes."""
    clock = [time.perf_counter()]
    study = ReviewerStudy(read_log(folder))
    clock.append(time.perf_counter())
    staged = len(study.staged)
    clock.append(time.perf_counter())
    for table in SECTIONS_3_AND_4:
        getattr(study, table)
    clock.append(time.perf_counter())
    steps = dict(zip(("read_s", "prepare_s", "section4_s"), np.diff(clock).tolist(), strict=True))
    return steps | {"staged": staged}


if __name__ == "__main__":
    print(json.dumps(section_4(sys.argv[1])))
