"""The rule for verdicts, and the record that it is applied to."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, ttest_1samp

from earlyrev import NotEnoughData
from earlyrev.csv_files import read_table
from earlyrev.paths import RESULTS
from earlyrev.replication.papers import BY_NAME
from earlyrev.replication.recording import reviewers
from earlyrev.replication.rule import (
    DEFAULT,
    FAILS,
    HOLDS,
    LETTER,
    UNCLEAR,
    UNTESTED,
    WIDE,
    Claim,
    Margin,
    conclude,
    effects,
    judge,
)
from earlyrev.replication.scorecard import judge_record, summary
from earlyrev.results import LOGS, cells, scorecard
from earlyrev.stats import Estimate


def cell(*parts, margin=0.5, published=np.nan):
    """Each part is a value with a standard error of 1."""
    claim = Claim(
        "c", "", "", lambda _: [Estimate(x, 1) for x in parts], Margin(margin, "", published)
    )
    return judge(effects([claim], None)).iloc[0]


@pytest.mark.parametrize(
    ("value", "sizes", "expected"),
    [
        (2, {}, (HOLDS, "")),
        (2, {"published": 3.9}, (HOLDS, "")),
        (2, {"published": 4, "margin": 9}, (HOLDS, "smaller than published")),
        (-2, {}, (FAILS, "reversed")),
        (1.9, {"margin": 3.9}, (FAILS, "negligible")),
        (1.9, {"margin": 3.8}, (UNCLEAR, "")),
        (-1.4, {}, (UNCLEAR, "")),
    ],
)
def test_a_cell_follows_its_plain_interval(value, sizes, expected):
    found = cell(value, **sizes)
    assert (found["verdict"], found["detail"]) == expected
    assert (found["low"], found["high"]) == pytest.approx((value - 1.96, value + 1.96), abs=1e-3)


@pytest.mark.parametrize(
    ("parts", "verdict"), [([2, 9, 2], HOLDS), ([9, 1], UNCLEAR), ([-2, 9], FAILS)]
)
def test_a_claim_is_judged_by_its_weakest_part(parts, verdict):
    assert cell(*parts)[["verdict", "estimate"]].tolist() == [verdict, min(parts)]


def test_a_claim_without_data_or_an_interval_is_not_tested():
    def refuse(study):
        raise NotEnoughData("No votes.")

    parts = refuse, lambda _: [Estimate(5, np.nan)]
    table = judge(effects([Claim("c", "", "", each, Margin(1, "")) for each in parts], None))
    assert list(table["verdict"]) == [UNTESTED] * 2
    assert table["note"][0] == "No votes."


def concluded(**readings):
    """Each reading is a string with a letter for each log: holds, fails, or unclear."""
    words = {"h": HOLDS, "f": FAILS, "u": UNCLEAR}
    keys = {"usual": (WIDE, DEFAULT), "letter": (LETTER, DEFAULT), "other": (WIDE, "other")}
    rows = [
        ("c", log, words[mark], *keys[name])
        for name, marks in readings.items()
        for log, mark in enumerate(marks)
    ]
    return conclude(
        pd.DataFrame(rows, columns=["claim", "log", "verdict", "scope", "reading"])
    ).iloc[0]


@pytest.mark.parametrize(
    ("marks", "verdict"),
    [
        ("hhfu", "replicates"),
        ("ffh", "does not replicate"),
        ("hhhff", "depends on the site"),
        ("hfuu", "open"),
    ],
)
def test_the_overall_verdict_counts_logs(marks, verdict):
    assert concluded(usual=marks)["verdict"] == verdict


def test_a_verdict_is_fragile_if_a_scope_or_a_reading_turns_it_and_not_if_one_blurs_it():
    assert concluded(usual="hhf", letter="uuu", other="hhu")[
        ["fragile", "to_the_letter"]
    ].tolist() == [False, "open"]
    assert concluded(usual="hhf", letter="ffu")["turned_by"] == "to the letter: does not replicate"
    assert concluded(usual="hhf", other="f")["fragile"]  # the logs that it skips keep their cells


def test_the_summary_is_hartung_and_knapps():
    cells = pd.DataFrame(
        {"claim": "early_rating", "estimate": [0.1, 0.2, 0.6], "error": 0.01, "margin": 0.05}
    )
    # With equal errors it is Student's interval for the mean of the estimates.
    assert list(summary(cells).values()) == pytest.approx(
        [0.3, *ttest_1samp(cells["estimate"], 0).confidence_interval()]
    )
    assert summary(cells.assign(margin=[0.05, 0.05, 0.5])) == {}


def test_the_rule_finds_each_strong_effect_of_bai_et_al_and_few_absent_ones():
    checks = reviewers.rule_checks(planted_runs=1, null_runs=4)
    strong = (replace(c, planted={k: v[:1] for k, v in c.planted.items()}) for c in checks)
    rates = pd.concat(check.rates() for check in strong).set_index("world")["holds"]
    assert list(rates["strong"]) == [1] * 10
    assert rates["absent"].mean() < 0.08


def test_the_recorded_false_alarms_pass_the_level_only_where_the_book_says_so():
    rates = pd.concat(map(read_table, (RESULTS / "simulated").glob("*_error_rates.csv")))
    null = rates[rates["world"] == "absent"]
    assert len(null) > 10
    too_many = null["holds"] * null["runs"] > binom.ppf(0.995, null["runs"], 0.025) + 1e-6
    assert list(null.loc[too_many, "claim"]) == ["rank_symmetric"]


def test_the_scorecard_is_the_rule_applied_to_the_record():
    for name, fresh in judge_record().items():
        stored = read_table(RESULTS / f"{name}.csv")
        fresh = fresh.replace("", np.nan).reset_index(drop=True)
        pd.testing.assert_frame_equal(stored, fresh, rtol=1e-4, check_dtype=False)
    usual = cells().query("reading == @DEFAULT")[["claim", "log", "scope"]]
    assert sorted(usual.itertuples(index=False)) == sorted(product(BY_NAME, LOGS, (WIDE, LETTER)))
    margins = scorecard().groupby("claim")["margin"].first()
    assert dict(margins) == pytest.approx({n: c.margin.size for n, c in BY_NAME.items()}, rel=1e-4)


def test_no_recorded_table_has_a_column_of_ids_or_text():
    paths = list(RESULTS.glob("*/*.csv"))
    assert paths
    for table in map(read_table, paths):
        assert not {"user", "text"} & set(table)
        assert "product" not in table or table["product"].equals(table["title"])
