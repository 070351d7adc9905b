"""`make results`: record the real logs that are present, or check the record against them."""

from pathlib import Path

import click

from earlyrev import progress
from earlyrev.cli import run_command
from earlyrev.csv_files import write_csv
from earlyrev.paths import RESULTS
from earlyrev.replication.recording.record import DIGITS
from earlyrev.replication.recording.run import PARTS, SIMULATED, run
from earlyrev.replication.scorecard import judge_record
from earlyrev.report import plots, scorecard_with_overall
from earlyrev.report.drawing import draw
from earlyrev.results import LOGS


@click.command()
@click.option("--raw", type=click.Path(path_type=Path), default="data/raw")
@click.option("--log", "logs", multiple=True, type=click.Choice([*LOGS, SIMULATED]))
@click.option("--part", "parts", multiple=True, type=click.Choice(list(PARTS)))
@click.option("--check", is_flag=True, help="Compare with the record, and write nothing.")
def main(raw: Path, logs: tuple[str, ...], parts: tuple[str, ...], check: bool) -> None:
    """Record the results of every log that has its folder under RAW."""
    progress.enabled.set(True)
    for line in run(raw, logs, parts, check):
        click.echo(line)
    if not check:
        for name, table in judge_record().items():
            write_csv(table, RESULTS / f"{name}.csv", DIGITS)
        picture = draw(
            plots.claim_grid, scorecard_with_overall(), by="paper", height=5.6, width=11, dpi=100
        )
        (RESULTS / "claims.png").write_bytes(picture)


if __name__ == "__main__":
    run_command(main)
