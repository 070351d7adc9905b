import pandas as pd
import pytest

from earlyrev import read_log, simulate
from earlyrev.logs import simulator


def test_a_seed_fixes_the_log():
    first, again, other = (simulate(900, seed=seed).to_frame() for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


@pytest.mark.parametrize("reviews", [1, 7, 2501])
def test_written_files_hold_the_same_log_with_exactly_that_many_reviews(
    reviews, tmp_path, monkeypatch
):
    monkeypatch.setattr(simulator, "BATCH", 1000)
    market = simulator.Marketplace(reviews)
    market.write(tmp_path)
    assert len(market.log()) == reviews
    pd.testing.assert_frame_equal(read_log(tmp_path).to_frame(), market.log().to_frame())


def test_the_sparse_shape_has_the_users_of_a_raw_download():
    log = simulate(30_000, shape="sparse", text=False)
    written = log.count("user")
    assert len(written) / len(log) == pytest.approx(0.6, abs=0.02)
    assert (written == 1).mean() == pytest.approx(0.75, abs=0.03)
    assert log.products["title"].nunique() == len(log) / 10
