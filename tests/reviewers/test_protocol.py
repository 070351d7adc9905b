"""The paper's protocol, and what every registered ranker must do under it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from earlyrev import Effects, NotEnoughData, ReviewLog, doc2vec, simulate
from earlyrev.reviewers import OneNumber
from earlyrev.reviewers.protocol import METRICS
from earlyrev.reviewers.rankers import BASELINES, RANKERS
from earlyrev.reviewers.rankers.merm import MERM
from earlyrev.reviewers.study import ReviewerSettings, ReviewerStudy
from earlyrev.reviewers.tuning import Tuned

BLIND_TO_ORDER = {"neighbours", "random", "seen", "nr", "recent", "tfidf"}


def study_of(**effects):
    log = simulate(9000, users=360, products=450, effects=Effects.only(**effects), text=False)
    return ReviewerStudy(
        log, ReviewerSettings(spam_share=0, complete_only=False, models=RANKERS.names())
    )


@pytest.fixture(scope="module")
def ordered():
    return study_of(eagerness=2)


@pytest.fixture(scope="module")
def empty():
    return study_of()


@pytest.mark.parametrize("name", sorted({*RANKERS.names()} - BLIND_TO_ORDER))
def test_every_ranker_recovers_a_planted_order(ordered, name):
    assert ordered.comparison.mean(name, "RCCP").value > (0.6 if name == "scout" else 0.66)


@pytest.mark.parametrize("name", RANKERS.names())
def test_every_ranker_is_at_chance_when_there_is_nothing_to_find(empty, name):
    assert empty.comparison.mean(name, "RCCP").value == pytest.approx(0.5, abs=0.02)
    assert abs(empty.comparison.difference(name, "random", "OR@10").value) < 0.025


def test_only_merm_recovers_a_taste_by_category():
    # One number can still learn each user's mean taste, but not how it turns with the category.
    scores = study_of(taste=2).comparison
    assert scores.mean("merm", "RCCP").value > 0.72
    assert max(scores.mean(name, "RCCP").value for name in BASELINES) < 0.62


def test_nr_finds_who_reviews_at_all():
    study = study_of(activity=1)
    assert (
        study.compare({"nr": RANKERS["nr"](), "random": RANKERS["random"]()})
        .difference("nr", "random", "OR@10")
        .value
        > 0.1
    )


def test_candidates_are_the_reviewers_and_five_times_as_many_from_the_category():
    study = ReviewerStudy(simulate(8000, users=600, products=500, text=False))
    cleaned = study.cleaned.reviews.join(study.log.products["category"], on="product")
    active = set(np.flatnonzero(study.cleaned.count("user") >= 10))
    for product, contest in list(study.folds.contests.items())[:30]:
        own = set(cleaned.loc[cleaned["product"] == product, "user"]) & active
        pool = set(cleaned.loc[cleaned["category"] == contest.launch.category, "user"]) & active
        assert set(contest.candidates[contest.reviewers]) == own
        assert set(contest.candidates) <= pool
        assert len(set(contest.candidates)) == min(6 * len(own), len(pool))


def test_folds_part_the_products_and_hide_the_test_ones(ordered):
    tested = []
    for train, test in ordered.folds.splits():
        products = [contest.product for contest in test]
        assert not np.isin(
            products, np.append(train.log["product"], train.history["product"])
        ).any()
        tested += products
    assert sorted(tested) == list(ordered.evaluated.products)
    half, test = next(ordered.folds.splits(0.5))
    assert len(half.products) == pytest.approx((len(tested) - len(test)) / 2, abs=1)


def test_the_evaluation_filter_leaves_stages_as_they_were():
    study = ReviewerStudy(simulate(6000, text=False))
    both = study.evaluated.log.reviews.merge(study.staged.reviews, on=["user", "product"])
    assert len(both) == len(study.evaluated.log) < len(study.staged)
    assert (both["stage_x"] == both["stage_y"]).all()


def test_rccp_pools_pairs_and_the_paired_test_agrees_with_scipy(ordered):
    scores = ordered.comparison
    rccp, pairs = (scores.wide[column, "ts"] for column in ("RCCP", "pairs"))
    assert scores.mean("ts", "RCCP").value == pytest.approx((rccp * pairs).sum() / pairs.sum())
    gain = scores.difference("ts", "nr", "OR@5")
    expected = ttest_rel(scores.wide["OR@5", "ts"], scores.wide["OR@5", "nr"]).statistic
    assert gain.value / gain.error == pytest.approx(expected, rel=0.08)


def test_tuning_drops_a_useless_setting(ordered, monkeypatch):
    monkeypatch.setattr(MERM, "grid", {"rate": (1e-9, 0.001)})
    assert Tuned(MERM()).fit(ordered.evaluated).best.rate == 0.001


def test_shuffled_rows_and_the_number_of_threads_change_nothing(monkeypatch):
    log = simulate(2500, users=120, products=100, text=False)
    shuffled = ReviewLog.from_frame(
        log.to_frame().sample(frac=1, random_state=0), log.products.sample(frac=1, random_state=0)
    )
    first, second = (
        ReviewerStudy(each, ReviewerSettings(models=RANKERS.names())) for each in (log, shuffled)
    )
    assert set(first.scores["metric"]) == set(METRICS)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    for table in set(first.TABLES) - {"length_quantiles", "training_sweep", "dimension_sweep"}:
        pd.testing.assert_frame_equal(
            getattr(first, table), getattr(second, table), check_exact=True
        )


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"min_reviews": 10_000}, "at least 10000 reviews.*`min_reviews`"),
        ({"min_evaluated": 10_000}, "evaluated.*`min_evaluated`"),
    ],
)
def test_a_step_that_empties_the_log_is_named_with_its_option(ordered, settings, words):
    with pytest.raises(NotEnoughData, match=words):
        _ = ReviewerStudy(ordered.log, ReviewerSettings(**settings)).scores


def test_a_log_with_no_complete_lifetime_says_so(tiny_log):
    log = tiny_log([(u, f"p{p}", 10 * u) for u in range(6) for p in range(6)])
    with pytest.raises(NotEnoughData, match=r"complete lifetimes.*`complete_only=False`"):
        _ = ReviewerStudy(log).scores


def test_hit_divides_by_all_of_a_products_early_reviewers():
    study = ReviewerStudy(
        simulate(6000, users=500, text=False), ReviewerSettings(complete_only=False)
    )
    early = study.staged.where(study.staged["stage"] == 0).count("product")
    contests = study.folds.contests.values()
    assert all(contest.all_early == early[contest.product] for contest in contests)
    assert any(contest.all_early > contest.early.sum() for contest in contests)


def test_negatives_by_review_take_away_much_of_what_counting_earns():
    study = study_of(activity=1).varied(models=["random", "nr"])
    gains = [
        study.varied(negatives=way).comparison.difference("nr", "random", "OR@10").value
        for way in ("user", "review")
    ]
    assert gains[1] < gains[0] - 0.04


def test_a_product_keeps_its_fold_under_other_settings(ordered):
    def fold_of(study):
        return {
            c.product: fold for fold, (_, test) in enumerate(study.folds.splits()) for c in test
        }

    assert (
        fold_of(ordered.varied(complete_only=True, min_evaluated=15)).items()
        < fold_of(ordered).items()
    )


def test_each_kind_of_metric_gets_its_own_tuning():
    @dataclass
    class Either(OneNumber):
        counts: bool = False
        grid: ClassVar = {"counts": (False, True)}

        def strengths(self, train):
            return RANKERS["nr" if self.counts else "bt"]().strengths(train)

    scores = (
        study_of(activity=1.5, eagerness=0.4)
        .varied(tune=True)
        .compare({"either": Either(), "nr": "nr"})
    )
    assert scores.mean("either", "OR@10") == scores.mean("nr", "OR@10")
    assert scores.mean("either", "RCCP").value > scores.mean("nr", "RCCP").value + 0.03


def test_table_4_and_both_sweeps_show_one_merm():
    log = simulate(3000, users=150, products=150, text=False)
    study = ReviewerStudy(log, ReviewerSettings(models=["merm"], tune=True))
    shown = (
        study.scores,
        study.training_sweep.query("share == 1"),
        study.dimension_sweep.query("dimensions == 200"),
    )
    assert len({tuple(table["value"]) for table in shown}) == 1
    assert tuple(study.varied(tune=False).scores["value"]) != tuple(study.scores["value"])


def test_learned_rankers_keep_nothing_for_users_in_no_pair():
    study = ReviewerStudy(simulate(20_000, shape="sparse", text=False)).varied(complete_only=False)
    train = study.evaluated
    players = np.count_nonzero(train.log.count("user"))
    assert players < len(train.log.users) / 20
    assert len(RANKERS.make("merm").fit(train).v_u) <= players + 1
    assert len(RANKERS.make("bc").fit(train).blade) <= players + 1


def test_a_sample_of_titles_prefers_the_evaluated_and_is_named(monkeypatch):
    monkeypatch.setattr(doc2vec, "MOST_TITLES", 400)
    study = ReviewerStudy(simulate(20_000, shape="sparse", text=False)).varied(complete_only=False)
    assert set(study.evaluated.products) < set(study.evaluated.titles.learnt_from)
    assert "seeded sample of 400" in study.samples[0]
