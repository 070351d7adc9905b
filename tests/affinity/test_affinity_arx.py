import numpy as np
import pytest
from rank_logs import panel_of_counts, random_log
from statsmodels.tsa.ardl import ARDL

from earlyrev.affinity import arx
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import RankSettings


def planted(phi, w, n, seed):
    rng = np.random.default_rng(seed)
    b, y = rng.normal(size=n), rng.normal(size=n)
    for t in range(5, n):
        y[t] += np.dot(phi, y[t - len(phi) : t][::-1]) + np.dot(w, b[t - len(w) : t][::-1])
    return y, b


def lagged(y, b, g, h):
    first = max(g, h)
    return {("y", i): y[first - i : len(y) - i] for i in range(g + 1)} | {
        ("b", i): b[first - i : len(b) - i] for i in range(1, h + 1)
    }


def unit(values):
    return (values - values.min()) / np.ptp(values)


def test_one_weight_by_hand():
    fit = arx.Rows.of({("y", 0): [0, 1, 1], ("y", 1): [0.5, 0.5, 1]}).fit()
    assert fit.weights["y", 1] == pytest.approx(1.5 / 1.5)
    assert fit.rss == pytest.approx(0.5)
    assert fit.fpe == pytest.approx(0.5 / 3 * (3 + 1) / (3 - 1))


def test_agrees_with_statsmodels_ardl():
    y, b = planted([0.5, 0.2], [1.0], 200, seed=0)
    columns = lagged(y, b, 3, 2)
    halves = [{term: v[part] for term, v in columns.items()} for part in np.s_[:70, 70:]]
    fit = arx.Rows.pool([arx.Rows.of(half) for half in halves]).fit()
    oracle = ARDL(unit(y), 3, unit(b)[:, None], 2, trend="n", causal=True).fit()
    assert list(fit.weights.values()) == pytest.approx(oracle.params)
    assert fit.fpe == pytest.approx(oracle.fpe)


@pytest.mark.parametrize(("phi", "w"), [([0.4, 0.3], [1.0]), ([0.2, 0.2, 0.4], [0.5, 0.5])])
def test_fpe_recovers_planted_orders(phi, w):
    picks = []
    for seed in range(9):
        y, b = planted(phi, w, 600, seed)
        columns = lagged(y, b, 4, 3)
        rows = arx.Rows.of(columns)
        rows.low[:] = 0  # Shifting the series would plant an intercept, which Eq. 2 lacks.
        grid = arx.order_grid(rows)
        picks.append(tuple(grid.loc[grid["fpe"].idxmin(), ["g", "h"]]))
    assert picks.count((len(phi), len(w))) >= 5
    # FPE now and then takes a lag too many, but never one too few.
    assert all(g >= len(phi) and h >= len(w) for g, h in picks)


@pytest.mark.parametrize(
    ("target", "padding", "expected"),
    [
        ("rank", "zero", [[2, 3, 1], [2, 1, 3], [1, 2, 2]]),
        ("rank", "first", [[2, 3, 1], [2, 1, 1], [1, 1, 1]]),
        ("affinity", "zero", [[1, 0, 4], [1, 2, 0], [3, 0, 0]]),
        ("affinity", "first", [[1, 0, 4], [1, 2, 4], [3, 2, 4]]),
    ],
)
def test_lags_of_young_products(target, padding, expected):
    panel = panel_of_counts({"a": [3, 1, 1], "b": [0, 2, 0], "c": [0, 0, 4]})
    settings = RankSettings(g=3, features=("history",), padding=padding)
    columns = Regressors(target, settings).columns(panel, 3)
    assert [column.tolist() for column in columns.values()] == expected


@pytest.mark.parametrize("target", ["rank", "affinity"])
def test_forecast_equals_least_squares_on_all_rows(target):
    panel, model = Panel.from_log(random_log()), Regressors(target, RankSettings(h=2))
    slots = range(panel.n_slots - 10, panel.n_slots)
    new = model.columns(panel, panel.n_slots)
    assert len(new) == 5 + 2 * 5
    rows = {term: np.hstack([model.columns(panel, t)[term] for t in slots]) for term in new}
    rows[target, 0] = np.hstack([model.outcome(panel, t)[: panel.known(t)] for t in slots])

    def scaled(columns, terms):
        spans = [np.hstack([v for t, v in rows.items() if t[0] == term[0]]) for term in terms]
        return np.transpose(
            [(columns[t] - s.min()) / np.ptp(s) for t, s in zip(terms, spans, strict=True)]
        )

    weights = np.linalg.lstsq(scaled(rows, new), scaled(rows, [(target, 0)]))[0]
    assert arx.predict(panel, model) == pytest.approx((scaled(new, new) @ weights).ravel())


def test_repeated_and_constant_terms_get_no_weight():
    x = np.random.default_rng(0).random(5000) + 3
    columns = {("y", 0): x**2, ("a", 1): x, ("b", 1): x, ("c", 1): np.full(5000, 0.3)}
    weights = arx.Rows.of(columns).fit().weights
    assert weights == pytest.approx({("a", 1): 1, ("b", 1): 0, ("c", 1): 0}, abs=0.05)
