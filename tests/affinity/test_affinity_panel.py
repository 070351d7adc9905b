from datetime import date

import numpy as np
import pytest
from rank_logs import log_of_rows, panel_of_counts, random_log
from scipy.stats import rankdata

from earlyrev import EarlyrevError
from earlyrev.affinity.panel import Panel, describe
from earlyrev.affinity.ranks import affinity_rank, idle_rank, leaders, rank

COUNTS = {"a": [3, 1, 0], "b": [1, 1, 4], "c": [0, 2, 0], "d": [0, 0, 5]}


def test_only_a_first_rating_counts():
    rows = [("x", "a", 5, 0), ("y", "a", 4, 6), ("x", "a", 1, 7), ("z", "a", 2, 13)]
    panel = Panel.from_log(log_of_rows(rows, 2))
    assert panel.counts.toarray().tolist() == [[2, 1]]
    assert describe(panel).iloc[0].tolist() == [1, 0, 3, 3, 2]


def test_partial_slots_are_dropped_and_a_repeat_of_a_dropped_rating_is_not_new():
    rows = [(f"u{day}", "a", 3, day) for day in range(21)] + [("u0", "a", 3, 9)]
    panel = Panel.from_log(log_of_rows(rows, 3), first_weekday=2)
    assert panel.date(0) == date(2024, 1, 3)
    assert panel.counts.toarray().tolist() == [[7, 7]]
    assert Panel.from_log(log_of_rows(rows, 3), slot_days=10).counts.sum() == 20


def test_ranks_by_hand():
    panel = panel_of_counts(COUNTS)
    assert [affinity_rank(panel, slot).tolist() for slot in range(3)] == [
        [1, 2],
        [2.5, 2.5, 1],
        [3.5, 2, 3.5, 1],
    ]
    assert [idle_rank(panel, slot) for slot in range(3)] == [3, 4, 3.5]
    assert leaders(panel, k=2)[["title", "affinity"]].to_numpy().tolist() == [
        ["c", 2],
        ["a", 1],
        ["d", 5],
        ["b", 4],
    ]


def test_ranks_agree_with_scipy():
    panel = Panel.from_log(random_log())
    for slot in range(panel.n_slots):
        expected = rankdata(-panel.affinity(slot))
        assert np.array_equal(affinity_rank(panel, slot), expected)
        assert np.array_equal(rank(panel.affinity(slot)), expected)


def test_top_keeps_the_most_rated_and_starts_with_them():
    rows = [("x", "old", 3, 0)] + [(f"u{n}", p, 3, 15) for p in "ab" for n in range(2)]
    panel = Panel.from_log(log_of_rows(rows, 4), top=2)
    assert sorted(panel.products["product"]) == ["a", "b"]
    assert (panel.date(0), panel.n_slots) == (date(2024, 1, 15), 2)


def test_the_past_holds_nothing_later():
    past = panel_of_counts(COUNTS).before(2)
    assert past.products["product"].tolist() == ["a", "b", "c"]
    assert past.counts.toarray().tolist() == [[3, 1], [1, 1], [0, 2]]
    assert len(past.reviews) == past.daily(np.arange(3))[0].sum() == 8
    for peek in (lambda: past.affinity(2), lambda: past.before(3), lambda: past.as_of(2, repr)):
        with pytest.raises(IndexError):
            peek()


def test_work_on_a_slot_is_done_once_and_sees_no_later_slot():
    panel, seen = panel_of_counts(COUNTS), []

    def note(past):
        seen.append(past.n_slots)

    panel.as_of(0, note)
    panel.before(2).as_of(0, note)
    assert seen == [1]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"slot_days": 0}, "`slot_days`"),
        ({"slot_days": 8}, "smaller `slot_days`"),
        ({"first_weekday": 7}, "`first_weekday`"),
        ({"top": 0}, "`top`"),
    ],
)
def test_bad_options_are_named(options, named):
    with pytest.raises(EarlyrevError, match=named):
        Panel.from_log(log_of_rows([("x", "a", 3, 0)], 1), **options)
