import numpy as np
import pytest
from scipy import stats as scipy_stats
from scipy.signal import lfilter

from earlyrev import stats


@pytest.mark.parametrize("n", [12, 200, 9000])
def test_the_interval_of_a_mean_is_close_to_students(n):
    values = np.random.default_rng(n).normal(1, 2, n)
    low, high = scipy_stats.ttest_1samp(values, 0).confidence_interval()
    assert stats.mean(values).interval() == pytest.approx((low, high), abs=0.05 * (high - low))


def test_blocks_widen_the_interval_of_a_series_that_repeats_itself():
    values = np.random.default_rng(0).normal(size=100).repeat(4)
    assert stats.mean(values, block=16).error > 1.6 * stats.mean(values).error


@pytest.mark.parametrize(("slots", "length"), [(3, 1), (9, 1), (26, 2), (64, 4), (156, 5)])
def test_blocks_of_a_series_with_no_memory_are_the_cube_root(slots, length):
    assert stats.block_length(np.random.default_rng(0).normal(size=slots)) == length
    assert stats.block_length(np.ones(slots)) == length


def test_blocks_grow_with_a_series_memory():
    shocks = np.random.default_rng(0).normal(size=(200, 400))
    series = lfilter([1], [1, -0.8], shocks)
    # For this process, the length with the least squared error is 23.
    assert np.median([stats.block_length(each) for each in series]) == pytest.approx(23, abs=5)
    intervals = np.array([stats.mean_over_time(each).interval() for each in series])
    assert ((intervals[:, 0] < 0) & (intervals[:, 1] > 0)).mean() > 0.88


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
