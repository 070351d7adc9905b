"""What a chapter calls. Its modules `page`, `plots` and `case` need the extra named book."""

from earlyrev.report.contests import over_logs, strongest
from earlyrev.report.tables import forecast_for_people, interval, with_intervals, yields_for_people
from earlyrev.report.verdicts import (
    described,
    details,
    effect,
    finding,
    in_words,
    logs_where,
    outcome,
    scorecard_with_overall,
)

__all__ = [
    "described",
    "details",
    "effect",
    "finding",
    "forecast_for_people",
    "in_words",
    "interval",
    "logs_where",
    "outcome",
    "over_logs",
    "scorecard_with_overall",
    "strongest",
    "with_intervals",
    "yields_for_people",
]
