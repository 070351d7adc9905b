import numpy as np
import pandas as pd
import pytest
from rank_logs import log_of_rows, panel_of_counts
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from earlyrev.affinity import Panel, changes


def test_changes_by_hand():
    panel = panel_of_counts({"a": [3, 1, 0], "b": [1, 1, 4], "c": [0, 2, 0]})
    assert [list(step) for step in changes.affinity_changes(panel)] == [[-2, 0, 2], [-1, 3, -2]]
    assert [list(step) for step in changes.affinity_changes(panel, False)] == [[-2, 0], [-1, 3, -2]]
    # The ranks are (1, 2), then (2.5, 2.5, 1), then (2.5, 1, 2.5).
    assert [list(step) for step in changes.rank_changes(panel)] == [[2, 1], [0, -2, 2]]
    counts = changes.change_counts(panel).set_index(["quantity", "change"])["count"]
    assert counts["rank"].to_dict() == {-2: 1, 0: 1, 1: 1, 2: 2}
    assert counts["affinity"].to_dict() == {-2: 2, -1: 1, 0: 1, 2: 1, 3: 1}


def test_lines_recover_exact_power_laws():
    table = pd.DataFrame(
        {"quantity": "rank", "change": [-4, -2, -1, 0, 1, 2, 4], "count": [1, 4, 16, 99, 8, 4, 2]}
    )
    slopes = changes.line_fits(table).set_index("side")["slope"]
    assert slopes.to_dict() == pytest.approx({"negative": -2, "positive": -1})


def best_law(x, seen):
    found = minimize_scalar(lambda rate: rate * x[seen - 1].mean() + logsumexp(-rate * x))
    return found.x, -found.fun


@pytest.mark.parametrize("heavy", [True, False])
def test_tail_fits_agree_with_direct_maximisation(heavy):
    rng, sizes = np.random.default_rng(0), np.arange(1.0, 61)
    law = sizes**-1.5 if heavy else 0.8**sizes
    spikes = rng.choice(np.arange(1, 61), (40, 20), p=law / law.sum())
    weekly = {f"p{n}": np.insert(row, np.arange(21), 0) + 1 for n, row in enumerate(spikes)}
    # Products that shared their raters would be read as variants of one.
    rows = [
        (f"u{product}-{week}-{n}", product, 3, 7 * week)
        for product, counts in weekly.items()
        for week, count in enumerate(counts)
        for n in range(count)
    ]
    fits = changes.tail_fits(Panel.from_log(log_of_rows(rows, 41))).query("quantity == 'affinity'")
    fits = fits.set_index(["side", "measure"])
    exponent, power = best_law(np.log(sizes[: spikes.max()]), spikes)
    _, geometric = best_law(sizes[: spikes.max()], spikes)
    assert fits.loc["positive", "value"].to_dict() == pytest.approx(
        {
            "mean size": spikes.mean(),
            "exponent": -exponent,
            "power over geometric": power - geometric,
        },
        abs=1e-3,
    )
    ratio = fits.loc["positive", "power over geometric"]
    assert ratio["low"] > 0 if heavy else ratio["high"] < 0


def test_spikes_make_rises_larger_than_falls():
    weekly = {f"p{n}": np.roll([9, 6, 3, 0] * 8, n) for n in range(12)}
    fits = changes.tail_fits(panel_of_counts(weekly)).set_index(["quantity", "measure", "side"])
    assert fits["value"]["affinity", "mean size", "difference"] == pytest.approx(9 - 3)
    ratio = changes.rise_over_fall(panel_of_counts(weekly), debuts=False)
    assert ratio.value == pytest.approx(9 / 3 - 1)
