import pandas as pd
import pytest

from earlyrev import ReviewLog


@pytest.fixture
def tiny_log():
    """Make a log from rows of (user, product, day), and any further columns by keyword."""

    def make(rows, products=None, **columns):
        frame = pd.DataFrame(rows, columns=["user", "product", "day"]).astype({"user": str})
        frame["time"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.pop("day"), unit="D")
        return ReviewLog.from_frame(frame.assign(**{"rating": 3, **columns}), products)

    return make
