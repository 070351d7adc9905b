"""The seven real logs: where their files lie under a folder of raw data, and how each is read."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log


@dataclass(frozen=True)
class RealLog:
    """One log's files in its own folder, and the other arguments to :func:`~earlyrev.read_log`.

    Attributes:
        with_text: Another file of the same reviews, fewer, but with their votes and text.
        titled_until: The day after which new products lack titles.
    """

    name: str
    reviews: str
    products: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    with_text: str | None = None
    titled_until: str | None = None

    def paths(self, raw: Path) -> list[Path]:
        """The files that must be there."""
        names = (self.reviews, self.products, self.with_text)
        return [raw / self.name / name for name in names if name]

    def checksums(self, raw: Path) -> dict[str, str]:
        """The SHA-256 of each file."""
        return {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in self.paths(raw)
        }

    def read(self, raw: Path, *, titled: bool = False) -> ReviewLog:
        """The log; if `titled`, only as far as its titles go."""
        until = self.titled_until if titled else None
        return self._read(raw, self.reviews, until=until, **self.options)

    def read_with_text(self, raw: Path) -> ReviewLog:
        """The part of the log that has votes and text, if any part has."""
        return self._read(raw, self.with_text) if self.with_text else self.read(raw)

    def _read(self, raw: Path, reviews: str, **options: Any) -> ReviewLog:
        products = raw / self.name / self.products if self.products else None
        return read_log(raw / self.name / reviews, products=products, name=self.name, **options)


REAL_LOGS = {
    log.name: log
    for log in (
        RealLog(
            "amazon-music",
            "ratings.csv.gz",
            "meta_Digital_Music.json.gz",
            {"columns": "user,product,rating,time"},
            with_text="reviews_Digital_Music_5_head.json.gz",
            titled_until="2006-12-31",
        ),
        RealLog(
            "amazon-toys", "ratings.csv.gz", "meta.json.gz", {"columns": "user,product,rating,time"}
        ),
        RealLog("amazon-instruments", "Musical_instruments_reviews.csv.zip"),
        RealLog("ciao", "rating_with_timestamp.mat"),
        RealLog("yelpzip", "metadata.gz", options={"columns": "user,product,rating,label,time"}),
        RealLog("movietweetings", "ratings.dat", "movies.dat", {"rating_scale": "0-10"}),
        RealLog("steam", "reviews.csv.gz", "products.csv", {"rating_scale": "0-1"}),
    )
}
