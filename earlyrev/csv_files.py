"""Tidy tables as CSV files."""

from pathlib import Path
from typing import TextIO

import pandas as pd


def read_table(path: Path) -> pd.DataFrame:
    """A CSV file in which only an empty cell is missing."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def write_csv(table: pd.DataFrame, target: Path | TextIO, float_format: str | None = None) -> None:
    """Write CSV in which no text can run as a spreadsheet formula: such text gets a leading '."""

    def as_text(value: object) -> object:
        risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value

    text = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{name: text[name].map(as_text) for name in text})
    safe.to_csv(target, index=False, float_format=float_format, lineterminator="\n")
