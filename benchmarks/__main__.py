"""Run the named benchmarks, or all, and write their figures to data/benchmarks."""

import json
from importlib import import_module
from pathlib import Path

import click

from benchmarks.timing import machine
from earlyrev.csv_files import write_csv
from earlyrev.paths import BENCHMARKS

JOBS = {
    "models": "models.run",
    "reading": "reading.run",
    "inviting": "inviting.run",
    "shapes": "shapes.run",
    "targets": "targets.today",
    "released": "targets.released",
    "recording": "targets.recording",
    "growth": "growth.run",
    "launch": "rivals.launch",
    "wave": "rivals.wave",
    "chronos": "chronos_2.run",
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(JOBS)))
@click.option("--raw", type=click.Path(path_type=Path), default="data/raw")
def main(names: tuple[str, ...], raw: Path) -> None:
    for name in names or JOBS:
        module, function = JOBS[name].split(".")
        table = getattr(import_module(f"benchmarks.{module}"), function)(raw)
        if len(table):
            click.echo(f"\n{name}\n{table.to_string(index=False)}")
            write_csv(table, BENCHMARKS / f"{name}.csv", "%.4g")
    (BENCHMARKS / "machine.json").write_text(json.dumps(machine(), indent=1) + "\n")


main()
