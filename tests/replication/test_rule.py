"""The rule for verdicts, and the record that it is applied to."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from earlyrev import NotEnoughData
from earlyrev.csv_files import read_table
from earlyrev.paths import RESULTS
from earlyrev.replication.recording import reviewers
from earlyrev.replication.recording.run import judge_record
from earlyrev.replication.rule import FAILS, HOLDS, UNCLEAR, UNTESTED, Claim, effects, judge
from earlyrev.report.verdicts import claim_list
from earlyrev.results import LOGS, scorecard
from earlyrev.stats import Estimate


def verdicts(*claims):
    made = [
        Claim(str(i), "", "", lambda _, z=z: [Estimate(x, 1) for x in z])
        for i, z in enumerate(claims)
    ]
    return judge(effects(made, None))


@pytest.mark.parametrize("seed", range(10))
def test_holm_agrees_with_statsmodels_and_with_its_own_intervals(seed):
    z = np.random.default_rng(seed).normal(0, 3, 12)
    rejected = multipletests([Estimate(x, 1).p_value for x in z], method="holm")[0]
    table = verdicts(*z[:, None])
    assert list(table["verdict"]) == list(
        np.where(rejected, np.where(z > 0, HOLDS, FAILS), UNCLEAR)
    )
    assert list((table["low"] > 0) | (table["high"] < 0)) == list(rejected)


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [([2, 9, 2], HOLDS), ([9, 1], UNCLEAR), ([-2], FAILS), ([-2, 9], UNCLEAR), ([-3, 9], FAILS)],
)
def test_a_claim_is_judged_by_its_weakest_part(parts, verdict):
    row = verdicts(parts).iloc[0]
    assert (row["verdict"], row["estimate"]) == (verdict, min(parts))


def test_a_claim_without_data_or_an_interval_is_not_tested():
    def refuse(study):
        raise NotEnoughData("No votes.")

    claims = [Claim("a", "", "", refuse), Claim("b", "", "", lambda _: [Estimate(5, np.nan)])]
    table = judge(effects(claims, None))
    assert list(table["verdict"]) == [UNTESTED] * 2
    assert table["note"][0] == "No votes."


def test_the_rule_finds_each_planted_effect_of_bai_et_al_and_few_absent_ones():
    jobs = reviewers.simulated_jobs(planted_runs=1, null_runs=5)
    rates = pd.concat(job.study.rates() for job in jobs)
    null = rates["planted"] == "nothing"
    assert list(rates["holds"][~null]) == [1] * 10
    assert rates["holds"][null].mean() < 0.07


def test_the_recorded_false_alarms_are_within_the_level():
    from scipy.stats import binom

    rates = pd.concat(map(read_table, (RESULTS / "simulated").glob("*_error_rates.csv")))
    null = rates[rates["planted"] == "nothing"]
    assert len(null) > 10
    assert (null["holds"] * null["runs"] <= binom.ppf(0.995, null["runs"], 0.025) + 1e-6).all()


def test_the_scorecard_is_the_rule_applied_to_the_record():
    stored, fresh = scorecard(), judge_record().reset_index(drop=True)
    pd.testing.assert_frame_equal(stored, fresh, rtol=1e-4, check_dtype=False)
    assert set(zip(stored["claim"], stored["log"], strict=True)) == {
        (claim, log) for claim in claim_list()["claim"] for log in LOGS
    }


def test_no_recorded_table_has_a_column_of_ids_or_text():
    paths = list(RESULTS.glob("*/*.csv"))
    assert paths
    for table in map(read_table, paths):
        assert not {"user", "text"} & set(table)
        assert "product" not in table or table["product"].equals(table["title"])
