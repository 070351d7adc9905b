import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from rank_logs import MONDAY, log_of_rows, panel_of_counts, random_log, random_rows

from earlyrev import EarlyrevError, NotEnoughData, ReviewLog, simulate
from earlyrev.affinity.forecasters import FORECASTERS
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import RankSettings
from earlyrev.cli.commands import forecast as command
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.outlook import Outlook, forecast
from earlyrev.ours.forecasts.predictors import predictors
from earlyrev.ours.forecasts.study import ForecastStudy
from earlyrev.ours.forecasts.tide import Tide
from earlyrev.report import forecast_for_people
from earlyrev.top import in_top


def outlook(panel, k, model, settings):
    return Outlook(FORECASTERS.make(model), settings, k).table(panel)


def assert_coherent(table):
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert table["product"].is_unique
    assert table["expected"].is_monotonic_decreasing
    assert table["chance"].is_monotonic_decreasing
    assert table["chance"].between(0, 1).all()
    assert table["expected"].round().between(table["low"], table["high"]).all()


def test_decayed_counts_by_hand():
    panel = Panel.from_log(log_of_rows([("u", "a", 3, 6), ("v", "a", 3, 3)], 1))
    assert decay.decayed_counts(panel)[0, :2] == pytest.approx([1 + 1 / 8, 1 + 1 / 2])


def test_ties_share_the_last_places():
    assert in_top(np.array([5, 2, 2, 2, 0]), 2) == pytest.approx([1, 1 / 3, 1 / 3, 1 / 3, 0])


def test_the_half_life_follows_the_log():
    rng = np.random.default_rng(0)
    steady = rng.poisson(np.linspace(3, 6, 20)[:, None], (20, 40)) + 1
    drifting = rng.poisson(20 * np.exp(rng.normal(0, 0.3, (20, 40)).cumsum(axis=1).clip(-3, 2))) + 1
    slow, fast = (
        decay.best_half_life(panel_of_counts({f"p{n}": row for n, row in enumerate(counts)}))
        for counts in (steady, drifting)
    )
    assert fast <= decay.WEEK < slow


@pytest.mark.parametrize("model", FORECASTERS.names())
def test_every_model_lists_the_planted_leaders(model):
    table = forecast(random_log(), k=5, model=model.upper())
    assert_coherent(table)
    assert set(table["product"]) <= {f"p{n}" for n in range(22, 30)}
    assert 15 < table["expected"][0] < 35
    assert (table.attrs["first"], table.attrs["last"]) == ("2024-06-17", "2024-06-23")


@pytest.mark.parametrize("model", ["tide", "ewma", "affrank"])
def test_later_rows_change_nothing_as_of_the_cut(model):
    rows = random_rows(products=260)
    past = [row for row in rows if row[3] < 7 * 20]
    upheaval = [(f"u{n}", ["p0", "a new one"][n % 2], 1, 7 * 20 + n % 9) for n in range(900)]
    cut, whole = (
        Panel.from_log(random_log(past, weeks=20)),
        Panel.from_log(random_log(rows + upheaval)),
    )
    outlook(whole, 10, model, RankSettings())  # leaves results about later slots behind
    expected, found = predictors(cut), whole.as_of(19, predictors, True)
    assert np.array_equal(expected.products, found.products)
    for name, values in expected.groups.items():
        assert np.array_equal(values, found.groups[name])
    tables = (outlook(panel, 10, model, RankSettings()) for panel in (cut, whole.before(20)))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_the_order_of_rows_plays_no_part():
    rows = random_rows()
    shuffled = [rows[at] for at in np.random.default_rng(1).permutation(len(rows))]
    tables = (forecast(random_log(each)) for each in (rows, shuffled))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_tide_learns_that_launches_fade():
    steady = {f"s{n}": [20 + n] * 30 for n in range(5)}
    launches = {f"l{week}": ([0] * week + [40, 8, 2] + [0] * 30)[:30] for week in range(1, 30)}
    panel = panel_of_counts(steady | launches)
    learnt, unlearnt = Tide()(panel), Tide(learns=False)(panel)
    assert unlearnt[-1] > unlearnt[4]
    assert learnt[-1] == pytest.approx(8, rel=0.25)
    assert learnt[4] == pytest.approx(24, rel=0.1)


def test_intervals_and_chances_hold_on_simulated_data():
    log = simulate(15_000, products=150, weeks=40, text=False)
    study = ForecastStudy(log, RankSettings(backtest_slots=10, models=("tide",)))
    assert 0.75 <= study.coverage["value"].item() <= 0.9
    bands = study.calibration
    assert np.average(abs(bands["value"] - bands["chance"]), weights=bands["listed"]) < 0.1
    assert study.leads["low"].item() > 0


@pytest.mark.parametrize("model", ["tide", "ewma", "lazyrank"])
@pytest.mark.parametrize(
    "weekly", [[1], [1, 1], [1] + [0] * 60 + [1], [1, 1, 0, 0]], ids=["one", "two", "gap", "dead"]
)
def test_tiny_logs(model, weekly):
    rows = [
        (f"u{week}-{n}", product, 3, 7 * week + n % 7)
        for product, count in {"a": 21, "b": 7, "c": 1}.items()
        for week, busy in enumerate(weekly)
        for n in range(count * busy)
    ]
    table = forecast(log_of_rows(rows, len(weekly)), model=model)
    assert_coherent(table)
    if weekly[-1] or model != "lazyrank":  # which otherwise sees only a tie
        assert table["title"].tolist() == ["a", "b", "c"]
    assert table["expected"][0] < 42
    if all(weekly):
        assert table["low"][0] < 21 < table["high"][0]


def test_one_review_is_enough():
    assert forecast(log_of_rows([("u", "a", 3, 0)], 1))["chance"].tolist() == [1]


def test_a_paper_model_says_how_much_history_it_needs():
    with pytest.raises(NotEnoughData, match="needs 15 whole"):
        forecast(random_log(weeks=3), model="affrank")


def test_a_category_has_its_own_chart():
    log = random_log()
    table = forecast(log, k=3, category=" B")
    assert_coherent(table)
    assert set(table["product"]) <= {"p20", "p21", "p26", "p27"}
    assert table["last_rank"].min() == 1
    with pytest.raises(EarlyrevError, match="has the category 'd'"):
        forecast(log, category="d")
    with pytest.raises(EarlyrevError, match="No reviewed product has a category"):
        forecast(log_of_rows(random_rows(), 24), category="a")


def test_the_move_is_from_last_slots_rank():
    rows = [
        (f"u{week}-{n}", product, 3, 7 * week + n % 7)
        for product, counts in {"a": [30] * 9 + [27], "b": [5] * 9 + [28]}.items()
        for week, count in enumerate(counts)
        for n in range(count)
    ]
    table = forecast(log_of_rows(rows, 10), model="ewma")
    assert table[["product", "last_rank", "move"]].to_numpy().tolist() == [
        ["a", 2, 1],
        ["b", 1, -1],
    ]


def test_calendar_weeks_leave_out_an_unfinished_slot(tmp_path):
    rows = random_rows()
    rush = [(f"v{n}", "p0", 5, 7 * 24 + n % 3) for n in range(200)]
    frame = pd.DataFrame(rows + rush, columns=["user", "product", "rating", "time"])
    frame["time"] = MONDAY + pd.to_timedelta(frame["time"], unit="D")
    frame.to_csv(path := tmp_path / "log.csv", index=False)
    result = CliRunner().invoke(
        command, [str(path), "-k", "3", "--first-weekday", "0", "--output", "json"]
    )
    assert json.loads(result.stdout) == forecast(log_of_rows(rows, 24), k=3).to_dict("records")
    assert "2024-06-17 to 2024-06-23" in result.stderr
    assert "are not used" in result.stderr
    whole = CliRunner().invoke(
        command, [str(path), "--model", "ewma", "-k", "30", "--output", "json"]
    )
    assert "2024-06-20 to 2024-06-26" in whole.stderr
    assert max(row["last_count"] for row in json.loads(whole.stdout)) >= 200
    assert "80% interval" in CliRunner().invoke(command, [str(path)]).stdout


def test_chances_come_from_lists_made_before_their_weeks():
    # The lead changes hands every week, so last week's winner has never won again.
    panel = panel_of_counts({"a": [30, 2] * 15, "b": [2, 30] * 15, "c": [1] * 30})
    assert outlook(panel, 1, "lazyrank", RankSettings())["chance"].item() < 0.6


def test_a_category_holds_every_product_with_that_label():
    log = random_log()
    more = log.products["category"].map({"a": "|Sale", "b": "|sale|x", "c": "|Sale price"})
    products = log.products.assign(categories=log.products["category"] + more)
    table = forecast(replace(log, products=products), k=30, model="ewma", category="SALE")
    assert set(table["product"]) == set(products["product"][products["category"] != "c"])


def steady(days, last_day=40):
    rows = [
        (f"u{day}-{n}", f"p{n % 2}", 3, day)
        for day in range(days)
        for n in range(last_day if day == days - 1 else 40)
    ]
    frame = pd.DataFrame(rows, columns=["user", "product", "rating", "time"])
    return ReviewLog.from_frame(frame.assign(time=MONDAY + pd.to_timedelta(frame["time"], "D")))


@pytest.mark.parametrize("slot_days", [1, 7, 28])
def test_slots_counted_back_from_the_end_hold_every_review(slot_days):
    log = steady(83)
    panel = Panel.from_log(log, slot_days, None)
    assert (len(panel.reviews), panel.start + panel.n_slots * slot_days) == (
        len(log),
        log.window[1] + 1,
    )


@pytest.mark.parametrize("model", ["tide", "ewma"])
def test_an_unfinished_last_day_is_allowed_for(model):
    whole, cut = (forecast(steady(60, n), model=model, slot_days=1) for n in (40, 8))
    assert cut["expected"].tolist() == pytest.approx(whole["expected"].tolist(), rel=0.03)
    assert ["unfinished" in " ".join(table.attrs["notes"]) for table in (whole, cut)] == [
        False,
        True,
    ]


def test_a_place_that_many_shared_gives_no_move_and_debuts_are_counted():
    quiet = {f"q{n}": [1] + [0] * 18 + [1] for n in range(60)}
    panel = panel_of_counts(
        quiet | {"a": [9] * 19 + [1], "b": [2] * 20, "new": [0] * 12 + [30] + [0] * 7}
    )
    table = outlook(panel, 3, "ewma", RankSettings()).set_index("product")
    assert pd.isna(table.loc["a", "move"])
    assert pd.notna(table.loc["b", "move"])
    assert np.flatnonzero(Outlook(Tide(), RankSettings(), 2).debuts(panel)).tolist() == [12 - 8]
    shown = forecast_for_people(table.assign(title="x" * 300))
    assert (shown.loc["a", "move"], len(shown.loc["a", "title"])) == ("", 40)


def test_carried_counts_equal_a_sum_from_the_start():
    panel = Panel.from_log(random_log())
    ago = panel.n_slots * 7 - 1 - panel["day"]
    expected = [np.bincount(panel["product"], 0.5 ** (ago / life)) for life in decay.HALF_LIVES]
    assert panel.n_slots > decay.KEPT_EVERY
    assert pytest.approx(np.array(expected)) == decay.decayed_counts(panel).T


@pytest.mark.parametrize("model", ["tide", "ewma"])
@pytest.mark.parametrize(("days", "slot_days"), [(8, 7), (9, 7), (15, 7), (29, 28), (85, 28)])
def test_a_first_slot_that_is_cut_short_teaches_no_false_jump(model, days, slot_days):
    table = forecast(steady(days), model=model, slot_days=slot_days)
    assert table["expected"].tolist() == pytest.approx([20 * slot_days] * 2, rel=0.1)
    with pytest.raises(NotEnoughData, match="whole"):
        forecast(steady(slot_days - 1), slot_days=slot_days)
