"""The log that the case study runs on."""

import os

from earlyrev.logs.examples import movielens
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log

VARIABLE = "EARLYREV_CASE"


def case_log() -> ReviewLog:
    """MovieLens, or the saved log that the environment variable EARLYREV_CASE points to."""
    saved = os.environ.get(VARIABLE)
    return read_log(saved) if saved else movielens()
