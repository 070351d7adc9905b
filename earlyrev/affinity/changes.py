"""How affinity and rank change from one slot to the next (Section 2, Eq. 1, Fig. 3)."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from earlyrev import stats, tails
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank
from earlyrev.errors import NotEnoughData

SIDES = ("negative", "positive")
MIN_CHANGES = 20
MIN_MEMBERS = 10  # products in a category whose tails are fitted


def affinity_changes(panel: Panel, debuts: bool = True) -> Iterator[np.ndarray]:
    r""":math:`\Delta a_i^t` for each slot but the first. `debuts` count as rises from zero."""
    for slot in range(1, panel.n_slots):
        change, previous = panel.affinity(slot), panel.affinity(slot - 1)
        change[: len(previous)] -= previous
        yield change if debuts else change[: len(previous)]


def rank_changes(panel: Panel) -> Iterator[np.ndarray]:
    r"""Eq. 1: :math:`\Delta\rho_t` for each slot but the first, of products ranked in both slots.

    Ties make half places, which are rounded away from zero.
    """
    previous = affinity_rank(panel, 0)
    for slot in range(1, panel.n_slots):
        current = affinity_rank(panel, slot)
        change = current[: len(previous)] - previous
        yield np.copysign(np.ceil(np.abs(change)), change).astype(np.int64)
        previous = current


CHANGES: dict[str, Callable[[Panel], Iterator[np.ndarray]]] = {
    "affinity": affinity_changes,
    "rank": rank_changes,
}


def change_counts(panel: Panel) -> pd.DataFrame:
    """Fig. 3: the `count` of each `change`, for each `quantity` (affinity or rank)."""
    panel.require(2, "Measuring changes")
    reach = max(panel.n_products, int(panel.counts.max()))
    tables = []
    for quantity, changes in CHANGES.items():
        tally = sum(np.bincount(step + reach, minlength=2 * reach + 1) for step in changes(panel))
        seen = np.flatnonzero(tally)
        columns = {"quantity": quantity, "change": seen - reach, "count": np.take(tally, seen)}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def line_fits(counts: pd.DataFrame) -> pd.DataFrame:
    """The least-squares line through each side of Fig. 3 on log-log axes: `slope`, `intercept`."""
    moved = counts[counts["change"] != 0]
    rows = [
        (quantity, SIDES[int(up)], *np.polyfit(np.log(abs(side.change)), np.log(side["count"]), 1))
        for (quantity, up), side in moved.groupby(["quantity", moved["change"] > 0])
        if len(side) > 2
    ]
    if not rows:
        raise NotEnoughData("Changes come in too few sizes to fit a line. Raise `slot_days`.")
    return pd.DataFrame(rows, columns=["quantity", "side", "slope", "intercept"])


def tail_fits(panel: Panel, seed: int = 0) -> pd.DataFrame:
    """Three measures of each side of Fig. 3, with intervals from resampling products.

    The `measure` is "mean size"; "exponent", of the likeliest power law on the sizes from 1 to the
    largest seen; or "power over geometric", the log-likelihood per change by which that law beats
    the likeliest geometric one. The `side` "difference" is the positive less the negative.
    """
    return pd.DataFrame(
        {"quantity": quantity, "measure": measure, "side": side, **found.row(), "p": found.p_value}
        for quantity in CHANGES
        for (measure, side), found in tail_estimates(panel, quantity, seed).items()
    )


def tail_estimates(
    panel: Panel, quantity: str, seed: int = 0
) -> dict[tuple[str, str], stats.Estimate]:
    """One quantity's part of :func:`tail_fits`, by measure and side."""
    sums, largest = _sums_by_product(panel, CHANGES[quantity](panel), quantity)
    measures: dict[str, tails.Statistic] = {
        "mean size": lambda n, total, logs: total / n,
        "exponent": tails.exponent(largest),
        "power over geometric": tails.power_over_geometric(largest),
    }
    return {
        (measure, side): estimate
        for measure, statistic in measures.items()
        for side, estimate in _by_side(sums, statistic, seed).items()
    }


def rise_over_fall(panel: Panel, debuts: bool, seed: int = 0) -> stats.Estimate:
    """The mean rise in affinity over the mean fall, less one."""
    sums, _ = _sums_by_product(panel, affinity_changes(panel, debuts), "affinity")
    return stats.resample(
        sums[:, [0, 1, 3, 4]],
        lambda falls, fallen, rises, risen: (risen / rises) / (fallen / falls) - 1,
        seed=seed,
    )


def exponent_gaps(panel: Panel, seed: int = 0) -> dict[str, stats.Estimate]:
    """For each category of ten products: its rank changes' positive exponent less the negative."""
    sums, largest = _sums_by_product(panel, rank_changes(panel), "rank")
    exponent, names = tails.exponent(largest), panel.products["category"].to_numpy()
    members = {name: sums[names == name] for name in sorted(set(names) - {""})}
    gaps = {
        name: _by_side(own, exponent, seed)["difference"]
        for name, own in members.items()
        if len(own) >= MIN_MEMBERS and _enough(own)
    }
    if len(gaps) < 2:
        raise NotEnoughData(
            f"Fitting tails by category needs two categories with {MIN_MEMBERS} products each. "
            "Give categories with `products`, or raise `top`."
        )
    return gaps


def _enough(sums: np.ndarray) -> bool:
    return sums[:, [0, 3]].sum(axis=0).min() >= MIN_CHANGES


def _sums_by_product(
    panel: Panel, changes: Iterator[np.ndarray], quantity: str
) -> tuple[np.ndarray, int]:
    """Each product's number of changes, total size and total log size, on one side then the other.

    Both laws' likelihoods depend on the data through these alone, so resampling is cheap.
    """
    panel.require(2, "Measuring changes")
    sums, largest = np.zeros((3, 2 * panel.n_products)), 0
    for change in changes:
        moved = np.flatnonzero(change)
        size = np.abs(change[moved])
        cell = 2 * moved + (change[moved] > 0)
        for total, term in zip(sums, (1, size, np.log(size)), strict=True):
            total[cell] += term
        largest = max(largest, int(size.max(initial=0)))
    by_product = sums.T.reshape(panel.n_products, 6)
    if largest < 3 or not _enough(by_product):
        raise NotEnoughData(
            f"Fitting a tail needs {MIN_CHANGES} changes of {quantity} in each direction, "
            "some of 3 or more. Raise `top` or `slot_days`, or use a longer log."
        )
    return by_product, largest


def _by_side(
    sums: np.ndarray, statistic: Callable[..., np.ndarray], seed: int
) -> dict[str, stats.Estimate]:
    sides: dict[str, Callable[..., np.ndarray]] = {
        "negative": lambda *totals: statistic(*totals[:3]),
        "positive": lambda *totals: statistic(*totals[3:]),
        "difference": lambda *totals: statistic(*totals[3:]) - statistic(*totals[:3]),
    }
    return {side: stats.resample(sums, of_totals, seed=seed) for side, of_totals in sides.items()}
