"""Tidy tables reshaped for people, and written for spreadsheets."""

from pathlib import Path
from typing import TextIO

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


def write_csv(table: pd.DataFrame, target: Path | TextIO, float_format: str | None = None) -> None:
    """Write CSV in which no text can run as a spreadsheet formula: such text gets a leading '."""

    def as_text(value: object) -> object:
        risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value

    text = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{name: text[name].map(as_text) for name in text})
    safe.to_csv(target, index=False, float_format=float_format, lineterminator="\n")
