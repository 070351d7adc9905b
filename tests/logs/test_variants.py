"""Which products are variants of one another, and that every command sees them as one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earlyrev import ReviewLog, forecast, invite, read_log, simulate
from earlyrev.logs._readers import variants
from earlyrev.logs.duplicates import first_reviews
from earlyrev.ours.invitations.launch import LaunchStudy
from earlyrev.reviewers import ReviewerStudy

COLUMNS = ["product", "user", "day", "rating", "wording"]


def parents(rows, families=None, text=True):
    frame = pd.DataFrame(rows, columns=COLUMNS).sort_values(["product", "day", "user"])
    families = np.full(frame["product"].max() + 1, -1) if families is None else np.array(families)
    wording = frame["wording"].to_numpy(np.int64) if text else None
    return variants.parents(frame, wording, families).tolist()


def reviews(product, users, wording=lambda user: user + 1):
    """Each user has a day and a rating of their own, the same for every product."""
    return [(product, user, user // 2, 1 + user % 5, wording(user)) for user in users]


@pytest.mark.parametrize(
    ("first", "second", "with_text", "without"),
    [
        (range(2), range(2), False, False),
        (range(3), range(3), True, False),
        (range(8), range(8), True, True),
        (range(8), range(2, 8), True, False),
        (range(7), range(1, 7), True, False),
        (range(40), range(3, 42), True, True),
        (range(40), range(24), True, True),
        (range(29), range(7, 34), True, False),
        (range(100), range(40, 140), False, False),
        (range(100), range(10), False, False),
    ],
)
def test_fewer_shared_reviews_will_do_with_the_same_texts(first, second, with_text, without):
    rows = reviews(0, first) + reviews(1, second)
    assert (parents(rows) == [0, 0], parents(rows, text=False) == [0, 0]) == (with_text, without)


def test_a_kit_reviewed_in_different_words_is_not_one_product():
    kit = reviews(0, range(30)) + reviews(1, range(30), lambda user: user + 100)
    assert parents(kit) == [0, 1]
    assert parents(reviews(0, range(30)) + reviews(1, range(30), lambda user: 0)) == [0, 0]


def test_one_stock_phrase_is_no_evidence():
    assert parents([row for p in (0, 1) for row in reviews(p, range(5), lambda user: 7)]) == [0, 1]


def test_ratings_of_one_day_or_of_one_sitting_are_no_evidence():
    assert parents([(p, user, 0, 5, 0) for p in (0, 1) for user in range(30)]) == [0, 1]
    stars = np.random.default_rng(0).integers(4, 6, (20, 30))
    sittings = [(p, user, user, rating, 0) for (p, user), rating in np.ndenumerate(stars)]
    assert parents(sittings) == list(range(20))


def test_repeated_rows_add_no_evidence_and_their_order_plays_no_part():
    assert parents((reviews(0, range(4)) + reviews(1, range(4))) * 5, text=False) == [0, 1]
    rows = reviews(0, range(4)) + reviews(1, range(4))
    again = [row for p in (0, 1) for row in reviews(p, range(4), lambda user: -user - 1)]
    assert parents(again[:4] + rows + again[4:]) == [0, 0]


def test_declared_and_evident_families_join_under_the_most_reviewed():
    rows = reviews(0, [50]) + reviews(1, range(8)) + reviews(2, range(9))
    rows += reviews(3, [60]) + reviews(4, [61]) + reviews(5, [62]) + reviews(6, [63])
    assert parents(rows, [9, 9, -1, 4, 4, -1, -1]) == [2, 2, 2, 3, 3, 5, 6]


def test_a_family_of_hundreds_is_found_without_comparing_all_its_pairs(monkeypatch):
    rng, compared, compare = np.random.default_rng(0), [], variants._compare
    rows = [
        row
        for p in range(1200)
        for row in reviews(p, p % 2 * 100 + rng.choice(60, 58, replace=False))
    ]
    monkeypatch.setattr(variants, "BATCH", 1000)
    monkeypatch.setattr(variants, "_compare", lambda *a: compared.append(len(a[0])) or compare(*a))
    assert parents(rows, text=False) == [0, 1] * 600
    assert compared[0] < 1200 * 50


@pytest.mark.parametrize("size", [30, 300, 3000])
def test_the_simulator_has_no_variants(size):
    assert not simulate(size).products["parent"].any()


@pytest.mark.parametrize("text", [True, False])
def test_three_colours_are_one_kettle_and_love_it_is_no_copy(text):
    log = read_log(Path(__file__).parent / "inputs" / "shops" / "variants.csv", text=text)
    merged = first_reviews(log)
    assert (len(log), len(merged), len(merged.reviewed_products())) == (52, 36, 6)


def test_a_merged_product_has_its_members_reviews_in_order_and_their_description(tiny_log):
    rows = [("a", "p", 3), ("b", "p", 1), ("c", "q", 2), ("a", "r", 5), ("b", "r", 1)]
    log = tiny_log([*rows, ("d", "r", 0), ("e", "s", 2)], rating=[1, 2, 3, 4, 5, 1, 2])
    products = log.products.assign(
        parent=["r", "", "", "r"],
        title=["Kettle", "Rake", "", "Red kettle"],
        category=["Home", "Garden", "Tea", ""],
        categories=["Home|Steel|Tea", "Garden", "Tea", ""],
    )
    merged = first_reviews(replace(log, products=products))
    assert merged.to_frame()[["product", "user", "rating"]].to_numpy().tolist() == [
        ["q", "c", 3],
        ["r", "d", 1],
        ["r", "b", 5],
        ["r", "e", 2],
        ["r", "a", 1],
    ]
    described = merged.products.loc[2, ["title", "category", "categories"]].tolist()
    assert described == ["Kettle", "Tea", "Tea|Home|Steel"]
    assert merged.reviews.dtypes.equals(log.reviews.dtypes)
    pd.testing.assert_frame_equal(first_reviews(merged).reviews, merged.reviews)


def test_listing_products_twice_changes_no_answer():
    once = first_reviews(simulate(3000, users=300, products=100, weeks=60, text=False))
    frame, products = once.to_frame(), once.products[["product", "title", "category"]]
    copies = frame[(once.count("product") >= 20)[once["product"]]]
    frames = frame, pd.concat([frame, copies.assign(product="z" + copies["product"])])
    logs = [ReviewLog.from_frame(rows, products) for rows in frames]
    assert len(logs[1]) > 1.5 * len(logs[0])
    for answer in (
        lambda log: forecast(log, model="ewma"),
        lambda log: invite(log, "Wild Kettle", "Kitchen"),
        lambda log: LaunchStudy(log).compare(["nr", "tfidf"]).table(),
        lambda log: ReviewerStudy(log).cleaned.to_frame(),
    ):
        pd.testing.assert_frame_equal(*map(answer, logs))
