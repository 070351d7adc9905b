"""Bai et al.'s claims, and our experiments on them, on logs whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earlyrev import Effects, ReviewLog, simulate
from earlyrev.logs import Marketplace
from earlyrev.replication import (
    HOLDS,
    UNTESTED,
    bai_experiments,
    bai_readings,
    bai_scopes,
    effects,
    judge,
)
from earlyrev.replication.bai_claims import CLAIMS, ON_TABLE_4
from earlyrev.reviewers import (
    ReviewerSettings,
    ReviewerStudy,
    drop_duplicates,
    drop_inactive,
    spam_scores,
)

BY_NAME = {claim.name: claim for claim in CLAIMS}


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


def test_a_set_on_which_a_history_gives_reviewers_away_tests_no_ranker(tiny_log):
    # Regulars write about the complete products. Everybody else writes only about two that are not.
    rows = [(f"r{(p + n) % 12}", f"p{p}", 30 + n) for p in range(40) for n in range(6)]
    rows += [(f"w{u}", p, u) for u in range(100) for p in ("old", "older")]
    study = ReviewerStudy(
        tiny_log(rows), ReviewerSettings(1, 0, min_evaluated=1, models=["nr", "ner"])
    )
    assert "Seen beats Random" in effects([BY_NAME["ner_beats_nr"]], study)["note"].item()


def test_ratings_on_any_scale_are_judged_in_stars():
    log = marketplace(early_rating=0.5)
    tenfold = ReviewLog.from_frame(
        log.to_frame().eval("rating = 25 * (rating - 1)"), log.products, rating_scale="0-100"
    )
    found = (effects([BY_NAME["early_rating"]], ReviewerStudy(each)) for each in (log, tenfold))
    pd.testing.assert_frame_equal(*found, rtol=1e-4)


def test_the_wide_scope_keeps_unfinished_products_and_aims_at_the_papers_density():
    log = simulate(20_000, users=2500, products=500, text=False)
    describing, predicting = (
        bai_scopes.wide_for_describing(log),
        bai_scopes.wide_for_predicting(log),
    )
    assert describing.staged["day"].max() == log.window[1] > ReviewerStudy(log).staged["day"].max()
    assert (describing.staged.count("user") == 1).sum() > 100
    assert 14 <= predicting.evaluation_set["ANRU"].item() <= 18
    assert predicting.varied(min_evaluated=5).evaluation_set["ANRU"].item() < 14


def test_each_reading_of_section_4_gives_its_own_estimate():
    log = simulate(
        5000,
        users=600,
        products=200,
        effects=Effects.only(early_rating=0.5, launches=1),
        text=False,
    )
    study = bai_scopes.wide_for_describing(log)
    gaps = bai_readings.section4_curve(study).query("outcome == 'rating'")
    assert len(gaps) == gaps["value"].nunique() == 36
    assert gaps["value"].iloc[0] == study.gaps["rating", "all reviews"].value
    single = bai_readings.one_at_a_time([BY_NAME["early_rating"]], study)
    assert set(single["value"]) <= set(gaps["value"])


def test_other_readings_of_table_4_change_only_what_they_name():
    study = ReviewerStudy(
        simulate(5000, users=400, products=200, text=False),
        ReviewerSettings(models=["ner", "merm"]),
    )
    usual = study.comparison
    hits, shared = (
        change(study, usual)
        for change in (bai_readings.over_survivors, bai_readings.with_shared_component)
    )
    assert hits.mean("ner", "Hit@5").value > usual.mean("ner", "Hit@5").value
    assert hits.mean("ner", "OR@5") == shared.mean("ner", "OR@5") == usual.mean("ner", "OR@5")
    assert shared.mean("merm", "RCCP").value > usual.mean("merm", "RCCP").value


def test_the_measure_of_taste_follows_the_planted_one():
    found = [
        bai_experiments.taste(drop_duplicates(marketplace(**sizes)))
        for sizes in ({"eagerness": 1}, {"taste": 1})
    ]
    assert abs(found[0]) < 0.05 < 0.3 < found[1]


def test_the_probes_find_what_merm_misses():
    study = ReviewerStudy(marketplace(activity=1.2, taste=2))
    value = bai_experiments.merm_diagnosis(study).set_index(["method", "metric"])["value"]
    assert value["from zero, with negatives", "OR@10"] > value["from zero", "OR@10"] + 0.03
    assert value["from zero, no titles", "RCCP"] < value["from zero", "RCCP"] - 0.05


def test_the_spam_scores_worth_is_the_area_under_its_curve():
    market = Marketplace(6000, text=False)
    log = market.log()
    flagged = market.truth(log)["is_spammer"] | (np.arange(len(log.users)) % 9 == 0)
    log = log.assign(label=np.where(flagged[log["user"]], -1, 1))
    found = bai_experiments.spam_against_labels(ReviewerStudy(log)).set_index("score")["value"]
    scores = spam_scores(drop_inactive(drop_duplicates(log), 5))
    expected = scores.apply(lambda score: roc_auc_score(flagged[scores.index], score))
    pd.testing.assert_series_equal(found, expected, check_names=False)
