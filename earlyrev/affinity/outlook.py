"""The next slot's top products, with counts, intervals and chances. Ours, not the paper's."""

from contextlib import suppress
from difflib import get_close_matches

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.affinity import decay, forecasters
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.affinity.settings import RankSettings
from earlyrev.affinity.spread import Chart, Outcome, spread
from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs.log import ReviewLog

CHECKED_SLOTS = 26
"""Counts, intervals and chances come from the model's lists in this many of the latest slots."""
RIVALS = 20  # how many places beyond the list are modelled one by one


def forecast(
    log: ReviewLog,
    k: int = 10,
    model: str = "tide",
    category: str | None = None,
    slot_days: int = 7,
    first_weekday: int = 0,
    seed: int = 0,
) -> pd.DataFrame:
    """The top `k` products of the slot after the log's last whole one, from the whole catalogue.

    The forecast is made as of that slot's first morning, so reviews inside the slot play no part.
    With a `category`, ranks and chances are within it.

    Returns:
        One row a product: `rank`, `product`, `title`, `expected` new reviews, an 80% interval from
        `low` to `high`, the `chance` of being in the top `k`, `last_rank` (tied products share the
        best of their places) and the `move` up from it. ``attrs`` has the slot's `first` and
        `last` dates.
    """
    if k < 1:
        raise EarlyrevError(f"k must be at least 1, not {k}.")
    settings = RankSettings(slot_days=slot_days, first_weekday=first_weekday, seed=seed)
    panel = Panel.from_log(log, slot_days, first_weekday)
    spelt = _spellings(panel, category) if category else ()
    with threadpool_limits(1, "blas"):
        table = outlook(panel, k, model.lower(), settings, spelt).reset_index(drop=True)
    first = panel.date(panel.n_slots)
    table.attrs = {"first": str(first), "last": str(first + pd.Timedelta(days=slot_days - 1))}
    return table


def outlook(
    panel: Panel, k: int, model: str, settings: RankSettings, categories: tuple[str, ...] = ()
) -> pd.DataFrame:
    """The table of :func:`forecast` for the slot after the panel's last, by product number."""
    last, asked = panel.n_slots - 1, (k, model, settings, categories)
    chart, history = panel.as_of(last, _chart, *asked), []
    # Going back, the slots end where the model lacks history or the category has no product.
    with suppress(NotEnoughData):
        for slot in progress.track(range(last, max(last - CHECKED_SLOTS, 0), -1), "Slots"):
            history.append(panel.as_of(slot, _outcome, *asked))
    listed, counts = chart.products[:k], panel.affinity(last)
    rivals = np.sort(counts[_members(panel, categories)])
    last_rank = len(rivals) + 1 - np.searchsorted(rivals, counts[listed], side="right")
    place = np.arange(len(listed)) + 1
    columns = {
        "rank": place,
        "product": panel.products["product"].iloc[listed].to_numpy(),
        "title": panel.titles(listed),
        **spread(chart, history, k, settings.seed),
        "last_rank": last_rank,
        "move": last_rank - place,
    }
    return pd.DataFrame(columns, index=listed)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A forecast rounded for people. No chance is shown as a certainty."""
    chances = [
        "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"
        for chance in table["chance"]
    ]
    return table[["rank", "title"]].assign(
        **{
            "expected": [f"{count:,.1f}" for count in table["expected"]],
            "80% interval": [f"{row.low:,} to {row.high:,}" for row in table.itertuples()],
            "chance": chances,
            "last rank": table["last_rank"],
            "move": [f"{move:+,}" if move else "0" for move in table["move"]],
        }
    )


def _chart(
    past: Panel, k: int, model: str, settings: RankSettings, categories: tuple[str, ...]
) -> Chart:
    members = _members(past, categories)
    scores = forecasters.forecast(model, past, settings)[members]
    ranks = rank(scores)
    head = np.argsort(ranks, kind="stable")[: k + RIVALS]
    if model not in forecasters.COUNTING:
        # The guess for a place is what that place of the chart has lately been worth.
        guess = np.sort(decay.weighted_count(past, decay.WEEK)[members])[::-1][: len(head)].copy()
    else:
        guess = scores[head]
    return Chart(members[head], ranks[head], guess)


def _outcome(
    panel: Panel, k: int, model: str, settings: RankSettings, categories: tuple[str, ...]
) -> Outcome:
    slot = panel.n_slots - 1
    chart, counts = (
        panel.as_of(slot - 1, _chart, k, model, settings, categories),
        panel.affinity(slot),
    )
    members = _members(panel, categories)
    others = members[(members < panel.known(slot)) & ~np.isin(members, chart.products)]
    return Outcome(chart, counts[chart.products], np.sort(counts[others])[-k:].copy())


def _members(panel: Panel, categories: tuple[str, ...]) -> np.ndarray:
    if not categories:
        return np.arange(panel.n_products)
    members = np.flatnonzero(panel.products["category"].isin(categories))
    if not len(members):
        raise NotEnoughData(f"No product of the category {categories[0]!r} has been rated yet.")
    return members


def _spellings(panel: Panel, category: str) -> tuple[str, ...]:
    """The log's categories that differ from `category` only in case."""
    names = [name for name in panel.products["category"].value_counts().index if name]
    if not names:
        raise EarlyrevError(
            "No reviewed product has a category. Give --products, or leave out --category."
        )
    found = tuple(name for name in names if name.casefold() == category.strip().casefold())
    if not found:
        hints = get_close_matches(category, names) or names[:8]
        raise EarlyrevError(
            f"No product reviewed before {panel.date(panel.n_slots)} has the category "
            f"{category!r}. Try {', '.join(map(repr, hints))}."
        )
    return found
