"""Sections 5 and 6.3: MERM, its eight baselines, and two controls."""

from earlyrev.reviewers.rankers.base import (
    BASELINES,
    RANKERS,
    TABLE_4,
    Launch,
    OneNumber,
    Ranker,
    Training,
    ranker,
)

__all__ = ["BASELINES", "RANKERS", "TABLE_4", "Launch", "OneNumber", "Ranker", "Training", "ranker"]
