"""Li, Bhowmick and Sun 2010: which products will attract the most new ratings next week?"""

from earlyrev.affinity import arx, warping
from earlyrev.affinity.changes import rank_changes
from earlyrev.affinity.forecasters import (
    affrank,
    affvaluerank,
    ar,
    forecaster,
    lazyrank,
    next_scores,
)
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank, top_list
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import FORECASTERS, PAPER_MODELS, RankSettings
from earlyrev.affinity.study import RankStudy

__all__ = [
    "FORECASTERS",
    "PAPER_MODELS",
    "Panel",
    "RankSettings",
    "RankStudy",
    "Regressors",
    "affinity_rank",
    "affrank",
    "affvaluerank",
    "ar",
    "arx",
    "forecaster",
    "lazyrank",
    "next_scores",
    "rank_changes",
    "top_list",
    "warping",
]
