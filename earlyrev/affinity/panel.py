"""A log cut into whole time slots, and each product's affinity in them (Sections 1 and 2)."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from earlyrev.affinity.settings import RankSettings
from earlyrev.errors import NotEnoughData
from earlyrev.logs.days import to_date
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog
from earlyrev.parallel import Once

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Panel:
    """Users' first ratings of products, in slots of equal length. Make one with :meth:`from_log`.

    Products are numbered in the order of their first rating. Those known at any moment are
    therefore the first so many, and keep their numbers as the log grows.

    Attributes:
        reviews: `user`, `product` (its number), `day` (counted from `start`) and `rating`, by day.
        products: Row i describes product i: `product` (its id), `title`, `category`,
            `categories`, `first_day` and `first_slot`. Variants are one product.
        start: The first day of slot 0, in days since 1970.
        slot_days: The length of a slot.
        padding: How many days of slot 0 came before the log began.
        missing: The part of the last day that had not yet passed when the log was saved.
    """

    reviews: pd.DataFrame
    products: pd.DataFrame
    start: int
    slot_days: int
    _all_counts: csr_array
    _memos: tuple[Once, ...]
    padding: int = 0
    missing: float = 0.0

    @classmethod
    def from_log(
        cls,
        log: ReviewLog,
        slot_days: int = 7,
        first_weekday: int | None = 0,
        top: int | None = None,
    ) -> Panel:
        """Cut `log` into whole slots.

        Args:
            log: The reviews. Only a user's first of each product counts.
            slot_days: The length of a slot.
            first_weekday: Slots are counted from the log's first such day, 0 for Monday. With
                None they are counted back from its last day, and no day is left out.
            top: Keep only this many of the most rated products, a choice made in hindsight.

        Returns:
            The panel. Days before the first whole slot and after the last are left out.

        Example:
            >>> import pandas as pd
            >>> from earlyrev import ReviewLog
            >>> days = ["2024-01-01", "2024-01-03", "2024-01-14"]
            >>> rows = {"user": ["ann", "bob", "cy"], "product": "lamp", "rating": 5, "time": days}
            >>> Panel.from_log(ReviewLog.from_frame(pd.DataFrame(rows))).counts.toarray().tolist()
            [[2, 1]]
        """
        RankSettings(slot_days, first_weekday or 0, top)  # checks them
        first, last = log.window
        if first_weekday is None:
            start = first - (first - last - 1) % slot_days
        else:
            start = first + (first_weekday - to_date(first).weekday()) % 7
        end = start + (last + 1 - start) // slot_days * slot_days
        log = first_reviews(log)
        log = log.where((log["day"] >= start) & (log["day"] < end))
        if not len(log) or last + 1 - first < slot_days:
            raise NotEnoughData(
                f"No rating from {to_date(first)} to {to_date(last)} falls in a whole "
                f"{slot_days}-day slot. Use a longer log or a smaller `slot_days`."
            )
        codes, first_day = _catalogue(log, top)
        start += int(first_day[0] - start) // slot_days * slot_days
        number = np.full(len(log.products), -1, np.int32)
        number[codes] = np.arange(len(codes))
        rows = np.flatnonzero(number[log["product"]] >= 0)
        rows = rows[np.argsort(log["day"][rows].astype(np.uint16), kind="stable")]
        product, day = number[log["product"][rows]], log["day"][rows] - np.int32(start)
        shape = len(codes), (end - start) // slot_days
        counts = csr_array((np.ones(len(rows), np.int32), (product, day // slot_days)), shape=shape)
        products = log.products.iloc[codes].reset_index(drop=True)
        return cls(
            pd.DataFrame({"user": log["user"][rows], "product": product, "day": day}).assign(
                rating=log["rating"][rows]
            ),
            products.assign(
                first_day=first_day - start, first_slot=(first_day - start) // slot_days
            ),
            start,
            slot_days,
            counts,
            tuple(Once() for _ in range(shape[1])),
            max(first - start, 0),
        )

    def __getitem__(self, column: str) -> np.ndarray:
        """One column of `reviews` as a read-only array."""
        if column not in self._columns:
            self._columns[column] = self.reviews[column].to_numpy()
        return self._columns[column]

    def __repr__(self) -> str:
        return (
            f"{len(self.reviews):,} first ratings of {self.n_products:,} products in "
            f"{self.n_slots:,} slots of {self.slot_days} days, from {self.date(0)}"
        )

    @property
    def n_products(self) -> int:
        """How many products have been rated."""
        return len(self.products)

    @property
    def n_slots(self) -> int:
        """How many slots there are, which is also the number of the slot to forecast."""
        return len(self._memos)

    @cached_property
    def counts(self) -> csr_array:
        """The affinities, as a sparse matrix of products by slots."""
        return self._all_counts[: self.n_products, : self.n_slots]

    @property
    def first_target(self) -> int:
        """The first slot that has a whole one before it."""
        return 1 + (self.padding > 0)

    def date(self, slot: int) -> date:
        """The day on which a slot begins."""
        return to_date(self.start + slot * self.slot_days)

    def known(self, slot: int) -> int:
        """How many products were rated before `slot` began."""
        return int(self._first_slots.searchsorted(slot))

    def affinity(self, slot: int) -> np.ndarray:
        """The new ratings :math:`a_i^t` in one slot, for each product rated by its end."""
        self._check(slot)
        rows = slice(self._first_row(slot), self._first_row(slot + 1))
        return np.bincount(self["product"][rows], minlength=self.known(slot + 1))

    def daily(self, products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """New ratings and their mean (NaN if none), as two matrices of `products` by days."""
        shape = len(products), self.n_slots * self.slot_days
        row = np.full(self.n_products, -1)
        row[products] = np.arange(len(products))
        keep = row[self["product"]] >= 0
        cell = row[self["product"][keep]] * shape[1] + self["day"][keep]
        count = np.bincount(cell, minlength=shape[0] * shape[1])
        total = np.bincount(cell, self["rating"][keep], minlength=len(count))
        return count.reshape(shape), (total / np.where(count, count, np.nan)).reshape(shape)

    def most_rated(self) -> np.ndarray:
        """All products, the most rated first and the older of two equals before the younger."""
        return np.argsort(-self.counts.sum(axis=1), kind="stable")

    def titles(self, products: np.ndarray) -> np.ndarray:
        """What to call products: by title, or by id where there is none."""
        rows = self.products.iloc[products]
        return np.where(rows["title"] != "", rows["title"], rows["product"].astype(str))

    def before(self, slot: int) -> Panel:
        """The panel as it stood when `slot` began: no later rating, product or result is in it."""
        if slot == self.n_slots:
            return self
        self._check(slot)
        known = self.known(slot)
        return replace(
            self,
            reviews=self.reviews.iloc[: self._first_row(slot)],
            products=self.products.iloc[:known],
            _memos=self._memos[:slot],
            missing=0.0,
        )

    def as_of(self, slot: int, compute: Callable[..., T], *options: Hashable) -> T:
        """``compute(the panel at the end of slot, *options)``, worked out only once.

        A rolling backtest asks for the same slot's features many times, for several methods.
        """
        self._check(slot)
        return self._memos[slot](
            (compute, *options), lambda: compute(self.before(slot + 1), *options)
        )

    def require(self, slots: int, purpose: str) -> None:
        """Refuse, in the name of `purpose`, unless there are that many slots."""
        if self.n_slots < slots:
            raise NotEnoughData(
                f"{purpose} needs {slots} whole {self.slot_days}-day slots, and the log has "
                f"{self.n_slots}. Use a longer log or a smaller `slot_days`."
            )

    # A backtest reads these thousands of times, and pandas takes longer to find one than to use it.
    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        return {}

    @cached_property
    def _first_slots(self) -> np.ndarray:
        return self.products["first_slot"].to_numpy()

    def _first_row(self, slot: int) -> int:
        return int(self["day"].searchsorted(np.int32(slot * self.slot_days)))

    def _check(self, slot: int) -> None:
        if slot not in range(self.n_slots):
            raise IndexError(f"The panel has slots 0 to {self.n_slots - 1}, and no slot {slot}.")


def describe(panel: Panel) -> pd.DataFrame:
    """Table 1: the size of the data, in one row."""
    sizes = {
        "products": panel.n_products,
        "categories": len(set(panel.products["category"].unique()) - {""}),
        "ratings": len(panel.reviews),
        "users": panel.reviews["user"].nunique(),
        "slots": panel.n_slots,
    }
    return pd.DataFrame([sizes])


def _catalogue(log: ReviewLog, top: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the products to keep and the days of their first ratings, oldest first."""
    totals = log.count("product")
    codes = np.flatnonzero(totals)
    first_day = log["day"][(np.cumsum(totals) - totals)[codes]]
    # Ties are drawn by a lot that neither the ids' order nor any later product can change.
    lot = pd.util.hash_array(log.products["product"].iloc[codes].to_numpy(dtype=object))
    kept = np.lexsort((lot, -totals[codes]))[:top]
    kept = kept[np.lexsort((lot[kept], first_day[kept]))]
    return codes[kept], first_day[kept]
