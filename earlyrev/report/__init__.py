"""What a chapter calls. Its modules `page`, `plots` and `case` need the extra named book."""

from earlyrev.report.tables import forecast_for_people, interval, with_intervals
from earlyrev.report.verdicts import by_log, described, details, tally

__all__ = [
    "by_log",
    "described",
    "details",
    "forecast_for_people",
    "interval",
    "tally",
    "with_intervals",
]
