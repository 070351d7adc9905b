from dataclasses import replace

import numpy as np
import pytest
from rank_logs import log_of_rows, random_log, random_rows

from earlyrev import Effects, NotEnoughData, simulate
from earlyrev.affinity import arx, backtest
from earlyrev.affinity.study import RankSettings, RankStudy
from earlyrev.replication import li_experiments, li_map, li_scopes, li_tuning, li_worlds
from earlyrev.replication.li_claims import CLAIMS
from earlyrev.replication.recording.ranks import _curves
from earlyrev.replication.rule import DEFAULT, FAILS, HOLDS, SCOPES, UNTESTED, effects, judge


def mondays(log):
    return replace(li_scopes.wide(log, RankSettings(top=75)), weekdays=(0,))


def verdict(name, study):
    return judge(effects([claim for claim in CLAIMS if claim.name == name], study)).verdict.item()


def study_of_counts(counts):
    """From a matrix of weeks by products."""
    rng = np.random.default_rng(0)
    rows = [
        (f"u{product}-{week}-{n}", f"p{product}", rng.integers(1, 6), 7 * week + rng.integers(7))
        for (week, product), count in np.ndenumerate(counts)
        for n in range(count)
    ]
    return mondays(random_log(rows, len(counts)))


def marketplace(**sizes):
    only = Effects.only(**sizes)
    return mondays(simulate(12_000, products=75, weeks=80, effects=only, text=False))


@pytest.fixture(scope="module")
def steady():
    rates = np.geomspace(2, 10, 30)
    return study_of_counts(np.random.default_rng(0).poisson(rates, (80, 30)))


@pytest.fixture(scope="module")
def launches():
    return marketplace(launches=1, category_pace=0.9)


@pytest.mark.parametrize("check", li_worlds.checks(planted_runs=1, null_runs=1))
def test_an_effect_is_found_only_where_it_is_planted(check):
    rates = check.rates()
    assert rates.query("world == 'strong'")["effect"].gt(0).all()
    assert rates.query("world == 'absent'")["holds"].sum() <= 1
    assert not rates["untested"].any()


def test_averaging_wins_on_steady_products_and_loses_on_launches(steady, launches):
    assert verdict("ar_beats_lazy", steady) == HOLDS
    assert verdict("history_helps", steady) == HOLDS
    assert verdict("ar_beats_lazy", replace(launches, tuned=False)) == FAILS
    assert verdict("affrank_best", launches) == FAILS


def test_a_launch_is_a_spike_only_if_debuts_count(launches):
    assert verdict("affinity_spikes", li_scopes.to_the_letter(launches)) == HOLDS
    assert verdict("affinity_spikes", launches) != HOLDS


def test_one_lopsided_category_breaks_symmetry_by_category(steady):
    counts = np.random.default_rng(0).poisson(8, (80, 30))
    first = np.flatnonzero(np.arange(30) // 2 % 3 == 0)
    counts[:, first] = (np.arange(10) - np.arange(80)[:, None]) % 12 + 3
    assert verdict("rank_symmetric_by_category", study_of_counts(counts)) == FAILS
    assert verdict("rank_symmetric_by_category", steady) != FAILS


def test_leaps_up_and_steps_down_are_not_symmetric(steady):
    sawtooth = study_of_counts((np.arange(12) - np.arange(30)[:, None]) % 12 + 1)
    assert verdict("rank_symmetric", steady) == HOLDS
    assert verdict("rank_symmetric", sawtooth) == FAILS


def test_every_claim_is_tested_on_a_full_log(steady):
    assert UNTESTED not in set(judge(li_scopes.wide_effects(steady.log))["verdict"])
    assert max(len(claim.text) for claim in CLAIMS) <= 42


@pytest.mark.parametrize("weeks", [1, 2, 30, 400])
@pytest.mark.parametrize("rows", [2, 12])
def test_no_claim_is_tested_on_a_tiny_log(rows, weeks):
    log = log_of_rows([(f"u{n}", f"p{n % 3}", n % 5 + 1, n % 7) for n in range(rows)], weeks)
    assert set(judge(li_scopes.wide_effects(log))["verdict"]) == {UNTESTED}


def test_every_claim_has_both_scopes_and_no_cell_twice():
    found = li_scopes.all_effects(mondays(random_log()))
    usual = found[found["reading"] == DEFAULT].groupby("scope")["claim"].apply(list)
    assert usual.to_dict() == {scope: [claim.name for claim in CLAIMS] for scope in SCOPES}
    assert not found.duplicated(["claim", "scope", "reading"]).any()


def test_slots_add_up_to_their_windows_fpe(steady):
    parts = arx.fpe_by_slot(steady.panel(), steady.settings)
    grid = arx.fpe_grid(steady.panel(), steady.settings)
    np.testing.assert_allclose(parts.tail(10).sum(), grid["fpe"])


def test_tuning_never_sees_the_slot_it_is_scored_on():
    scores = np.array([[0.1, 0.5], [0.9, 0.0], [0.2, 1.0], [0.3, 0.4]])
    assert list(li_tuning.leaders(scores)) == [0, 1, 0, 1]


@pytest.mark.parametrize("version", [0, 3, 10])
def test_a_version_scores_as_its_forecaster_does_on_the_past_alone(launches, version):
    replay = launches.replay()
    padding, window, g = replay.versions[version]
    settings = RankSettings(padding=padding, training_slots=window, g=g, backtest_slots=12)
    found = replay.comparison(version).wide["mean"]
    plain = RankStudy(launches.log, settings).comparison.wide["mean"]
    np.testing.assert_allclose(found.loc[plain.index, plain.columns], plain)
    fewer = replace(settings, features=("history", "rating"), models=("affrank",))
    without = RankStudy(launches.log, fewer).comparison.series("affrank")
    np.testing.assert_allclose(found.loc[without.index, "without distance"], without)


def test_weekdays_are_averaged_into_one_score_a_slot(steady):
    both = replace(steady, weekdays=(0, 3)).comparison.series(backtest.BASELINE)
    each = [steady.replay(day).lazy[-1].mean() for day in (0, 3)]
    assert both[-1] == pytest.approx(np.mean(each))
    assert len(both) == len(steady.replay().dates)


def test_probes_undo_the_loss_on_launches(launches):
    probes = li_experiments.diagnosis(launches).set_index("probe")
    assert probes.loc["as published", "high"] < 0
    assert (probes.loc[["log ranks", "tuned on the past"], "change_low"] > 0).all()


def test_churn_is_blind_to_noise(steady, launches):
    assert li_map.churn(steady.panel()) == pytest.approx(0, abs=0.01)
    assert li_map.churn(launches.panel()) > 0.1


def test_ids_are_not_recorded():
    with pytest.raises(NotEnoughData, match="no title"):
        _curves(RankStudy(log_of_rows(random_rows(), 24)))
