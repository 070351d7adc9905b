"""What a chapter calls. Its modules `page`, `plots` and `case` need the extra named book."""

from earlyrev.report.tables import forecast_for_people, interval, with_intervals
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
    "scorecard_with_overall",
    "with_intervals",
]
