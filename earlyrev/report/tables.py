"""Tidy tables reshaped for people."""

import pandas as pd

LONGEST_TITLE = 40


def with_intervals(
    table: pd.DataFrame,
    rows: str | list[str] = "method",
    columns: str = "metric",
    *,
    value: str = "value",
    digits: int = 3,
) -> pd.DataFrame:
    """A wide table of cells like "0.152 [0.140, 0.164]", in the order of `table`.

    The bounds of "value" are `low` and `high`; those of any other column x are `x_low`, `x_high`.
    A star marks a gain that the paired test finds at p < 0.01, where the table has one.
    """
    prefix = "" if value == "value" else f"{value}_"
    bounds = table[[value, f"{prefix}low", f"{prefix}high"]].to_numpy()
    cells = pd.Series([interval(*row, digits=digits) for row in bounds], table.index)
    if "p" in table:
        cells = cells.mask((table["gain"] > 0) & (table["p"] < 0.01), cells + "*")
    wide = table.assign(cell=cells).pivot_table("cell", rows, columns, "first", sort=False)
    return wide.rename_axis(columns=None).reset_index()


def interval(value: float, low: float, high: float, *, digits: int = 3) -> str:
    """An estimate with its interval, as far as they are known."""
    if pd.isna(value):
        return ""
    bounds = "" if pd.isna(low) else f" [{low:z.{digits}f}, {high:z.{digits}f}]"
    return f"{value:z.{digits}f}{bounds}"


def forecast_for_people(table: pd.DataFrame) -> pd.DataFrame:
    """A forecast rounded for people. No chance is shown as a certainty."""
    chances = [
        "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"
        for chance in table["chance"]
    ]
    titles = table["title"].astype("str")
    return table[["rank"]].assign(
        **{
            "expected": [f"{count:,.1f}" for count in table["expected"]],
            "80% interval": [f"{row.low:,} to {row.high:,}" for row in table.itertuples()],
            "chance": chances,
            "last count": table["last_count"],
            "move": [
                "" if pd.isna(move) else f"{move:+,.0f}" if move else "0" for move in table["move"]
            ],
            # Last, so that no width of script can push a number aside.
            "title": titles.where(
                titles.str.len() <= LONGEST_TITLE, titles.str[: LONGEST_TITLE - 1] + "…"
            ),
        }
    )


def yields_for_people(table: pd.DataFrame, wave: bool = False) -> list[str]:
    """What to expect of a list, in sentences, from a launch study's `yields`."""
    sought, which = ("of the next ten reviewers", "next") if wave else ("early reviewers", "early")
    launches, newcomers = table["launches"].iloc[0], table["newcomers"].iloc[0]
    ahead = "" if wave else f", up to {table['days'].iloc[0]:,} days before the launch"
    return [
        f"What to expect, from {launches:,} products in this log that went on to get five reviews:",
        *(
            f"- the first {row.k} users held {row.found:.2f} {sought} on average, "
            f"and none for {row.nobody:.0%} of the products"
            for row in table.itertuples()
        ),
        f"- {newcomers:.0%} of the {which} reviewers were newcomers when the list was made{ahead}",
    ]
