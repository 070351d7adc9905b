from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from rank_logs import log_of_rows, random_log, random_rows

from earlyrev import Effects, NotEnoughData, simulate, stats
from earlyrev.affinity import arx
from earlyrev.affinity.study import RankSettings, RankStudy
from earlyrev.replication import li_experiments as experiments
from earlyrev.replication.li_claims import CLAIMS
from earlyrev.replication.recording.ranks import NAME_PRODUCTS, PLANTED, _titled
from earlyrev.replication.rule import FAILS, HOLDS, UNTESTED, effects, judge


def verdict(name, study):
    return judge(effects([claim for claim in CLAIMS if claim.name == name], study)).verdict.item()


def study_of_counts(counts):
    """From a matrix of weeks by products."""
    rng = np.random.default_rng(0)
    rows = [
        (f"u{week}-{n}", f"p{product}", rng.integers(1, 6), 7 * week + rng.integers(7))
        for (week, product), count in np.ndenumerate(counts)
        for n in range(count)
    ]
    return RankStudy(random_log(rows, len(counts)))


def marketplace(**sizes):
    only = Effects.only(**sizes)
    return RankStudy(simulate(12_000, products=75, weeks=80, effects=only, text=False))


@pytest.fixture(scope="module")
def steady():
    rates = np.geomspace(2, 10, 30)
    return study_of_counts(np.random.default_rng(0).poisson(rates, (80, 30)))


@pytest.fixture(scope="module")
def launches():
    return marketplace(launches=1, category_pace=0.9)


@pytest.mark.parametrize("name", PLANTED)
def test_an_effect_is_found_only_where_it_is_planted(name):
    assert verdict(name, marketplace(**PLANTED[name])) == HOLDS
    assert verdict(name, marketplace()) != HOLDS


def test_averaging_wins_on_steady_products_and_loses_on_launches(steady, launches):
    assert verdict("ar_beats_lazy", steady) == HOLDS
    assert verdict("history_helps", steady) == HOLDS
    assert verdict("ar_beats_lazy", launches) == FAILS
    assert verdict("affrank_best", launches) == FAILS


def test_leaps_up_and_steps_down_are_not_symmetric(steady):
    sawtooth = study_of_counts((np.arange(12) - np.arange(30)[:, None]) % 12 + 1)
    assert verdict("rank_symmetric", steady) == HOLDS
    assert verdict("rank_symmetric", sawtooth) == FAILS


def test_every_claim_is_tested_on_a_full_log_and_none_on_a_tiny_one(steady):
    tiny = RankStudy(log_of_rows([("x", "a", 5, 0), ("y", "b", 3, 1)], 30))
    assert UNTESTED not in set(judge(effects(CLAIMS, steady))["verdict"])
    assert set(judge(effects(CLAIMS, tiny))["verdict"]) == {UNTESTED}
    assert max(len(claim.text) for claim in CLAIMS) <= 42


def test_a_contest_needs_its_models(steady):
    study = RankStudy(steady.log, RankSettings(models=("ar",)))
    assert verdict("affrank_beats_ar", study) == UNTESTED


def test_slots_add_up_to_their_windows_fpe(steady):
    parts = arx.fpe_by_slot(steady.panel, steady.settings)
    np.testing.assert_allclose(parts.tail(10).sum(), steady.fpe["fpe"])


@pytest.mark.parametrize(("slots", "length"), [(3, 1), (9, 1), (26, 2), (27, 3), (64, 4), (156, 5)])
def test_blocks_are_the_cube_root(slots, length):
    assert stats.block_length(slots) == length


def test_tuning_never_sees_the_slot_it_is_scored_on():
    scores = pd.DataFrame({"given": [0.1, 0.9, 0.2, 0.3], "other": [0.5, 0.0, 1.0, 0.4]})
    assert list(experiments.follow_leader(scores)) == [0.1, 0.0, 0.2, 0.4]


def test_probes_undo_the_loss_on_launches(launches):
    study = RankStudy(launches.log, replace(launches.settings, backtest_slots=20))
    probes = experiments.diagnosis(study).set_index("probe")
    assert probes.loc["as published", "high"] < 0
    assert (probes.loc[["log ranks", "tuned on the past"], "change_low"] > 0).all()
    young = experiments.young_hits(study).set_index("method")["share"]
    assert young["affrank"] < young["actual"]


@pytest.mark.parametrize("name", NAME_PRODUCTS)
def test_ids_are_not_recorded(name):
    with pytest.raises(NotEnoughData, match="no title"):
        _titled(name, RankStudy(log_of_rows(random_rows(), 24)))
