"""Repeat reviews, which both papers leave out, and the copies that variants carry."""

from dataclasses import replace

import numpy as np
import pandas as pd

from earlyrev.compiling import compiled
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.spelling import SEPARATOR, labels


def first_reviews(log: ReviewLog) -> ReviewLog:
    """Keep each user's earliest review of each product, with variants as one product.

    Variants' reviews move to their `parent`, which gains their categories. Codes stay as they are.
    """
    variants = np.flatnonzero(log.products["parent"] != "")
    if not len(variants):
        return log.where(_is_first(log["user"], log["product"], len(log.users)))
    parent = np.arange(len(log.products), dtype=np.int32)
    found = pd.Index(log.products["product"]).get_indexer(log.products["parent"].iloc[variants])
    parent[variants] = np.where(found < 0, variants, found)
    in_family = np.bincount(parent)[parent] > 1
    rows = _merged_order(log, parent, in_family)
    product = parent[log["product"][rows]]
    first = _is_first(log["user"][rows], product, len(log.users))
    reviews = log.reviews.take(rows[first]).reset_index(drop=True).assign(product=product[first])
    return replace(log, reviews=reviews, products=_merged_products(log.products, parent, in_family))


def _merged_order(log: ReviewLog, parent: np.ndarray, in_family: np.ndarray) -> np.ndarray:
    """The rows by parent, day and user, with the parent's own copy of a review first."""
    moves = in_family[log["product"]]
    moved = np.flatnonzero(moves)
    product, day, user = (log[column][moved] for column in ("product", "day", "user"))
    moved = moved[np.lexsort((parent[product] != product, user, day, parent[product]))]
    rows = np.append(np.flatnonzero(~moves), moved)
    # A stable sort merges the two sorted runs in one pass.
    return rows[np.argsort(parent[log["product"][rows]], kind="stable")]


def _merged_products(
    products: pd.DataFrame, parent: np.ndarray, in_family: np.ndarray
) -> pd.DataFrame:
    """Each parent with its family's labels, and a variant's title or category if it has none."""
    codes = np.flatnonzero(in_family)
    codes = codes[np.argsort(parent[codes] != codes, kind="stable")]
    members = products.iloc[codes][["title", "category", "categories"]]
    whole = members.where(members != "").groupby(parent[codes]).first().fillna("")
    joined: dict[int, str] = {}
    for code, categories in zip(
        parent[codes].tolist(), members["categories"].tolist(), strict=True
    ):
        joined[code] = SEPARATOR.join(labels(joined.get(code, ""), categories))
    whole["categories"] = pd.Series(joined, dtype=str)
    merged = products.assign(parent="")
    merged.update(whole)
    return merged


@compiled()
def _is_first(user: np.ndarray, product: np.ndarray, n_users: int) -> np.ndarray:
    last_product = np.full(n_users, -1, np.int32)
    first = np.empty(len(user), np.bool_)
    for row in range(len(user)):
        first[row] = last_product[user[row]] != product[row]
        last_product[user[row]] = product[row]
    return first
