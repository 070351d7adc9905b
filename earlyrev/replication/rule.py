"""The one rule by which every claim of both papers is judged.

A claim is one estimate that should be above zero, or several that all should, of which the weakest
counts. On one log it makes a cell, with a plain 95% interval. Its cells give its overall verdict.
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
SMALLER, REVERSED, NEGLIGIBLE = "smaller than published", "reversed", "negligible"
REPLICATES, DOES_NOT, DEPENDS, OPEN = OVERALL = (
    "replicates",
    "does not replicate",
    "depends on the site",
    "open",
)
WIDE, LETTER = SCOPES = ("wide", "to the letter")
DEFAULT = "our readings"
EFFECT = ["claim", "value", "error", "freedom", "margin", "published", "note"]


@dataclass(frozen=True)
class Margin:
    """The smallest effect that would matter, `why` that is, and the effect that was `published`."""

    size: float
    why: str
    published: float = np.nan

    @classmethod
    def half_of(cls, published: float) -> "Margin":
        """The margin wherever the paper prints its effect."""
        return cls(published / 2, "half of the published effect", published)


@dataclass(frozen=True)
class Claim:
    """An empirical claim.

    Attributes:
        name: Its key in claims.csv.
        text: The claim in a few words.
        estimate: What is measured, in words.
        parts: From a study, the estimates that must all be positive for the claim to be true.
        margin: The smallest effect that would matter.
        other_unit: From a study that measures it in another unit, that unit's margin; else None.
    """

    name: str
    text: str
    estimate: str
    parts: Callable[[Any], Sequence[Estimate]]
    margin: Margin
    other_unit: Callable[[Any], Margin | None] = lambda study: None


def verdict(low: float, high: float, margin: float, published: float = np.nan) -> tuple[str, str]:
    """A cell's verdict and its detail, from its interval."""
    if np.isnan(low):
        return UNTESTED, ""
    if low > 0:
        return HOLDS, SMALLER if high < published else ""
    if high < 0:
        return FAILS, REVERSED
    return (FAILS, NEGLIGIBLE) if high < margin else (UNCLEAR, "")


def overall(verdicts: Iterable[str]) -> str:
    """A claim's verdict from those of its cells."""
    cells = list(verdicts)
    held, failed = cells.count(HOLDS) >= 2, cells.count(FAILS) >= 2
    return DEPENDS if held and failed else REPLICATES if held else DOES_NOT if failed else OPEN


def effects(claims: Iterable[Claim], study: Any) -> pd.DataFrame:
    """Each claim's weakest part and its margin, or a `note` on why it has none."""
    rows = []
    for claim in claims:
        margin = claim.other_unit(study) or claim.margin
        row = {"claim": claim.name, "margin": margin.size, "published": margin.published}
        try:
            parts = claim.parts(study)
            if not all(np.isfinite([part.value, part.error]).all() for part in parts):
                raise NotEnoughData("There is too little data for an interval.")
            rows.append(row | asdict(min(parts, key=_evidence)))
        except NotEnoughData as reason:
            rows.append(row | {"note": str(reason)})
    return pd.DataFrame(rows, columns=EFFECT)


def judge(found: pd.DataFrame) -> pd.DataFrame:
    """:func:`effects` as cells: `verdict`, `estimate`, `low`, `high` and `detail`.

    Any other columns, such as `log` or `scope`, are kept.
    """
    cells = []
    for row in found.itertuples():
        low, high = Estimate(row.value, row.error, row.freedom).interval()
        word, detail = verdict(low, high, row.margin, row.published)
        cells.append((word, row.value, low, high, detail))
    table = pd.DataFrame(cells, found.index, ["verdict", "estimate", "low", "high", "detail"])
    return found.drop(columns=["value", "freedom"]).join(table)


def conclude(cells: pd.DataFrame) -> pd.DataFrame:
    """Each claim's overall `verdict`, whether it is `fragile`, and what it is `turned_by`.

    `cells` has a `log`, a `scope` and a `reading`. On a log where a reading was not tried, the
    default's cell stands.
    """
    rows = []
    for claim, own in cells.groupby("claim", sort=False):
        tried = {
            key: part.set_index("log")["verdict"]
            for key, part in own.groupby(["scope", "reading"], sort=False)
        }
        usual = tried[WIDE, DEFAULT]
        found = overall(usual)
        others = {
            scope if reading == DEFAULT else reading: overall(part.combine_first(usual))
            for (scope, reading), part in tried.items()
        }
        turns = [f"{name}: {word}" for name, word in others.items() if word not in (found, OPEN)]
        rows.append((claim, found, bool(turns), "; ".join(turns), others.get(LETTER, OPEN)))
    return pd.DataFrame(rows, columns=["claim", "verdict", "fragile", "turned_by", "to_the_letter"])


def _evidence(part: Estimate) -> tuple[float, float]:
    """Lowest for the part that speaks most against the claim."""
    # A p-value can be too small to tell from zero, and then the smaller effect is the weaker.
    return np.sign(part.value) * (1 - part.p_value), part.value
