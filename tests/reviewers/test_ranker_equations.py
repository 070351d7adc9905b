"""Each ranker against its equation, or against an independent implementation."""

import choix
import numpy as np
import pandas as pd
import pytest
import trueskill
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.svm import LinearSVC

from earlyrev import simulate
from earlyrev.doc2vec import infer
from earlyrev.logs.duplicates import first_reviews
from earlyrev.reviewers.embeddings import SCHEDULE, LabelledDoc2Vec, tokens
from earlyrev.reviewers.pairs import Pairs
from earlyrev.reviewers.rankers import RANKERS, Launch, Training, blade_chest, merm
from earlyrev.reviewers.rankers.bradley_terry import log_strengths
from earlyrev.reviewers.stages import label_stages

ONE_PAIR = Pairs(
    *(np.array([x], np.int32) for x in (0, 1)),
    np.array([0, 1]),
    np.array([0, 2]),
    *[np.array([0, 1], np.int32)] * 3,
    2,
)
FIRST = np.array([0])


@pytest.fixture(scope="module")
def train():
    return Training.on(
        label_stages(first_reviews(simulate(400, users=40, products=30, text=False)))
    )


def strengths(name, train, **settings):
    return RANKERS[name](**settings).fit(train).strength


def test_counts_by_hand(tiny_log):
    rows = [
        ("a", "p", 0),
        ("b", "p", 1),
        ("b", "q", 0),
        ("c", "q", 1),
        ("a", "r", 0),
        ("b", "r", 1),
    ]
    log = label_stages(tiny_log([*rows, ("d", "s", 0)]))
    train = Training.on(log).without(np.array([3]))  # d is unseen
    assert list(strengths("nr", train)) == [2, 3, 1, 0]
    assert list(strengths("ner", train)) == [2, 1, 0, 0]
    assert strengths("per", train) == pytest.approx([1, 1 / 3, 0, 4 / 9])
    # rho = 2 and PER_avg = 4/9, so SPER = (NER + 8/9) / (NR + 2)
    assert strengths("sper", train) == pytest.approx([26 / 36, 17 / 45, 8 / 27, 4 / 9])


def test_trueskill_agrees_with_the_package_in_launch_order(train):
    ratings = [trueskill.Rating()] * len(train.log.users)
    winners, losers = train.pairs.games()
    for product in np.argsort(train.log["day"][train.pairs.rows[:-1]], kind="stable"):
        for game in range(*train.pairs.offsets[product : product + 2]):
            w, lo = winners[game], losers[game]
            ratings[w], ratings[lo] = trueskill.rate_1vs1(ratings[w], ratings[lo])
    assert strengths("ts", train) == pytest.approx([r.mu - 3 * r.sigma for r in ratings], abs=1e-4)


@pytest.mark.parametrize("prior", [0.1, 1.0])
def test_bradley_terry_agrees_with_choix(train, prior):
    games = list(zip(*train.pairs.users(), strict=True))
    expected = choix.mm_pairwise(len(train.log.users), games, alpha=prior)
    found = strengths("bt", train, prior=prior)
    assert found - found.mean() == pytest.approx(expected, abs=1e-3)


def test_bradley_terry_reaches_the_optimum_where_there_is_never_an_upset():
    winners = np.repeat(np.arange(399), 200)
    theta = log_strengths(winners, winners + 1, 400, 1.0)
    upsets = np.bincount(winners, expit(theta[winners + 1] - theta[winners]))
    assert np.append(upsets, 0) - np.append(0, upsets) == pytest.approx(np.expm1(theta), abs=1e-4)


def test_svmcomp_equals_the_papers_two_mirrored_instances(train):
    winners, losers = train.pairs.users()
    x = np.eye(len(train.log.users))[winners] - np.eye(len(train.log.users))[losers]
    y = np.repeat([1, 0], len(x))
    expected = LinearSVC(C=0.01, fit_intercept=False, tol=1e-8).fit(np.vstack([x, -x]), y).coef_[0]
    assert strengths("svmcomp", train) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("lead", [-1, 0.05, 0.2])
def test_a_merm_step_is_the_numerical_gradient_of_equation_2(lead):
    v_p = np.array([[0.6, -0.8, 1.0]], np.float32)
    v_u = np.array([v_p[0] * lead / 2 + 0.3, [0.3] * 3], np.float32)

    def loss(flat):
        return max(0, 0.1 + flat[3:] @ v_p[0] - flat[:3] @ v_p[0])

    before = v_u.ravel().astype(float)
    reported, _ = merm.sgd_epoch(v_u, v_p, FIRST, FIRST, ONE_PAIR, 0.1, 0.01)
    assert reported == pytest.approx(loss(before), abs=1e-6)
    assert (before - v_u.ravel()) / 0.01 == pytest.approx(approx_fprime(before, loss), abs=1e-4)


def test_merm_blocked_by_product_equals_pair_by_pair_sgd(train):
    rng = np.random.default_rng(0)
    v_p = rng.normal(size=(len(train.products), 8)).astype(np.float32)
    blocked = rng.normal(size=(len(train.log.users), 8)).astype(np.float32)
    plain, total, order = blocked.astype(float), 0.0, rng.permutation(train.products)
    winners, losers = train.pairs.games()
    for p in order:
        for pair in range(*train.pairs.offsets[p : p + 2]):
            hinge = 0.1 + (plain[losers[pair]] - plain[winners[pair]]) @ v_p[p]
            if hinge > 0:
                total += hinge
                plain[winners[pair]] += 0.01 * v_p[p]
                plain[losers[pair]] -= 0.01 * v_p[p]
    loss, _ = merm.sgd_epoch(blocked, v_p, order, order, train.pairs, 0.1, 0.01)
    assert loss == pytest.approx(total, rel=1e-5)
    assert blocked == pytest.approx(plain, abs=1e-4)


def test_merm_starts_at_unit_length_and_leaves_unseen_users_at_zero(train):
    model = merm.MERM()
    model.start(train, np.array([1, 2]), np.random.default_rng(0))
    assert np.linalg.norm(model.v_u[:4], axis=1) == pytest.approx([0, 1, 1, 0])


def matchup(b, c, g, i, j):
    return ((b[j] - c[i]) ** 2).sum() - ((b[i] - c[j]) ** 2).sum() + g[i] - g[j]


def test_a_blade_chest_step_is_the_numerical_gradient():
    rng = np.random.default_rng(0)
    (blade, chest), bias = rng.normal(0, 0.5, (2, 2, 3)).astype(np.float32), rng.normal(size=2)

    def loss(flat):
        (b, c), g = flat[:12].reshape(2, 2, 3), flat[12:]
        return np.log1p(np.exp(-matchup(b, c, g, 0, 1))) + 0.3 * ((b - c) ** 2).sum()

    before = np.concatenate([blade.ravel(), chest.ravel(), bias])
    blade_chest.sgd_epoch(blade, chest, bias, FIRST, ONE_PAIR, 0.3, 0.01)
    after = np.concatenate([blade.ravel(), chest.ravel(), bias])
    assert (before - after) / 0.01 == pytest.approx(approx_fprime(before, loss), abs=1e-4)


def test_blade_chest_scores_are_mean_chances_against_the_other_candidates(train):
    model, users = blade_chest.BladeChest(dimensions=4).fit(train), np.array([3, 5, 8, 13])
    parameters, players = (model.blade, model.chest, model.bias), model.number[users]
    expected = [
        np.mean([1 / (1 + np.exp(-matchup(*parameters, i, j))) for j in players if j != i])
        for i in players
    ]
    assert model.score(Launch("", "", 0), users) == pytest.approx(expected, abs=1e-5)


@pytest.fixture(scope="module")
def catalogue():
    return simulate(3000, products=300, text=False).products


def test_product_vectors_have_two_unit_halves_and_repeat(catalogue):
    first, again = (LabelledDoc2Vec(part, 40) for part in (catalogue, catalogue[::-1]))
    known = tuple(catalogue.loc[0, ["title", "category"]])
    for product, lengths in {
        known: [1, 1],
        ("kettle whisk unheard", "Kitchen"): [1, 1],
        ("", "Kitchen"): [0, 1],
        ("unheard", "Kitchen"): [0, 1],
        ("kettle", "Unheard"): [1, 0],
    }.items():
        assert np.linalg.norm(first.vector(*product).reshape(2, 20), axis=1) == pytest.approx(
            lengths
        )
        assert np.array_equal(first.vector(*product), again.vector(*product))


def test_inference_finds_a_trained_title_again(catalogue):
    model = LabelledDoc2Vec(catalogue, 40)
    cosines = []
    for title, category in catalogue[["title", "category"]].to_numpy()[:40]:
        inferred = infer(
            model.model, tokens(title), model.model.dv[f"category {category}"], SCHEDULE
        )
        cosines.append(model.vector(title, category)[:20] @ inferred / np.linalg.norm(inferred))
    assert np.mean(cosines) > 0.7


def test_categories_without_titles_still_get_distinct_vectors():
    model = LabelledDoc2Vec(pd.DataFrame({"title": ["", ""], "category": ["A", "B"]}))
    assert model.vector("", "A") @ model.vector("", "A") == pytest.approx(1)
    assert abs(model.vector("", "A") @ model.vector("", "B")) < 0.4
