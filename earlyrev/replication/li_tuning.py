"""One fair tuning for all of Li et al.'s regressions: each slot uses what did best before it."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev.affinity import backtest
from earlyrev.affinity.arx import Rows
from earlyrev.affinity.ndcg import METRICS, ndcg
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank, rank
from earlyrev.affinity.regressors import Regressors, Term
from earlyrev.affinity.settings import FEATURES, PADDINGS, RankSettings
from earlyrev.comparison import Comparison

WINDOWS = (5, 10, 20)
SHORT_MEMORY = 2
"""The order g that is tried beside the paper's."""
MODELS: dict[str, dict[str, tuple[str, ...]]] = {
    "rank": {
        "ar": ("history",),
        "affrank": FEATURES,
        **{f"without {out}": tuple(f for f in FEATURES if f != out) for out in FEATURES},
    },
    "affinity": {"affvaluerank": FEATURES},
}
"""For each series that is predicted, the models and their features."""
ORDER = ("ar", "affvaluerank", "affrank", *(f"without {feature}" for feature in FEATURES))

Version = tuple[str, int, int]  # a padding, a training window and an order g


@dataclass(frozen=True, eq=False)
class Replay:
    """A backtest of every version of every model.

    Attributes:
        dates: The slots that were forecast.
        versions: The first is the one that the settings give.
        lazy: LazyRank's NDCG, by slot and length of list.
        scores: Each model's, by slot, version and length of list.
        seed: For the intervals.
    """

    dates: list[str]
    versions: list[Version]
    lazy: np.ndarray
    scores: dict[str, np.ndarray]
    seed: int

    def comparison(self, version: int | None = None) -> Comparison:
        """All methods in one of the `versions` or, with none, each tuned on its own past."""
        chosen = {backtest.BASELINE: self.lazy}
        for name in ORDER:
            scores = self.scores[name]
            picks = leaders(scores.mean(axis=2)) if version is None else version
            chosen[name] = scores[np.arange(len(scores)), picks]
        table = pd.DataFrame(np.concatenate(list(chosen.values())), columns=METRICS).assign(
            slot=self.dates * len(chosen), method=np.repeat(list(chosen), len(self.dates))
        )
        return Comparison(table, METRICS, "slot", self.seed)


def leaders(scores: np.ndarray) -> np.ndarray:
    """For each row, the column with the best total above it; of equals, the first."""
    return (scores.cumsum(axis=0) - scores).round(9).argmax(axis=1)


def replay(panel: Panel, settings: RankSettings) -> Replay:
    """Score each model with either padding, three training windows and two orders.

    Each scores as its forecaster would in the backtest. Here they share one pass over the slots.
    """
    slots = backtest.target_slots(panel, settings)
    paddings = list(dict.fromkeys((settings.padding, *PADDINGS)))
    windows = list(dict.fromkeys((settings.training_slots, *WINDOWS)))
    orders = list(dict.fromkeys((settings.g, min(SHORT_MEMORY, settings.g))))
    truths = {slot: rank(backtest.outcome(panel, slot)) for slot in slots}
    scores: dict[str, np.ndarray] = {}
    with threadpool_limits(1, "blas"):
        for target, models in MODELS.items():
            choices = list(product(orders, models.values()))
            found = [
                _scores(panel, Regressors(target, each), truths, windows, choices)
                for each in (replace(settings, padding=p, features=FEATURES) for p in paddings)
            ]
            by_model = np.stack(found, axis=1).reshape(len(slots), -1, len(models), len(METRICS))
            scores |= {name: by_model[:, :, at] for at, name in enumerate(models)}
    lazy = np.array([ndcg(truths[slot], -affinity_rank(panel, slot - 1)) for slot in slots])
    dates = [str(panel.date(slot)) for slot in slots]
    return Replay(dates, list(product(paddings, windows, orders)), lazy, scores, settings.seed)


def _scores(
    panel: Panel,
    regressors: Regressors,
    truths: dict[int, np.ndarray],
    windows: list[int],
    choices: list[tuple[int, tuple[str, ...]]],
) -> np.ndarray:
    """NDCG by slot, by window and then choice of order and features, and by length of list."""
    settings, sign = regressors.settings, -1 if regressors.target == "rank" else 1
    first = max(settings.g, settings.h, min(truths) - max(windows))
    past: list[Rows] = []
    marks, found = None, []
    for slot in range(first, max(truths) + 1):
        columns = regressors.columns(panel, slot)
        if slot in truths:
            if marks is None:
                marks = np.array([past[0].mark(_terms(list(columns), *c)) for c in choices])
            inputs = np.array(list(columns.values()))
            lists = [Rows.pool(past[-window:]).predict_each(inputs, marks) for window in windows]
            found.append(ndcg(truths[slot], sign * np.concatenate(lists)))
        outcome = regressors.outcome(panel, slot)[: panel.known(slot)]
        past.append(Rows.of({(regressors.target, 0): outcome} | columns))
    return np.array(found)


def _terms(terms: list[Term], g: int, features: tuple[str, ...]) -> list[Term]:
    return [
        (name, lag)
        for name, lag in terms
        if (("history" in features and lag <= g) if name in MODELS else name.split()[0] in features)
    ]
