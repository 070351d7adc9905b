"""Verdicts as tables and words for a page. None is decided here: all come from the one rule."""

from collections.abc import Iterable

import pandas as pd

from earlyrev.replication import (
    FAILS,
    HOLDS,
    LETTER,
    UNCLEAR,
    UNTESTED,
    WIDE,
    claim_list,
    effects,
    judge,
)
from earlyrev.replication.papers import BY_NAME
from earlyrev.replication.rule import DEFAULT
from earlyrev.report.tables import interval
from earlyrev.results import LOGS, cells, conclusions, scorecard
from earlyrev.study import Study


def described(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Verdicts in the claims' order, with each claim's `paper` and `text`."""
    return claim_list()[["claim", "paper", "text"]].merge(verdicts, on="claim")


def scorecard_with_overall() -> pd.DataFrame:
    """The recorded cells, each with its claim's `overall` verdict and whether that is `fragile`."""
    overall = conclusions().set_index("claim")[["verdict", "fragile"]]
    return described(scorecard()).join(overall.rename(columns={"verdict": "overall"}), on="claim")


def in_words(cell: pd.Series) -> str:
    """A cell's verdict with its detail, as in "does not hold (reversed)"."""
    detail = cell["detail"] if isinstance(cell["detail"], str) else ""
    return cell["verdict"] + f" ({detail})" * bool(detail)


def effect(cell: pd.Series) -> str:
    """A cell's estimate and interval, to as many digits as it and its margin need."""
    digits = 1 if cell["margin"] >= 0.5 else 3 if cell["margin"] >= 0.005 else 4
    digits += bool(cell["high"] - cell["low"] < 10**-digits)
    return interval(cell["estimate"], cell["low"], cell["high"], digits=digits)


def details(claims: Iterable[str]) -> pd.DataFrame:
    """For reading: each recorded cell of these claims that could be tested, in both scopes."""
    usual = cells().loc[lambda t: t["reading"] == DEFAULT]
    usual = usual[usual["claim"].isin(list(claims))]
    wide, letter = (
        usual[usual["scope"] == scope].set_index(["claim", "log"]) for scope in (WIDE, LETTER)
    )
    table = pd.DataFrame(
        {
            "effect": wide.apply(effect, axis=1),
            WIDE: wide.apply(in_words, axis=1),
            LETTER: letter.apply(in_words, axis=1).reindex(wide.index),
        }
    )
    table = described(table[(table[[WIDE, LETTER]] != UNTESTED).any(axis=1)].reset_index())
    table["claim"] = table["text"].mask(table["text"].duplicated(), "")
    return table.drop(columns=["paper", "text"]).replace(UNTESTED, "not tested")


def outcome(claim: str) -> str:
    """The record on one claim, as in "**replicates** (of 7 logs it holds on 4 and fails on 1)"."""
    row = conclusions().set_index("claim").loc[claim]
    tested = scorecard().query("claim == @claim").dropna(subset="estimate")["verdict"]
    held, failed = ((tested == word).sum() or "none" for word in (HOLDS, FAILS))
    word = "is open" if row["verdict"] == "open" else row["verdict"]
    fragile = ", though that verdict is fragile" * bool(row["fragile"])
    return f"**{word}** (of {len(tested)} logs it holds on {held} and fails on {failed}){fragile}"


def logs_where(claim: str, verdict: str) -> list[str]:
    """The logs on which a claim got this verdict, or this detail."""
    own = scorecard().query("claim == @claim").set_index("log").reindex(LOGS)
    return list(own.index[(own[["verdict", "detail"]] == verdict).any(axis=1)])


def finding(claim: str, study: Study) -> str:
    """One claim judged live, as in "**holds**, with an effect of 0.120 [0.080, 0.160]"."""
    cell = judge(effects([BY_NAME[claim]], study)).iloc[0]
    words = in_words(cell).replace(UNCLEAR, "is inconclusive")
    return f"**{words}**" + f", with an effect of {effect(cell)}" * (cell["verdict"] != UNTESTED)
