from itertools import combinations, permutations

import numpy as np
import pytest

from earlyrev import simulate
from earlyrev.logs.duplicates import first_reviews
from earlyrev.reviewers import metrics, pairs
from earlyrev.reviewers.stages import label_stages


def test_the_three_metrics_by_hand():
    scores = np.array([9.0, 2, 7, 1, 8])  # four reviewers in order, then a negative
    days, early = np.array([0, 1, 2, 3]), np.array([True, True, False, False])
    shortlist = metrics.in_top(scores, 3)[:4]
    assert metrics.overlap(shortlist, days, 3) == 2 / 3
    assert metrics.hit(shortlist, early) == 1 / 2
    assert metrics.hit(shortlist, early, all_early=8) == 1 / 8
    assert metrics.correct_pairs(scores[:4], days) == (5, 6)


def test_overlap_keeps_its_denominator_on_a_short_list():
    assert metrics.overlap(metrics.in_top(np.array([2.0, 1]), 5), np.array([0, 1]), 5) == 2 / 5


def test_ties_count_as_the_mean_over_every_way_of_breaking_them():
    scores, days = np.array([1.0, 1, 1, 0]), np.array([0, 1, 1, 1])
    shuffles = [np.array(order) / 10 for order in permutations(range(4))]
    overlaps = [
        len(set(np.argsort(-scores - a)[:2]) & set(np.argsort(days + b)[:2])) / 2
        for a in shuffles
        for b in shuffles
    ]
    assert metrics.overlap(metrics.in_top(scores, 2), days, 2) == pytest.approx(np.mean(overlaps))


@pytest.mark.parametrize("seed", range(10))
def test_rccp_agrees_with_listing_the_pairs(seed):
    rng = np.random.default_rng(seed)
    scores, days = rng.integers(6, size=30).astype(float), np.sort(rng.integers(9, size=30))
    signs = [
        np.sign(scores[i] - scores[j]) for i, j in combinations(range(30), 2) if days[i] < days[j]
    ]
    assert metrics.correct_pairs(scores, days) == ((np.add(signs, 1) / 2).sum(), len(signs))


def test_pairs_are_all_early_against_later_and_as_many_others():
    log = label_stages(first_reviews(simulate(1500, text=False)))
    drawn, day, early = pairs.sample_pairs(log), log["day"], log["stage"] == 0
    for product in range(len(log.products)):
        rows = range(*drawn.rows[product : product + 2])
        possible = {(i, j) for i, j in combinations(rows, 2) if day[i] < day[j]}
        across = {(i, j) for i, j in possible if early[i] and not early[j]}
        own = slice(*drawn.offsets[product : product + 2])
        found = list(zip(drawn.winner[own], drawn.loser[own], strict=True))
        assert across <= set(found) <= possible
        assert len(found) == len(set(found)) == min(2 * len(across), len(possible))


def test_a_huge_product_gets_a_linear_number_of_pairs(tiny_log, monkeypatch):
    monkeypatch.setattr(pairs, "BUDGET", 0)
    rows = [(u, product, u) for product, n in (("p", 1000), ("q", 25)) for u in range(n)]
    drawn = pairs.sample_pairs(label_stages(tiny_log(rows)))
    assert list(np.diff(drawn.offsets)) == [20 * 1000, 2 * 4 * 21]  # the small one keeps all
