import numpy as np
import pytest
from rank_logs import log_of_rows, panel_of_counts, random_log

from earlyrev import Effects, simulate
from earlyrev.affinity import features, lag, warping
from earlyrev.affinity.categories import category_sweep
from earlyrev.affinity.curves import intensity
from earlyrev.affinity.panel import Panel


def plain_dtw(a, b, radius):
    cost = np.full((len(a) + 1, len(b) + 1), np.inf)
    cost[0, 0] = 0
    for i, j in np.ndindex(len(a), len(b)):
        if abs(i - j) <= radius:
            cost[i + 1, j + 1] = (a[i] - b[j]) ** 2 + min(
                cost[i, j], cost[i, j + 1], cost[i + 1, j]
            )
    return np.sqrt(cost[-1, -1])


def test_intensity_starts_at_each_first_slot():
    panel = panel_of_counts({"a": [2, 0, 1, 1], "b": [0, 0, 1, 3]})
    assert intensity(panel, np.arange(2)).tolist() == [[0.5, 0, 0.25, 0.25], [0.25, 0.75, 0, 0]]


def test_dtw_by_hand():
    early, late = [0, 1, 0, 0, 0], [0, 0, 0, 1, 0]
    assert [warping.distance(early, late, r) ** 2 for r in range(3)] == pytest.approx([2, 2, 0])
    assert warping.distance([1, 1, 1], [0, 0, 0], 1) == pytest.approx(np.sqrt(3))


@pytest.mark.parametrize("radius", [0, 1, 3, 20])
def test_dtw_agrees_with_the_plain_recurrence(radius):
    rng = np.random.default_rng(radius)
    curves = rng.random((8, 12)) * (rng.random((8, 12)) < 0.5)
    expected = [
        plain_dtw(curves[i], curves[j], radius) for i, j in np.transpose(np.triu_indices(8, 1))
    ]
    assert warping.all_pairs(curves, radius) == pytest.approx(expected)
    assert warping.from_first(curves, radius) == pytest.approx(expected[:7])
    cells = warping.alignment(curves[0], curves[1], radius)
    assert np.sqrt(cells.query("on_path")["cost"].sum()) == pytest.approx(expected[0])


def test_distance_is_to_the_leader_of_the_same_category():
    counts = {"a": [3, 1], "b": [2, 2], "c": [1, 0], "d": [0, 1]}
    panel = panel_of_counts(counts, {"a": "x", "b": "x", "c": "y", "d": "y"})
    assert features.evolution_distance(panel, 0) == pytest.approx([np.sqrt(2) / 4, 0, 0, 0])
    uncategorised = features.evolution_distance(panel_of_counts(counts), 0)
    assert uncategorised == pytest.approx(np.sqrt(2) * np.array([1 / 4, 0, 1 / 2, 1 / 2]))


@pytest.mark.parametrize("slots", [1, 2, 9])
def test_batches_and_shared_curves_change_no_distance(slots, monkeypatch):
    monkeypatch.setattr(features, "BATCH_CELLS", 27)
    panel = Panel.from_log(random_log()).before(slots)
    curves, counts = intensity(panel, np.arange(panel.n_products)), panel.counts.toarray()
    category, expected = panel.products["category"], []
    for product, curve in enumerate(curves):
        peers = np.flatnonzero(category == category[product])
        leader = max(peers, key=lambda peer: (counts[peer, -1], counts[peer].sum()))
        expected.append(plain_dtw(curve, curves[leader], 2))
    assert features.evolution_distance(panel, 2) == pytest.approx(expected)


def test_average_ratings_by_hand():
    rows = [
        ("u", "a", 1, 0),
        ("v", "a", 5, 4),
        ("w", "a", 4, 4),
        ("x", "a", 2, 6),
        ("u", "b", 3, 5),
    ]
    means = features.average_ratings(Panel.from_log(log_of_rows(rows, 1)))
    np.testing.assert_array_equal(means, [[2, 4.5, 4.5, 1], [3, 3, np.nan, np.nan]])


def test_sweep_by_hand():
    counts = {"a": [1, 1], "b": [2, 2], "c": [3, 0], "d": [4, 0]}
    panel = panel_of_counts(counts, dict(zip("abcd", "xxyy", strict=True)))
    row = category_sweep(panel, radii=(0,)).iloc[0]
    assert [row["within"], row["between"]] == pytest.approx([0, np.sqrt(0.5)])
    # One of the three ways to pair four products is the true one.
    assert row["p"] == pytest.approx(1 / 3, abs=0.05)


def simulated(**effects):
    log = simulate(12_000, products=80, weeks=80, effects=Effects.only(**effects), text=False)
    return Panel.from_log(log)


def test_sweep_finds_planted_categories_and_no_others():
    planted = category_sweep(simulated(launches=1, category_pace=0.9), radii=(0, 4))
    absent = category_sweep(simulated(launches=1), radii=(0, 4))
    assert (planted["p"] < 0.01).all()
    assert (planted["low"] > 0).all()
    assert (absent["p"] > 0.05).all()


@pytest.mark.parametrize("delay", [2, -3])
def test_lag_finds_a_planted_delay(delay):
    rng, rows = np.random.default_rng(0), []
    for product in range(8):
        stars = rng.integers(1, 6, 70)
        for day, count in enumerate(np.roll(stars, delay)):
            rows += [(f"u{day}-{n}", f"p{product}", stars[day], day) for n in range(count)]
    correlations = lag.lag_correlations(Panel.from_log(log_of_rows(rows, 10)))
    peak = lag.lag_profile(correlations).set_index("delay").loc[delay]
    assert [peak["value"], peak["share"]] == pytest.approx([1, 1])
    lead = lag.rating_lead(correlations).set_index("measure")["value"]
    assert lead["peaks over chance"] == pytest.approx((delay > 0) - 4 / 15)
    assert lead["after less before"] == pytest.approx(np.sign(delay) / 3, abs=0.1)
