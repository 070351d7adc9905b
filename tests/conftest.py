import sys

import pandas as pd
import pytest

from earlyrev import ReviewLog
from earlyrev.cli import main


@pytest.fixture
def tiny_log():
    """Make a log from rows of (user, product, day), and any further columns by keyword."""

    def make(rows, products=None, **columns):
        frame = pd.DataFrame(rows, columns=["user", "product", "day"]).astype({"user": str})
        frame["time"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.pop("day"), unit="D")
        return ReviewLog.from_frame(frame.assign(**{"rating": 3, **columns}), products)

    return make


@pytest.fixture
def run(monkeypatch, capsys):
    def invoke(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["earlyrev", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        invoke.notes = printed.err
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return invoke
