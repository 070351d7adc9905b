"""Verdicts as tables and words for a page."""

from collections.abc import Iterable

import pandas as pd

from earlyrev.replication import FAILS, HOLDS, UNTESTED, claim_list
from earlyrev.report.tables import interval
from earlyrev.results import LOGS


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


def by_log(verdicts: pd.DataFrame, claims: Iterable[str]) -> pd.DataFrame:
    """The verdicts on the named claims, with a column for each log."""
    table = verdicts.pivot(index="claim", columns="log", values="verdict")
    return table.loc[list(claims), list(LOGS)].rename(claim_list().set_index("claim")["text"])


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
