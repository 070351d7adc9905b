"""What the readers find in a file."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd


@dataclass(frozen=True)
class Reading:
    """How a log's files were understood.

    Attributes:
        columns: The file's header for each of our names.
        ignored: The file's other headers.
        products_file: The name of the products file that was used, if any.
        product_columns: Its header for each of our names.
        matched: How many of the reviewed products it lists.
        notes: What the user should know, in sentences.
    """

    columns: dict[str, str] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    products_file: str = ""
    product_columns: dict[str, str] = field(default_factory=dict)
    matched: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """The fields of a :class:`~earlyrev.ReviewLog`, which describes them."""

    reviews: pd.DataFrame
    products: pd.DataFrame
    users: pd.Index
    window: tuple[int, int]
    rating_scale: tuple[float, float] = (1, 5)
    name: str = "log"
    set_aside: dict[str, int] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)

    def noting(self, *notes: str, **facts: Any) -> Self:
        """The same, with more `notes` and `facts` in its `reading`."""
        notes = (*self.reading.notes, *notes)
        return replace(self, reading=replace(self.reading, notes=notes, **facts))

    def to_frame(self) -> pd.DataFrame:
        """The reviews with ids in place of codes, and dates (`time`) in place of `day`."""
        reviews = self.reviews
        return reviews.assign(
            user=self.users.array.take(reviews["user"].to_numpy()),
            product=self.products["product"].array.take(reviews["product"].to_numpy()),
            day=reviews["day"].to_numpy().astype("datetime64[D]").astype("datetime64[s]"),
        ).rename(columns={"day": "time"})
