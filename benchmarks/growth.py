"""Every command and every study's table at two sizes, on a shape that nothing was tuned to."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import best_of, earlyrev
from earlyrev import NotEnoughData, ReviewLog, read_log, simulate
from earlyrev.affinity import RankSettings, RankStudy
from earlyrev.ours import ForecastStudy
from earlyrev.reviewers import ReviewerStudy

SIZES = (300_000, 3_000_000)


def awkward(reviews: int) -> ReviewLog:
    """Ten years, 20 reviews a product, 300 category paths, brands, one giant product and user."""
    rng = np.random.default_rng(1)
    plain = simulate(
        reviews,
        users=reviews // 3,
        products=reviews // 20,
        weeks=520,
        text=False,
        seed=7,
        shape="sparse",
    )
    frame, products = plain.to_frame(), plain.products[["product", "title", "category"]]
    shelf, maker = (
        pd.Series(rng.integers(n, size=len(products))).astype("str")
        for n in (50, len(products) // 30)
    )
    path = products["category"] + " > " + products["category"] + " shelf " + shelf
    frame.loc[rng.choice(len(frame), reviews // 50, replace=False), "product"] = frame[
        "product"
    ].iloc[0]
    # Within 400 days, or the reader would take this user for many people.
    late = frame[frame["time"] > frame["time"].max() - pd.Timedelta(days=400)]
    frame.loc[late.drop_duplicates("product").index[: reviews // 200], "user"] = "giant"
    return ReviewLog.from_frame(frame, products.assign(category=path, brand="Maker " + maker))


def commands(log: ReviewLog, folder: Path) -> Iterator[tuple[str, float]]:
    log.products.tail(200).drop(columns="category").to_csv(folder / "new.csv", index=False)
    jobs = {
        "inspect": [],
        "evaluate reviewers": [],
        "evaluate reviewers --protocol launch": [],
        "evaluate reviewers --protocol wave": [],
        "evaluate ranks": [],
        "invite --title": ["Golden Kettle"],
        "invite --no-backtest --new": [folder / "new.csv"],
        "invite --product": [log.products["product"].iloc[100]],
        "forecast": [],
    }
    for command, more in jobs.items():
        yield command, earlyrev(*command.split(), *more, folder / "log").seconds


def tables(log: ReviewLog) -> Iterator[tuple[str, float]]:
    """In order, so work that tables share is charged to the first."""
    ours = RankSettings(models=("ewma", "tide"), backtest_slots=10)
    for study in (ReviewerStudy(log), RankStudy(log), ForecastStudy(log, ours)):
        for name in study.TABLES:
            start = time.perf_counter()
            try:
                getattr(study, name)
            except NotEnoughData:
                continue
            yield f"{type(study).__name__}.{name}", time.perf_counter() - start


def run(raw: Path) -> pd.DataFrame:
    rows = [("help", 0, best_of(lambda: earlyrev("--help"), 5))]
    list(tables(simulate(6000, text=False)))  # fills numba's cache
    for reviews in SIZES:
        with TemporaryDirectory() as folder:
            awkward(reviews).save(Path(folder, "log"))
            log = read_log(Path(folder, "log"))
            for timed in (commands(log, Path(folder)), tables(log)):
                for job, seconds in timed:
                    rows.append((job, reviews, seconds))
                    print(rows[-1], flush=True)
    return pd.DataFrame(rows, columns=["job", "reviews", "seconds"])
