"""The one rule by which every claim of both papers is judged.

A claim is one estimate that should be above zero, or several that all should. It holds if the
interval of the weakest lies above zero, does not hold if that interval lies below, and is otherwise
inconclusive. Intervals are 95% after Holm's correction for all the claims tested on one log.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from earlyrev.errors import NotEnoughData
from earlyrev.stats import Estimate

HOLDS, FAILS, UNCLEAR, UNTESTED = VERDICTS = (
    "holds",
    "does not hold",
    "inconclusive",
    "cannot be tested here",
)
ALPHA = 0.05


@dataclass(frozen=True)
class Claim:
    """An empirical claim.

    Attributes:
        name: Its key in claims.csv.
        text: The claim in a few words.
        estimate: What is measured, in words.
        parts: From a study, the estimates that must all be positive for the claim to be true.
    """

    name: str
    text: str
    estimate: str
    parts: Callable[[Any], Sequence[Estimate]]


def effects(claims: Iterable[Claim], study: Any) -> pd.DataFrame:
    """Each claim's weakest part and its number of `parts`, or a `note` on why it has none."""
    rows = []
    for claim in claims:
        try:
            parts = claim.parts(study)
            if not all(np.isfinite([part.value, part.error]).all() for part in parts):
                raise NotEnoughData("There is too little data for an interval.")
            weakest = min(parts, key=_evidence)
            rows.append({"claim": claim.name, **asdict(weakest), "parts": len(parts)})
        except NotEnoughData as reason:
            rows.append({"claim": claim.name, "note": str(reason)})
    return pd.DataFrame(rows, columns=["claim", "value", "error", "freedom", "parts", "note"])


def judge(found: pd.DataFrame, alpha: float = ALPHA) -> pd.DataFrame:
    """The `verdict`, `estimate`, `low` and `high` for one log's :func:`effects`.

    All parts must pass for a claim to hold, which needs no allowance for their number. Any one can
    refute it, so a refutation's level is divided among them.
    """
    tested = found.dropna(subset="value")
    estimates = {i: Estimate(row.value, row.error, row.freedom) for i, row in tested.iterrows()}
    tries = tested["parts"].where(tested["value"] < 0, 1)
    table = found[["claim"]].assign(verdict=UNTESTED, estimate=found["value"])
    table[["low", "high"]], left = np.nan, len(tested)
    for i in sorted(estimates, key=lambda i: estimates[i].p_value * tries[i]):
        low, high = estimates[i].interval(alpha / left / tries[i])
        verdict = HOLDS if low > 0 else FAILS if high < 0 else UNCLEAR
        table.loc[i, ["verdict", "low", "high"]] = verdict, low, high
        # Holm's steps: each decided claim eases the level for the rest, until one is undecided.
        left -= verdict != UNCLEAR
    return table.assign(note=found["note"])


def _evidence(part: Estimate) -> tuple[float, float]:
    """Lowest for the part that speaks most against the claim."""
    # A p-value can be too small to tell from zero, and then the smaller effect is the weaker.
    return np.sign(part.value) * (1 - part.p_value), part.value
