"""A product as a ranker sees it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from earlyrev.logs.spelling import product_labels


class Launch(NamedTuple):
    """All that is known of a product when `day` begins. Unknown text is empty.

    `labels` are all of its categories. `reviewers` are the codes of any who have already written,
    in order. The paper's methods read the title and the one `category` at most.
    """

    title: str
    category: str
    day: int
    labels: tuple[str, ...] = ()
    brand: str = ""
    reviewers: tuple[int, ...] = ()


def launches(products: pd.DataFrame, days: ArrayLike) -> list[Launch]:
    """A launch for each row of a table like a log's `products`, on one day or each on its own."""
    rows = products[["title", "category", "categories", "brand"]].to_numpy()
    return [
        Launch(title, category, int(day), tuple(product_labels(category, categories)), brand)
        for (title, category, categories, brand), day in zip(
            rows, np.broadcast_to(days, len(rows)), strict=True
        )
    ]
