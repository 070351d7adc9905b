"""`make results`: record the real logs that are present, or check the record against them."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from earlyrev import progress
from earlyrev.claims import judge
from earlyrev.report.drawing import draw
from earlyrev.report.plots.verdicts import scorecard
from earlyrev.report.scorecard import described
from earlyrev.report.sources import RESULTS
from earlyrev.report.tables import write_csv
from earlyrev.results import LOGS, read_table
from earlyrev.results.real_logs import REAL_LOGS
from earlyrev.results.record import DIGITS, differences, record

PAPERS = ("reviewers", "ranks")
PARTS = (*PAPERS, "invite", "forecast")
"""Each is a module of this package, whose `jobs` says what to record."""
SIMULATED = "simulated"


@click.command()
@click.option("--raw", type=click.Path(path_type=Path), default="data/raw")
@click.option("--log", "logs", multiple=True, type=click.Choice([*LOGS, SIMULATED]))
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS))
@click.option("--check", is_flag=True, help="Compare with the record, and write nothing.")
def main(raw: Path, logs: tuple[str, ...], parts: tuple[str, ...], check: bool) -> None:
    """Record the results of every log that has its folder under RAW."""
    progress.enabled.set(True)
    faults = []
    with TemporaryDirectory() as scratch:
        for log in logs or (*LOGS, SIMULATED):
            real = REAL_LOGS.get(log)
            missing = [path for path in real.paths(raw) if not path.exists()] if real else []
            if missing:
                click.echo(f"Skipped {log}: there is no {missing[0]}")
                continue
            folder = (Path(scratch) if check else RESULTS) / log
            for part in parts or (PARTS if real else PAPERS):
                module = import_module(f"earlyrev.results.{part}")
                jobs = module.jobs(real, raw) if real else module.simulated_jobs()
                record(jobs, folder, part, real.checksums(raw) if real else {})
                found = differences(folder, RESULTS / log, part) if check else []
                faults += [f"{log}/{fault}" for fault in found]
                click.echo(f"{'Recomputed' if check else 'Recorded'} {log}: {part}")
    if faults:
        raise click.ClickException("The record is out of date.\n" + "\n".join(faults))
    if not check:
        verdicts = judge_record()
        write_csv(verdicts, RESULTS / "claims.csv", DIGITS)
        picture = draw(scorecard, described(verdicts), by="paper", height=4.7, dpi=110)
        (RESULTS / "claims.png").write_bytes(picture)


def judge_record() -> pd.DataFrame:
    """The scorecard, from the recorded effects of both papers on each log."""
    tables = []
    for log in LOGS:
        paths = (RESULTS / log / f"{paper}_effects.csv" for paper in PAPERS)
        if found := [read_table(path) for path in paths if path.exists()]:
            tables.append(judge(pd.concat(found, ignore_index=True)).assign(log=log))
    return pd.concat(tables)[["claim", "log", "verdict", "estimate", "low", "high", "note"]]


if __name__ == "__main__":
    main()
