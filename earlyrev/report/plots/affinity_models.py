"""Figures for Sections 3 and 4 of Li et al.: the choice of orders, and the backtest."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullFormatter

from earlyrev.affinity.settings import RankSettings
from earlyrev.report.plots.style import BLACK, BLUE, GREY, ORANGE, VERMILION, method_style

LEAST_CHURN = 0.005  # its estimate can fall to zero, which a logarithmic axis cannot show


def fpe_heat_map(ax: Axes, grid: pd.DataFrame) -> None:
    """How many percent each pair of orders' FPE lies above the least, which is outlined."""
    fpe = grid.pivot(index="g", columns="h", values="fpe")
    excess = 100 * (fpe / grid["fpe"].min() - 1)
    sns.heatmap(
        excess, ax=ax, annot=True, fmt=".1f", cmap="Blues", cbar=False, annot_kws={"size": 8}
    )
    best = grid.loc[grid["fpe"].idxmin()]
    marks = [
        (best["g"], best["h"], VERMILION, "-", "least FPE"),
        (RankSettings.g, RankSettings.h, ORANGE, "--", "the paper's orders"),
    ]
    for g, h, colour, dash, label in marks:
        corner = h - fpe.columns[0], g - fpe.index[0]
        ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=colour, ls=dash, lw=2, label=label))
    ax.tick_params(axis="y", rotation=0)
    ax.grid(False)
    ax.set(xlabel="Order of features, h", ylabel="Order of rank, g")


def ndcg_by_k(ax: Axes, scores: pd.DataFrame) -> None:
    """Fig. 5: each method's mean NDCG against the length of the list."""
    for method, rows in scores.groupby("method", sort=False):
        label, colour, marker = method_style(method)
        ax.plot(_lengths(rows), rows["value"], marker=marker, color=colour, label=label)
    ax.set(xticks=np.unique(_lengths(scores)), xlabel="List length, k", ylabel="NDCG@k")


def gain_by_k(ax: Axes, scores: pd.DataFrame) -> None:
    """Each method's paired gain over LazyRank, with its 95% interval."""
    methods = scores[scores["method"] != "lazyrank"].groupby("method", sort=False)
    ax.axhline(0, color=BLACK, lw=0.7)
    for place, (method, rows) in enumerate(methods):
        label, colour, marker = method_style(method)
        k = _lengths(rows) + (place - (len(methods) - 1) / 2) * 2.4 / len(methods)
        ax.vlines(k, rows["gain_low"], rows["gain_high"], color=colour)
        ax.plot(k, rows["gain"], marker, color=colour, label=label)
    ax.set(xticks=np.unique(_lengths(scores)), xlabel="List length, k")
    ax.set_ylabel("Gain in NDCG@k")


def scores_over_time(ax: Axes, slot_scores: pd.DataFrame, metric: str = "NDCG@10") -> None:
    """One metric in every slot of the backtest."""
    for method, rows in slot_scores[slot_scores["metric"] == metric].groupby("method", sort=False):
        label, colour, marker = method_style(method)
        dates = pd.to_datetime(rows["slot"])
        ax.plot(dates, rows["value"], marker=marker, color=colour, ms=3, lw=0.9, label=label)
    locator = AutoDateLocator(minticks=2, maxticks=6)
    ax.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    ax.set(xlabel="Slot forecast", ylabel=metric)


def win_map(ax: Axes, table: pd.DataFrame) -> None:
    """Charts by their `churn` and `noise`, marked by which side of zero their interval is on.

    Simulated charts are small marks. Each real `log` is a large one, with its initials.
    """
    side = np.select([table["low"] > 0, table["high"] < 0], ["ahead", "behind"], "unclear")
    real = (table["log"] != "simulated").to_numpy()
    marks = {"ahead": (BLUE, "^"), "unclear": (GREY, "o"), "behind": (VERMILION, "v")}
    churn = table["churn"].clip(lower=LEAST_CHURN)
    for word, (colour, marker) in marks.items():
        for kind, size, edge in ((~real, 5, "none"), (real, 8, BLACK)):
            at, label = kind & (side == word), f"AffRank {word}" if edge == BLACK else None
            style = {"color": colour, "ms": size, "mec": edge, "alpha": 0.6 if size < 8 else 1}
            ax.plot(churn[at], table["noise"][at], marker, label=label, **style)  # type: ignore[arg-type]
    # Neighbours take turns above and below, so that their initials stay apart.
    for turn, row in enumerate(table.assign(churn=churn)[real].sort_values("churn").itertuples()):
        initials = "".join(word[0] for word in str(row.log).split("-")).upper()
        at_log, offset = (row.churn, row.noise), (0, -13 if turn % 2 else 6)
        ax.annotate(initials, at_log, offset, textcoords="offset points", size=8, ha="center")
    ax.set(xscale="log", yscale="log", xlabel="Churn", ylabel="Noise")
    ax.set(xlim=(LEAST_CHURN / 1.5, 1.2), ylim=(0.06, 1), yticks=[0.1, 0.2, 0.5, 1])
    for axis in (ax.xaxis, ax.yaxis):
        axis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())


def _lengths(scores: pd.DataFrame) -> np.ndarray:
    return scores["metric"].str.removeprefix("NDCG@").astype(int).to_numpy()
