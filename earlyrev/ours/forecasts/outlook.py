"""The next slot's top products, with counts, intervals and chances."""

from contextlib import suppress
from dataclasses import dataclass, replace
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
from earlyrev.logs.days import to_date
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.spelling import Spellings
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.spread import Chart, Outcome, spread
from earlyrev.study import at_least
from earlyrev.top import contenders, in_top

CHECKED_SLOTS = 26
"""Counts, intervals and chances come from the model's lists in this many of the latest slots."""
RIVALS = 20  # how many places beyond the list are modelled one by one
MOST_TIED = 5  # from a larger tie downwards, places say nothing of a move
SETTLING = 8  # in a log's first slots every product is new


def forecast(
    log: ReviewLog,
    k: int = 10,
    model: str | Forecaster = "tide",
    category: str | None = None,
    slot_days: int = 7,
    first_weekday: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The top `k` products of the slot that begins the day after the log ends, from all of it.

    A last day with far fewer reviews than usual is taken to be unfinished, and counts in part.

    Args:
        log: The reviews so far.
        k: How many products to list.
        model: A forecaster, or its name.
        category: List only products with this among their labels. Ranks and chances are within it.
        slot_days: The length of a slot.
        first_weekday: For calendar weeks, the day that slots begin, 0 for Monday. The slot is then
            the one after the last whole one, and reviews inside it play no part.
        seed: For the draws behind the chances.

    Returns:
        One row a product: `rank`, `product`, `title`, `expected` new reviews, an 80% interval from
        `low` to `high`, the `chance` of being in the top `k`, its `last_count`, its `last_rank`
        (tied products share the best of their places) and the `move` up from the nearest of those
        places, which is missing in or below a tie of more than five. ``attrs`` has the slot's
        `first` and `last` dates, and `notes`.

    Example:
        >>> from earlyrev import simulate
        >>> top = forecast(simulate(4000, weeks=20), k=3)
        >>> top["rank"].tolist(), top.attrs["first"]
        ([1, 2, 3], '2020-05-25')
    """
    at_least("k", k, 1)
    settings = RankSettings(slot_days=slot_days, first_weekday=first_weekday or 0, seed=seed)
    chosen, panel = FORECASTERS.make(model), Panel.from_log(log, slot_days, first_weekday)
    first, end, notes = panel.date(panel.n_slots), to_date(log.window[1]), []
    if first <= end:
        notes.append(f"The reviews from {first} to {end} are inside that slot, and are not used.")
    elif missing := unfinished(panel):
        panel = replace(panel, missing=missing)
        notes.append(
            f"{end} has {1 - missing:.0%} of a usual day's reviews, and is taken to be unfinished."
        )
    outlook = Outlook(chosen, settings, k, _category(panel, category) if category else None)
    with threadpool_limits(1, "blas"):
        table = outlook.table(panel).reset_index(drop=True)
    if len(debuts := outlook.debuts(panel)):
        notes.append(
            f"A product with no earlier review, which no list can hold, made the top {k} in "
            f"{debuts.sum()} of the last {len(debuts)} slots."
        )
    last = first + pd.Timedelta(days=slot_days - 1)
    table.attrs = {"first": str(first), "last": str(last), "notes": notes}
    return table


def unfinished(panel: Panel) -> float:
    """The part of the last day that seems to be missing, by its weekday in four earlier weeks."""
    daily = np.bincount(panel["day"], minlength=panel.n_slots * panel.slot_days)[panel.padding :][
        ::-1
    ]
    usual = np.median(daily[7:29:7]) if len(daily) > 14 else 0
    short = daily[0] < min(0.6 * usual, usual - 3 * np.sqrt(usual))
    return float(1 - max(daily[0], 1) / usual) if short else 0.0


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
        whole = last - (panel.missing > 0)
        # Going back, the slots end where the model lacks history or the category has no product.
        with suppress(NotEnoughData):
            for slot in progress.track(
                range(whole, max(whole - CHECKED_SLOTS, panel.first_target - 1), -1), "Slots"
            ):
                history.append(panel.as_of(slot, self._outcome))
        listed, counts = chart.products[: self.k], panel.affinity(last)
        rivals = np.sort(counts[self._members(panel)])
        last_rank = len(rivals) + 1 - np.searchsorted(rivals, counts[listed], side="right")
        worst = len(rivals) - np.searchsorted(rivals, counts[listed])
        place = np.arange(len(listed)) + 1
        move = place.clip(last_rank, worst) - place
        crowded = np.flatnonzero(np.bincount(rivals) > MOST_TIED).max(initial=-1)
        columns = {
            "rank": place,
            "product": panel.products["product"].iloc[listed].to_numpy(),
            "title": panel.titles(listed),
            **spread(chart, history, self.k, self.settings.seed),
            "last_count": counts[listed],
            "last_rank": last_rank,
            "move": pd.Series(move, listed, "Int64").where(counts[listed] > crowded),
        }
        return pd.DataFrame(columns, index=listed)

    def debuts(self, panel: Panel) -> np.ndarray:
        """For each of the last 52 slots, whether a product first rated in it was in its top `k`."""
        found, members = [], self._members(panel)
        for slot in range(max(panel.n_slots - decay.MEMORY, SETTLING), panel.n_slots):
            rated = members[members < panel.known(slot + 1)]
            counts = panel.affinity(slot)[rated]
            new = rated[counts > 0] >= panel.known(slot)
            # Among ties, it counts if the lot would more likely than not have let one in.
            found.append(new.any() and in_top(counts[counts > 0], self.k)[new].sum() > 0.5)
        return np.array(found, bool)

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
