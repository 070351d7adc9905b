"""The one container that every analysis starts from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from earlyrev.logs._readers import build, saved
from earlyrev.logs._readers.columns import REVIEWS, Columns
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.request import Request, Where, parse_scale, parse_where
from earlyrev.logs.days import to_date


@dataclass(frozen=True, eq=False, repr=False)
class ReviewLog(Contents):
    """Reviews and their products, checked, coded as integers and sorted.

    Make one with :func:`earlyrev.read_log` or :meth:`from_frame`.

    Attributes:
        reviews: One row a review, sorted by product, day and user. Always `user`, `product`
            (int32 codes), `day` (int32, UTC days since 1970) and `rating` (float32). Where the
            log has them: `helpful_yes`, `helpful_total`, `length` (words, NaN for no text),
            `text_hash` (0 for no text) and
            `text_similarity` (mean TF-IDF cosine with the user's other reviews).
        products: Row i describes product code i: `product` (its id), `title`, `category`
            (its one label), `categories` (all of its labels, joined by "|"), `brand` and `parent`
            (the id of the variant that stands for it), each empty where there is none.
        users: Entry i is the id of user code i. Codes follow the sorted ids.
        window: The first and last day of observation, inclusive.
        rating_scale: The lowest and highest possible rating.
        name: What figures and messages call the log.
        set_aside: How many unusable rows were left out when reading, by reason.
        reading: Which `columns` were read and which `ignored`, the `products_file`, and `notes`.

    Example:
        >>> from earlyrev import simulate
        >>> log = simulate(500)
        >>> int(log.count("product").sum()) == len(log["rating"]) == 500
        True
    """

    @staticmethod
    def from_frame(
        reviews: pd.DataFrame,
        products: pd.DataFrame | None = None,
        *,
        columns: Columns = None,
        where: Where = None,
        rating_scale: str | tuple[float, float] | None = None,
        name: str = "log",
    ) -> ReviewLog:
        """A log from your own tables, checked as a file would be.

        Args:
            reviews: `user`, `product`, `rating` and `time`, and optionally `helpful_yes`,
                `helpful_total` and `text`. Other numeric columns are kept.
            products: `product`, with `title`, `category` or both.
            columns: The headers to use, as in "user=Kunde,time=Datum".
            where: The rows to keep, as in "status=live".
            rating_scale: As in "0-10" or (0, 10). By default 1-5, or 0.5-5 if a rating is 0.5.
            name: What figures and messages call the log.

        Returns:
            The log.

        Example:
            >>> rows = {"user": ["ann", "bob"], "product": "lamp", "rating": [5, 3]}
            >>> log = ReviewLog.from_frame(pd.DataFrame(rows).assign(time="2024-01-13"))
            >>> log.to_frame()["user"].tolist()
            ['ann', 'bob']
        """
        request = Request(
            name, REVIEWS.told(columns), parse_scale(rating_scale), where=parse_where(where)
        )
        return ReviewLog(**vars(build.from_frame(reviews, products, request)))

    def save(self, folder: str | Path) -> None:
        """Write reviews.parquet and products.parquet, which `read_log(folder)` opens again.

        Args:
            folder: Where to write. No file in it is replaced, other than a saved log's.

        Example:
            >>> from earlyrev import read_log, simulate
            >>> simulate(500).save("saved")
            >>> len(read_log("saved"))
            500
        """
        saved.save(self, Path(folder))

    def __len__(self) -> int:
        return len(self.reviews)

    def __getitem__(self, column: str) -> np.ndarray:
        """One column of `reviews` as a read-only array."""
        return self.reviews[column].to_numpy()

    def __contains__(self, column: str) -> bool:
        return column in self.reviews

    def __repr__(self) -> str:
        users, products = (np.count_nonzero(self.count(key)) for key in ("user", "product"))
        return (
            f"{self.name}: {len(self):,} reviews by {users:,} users of {products:,} products, "
            f"{to_date(self.window[0])} to {to_date(self.window[1])}"
        )

    def count(self, key: str) -> np.ndarray:
        """The number of reviews of each "user" or "product" code."""
        size = len(self.users) if key == "user" else len(self.products)
        return np.bincount(self[key], minlength=size)

    def mean(self, key: str, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The mean of one value a review, for each "user" or "product" code; NaN if it has none."""
        size = len(self.users) if key == "user" else len(self.products)
        total = np.bincount(self[key], values if weights is None else values * weights, size)
        with np.errstate(invalid="ignore"):
            return total / np.bincount(self[key], weights, size)

    def offsets(self) -> np.ndarray:
        """Product code p has the rows ``offsets[p]:offsets[p + 1]``."""
        return np.append(0, self.count("product").cumsum())

    def reviewed_products(self) -> pd.DataFrame:
        """The rows of `products` that still have a review."""
        return self.products[self.count("product") > 0]

    def categories(self) -> tuple[np.ndarray, pd.Index]:
        """A category code for each product code, and the sorted names that the codes stand for."""
        return pd.factorize(self.products["category"], sort=True)

    def where(self, keep: np.ndarray) -> ReviewLog:
        """The reviews that `keep` marks. Codes and the window stay as they are."""
        return replace(self, reviews=self.reviews[keep].reset_index(drop=True))

    def assign(self, **columns: np.ndarray) -> ReviewLog:
        """The same log with more columns in `reviews`."""
        return replace(self, reviews=self.reviews.assign(**columns))

    def before(self, day: int) -> ReviewLog:
        """The log as it stood when `day` began. Codes stay as they are."""
        window = (self.window[0], min(self.window[1], day - 1))
        return replace(self.where(self["day"] < day), window=window)

    def stars(self) -> np.ndarray:
        """Ratings on a five-star scale."""
        return self["rating"] if self.rating_scale[1] == 5 else 1 + 4 * self.unit_ratings()

    def unit_ratings(self) -> np.ndarray:
        """Ratings moved onto [0, 1]."""
        low, high = self.rating_scale
        return (self["rating"] - np.float32(low)) / np.float32(high - low)
