"""What the readers find in a file."""

from dataclasses import dataclass, field

import pandas as pd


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

    def to_frame(self) -> pd.DataFrame:
        """The reviews with ids in place of codes, and dates (`time`) in place of `day`."""
        reviews = self.reviews
        return reviews.assign(
            user=self.users.array.take(reviews["user"].to_numpy()),
            product=self.products["product"].array.take(reviews["product"].to_numpy()),
            day=reviews["day"].to_numpy().astype("datetime64[D]").astype("datetime64[s]"),
        ).rename(columns={"day": "time"})
