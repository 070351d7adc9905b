import pandas as pd
import pytest

from earlyrev.report import over_logs, strongest


def test_the_strongest_rival_and_the_geometric_mean_by_hand():
    rows = [("a", "x", 0.1, 0.3, 4), ("a", "y", 0.2, 0.2, 2), ("a", "scout", 0.4, 0, 1)]
    rows += [("b", "x", 0.8, -0.4, 0.5), ("b", "scout at launch", 0.9, -0.5, 0.4)]
    best = strongest(pd.DataFrame(rows, columns=["log", "method", "value", "lead", "ratio"]))
    assert best["method"].tolist() == ["y", "x"]
    assert best["ours"].tolist() == pytest.approx([0.4, 0.4])
    # Student's t with 14 degrees of freedom is 2.145, and the mean's error is 0.1 / sqrt(2).
    assert over_logs(best.assign(error=0.1), "ratio") == pytest.approx((1, 0.859, 1.164), abs=1e-3)
