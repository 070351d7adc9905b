"""Bai et al.'s claims, and our experiments on them, on logs whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earlyrev import Effects, simulate
from earlyrev.logs import Marketplace
from earlyrev.replication import HOLDS, UNTESTED, bai_experiments, effects, judge
from earlyrev.replication.bai_claims import CLAIMS
from earlyrev.reviewers import (
    ReviewerSettings,
    ReviewerStudy,
    drop_duplicates,
    drop_inactive,
    spam_scores,
)

BY_NAME = {claim.name: claim for claim in CLAIMS}
ON_TABLE_4 = [claim for claim in CLAIMS if "_beats_" in claim.name or claim.name[:3] in "ts_ mer"]


def marketplace(**sizes):
    return simulate(5000, users=200, products=250, effects=Effects.only(**sizes), text=False)


@pytest.mark.parametrize(
    ("models", "tested"),
    [(["merm"], []), (["nr", "ner", "merm"], ["ner_beats_nr"]), (["ts", "svmcomp", "per"], [])],
)
def test_a_claim_is_tested_only_if_all_its_models_were_run(models, tested):
    study = ReviewerStudy(marketplace(), ReviewerSettings(models=models))
    table = judge(effects(ON_TABLE_4, study))
    assert list(table.loc[table["verdict"] != UNTESTED, "claim"]) == tested
    assert table["note"].dropna().str.contains("was not run").all()


def test_a_rating_gap_that_only_removing_spammers_opens_does_not_hold(tiny_log):
    # Every product's first reviewer is harsh and its second kind, and together they are average.
    rows = [(f"harsh {p % 4}", f"p{p}", 0) for p in range(40)]
    rows += [(f"u{(p + day) % 96}", f"p{p}", day) for p in range(40) for day in range(1, 12)]
    ratings = [1] * 40 + ([5] + [2, 4] * 5) * 40
    settings = ReviewerSettings(min_reviews=1, spam_share=0.08, complete_only=False)
    study = ReviewerStudy(tiny_log(rows, rating=ratings), settings)
    assert study.gaps["rating", "all reviews"].interval()[0] > 0
    assert judge(effects([BY_NAME["early_rating"]], study))["verdict"].item() != HOLDS


def test_each_reading_of_section_4_gives_its_own_estimate():
    study = ReviewerStudy(marketplace(early_rating=0.5, launches=1))
    gaps = bai_experiments.section4_sensitivity(study).query("claim == 'early_rating'")
    assert gaps["value"].is_unique
    assert gaps["value"].iloc[0] == study.gaps["rating", "all reviews"].value
    assert (gaps["low"] > 0).all()


def test_merm_leads_on_a_planted_taste_unless_it_loses_its_titles():
    table = bai_experiments.table4_sensitivity(ReviewerStudy(marketplace(taste=2)))
    lead = table.query("metric == 'RCCP'").set_index("reading")
    assert lead.loc["our defaults", "low"] > 0.05 > lead.loc["no titles", "high"]


def test_the_probes_find_what_merm_misses():
    study = ReviewerStudy(marketplace(activity=1.2, taste=2))
    value = bai_experiments.merm_diagnosis(study).set_index(["method", "metric"])["value"]
    assert value["from zero, with negatives", "OR@10"] > value["MERM from zero", "OR@10"] + 0.03
    assert value["from zero, no titles", "RCCP"] < value["MERM from zero", "RCCP"] - 0.05


def test_the_spam_scores_worth_is_the_area_under_its_curve():
    market = Marketplace(6000, text=False)
    log = market.log()
    flagged = market.truth(log)["is_spammer"] | (np.arange(len(log.users)) % 9 == 0)
    log = log.assign(label=np.where(flagged[log["user"]], -1, 1))
    found = bai_experiments.spam_against_labels(ReviewerStudy(log)).set_index("score")["value"]
    scores = spam_scores(drop_inactive(drop_duplicates(log), 5))
    expected = scores.apply(lambda score: roc_auc_score(flagged[scores.index], score))
    pd.testing.assert_series_equal(found, expected, check_names=False)
