import numpy as np
import pandas as pd
import pytest
from rank_logs import log_of_rows, panel_of_counts, random_log, random_rows
from sklearn.metrics import ndcg_score

from earlyrev import EarlyrevError
from earlyrev.affinity import backtest, forecasters, next_scores
from earlyrev.affinity.forecasters import FORECASTERS
from earlyrev.affinity.ndcg import KS, ndcg
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.affinity.settings import RankSettings
from earlyrev.paths import PUBLISHED

SETTINGS = RankSettings()


def test_ndcg_by_hand():
    ideal = 1 + 1 / 2 / np.log2(3)
    assert ndcg([1, 2, 3], [2, 3, 1], [2]) == pytest.approx((1 / 2 + 1 / np.log2(3)) / ideal)
    assert ndcg([1, 2, 3], [7, 7, 0], [1]) == pytest.approx(0.75)


@pytest.mark.parametrize("n", [3, 12, 200])
def test_ndcg_agrees_with_scikit_learn_under_ties(n):
    rng = np.random.default_rng(n)
    truth, scores = rank(rng.poisson(3, n)), rng.poisson(3, n)
    expected = [ndcg_score([1 / truth], [scores], k=k) for k in KS]
    assert ndcg(truth, scores) == pytest.approx(expected)


def test_the_papers_table_2():
    table, stated = (
        pd.read_csv(PUBLISHED / f"li_{n}.csv", index_col=0) for n in ("table2", "stated")
    )
    newcomers, found = set(table["actual"]) - set(table["lazyrank"]), {}
    for method in SETTINGS.models:
        place = {title: place for place, title in table[method].items()}
        scores = [-place.get(title, 11) for title in table["actual"]]
        found[method] = ndcg(table.index, scores, [5, 10])
        assert len(newcomers & set(place)) == stated.loc[f"newcomers_{method}", "value"]
    at_five = [found[method][0] for method in SETTINGS.models]
    assert at_five == pytest.approx([0.9785, 0.9793, 0.9785, 0.9793], abs=5e-5)
    assert found["affrank"][1] == pytest.approx(0.9975, abs=5e-5)


@pytest.mark.parametrize("name", FORECASTERS.names())
class TestEveryForecaster:
    def test_recovers_a_lasting_order(self, name):
        panel = Panel.from_log(random_log())
        appeal = panel.products["product"].str[1:].astype(int)
        assert np.corrcoef(rank(next_scores(name, panel, SETTINGS)), rank(appeal))[0, 1] > 0.8

    def test_is_unchanged_by_the_future(self, name):
        rows = random_rows()
        past = [row for row in rows if row[3] < 7 * 20]
        upheaval = [(f"v{n}", ["p0", "a new one"][n % 2], 1, 7 * 20 + n % 9) for n in range(900)]
        expected = next_scores(name, Panel.from_log(random_log(past, weeks=20)), SETTINGS)
        for longer in (rows, past + upheaval):
            panel = Panel.from_log(random_log(longer))
            next_scores(name, panel, SETTINGS)  # leaves results about later slots behind
            assert np.array_equal(next_scores(name, panel.before(20), SETTINGS), expected)

    def test_ties_products_with_one_history(self, name):
        counts = {"a": [1, 2, 0] * 6, "b": [1, 2, 0] * 6, "c": [4, 3, 6] * 6}
        rows = [
            (f"u{product}-{week}-{n}", product, 3, 7 * week + (product == "c"))
            for product, weekly in counts.items()
            for week, count in enumerate(weekly)
            for n in range(count)
        ]
        a, b, c = next_scores(name, Panel.from_log(log_of_rows(rows, 18)), SETTINGS)
        assert a == b != c

    def test_copes_with_almost_nothing(self, name):
        panel = panel_of_counts({"a": [1] + [0] * 15, "b": [0] * 15 + [1]})
        assert np.isfinite(next_scores(name, panel, SETTINGS)).all()


def test_ar_learns_a_cycle_that_lazyrank_misses():
    panel = panel_of_counts({f"p{n}": np.roll([1, 3, 5] * 7, n) for n in range(3)})
    scores = backtest.summarise(backtest.backtest(panel, SETTINGS), SETTINGS.models)
    scores = scores.query("metric == 'NDCG@5'").set_index("method")
    lazy = (1 / 3 + 1 / np.log2(3) + 1 / 2 / 2) / (1 + 1 / 2 / np.log2(3) + 1 / 3 / 2)
    assert scores["value"].tolist() == pytest.approx([lazy, 1, 1, 1])
    assert scores["gain"].tolist() == pytest.approx([0, 1 - lazy, 1 - lazy, 1 - lazy])


def test_debuts_and_slots_of_ties_are_not_scored():
    panel = panel_of_counts({"a": [2] * 15 + [0, 2], "b": [1] * 15 + [0, 1], "c": [0] * 16 + [9]})
    assert backtest.target_slots(panel, SETTINGS) == [16]
    assert backtest.outcome(panel, 16).tolist() == [2, 1]


def test_a_readers_own_forecaster(monkeypatch):
    for name in ("total", "broken"):
        monkeypatch.setitem(FORECASTERS, name, None)
    seen = []

    @forecasters.forecaster("Total")
    def total(past, settings):
        seen.append(past.n_slots)
        return past.counts.sum(axis=1)

    panel = Panel.from_log(random_log())
    scores = backtest.backtest(panel, RankSettings(models=["total"], backtest_slots=3))
    assert seen == [21, 22, 23]
    assert backtest.contrasts(scores)[["method", "rival"]].iloc[0].tolist() == ["total", "lazyrank"]
    forecasters.forecaster("broken")(lambda past, settings: [1.0])
    with pytest.raises(EarlyrevError, match="one finite score"):
        next_scores("broken", panel, SETTINGS)
    with pytest.raises(EarlyrevError, match="Choose from lazyrank"):
        next_scores("merm", panel, SETTINGS)
