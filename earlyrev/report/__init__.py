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
    "with_intervals",
]
