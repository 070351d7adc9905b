"""Results on standard output, notes on standard error. Text from a log stays text in both."""

import json
import sys
from typing import Any

import click
import pandas as pd

from earlyrev.cli.messages import harmless
from earlyrev.csv_files import write_csv

# These are among the notes, or have tables of their own.
_NOT_SIZES = {
    "set_aside_by_reason",
    "notes",
    "columns",
    "ignored",
    "products_file",
    "product_columns",
    "matched",
}


def note(*lines: str) -> None:
    """Lines on standard error."""
    for line in lines:
        click.echo(harmless(line), err=True)


def print_json(value: Any) -> None:
    """Exact values, for programs."""
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def print_table(table: pd.DataFrame, output: str, readable: pd.DataFrame | None = None) -> None:
    """Print `table` as JSON or CSV; for people, print `readable` if there is one."""
    if output == "json":
        print_json(
            [
                {k: None if pd.isna(v) else v for k, v in row.items()}
                for row in table.to_dict("records")
            ]
        )
    elif output == "csv":
        write_csv(table, sys.stdout)
    else:
        click.echo(_aligned(table if readable is None else readable))


def print_facts(facts: dict[str, Any]) -> None:
    """A log's summary for people: its size, then which column became what."""
    sizes = {name: value for name, value in facts.items() if name not in _NOT_SIZES}
    click.echo(
        _aligned(pd.DataFrame({"read": list(sizes), "": pd.array([*sizes.values()], object)}))
    )
    columns = [*facts["columns"].items(), *(("(ignored)", header) for header in facts["ignored"])]
    click.echo("\n" + _aligned(pd.DataFrame(columns, columns=["read as", "column"])) + "\n")
    if facts["products_file"]:
        matched = f"lists {facts['matched']:,} of the {facts['products']:,} products"
        click.echo(harmless(f"{facts['products_file']} {matched}"))
        columns = list(facts["product_columns"].items())
        click.echo(_aligned(pd.DataFrame(columns, columns=["read as", "column"])) + "\n")


def _aligned(table: pd.DataFrame) -> str:
    columns = []
    for name, values in table.items():
        pad = str.rjust if pd.api.types.is_numeric_dtype(values) else str.ljust
        cells = [str(name), *map(_cell, values)]
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, str | list):
        return harmless(str(value))
    if pd.isna(value):
        return ""
    return f"{value:,.3f}" if isinstance(value, float) else f"{value:,}"
