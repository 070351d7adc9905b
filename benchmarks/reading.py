"""A million gzipped lines in Amazon's 2014 layout, and the DTW feature, each beside its peer."""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from dtaidistance import dtw

from benchmarks.timing import best_of, python, race, require
from earlyrev import simulate
from earlyrev.affinity.curves import intensity
from earlyrev.affinity.features import evolution_distance
from earlyrev.affinity.panel import Panel
from earlyrev.logs.simulator import Marketplace

OURS = """import sys, earlyrev
log = earlyrev.read_log(sys.argv[1], text={text})
print(len(log), len(log.users), int(log["rating"].sum(dtype=float)))"""
PANDAS = """import sys, pandas
log = pandas.read_json(sys.argv[1], lines=True, dtype={"reviewerID": str, "asin": str})
print(len(log), log["reviewerID"].nunique(), int(log["overall"].sum()))"""


def run(raw: Path) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        path = amazon_lines(Path(folder))
        python("-c", OURS.format(text=True), path)  # compiles, and warms the file cache for both
        theirs, rows = min(python("-c", PANDAS, path) for _ in range(2)), []
        for job, text in (
            ("Read a million Amazon reviews", True),
            ("The same, skipping text", False),
        ):
            ours = min(python("-c", OURS.format(text=text), path) for _ in range(2))
            require(ours.output == theirs.output, "reviews, users or stars")
            check = f"same totals; {ours.peak_gb:.2f} GB against {theirs.peak_gb:.2f} GB"
            rows.append(race(job, "pandas.read_json", theirs.seconds, ours.seconds, 3, check))
    return pd.DataFrame([*rows, dtw_feature()])


def amazon_lines(folder: Path) -> Path:
    """Simulated reviews with every field of the real files, and about a hundred words each."""
    Marketplace(1_000_000, users=200_000, products=50_000, weeks=940).write(folder)
    path = folder / "reviews_Simulated.json.gz"
    with gzip.open(path, "wt", compresslevel=6) as file:
        for batch in pq.ParquetFile(folder / "reviews.parquet").iter_batches():
            rows = batch.to_pandas(date_as_object=False)
            texts = rows["text"].tolist()
            for i, row in enumerate(rows.itertuples()):
                review = {
                    "reviewerID": row.user,
                    "asin": row.product,
                    "reviewerName": row.user,
                    "helpful": [row.helpful_yes, row.helpful_total],
                    "reviewText": ". ".join([texts[i], texts[i - 2000], texts[i - 4000]]),
                    "overall": row.rating,
                    "summary": row.text[:30],
                    "unixReviewTime": int(row.time.timestamp()),
                    "reviewTime": row.time.strftime("%m %d, %Y"),
                }
                file.write(json.dumps(review) + "\n")
    return path


def dtw_feature() -> dict:
    """Our feature, from counts to distances, against the C routine on curves made beforehand."""
    panel = Panel.from_log(simulate(600_000, products=5000, weeks=520, text=False))
    ours = best_of(lambda: evolution_distance(panel, 4), 7)
    found, blocks = evolution_distance(panel, 4), []
    for members in panel.products.groupby("category").indices.values():
        leader = members[found[members].argmin()]
        blocks.append((members, intensity(panel, np.append(leader, members))))

    def c_routine() -> list:
        band = {"window": 5, "use_pruning": False, "compact": True, "use_c": True}
        return [dtw.distance_matrix(c, block=((0, 1), (1, len(c))), **band) for _, c in blocks]

    gap = max(np.abs(found[m] - d).max() for (m, _), d in zip(blocks, c_routine(), strict=True))
    require(gap < 1e-9, "DTW distances")
    job, peer = "DTW feature, 5,000 products by 520 weeks", "dtaidistance's C routine"
    return race(job, peer, best_of(c_routine, 7), ours, 2, "same distances")
