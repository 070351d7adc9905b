"""Review logs: the container, its readers and the simulator."""

from earlyrev.logs.days import to_date, to_day
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_log, read_products
from earlyrev.logs.simulator import Effects, Marketplace, simulate

__all__ = [
    "Effects",
    "Marketplace",
    "ReviewLog",
    "first_reviews",
    "read_log",
    "read_products",
    "simulate",
    "to_date",
    "to_day",
]
