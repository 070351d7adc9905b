import numpy as np
import pytest
from scipy import stats as scipy_stats

from earlyrev import stats


@pytest.mark.parametrize("n", [12, 200, 9000])
def test_the_interval_of_a_mean_is_close_to_students(n):
    values = np.random.default_rng(n).normal(1, 2, n)
    low, high = scipy_stats.ttest_1samp(values, 0).confidence_interval()
    assert stats.mean(values).interval() == pytest.approx((low, high), abs=0.05 * (high - low))


def test_blocks_widen_the_interval_of_a_series_that_repeats_itself():
    values = np.random.default_rng(0).normal(size=100).repeat(4)
    assert stats.mean(values, block=16).error > 1.6 * stats.mean(values).error


def test_too_few_clusters_give_a_value_and_no_interval():
    estimate = stats.mean([1, 2, np.nan, 6], [1, 1, 5, 2])
    assert estimate.value == 15 / 4
    assert np.isnan(estimate.interval()).all()


def test_the_slope_within_groups_matches_fixed_effects(monkeypatch):
    import statsmodels.api as sm

    monkeypatch.setattr(stats, "PIECE", 300)
    rng = np.random.default_rng(0)
    group = rng.integers(80, size=2000)
    x = rng.normal(size=2000) + group / 20
    y = 0.5 * x - group + rng.normal(size=2000)
    fit = sm.OLS(y, np.column_stack([x, np.eye(80)[group]])).fit()
    estimate = stats.slope(x, y, cluster=group, within=group)
    assert estimate.value == pytest.approx(fit.params[0])
    assert estimate.error == pytest.approx(fit.bse[0], rel=0.2)
