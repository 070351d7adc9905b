"""What is recorded of our own ranker for each real log, under both protocols."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from earlyrev.ours.invitations.launch import LaunchSettings, LaunchStudy
from earlyrev.ours.invitations.scout import SIGNALS, Scout
from earlyrev.replication.recording.job import Job, attributes
from earlyrev.replication.recording.real_logs import RealLog
from earlyrev.reviewers import ReviewerSettings, ReviewerStudy


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Every ranker at its default settings, and Scout built up one piece at a time."""
    log = real.read(raw, titled=True)
    everyone = ReviewerSettings(models=LaunchSettings().models)
    yield Job(
        LaunchStudy(log),
        attributes(["windows"])
        | attributes(["scores"], "launch_")
        | {
            "launch_leads": lambda study: study.comparison.leads("scout"),
            "ablation": ablation,
            "yields": LaunchStudy.yields,
        },
    )
    yield Job(
        ReviewerStudy(log, everyone),
        attributes(["scores"], "paper_")
        | {"paper_leads": lambda study: study.comparison.leads("scout")},
    )


def ablation(study: LaunchStudy) -> pd.DataFrame:
    """Recall as each group of signals is added in turn, and last the trees."""
    groups = tuple(group for group in SIGNALS if group != "walks")
    steps = ["total reviews", *(f"with {group}" for group in groups)]
    rankers = {step: Scout(trees=0, without=groups[i:]) for i, step in enumerate(steps)}
    table = study.compare(rankers | {"with trees": Scout()}).table()
    return table.rename(columns={"method": "step"})[["step", "metric", "value", "low", "high"]]
