"""The next slot's top products, with counts, intervals and chances."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.affinity.forecasters import Forecaster, next_scores
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.affinity.settings import FORECASTERS, RankSettings
from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.spelling import Spellings
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.spread import Chart, Outcome, spread
from earlyrev.study import at_least
from earlyrev.top import contenders

CHECKED_SLOTS = 26
"""Counts, intervals and chances come from the model's lists in this many of the latest slots."""
RIVALS = 20  # how many places beyond the list are modelled one by one


def forecast(
    log: ReviewLog,
    k: int = 10,
    model: str | Forecaster = "tide",
    category: str | None = None,
    slot_days: int = 7,
    first_weekday: int = 0,
    seed: int = 0,
) -> pd.DataFrame:
    """The top `k` products of the slot after the log's last whole one, from the whole catalogue.

    The forecast is made as of that slot's first morning, so reviews inside the slot play no part.

    Args:
        log: The reviews so far.
        k: How many products to list.
        model: A forecaster, or its name.
        category: List only products with this among their labels. Ranks and chances are within it.
        slot_days: The length of a slot.
        first_weekday: The day that slots begin, 0 for Monday.
        seed: For the draws behind the chances.

    Returns:
        One row a product: `rank`, `product`, `title`, `expected` new reviews, an 80% interval from
        `low` to `high`, the `chance` of being in the top `k`, `last_rank` (tied products share the
        best of their places) and the `move` up from it. ``attrs`` has the slot's `first` and
        `last` dates.

    Example:
        >>> from earlyrev import simulate
        >>> top = forecast(simulate(4000, weeks=20), k=3)
        >>> top["rank"].tolist(), top.attrs["first"]
        ([1, 2, 3], '2020-05-25')
    """
    at_least("k", k, 1)
    settings = RankSettings(slot_days=slot_days, first_weekday=first_weekday, seed=seed)
    chosen, panel = FORECASTERS.make(model), Panel.from_log(log, slot_days, first_weekday)
    within = _category(panel, category) if category else None
    with threadpool_limits(1, "blas"):
        table = Outlook(chosen, settings, k, within).table(panel).reset_index(drop=True)
    first = panel.date(panel.n_slots)
    table.attrs = {"first": str(first), "last": str(first + pd.Timedelta(days=slot_days - 1))}
    return table


class Category(NamedTuple):
    """A label, and the numbers of the products that carry it, in order."""

    name: str
    products: np.ndarray


@dataclass(frozen=True, eq=False)
class Outlook:
    """One forecaster's top `k`, within a `category` or overall.

    If the forecaster has a true attribute `gives_counts`, its scores are taken as expected counts.
    Otherwise only their order is used.
    """

    model: Forecaster
    settings: RankSettings
    k: int = 10
    category: Category | None = None

    def table(self, panel: Panel) -> pd.DataFrame:
        """The table of :func:`forecast` for the slot after the panel's last, by product number."""
        last = panel.n_slots - 1
        chart, history = panel.as_of(last, self._chart), []
        # Going back, the slots end where the model lacks history or the category has no product.
        with suppress(NotEnoughData):
            for slot in progress.track(range(last, max(last - CHECKED_SLOTS, 0), -1), "Slots"):
                history.append(panel.as_of(slot, self._outcome))
        listed, counts = chart.products[: self.k], panel.affinity(last)
        rivals = np.sort(counts[self._members(panel)])
        last_rank = len(rivals) + 1 - np.searchsorted(rivals, counts[listed], side="right")
        place = np.arange(len(listed)) + 1
        columns = {
            "rank": place,
            "product": panel.products["product"].iloc[listed].to_numpy(),
            "title": panel.titles(listed),
            **spread(chart, history, self.k, self.settings.seed),
            "last_rank": last_rank,
            "move": last_rank - place,
        }
        return pd.DataFrame(columns, index=listed)

    def _chart(self, past: Panel) -> Chart:
        members = self._members(past)
        scores = next_scores(self.model, past, self.settings)[members]
        best = np.flatnonzero(contenders(scores, self.k + RIVALS))
        order = np.argsort(-scores[best], kind="stable")[: self.k + RIVALS]
        head, ranks = best[order], rank(scores[best])[order]
        if getattr(self.model, "gives_counts", False):
            return Chart(members[head], ranks, scores[head])
        # The guess for a place is what that place of the chart has lately been worth.
        worth = np.sort(decay.weighted_count(past, decay.WEEK)[members])[::-1]
        return Chart(members[head], ranks, worth[: len(head)].copy())

    def _outcome(self, panel: Panel) -> Outcome:
        slot, members = panel.n_slots - 1, self._members(panel)
        chart, counts = panel.as_of(slot - 1, self._chart), panel.affinity(slot)
        others = members[(members < panel.known(slot)) & ~np.isin(members, chart.products)]
        return Outcome(chart, counts[chart.products], np.sort(counts[others])[-self.k :].copy())

    def _members(self, panel: Panel) -> np.ndarray:
        if self.category is None:
            return np.arange(panel.n_products)
        members = self.category.products[self.category.products < panel.n_products]
        if not len(members):
            raise NotEnoughData(f"No product in {self.category.name!r} has been rated yet.")
        return members


def _category(panel: Panel, category: str) -> Category:
    spellings = Spellings(panel.products)
    if not spellings.names:
        raise EarlyrevError(
            "No reviewed product has a category. Give `products`, or leave out `category`."
        )
    if not (spelt := spellings.of(category)):
        raise EarlyrevError(
            f"No product reviewed before {panel.date(panel.n_slots)} has the category "
            f"{category!r}. Try {', '.join(map(repr, spellings.near(category)))}."
        )
    return Category(spelt[0], spellings.carrying(*spelt))
