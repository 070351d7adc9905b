from functools import cached_property

import numpy as np
import pandas as pd
import pytest
from rank_logs import log_of_rows, random_log, random_rows

from earlyrev import EarlyrevError, NotEnoughData
from earlyrev.affinity.study import RankSettings, RankStudy


@pytest.fixture(scope="module")
def studies():
    rows = random_rows()
    shuffled = [rows[n] for n in np.random.default_rng(1).permutation(len(rows))]
    return RankStudy(random_log(rows)), RankStudy(random_log(shuffled))


@pytest.mark.parametrize("name", RankStudy.TABLES)
def test_tables_are_small_anonymous_and_free_of_row_order(studies, name):
    table, other = (getattr(study, name) for study in studies)
    pd.testing.assert_frame_equal(table, other, check_exact=True)
    assert 0 < len(table) < 1000
    assert not table.isin(list(studies[0].log.users)).any(axis=None)


def test_every_table_is_listed():
    cached = {name for name, value in vars(RankStudy).items() if isinstance(value, cached_property)}
    assert {name for name in cached if name[0] != "_"} == {"panel", "comparison", *RankStudy.TABLES}


def test_scores_follow_the_chosen_models(studies):
    scores = RankStudy(studies[0].log, RankSettings(models=("affrank",))).scores
    expected = studies[0].scores.query("method == 'affrank'").reset_index(drop=True)
    pd.testing.assert_frame_equal(scores, expected)
    assert ((scores["low"] < scores["value"]) & (scores["value"] < scores["high"])).all()


@pytest.mark.parametrize(
    "change",
    [
        {"radius": 0},
        {"padding": "first"},
        {"first_weekday": 3},
        {"top": 12},
        {"training_slots": 5},
        {"features": ("history", "rating")},
        {"features": ("history", "distance")},
        {"features": ("distance", "rating")},
    ],
)
def test_each_reading_reaches_the_model(studies, change):
    assert not RankStudy(studies[0].log, RankSettings(**change)).weights.equals(studies[0].weights)


def test_no_categories_stops_only_the_sweep():
    study = RankStudy(log_of_rows(random_rows(), 24))
    assert study.scores["value"].min() > 0.7
    with pytest.raises(NotEnoughData, match="`products`"):
        _ = study.category_sweep


@pytest.mark.parametrize("weeks", [1, 2, 30])
def test_a_tiny_log_gives_a_table_or_names_an_option(weeks):
    study = RankStudy(log_of_rows([("x", "a", 5, 0), ("y", "b", 3, 1)], weeks))
    refusals = {}
    for name in RankStudy.TABLES:
        try:
            assert len(getattr(study, name))
        except NotEnoughData as refusal:
            refusals[name] = str(refusal)
    assert {"scores", "fpe", "change_tails", "rating_lead"} <= set(refusals)
    assert all("`" in message for message in refusals.values())


@pytest.mark.parametrize(
    "bad", [{"g": 0}, {"radius": -1}, {"padding": "x"}, {"features": ("price",)}, {"models": "ar"}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(EarlyrevError, match=f"^`{next(iter(bad))}` must"):
        RankSettings(**bad)


@pytest.mark.parametrize(("every", "slot_days"), [(2, 7), (8, 28), (25, 91)])
def test_thinner_logs_get_longer_slots(every, slot_days):
    days = range(0, 7 * 350, every)
    rows = [(f"u{day}", f"p{n}", 3, day) for n in range(12) for day in days]
    settings = RankStudy.suited_to(log_of_rows(rows, 350)).settings
    assert (settings.slot_days, settings.top) == (slot_days, 75)
