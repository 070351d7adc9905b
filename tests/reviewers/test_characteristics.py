"""Sections 3.2 and 4, on cases worked by hand."""

import numpy as np
import pandas as pd
import pytest

from earlyrev import NotEnoughData
from earlyrev.reviewers import activity, characteristics, popularity
from earlyrev.reviewers.stages import label_stages


@pytest.fixture
def seven(tiny_log):
    """Two early reviews, four of the majority and one laggard."""
    rows = [(u, "p", day) for u, day in enumerate([0, 1, 10, 11, 12, 17, 30])]
    votes = {"helpful_yes": [3, 1, 1, 0, 0, 2, 0], "helpful_total": [4, 4, 1, 0, 2, 4, 0]}
    return label_stages(tiny_log(rows, rating=[5, 2, 3, 3, 3, 3, 1], **votes))


def test_stage_means_skip_reviews_without_votes(seven):
    means = characteristics.stage_means(seven).set_index(["measure", "stage"])["value"]
    assert list(means["rating"]) == [3.5, 3, 1]
    assert list(means["helpfulness"]) == pytest.approx([0.5, 0.5, np.nan], nan_ok=True)
    assert list(means["no votes"]) == [2, 1, 0]


def test_popularity_counts_both_end_days_of_the_majority(seven):
    row = popularity.product_table(seven, least=4).iloc[0]
    assert row[["popularity", "early_rating", "positive", "negative"]].tolist() == [
        4 / 8,
        3.5,
        0.25,
        -0.25,
    ]


def test_a_rate_needs_a_few_reviews_and_a_count_does_not(seven):
    assert popularity.product_table(seven, "count")["popularity"].item() == 4
    with pytest.raises(NotEnoughData, match="5 of the majority"):
        popularity.product_table(seven)


def test_useful_votes_are_split_at_their_median(tiny_log):
    rows = [(u, p, u) for p in "pqr" for u in range(3)]
    log = label_stages(tiny_log(rows, rating=5, helpful_yes=[1, 0, 0, 2, 0, 0, 9, 0, 0]))
    assert popularity.product_table(log, least=1)["positive"].tolist() == [-1, 0, 7]


def test_rating_bins_are_closed_below():
    products = pd.DataFrame(
        {"category": "", "early_rating": [1, 2, 4, 5], "popularity": [1, 2, 3, 5]}
    )
    table = popularity.by_rating(products)
    assert table[["bin", "value"]].to_numpy().tolist() == [
        ["[1, 2)", 1],
        ["[2, 3)", 2],
        ["[4, 5]", 4],
    ]


def test_a_gap_between_products_vanishes_within_them(tiny_log):
    rows = [(u, "good", u) for u in range(2)] + [(u, "bad", u) for u in range(6)]
    gaps = characteristics.early_gaps(label_stages(tiny_log(rows, rating=[5] * 2 + [1] * 6)))
    assert gaps["rating", "all reviews"].value == pytest.approx(3 - 10 / 6)
    assert gaps["rating", "same product"].value == 0


def test_early_counts_and_category_bins(tiny_log):
    products = pd.DataFrame({"product": list("pqrs"), "category": list("AAAB")})
    firsts = {"p": "a", "q": "a", "r": "b", "s": "b"}
    rows = [(u, p, 0) for p, u in firsts.items()] + [("z", p, 5) for p in firsts]
    log = label_stages(tiny_log(rows, products))
    assert activity.early_counts(log).to_numpy().tolist() == [[0, 1], [2, 2]]
    assert activity.category_bins(log, (1, 3))["share"].tolist() == [0.5, 0.5, 0, 1, 0, 0]


def test_missing_columns_are_named(tiny_log):
    log = label_stages(tiny_log([(u, "p", u) for u in range(5)]))
    with pytest.raises(NotEnoughData, match="text"):
        characteristics.length_quantiles(log)
    with pytest.raises(NotEnoughData, match="votes"):
        popularity.by_helpfulness(popularity.product_table(log, least=1))
    with pytest.raises(NotEnoughData, match="`products`"):
        activity.category_bins(log)
