"""The logs that the benchmarks share, as arguments to a command. A simulated one is drawn once."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import earlyrev
from earlyrev import ReviewLog
from earlyrev.paths import ROOT
from earlyrev.replication.recording.real_logs import REAL_LOGS

FOLDER = ROOT / "_build" / "benchmarks"
AMAZON = {"reviews": 142_800_000, "users": 21_000_000, "products": 9_000_000, "weeks": 940}


def simulated(reviews: int, shape: str = "sparse", **sizes: int) -> Path:
    """The folder of a simulated log without text."""
    options = {"reviews": reviews, "shape": shape, **sizes}
    folder = FOLDER / "-".join(f"{name}-{value}" for name, value in options.items())
    if not (folder / "reviews.parquet").exists():
        flags = [f"--{name}={value}" for name, value in options.items()]
        earlyrev("simulate", *flags, "--no-text", "--out", folder)
    return folder


def yelpzip(raw: Path) -> list:
    """Empty if its file is not under `raw`."""
    real = REAL_LOGS["yelpzip"]
    path = real.paths(raw.resolve())[0]
    return [path, "--columns", real.options["columns"]] if path.exists() else []


def real_logs(raw: Path, titled: bool = False) -> Iterator[ReviewLog]:
    """Each real log that is under `raw`."""
    for real in REAL_LOGS.values():
        if all(path.exists() for path in real.paths(raw)):
            yield real.read(raw, titled=titled)
        else:
            print(f"Skipped {real.name}: its files are not under {raw}")
