"""The scorecard: every claim of both papers, in the book's order, with its verdict on each log."""

from collections.abc import Iterable

import pandas as pd

from earlyrev.affinity.claims import CLAIMS as RANK_CLAIMS
from earlyrev.claims import FAILS, HOLDS, UNTESTED
from earlyrev.report.tables import interval
from earlyrev.reviewers.claims import CLAIMS as REVIEWER_CLAIMS

PAPERS = {"Bai et al. 2018": REVIEWER_CLAIMS, "Li et al. 2010": RANK_CLAIMS}


def claim_list() -> pd.DataFrame:
    """Each `claim`'s `paper`, its `text`, and what is `measured`."""
    rows = [(c.name, paper, c.text, c.estimate) for paper, claims in PAPERS.items() for c in claims]
    return pd.DataFrame(rows, columns=["claim", "paper", "text", "measured"])


def described(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Verdicts in the claims' order, with the columns of :func:`claim_list`."""
    return claim_list().merge(verdicts, on="claim")


def details(verdicts: pd.DataFrame, claims: Iterable[str] | None = None) -> pd.DataFrame:
    """For reading: a row for each claim that could be tested on each log, with its interval."""
    table = described(verdicts).query("verdict != @UNTESTED")
    table = table if claims is None else table[table["claim"].isin(list(claims))]
    bounds = table[["estimate", "low", "high"]].to_numpy()
    return pd.DataFrame(
        {
            "claim": table["text"].mask(table["text"].duplicated(), ""),
            "log": table["log"],
            "verdict": table["verdict"],
            "effect": [interval(*row) for row in bounds],
        }
    )


def tally(verdicts: pd.DataFrame, claims: Iterable[str]) -> str:
    """Words such as "holds in 2 and fails in 1 of 5 tests", over these claims and all logs."""
    tested = verdicts.loc[verdicts["claim"].isin(list(claims)), "verdict"]
    held, failed = ((tested == verdict).sum() for verdict in (HOLDS, FAILS))
    tests = (tested != UNTESTED).sum()
    if held and failed:
        return f"holds in {held} and fails in {failed} of {tests} tests"
    if held:
        return f"holds in {held} of {tests} tests and never fails"
    if failed:
        return f"fails in {failed} of {tests} tests and never holds"
    return f"is inconclusive in all {tests} tests"
