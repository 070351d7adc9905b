"""A reader's own model is treated as ours are on every road, and cannot cheat by accident."""

from collections import Counter
from dataclasses import FrozenInstanceError, dataclass, replace
from threading import Lock

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from earlyrev import EarlyrevError, forecast, invite, simulate
from earlyrev.affinity import FORECASTERS, RankSettings, RankStudy, lazyrank
from earlyrev.ours import ForecastStudy, LaunchSettings, LaunchStudy, Tide
from earlyrev.reviewers import (
    MERM,
    NER,
    NR,
    RANKERS,
    OneNumber,
    Ranker,
    ReviewerSettings,
    ReviewerStudy,
    Tuned,
    ranker,
)

LOG = simulate(4000, users=200, products=160, weeks=60, text=False)
FEW, BRIEF = ("nr", "ner"), RankSettings(backtest_slots=5, models=("ar",))
STUDIES = {
    "folds": ReviewerStudy(LOG, ReviewerSettings(models=FEW)),
    "tuning": ReviewerStudy(LOG, ReviewerSettings(models=FEW, tune=True)),
    "launch": LaunchStudy(LOG, LaunchSettings(models=FEW)),
    "backtest": RankStudy(LOG, BRIEF),
    "weekdays": ForecastStudy(LOG, BRIEF),
}


def through(road, model):
    if road == "invite":
        return invite(LOG, "Kettle", model=model)
    if road == "forecast":
        return forecast(LOG, model=model)
    return STUDIES[road].compare({"mine": model}).table()


rankers = pytest.mark.parametrize("road", ["folds", "tuning", "launch", "invite"])
forecasters = pytest.mark.parametrize("road", ["backtest", "weekdays", "forecast"])


class Tally(Ranker):
    """NER, counted into a Counter that its constructor makes."""

    grid = {"unused": (1, 2)}  # noqa: RUF012

    def __init__(self):
        self.early = Counter()

    def fit(self, train):  # returns nothing, as a first attempt often does
        self.early.update(train.log["user"][train.log["stage"] == 0].tolist())

    def score(self, launch, users):
        scores = [self.early[user] for user in users.tolist()]
        users[:] = 0
        return scores


class Tree(OneNumber):
    def __init__(self):
        self.tree = DecisionTreeRegressor()

    def strengths(self, train):
        reviews = train.log.count("user")[:, None]
        return self.tree.fit(reviews, reviews[:, 0]).predict(reviews)


@rankers
@pytest.mark.parametrize(("mine", "twin"), [(Tally, NER), (Tree, NR)])
def test_what_a_constructor_made_is_shared_with_no_other_fit(road, mine, twin):
    model = mine()
    pd.testing.assert_frame_equal(through(road, model), through(road, twin()))
    assert not getattr(model, "early", None)
    assert not hasattr(getattr(model, "tree", None), "tree_")


@forecasters
def test_a_forecaster_carries_nothing_from_one_slot_to_another(road):
    @dataclass
    class Hoarder:
        seen: list

        def __call__(self, past, settings):
            self.seen.append(past.n_slots)
            return lazyrank(past, settings) * (1 if len(self.seen) == 1 else -1)

    pd.testing.assert_frame_equal(through(road, Hoarder([])), through(road, "lazyrank"))


FAULTS = {
    "NaN": lambda n: np.where(np.arange(n) == 1, np.nan, 1),
    "infinity": lambda n: np.full(n, np.inf),
    r"shape \(\d+,\)": lambda n: np.ones(n + 1),
    r"shape \(\d+, 1\)": lambda n: np.ones((n, 1)),
    r"shape \(\)": lambda n: 1.0,
    "None": lambda n: None,
    "other than": lambda n: ["high"] * n,
}


@rankers
@pytest.mark.parametrize("fault", FAULTS)
def test_a_rankers_bad_scores_are_named(road, fault):
    class Faulty(Tally):
        def score(self, launch, users):
            return FAULTS[fault](len(users))

    with pytest.raises(EarlyrevError, match=f"'faulty' must give one finite score.*{fault}"):
        through(road, Faulty())


@forecasters
@pytest.mark.parametrize("fault", FAULTS)
def test_a_forecasters_bad_scores_are_named(road, fault):
    def faulty(past, settings):
        return FAULTS[fault](past.n_products)

    with pytest.raises(EarlyrevError, match=f"'faulty' must give one finite score.*{fault}"):
        through(road, faulty)


def test_strengths_for_too_many_or_too_few_users_are_refused():
    class PerReview(OneNumber):
        def strengths(self, train):
            return train.log["rating"]

    with pytest.raises(EarlyrevError, match="a strength to each of"):
        through("folds", PerReview())


def test_a_model_that_cannot_be_copied_or_is_no_model_is_refused():
    locked = Tally()
    locked.lock = Lock()
    for road, model, words in (
        ("folds", locked, "cannot be copied"),
        ("invite", lazyrank, "a Ranker"),
        ("forecast", NER(), "a function"),
    ):
        with pytest.raises(EarlyrevError, match=words):
            through(road, model)


def test_compare_tunes_when_the_study_does():
    tuned = ReviewerStudy(LOG, ReviewerSettings(models=("ner", "merm"), tune=True))
    by_hand = STUDIES["folds"].compare({"merm": Tuned(MERM()), "as given": MERM()})
    found = tuned.compare({"mine": Tally(), "merm": MERM()}).mean("merm")
    assert found == tuned.comparison.mean("merm")
    # On its own, Tuned cannot know Eq. 4's denominator, which plays no part in RCCP.
    assert tuned.comparison.mean("merm", "RCCP") == by_hand.mean("merm", "RCCP")
    assert found != by_hand.mean("as given")


@pytest.mark.parametrize("name", STUDIES)
def test_a_table_carries_paired_tests_unasked(name):
    study = STUDIES[name]
    models = ["random", "ner"] if study.MODELS is RANKERS else ["lazyrank", Tide()]
    scores = study.compare(models)
    first, second = (rows for _, rows in scores.table().groupby("method", sort=False))
    assert set(first["against"]) == {scores.methods[1]}
    assert list(second["gain"]) == pytest.approx(second["value"].to_numpy() - first["value"])
    assert second["p"].between(0, 1).all()
    alone = study.compare(models[1]).table()
    assert set(alone["method"]) == {scores.methods[1]}
    assert set(alone["against"]) <= {"nr", "lazyrank", "ar"}
    assert scores.methods[1] in repr(scores)


def test_a_registered_name_works_everywhere(monkeypatch):
    monkeypatch.setitem(RANKERS, "tally", None)
    ranker("Tally")(Tally)
    assert invite(LOG, model="tally").equals(invite(LOG, model="ner"))
    assert ReviewerSettings(models=["TALLY"]).models == ("tally",)
    assert (RANKERS.names()[10], FORECASTERS.names()[-1]) == ("merm", "tide")
    assert {"recent", "tfidf", "neighbours", "scout"} < set(RANKERS.names()[11:])


@pytest.mark.parametrize("name", STUDIES)
def test_neither_a_study_nor_its_settings_can_change(name):
    study = STUDIES[name]
    for holder, field in ((study, "settings"), (study, "log"), (study.settings, "seed")):
        with pytest.raises(FrozenInstanceError):
            setattr(holder, field, 1)
    assert len(repr(study)) < 200
    assert "4,000 reviews" in repr(study)
    other = LaunchSettings() if name != "launch" else RankSettings()
    with pytest.raises(EarlyrevError, match="as its settings"):
        replace(study, settings=other)


@pytest.mark.parametrize(
    ("kind", "bad"),
    [
        (ReviewerSettings, {"min_reviews": 0}),
        (ReviewerSettings, {"spam_share": 4.65}),
        (ReviewerSettings, {"stage_cut": "days"}),
        (ReviewerSettings, {"tune": "no"}),
        (ReviewerSettings, {"models": "merm"}),
        (LaunchSettings, {"seed": -1}),
        (RankSettings, {"top": 7.5}),
        (RankSettings, {"first_weekday": "Monday"}),
        (RankSettings, {"models": [lazyrank]}),
    ],
)
def test_bad_settings_are_refused_at_once(kind, bad):
    with pytest.raises(EarlyrevError, match=f"^`{next(iter(bad))}` must"):
        kind(**bad)


def test_the_forecast_study_keeps_to_its_catalogue():
    top = ForecastStudy(LOG, replace(BRIEF, top=60, models=("lazyrank",)))
    whole = ForecastStudy(LOG, replace(BRIEF, models=("lazyrank",)))
    assert top.scores["value"].item() != whole.scores["value"].item()
    assert top.coverage["count"].item() < whole.coverage["count"].item()
