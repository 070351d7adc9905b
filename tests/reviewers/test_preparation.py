"""Sections 2 and 3.1, on cases worked by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earlyrev.logs.simulator import Marketplace
from earlyrev.reviewers import cleaning, spam
from earlyrev.reviewers.lifetimes import keep_complete, lifetimes
from earlyrev.reviewers.stages import label_stages, position


def test_duplicates_keep_the_earliest_and_the_same_words_about_another_product(tiny_log):
    rows = [
        ("a", "p", 5),
        ("a", "p", 1),
        ("a", "q", 1),
        ("a", "r", 2),
        ("a", "s", 2),
        ("a", "t", 2),
    ]
    log = tiny_log(rows, text=["late", "same words", "same words", "same words", "", ""])
    kept = cleaning.drop_duplicates(log)
    assert list(log.products["product"][kept["product"]]) == ["p", "q", "r", "s", "t"]
    assert list(kept["day"] - log.window[0]) == [0, 0, 1, 1, 1]


def test_inactive_users_and_products_go_in_one_pass(tiny_log):
    log = tiny_log([("a", "p", 0), ("b", "p", 1), ("a", "q", 2)])
    kept = cleaning.drop_inactive(log, 2)
    assert (list(kept["user"]), list(kept["product"])) == ([0], [0])  # a second pass would empty it
    assert kept.window == log.window


def test_both_gaps_must_strictly_exceed_the_longest_wait(tiny_log):
    days = {"edges": [0, 100], "in": [11, 21, 25], "lead": [10, 20], "trail": [80, 90]}
    log = tiny_log([(f"u{d}", p, d) for p, ds in days.items() for d in ds])
    table = lifetimes(log)
    assert table.loc[1, ["leading", "trailing", "longest"]].tolist() == [11, 75, 10]
    assert table["complete"].tolist() == [False, True, False, False]
    assert set(keep_complete(log)["product"]) == {1}
    assert set(keep_complete(log, "launched")["product"]) == {1, 3}


def test_stage_bounds_are_closed_below(tiny_log):
    stages = label_stages(tiny_log([(u, "p", u) for u in range(25)]))["stage"]
    assert list(stages) == [0] * 4 + [1] * 17 + [2] * 4  # 4/25 = 0.16 and 21/25 = 0.84


def test_reviews_of_one_day_share_a_stage(tiny_log):
    log = tiny_log([(u, "p", day) for u, day in enumerate([0, 0, 0, 1, 2, 3, 4, 5, 6, 6])])
    assert list(label_stages(log)["stage"]) == [0, 0, 0, 1, 1, 1, 1, 1, 1, 1]


def test_the_other_cuts(tiny_log):
    log = tiny_log([("a", "p", 0), ("b", "p", 1), ("c", "p", 10), ("a", "q", 2), ("b", "q", 4)])
    assert position(log, "time") == pytest.approx([0, 0.1, 1, 0, 1])
    assert position(log, "normal")[3:] == pytest.approx([0.158655, 0.841345], abs=1e-6)


def test_early_deviation_weights_by_rank(tiny_log):
    rows = [("a", "p", 0), ("b", "p", 1), ("b", "q", 0), ("a", "q", 1), ("c", "q", 2)]
    log = tiny_log(rows, rating=[5, 1, 3, 3, 3])  # p is 0.5 from its mean, q agrees
    w = 2**-1.5
    assert spam.early_deviation(log) == pytest.approx([0.5 / (1 + w), 0.5 * w / (1 + w), 0])


def test_bursts_need_one_day_one_category_and_enough_extreme_ratings(tiny_log):
    products = pd.DataFrame({"product": list("pqrsx"), "category": list("AAAAB")})
    reviews = {"a": ("pqrs", 5), "b": ("pqr", 5), "c": ("pqx", 5), "d": ("pq", 2), "e": ("pqr", 4)}
    rows = [(user, p, 0) for user, (ps, _) in reviews.items() for p in ps]
    ratings = [rating for ps, rating in reviews.values() for _ in ps]
    log = tiny_log([*rows, ("f", "p", 0), ("f", "q", 1)], products, rating=[*ratings, 1, 1])
    assert spam.time_bursts(log) == pytest.approx([0.5, 0.375, 0, 0.5, 0, 0])


def test_each_score_finds_planted_spammers_and_the_share_is_removed():
    market = Marketplace(12_000)
    log = cleaning.drop_duplicates(market.log())
    scores = spam.spam_scores(log)
    truth = market.truth(log)["is_spammer"][scores.index]
    assert all(roc_auc_score(truth, scores[name]) > 0.85 for name in ("ED", "RT", "TS", "S"))
    assert np.allclose(scores["S"], (scores["ED"] + scores["RT"] + scores["TS"]) / 3)
    left = spam.drop_spammers(log, 0.1).count("user")[scores.index] > 0
    assert left.mean() == pytest.approx(0.9, abs=0.003)
    assert not truth[left].any()


def test_users_tied_at_the_spam_cut_all_stay(tiny_log):
    log = tiny_log([(u, "p", u) for u in range(40)])
    assert len(spam.drop_spammers(log)) == 40


def test_a_burst_is_within_a_brand_where_there_is_one(tiny_log):
    products = pd.DataFrame({"product": list("pqrs"), "category": "A", "brand": list("XXXY")})
    rows = [(user, p, 0) for user, bought in (("fan", "pqr"), ("shopper", "qrs")) for p in bought]
    assert list(spam.time_bursts(tiny_log(rows, products, rating=5))) == [0.5, 0]


def test_light_users_are_not_judged_by_the_spam_score(tiny_log):
    rows = [(u, f"p{p}", u) for u in range(20) for p in range(5)] + [("once", "p0", 0)]
    log = tiny_log(rows, rating=[3] * 5 + [4] * 95 + [1])
    assert set(log.users) - set(log.users[spam.drop_spammers(log, 0.06)["user"]]) == {"once"}
    assert set(log.users) - set(log.users[spam.drop_spammers(log, 0.06, 5)["user"]]) == {"0"}
