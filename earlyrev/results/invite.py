"""What is recorded of our own ranker for each real log, under both protocols."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from earlyrev.results.job import Job, attributes
from earlyrev.results.real_logs import RealLog
from earlyrev.reviewers.comparison import Comparison
from earlyrev.reviewers.launch import LaunchStudy
from earlyrev.reviewers.rankers.scout import SIGNALS, Scout
from earlyrev.reviewers.study import ReviewerStudy


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Every ranker at its default settings, and Scout built up one piece at a time."""
    log = real.read(raw, titled=True)
    yield Job(
        LaunchStudy(log),
        attributes(["windows"])
        | attributes(["scores"], "launch_")
        | {"launch_leads": lambda study: leads(study.comparison), "ablation": ablation},
    )
    yield Job(
        ReviewerStudy(log),
        attributes(["scores"], "paper_") | {"paper_leads": lambda study: leads(study.comparison)},
    )
    if real.titled_until:
        yield Job(ReviewerStudy(real.read(raw)), attributes(["scores"], "paper_whole_"))


def leads(scores: Comparison) -> pd.DataFrame:
    """Scout minus each other `method`, paired by product."""
    return pd.DataFrame(
        {"method": method, "metric": metric, **scores.difference("scout", method, metric).row()}
        for method in scores.methods
        if method != "scout"
        for metric in scores.metrics
    )


def ablation(study: LaunchStudy) -> pd.DataFrame:
    """Recall as each group of signals is added in turn, and last the trees."""
    groups = tuple(SIGNALS)
    steps = ["total reviews", *(f"with {group}" for group in groups)]
    rankers = {step: Scout(trees=0, without=groups[i:]) for i, step in enumerate(steps)}
    return (
        study.compare(rankers | {"with trees": Scout()}).table().rename(columns={"method": "step"})
    )
