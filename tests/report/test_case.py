"""The case study: the reader's log goes in, and its own tables and verdicts come out."""

import json

import pandas as pd
import pytest

from earlyrev import Effects, simulate
from earlyrev.csv_files import read_table
from earlyrev.replication import HOLDS, UNTESTED, claim_list
from earlyrev.report import case


@pytest.fixture(scope="module")
def log():
    effects = Effects.only(early_rating=0.8)
    return simulate(2000, users=90, products=110, weeks=30, effects=effects, text=False)


def test_the_readers_log_is_the_one_studied(log, tmp_path, monkeypatch):
    log.save(tmp_path)
    monkeypatch.setenv(case.LOG_VARIABLE, str(tmp_path))
    pd.testing.assert_frame_equal(case.case_log().reviews, log.reviews)


def test_the_kept_tables_give_the_verdicts_that_a_notebook_gives(log, tmp_path, monkeypatch):
    monkeypatch.setattr(case, "TUNED_UP_TO", 0)
    live = case.judged(log).set_index("claim")["verdict"]
    assert list(live.index) == list(claim_list()["claim"])
    assert (live["early_rating"], live["early_length"]) == (HOLDS, UNTESTED)

    monkeypatch.setenv(case.TABLES_VARIABLE, str(tmp_path))
    case.keep_reviewers(*case.reviewer_studies(log))
    case.keep("ranks", case.rank_study(log))
    assert list(case.judged(log)["verdict"]) == list(live)
    assert list(read_table(tmp_path / "claims.csv")["verdict"]) == list(live)
    skipped = json.loads((tmp_path / "reviewers.json").read_text())["studies"][0]["skipped"]
    assert list(skipped) == ["length_quantiles"]


def test_a_tiny_log_is_judged_without_an_error(tiny_log):
    log = tiny_log([(u, p, 20 * u) for u in range(4) for p in "abc"])
    assert set(case.judged(log)["verdict"]) == {UNTESTED}
