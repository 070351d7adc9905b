"""Tidy tables reshaped for people."""

import pandas as pd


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
    return table[["rank", "title"]].assign(
        **{
            "expected": [f"{count:,.1f}" for count in table["expected"]],
            "80% interval": [f"{row.low:,} to {row.high:,}" for row in table.itertuples()],
            "chance": chances,
            "last rank": table["last_rank"],
            "move": [f"{move:+,}" if move else "0" for move in table["move"]],
        }
    )
