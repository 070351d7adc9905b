"""Bai et al.'s Figs. 1 to 10: lifetimes, stages and what early reviews are like."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from earlyrev.report.plots.marks import points
from earlyrev.report.plots.style import BLACK, BLUE, GREY, ORANGE, SKY, STAGE_COLOURS, VERMILION
from earlyrev.reviewers.stages import BOUNDS, STAGES

UNITS = {"rating": "Mean rating", "length": "Mean words a review"}


def timelines(ax: Axes, table: pd.DataFrame, window: tuple[int, int]) -> None:
    """Fig. 1: the `day` of each review of each `product`, and whether its life is `complete`."""
    for (product, complete), days in table.groupby(["product", "complete"])["day"]:
        colour, marker, label = (BLUE, "o", "complete") if complete else (ORANGE, "^", "incomplete")
        ax.plot(days - window[0], [product] * len(days), marker=marker, color=colour, label=label)
    for edge in (0, window[1] - window[0]):
        ax.axvline(edge, color=BLACK, linestyle="--", label="edge of the window")
    ax.margins(y=0.25)
    ax.set(xlabel="Days since the window opened", ylabel="Product")


def bell(ax: Axes, table: None = None) -> None:
    """Fig. 2: Rogers' curve, cut into the paper's three stages."""
    from scipy.stats import norm

    edges = [-3.2, *norm.ppf(BOUNDS), 3.2]
    for stage, start, stop, share in zip(
        STAGES, edges, edges[1:], np.diff([0, *BOUNDS, 1]), strict=False
    ):
        x = np.linspace(start, stop)
        ax.fill_between(x, norm.pdf(x), color=STAGE_COLOURS[stage], label=f"{stage}, {share:.0%}")
    ax.set(xlabel="Time of adoption (standard deviations from the mean)", ylabel="Density")


def spam_scores(ax: Axes, table: pd.DataFrame) -> None:
    """How the `score` is spread among planted spammers and among the others."""
    bins = np.linspace(0, table["score"].max(), 26).tolist()
    for spammer, colour, label in ((False, BLUE, "genuine users"), (True, ORANGE, "spammers")):
        scores = table.loc[table["is_spammer"] == spammer, "score"]
        weights = np.full(len(scores), 1 / len(scores))
        ax.hist(scores, bins, weights=weights, color=colour, alpha=0.7, label=label)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel="Score", ylabel="Share of the group")


def early_counts(ax: Axes, table: pd.DataFrame) -> None:
    """Fig. 3: users against their number of early reviews, on log scales."""
    table = table[table["early_reviews"] > 0]
    ax.loglog(table["early_reviews"], table["users"], "o", color=STAGE_COLOURS["early"], ms=3.5)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
    ax.set(xlabel="Early reviews written", ylabel="Users")
    ax.set_xlim(0.8, max(12, 1.3 * table["early_reviews"].max()))


def category_bins(ax: Axes, table: pd.DataFrame) -> None:
    """Figs. 4 and 5: each category's early reviewers, by how many early reviews they wrote."""
    shares = table.pivot_table("share", "category", "bin", sort=False)
    shares = shares.sort_values(shares.columns[0], ascending=False)
    left, places = np.zeros(len(shares)), np.arange(len(shares))
    for name, colour in zip(shares, (SKY, BLUE, BLACK), strict=True):
        ax.barh(places, shares[name], left=left, color=colour, label=f"early reviews: {name}")
        left += shares[name].to_numpy()
    ax.set_yticks(places, [f"{name:.22}" for name in shares.index])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Share of early reviewers", ylabel="Category", xlim=(0, 1))


def stage_means(ax: Axes, table: pd.DataFrame) -> None:
    """Figs. 6 and 7: one measure's mean in each stage."""
    for stage, row in table.groupby("stage", sort=False):
        points(ax, [stage], row, color=STAGE_COLOURS[stage], marker="o", ms=7)
    measure = table["measure"].iloc[0]
    ax.margins(x=0.25)
    ax.set(xlabel="Stage", ylabel=UNITS.get(measure, f"Mean {measure}"))


def length_boxes(ax: Axes, table: pd.DataFrame) -> None:
    """Fig. 8: words a review, with whiskers at the 5th and 95th percentiles."""
    names = {"stage": "label", "p5": "whislo", "median": "med", "p95": "whishi"}
    boxes = table.rename(columns=names).to_dict("records")
    drawn = ax.bxp(boxes, showfliers=False, patch_artist=True, medianprops={"color": "white"})
    for box, stage in zip(drawn["boxes"], table["stage"], strict=True):
        box.set_facecolor(STAGE_COLOURS[stage])
    ax.set(xlabel="Stage", ylabel="Words a review")


def popularity_by_rating(ax: Axes, table: pd.DataFrame) -> None:
    """Fig. 9: popularity against the early rating."""
    points(ax, table["bin"], table, color=BLUE, marker="o", linestyle="-")
    ax.margins(x=0.15)
    ax.set(xlabel="Mean early rating", ylabel="Reviews a day", ylim=(0, None))


def popularity_by_helpfulness(ax: Axes, table: pd.DataFrame) -> None:
    """Fig. 10: popularity against the helpfulness of positive and of negative early reviews."""
    for tone, part in table.groupby("tone", sort=False):
        colour, marker, shift = (VERMILION, "o", -0.04) if tone == "positive" else (BLUE, "s", 0.04)
        x, label = (part["bin"] == "high") + shift, f"{tone} early reviews"
        points(ax, x, part, color=colour, marker=marker, linestyle="-", label=label)
    ax.set_xticks([0, 1], ["low", "high"])
    ax.set(xlabel="Helpfulness", ylabel="Reviews a day", xlim=(-0.4, 1.4), ylim=(0, None))


def gaps(ax: Axes, table: pd.DataFrame) -> None:
    """Early minus later reviews, under each way of comparing them."""
    points(ax, table["comparison"].str.replace(" ", "\n"), table, color=BLUE, marker="o")
    ax.axhline(0, color=GREY)
    ax.margins(x=0.25)
    ax.set(xlabel="Compared within", ylabel=f"Early minus later {table['measure'].iloc[0]}")
