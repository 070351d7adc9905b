"""What the user asked of a reader, checked before any file is opened."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.columns import REVIEWS, Wanted
from earlyrev.logs.days import to_day

Scale = str | Sequence[float] | None
Where = str | Sequence[str] | Mapping[str, object] | None


@dataclass(frozen=True)
class Request:
    """How to read a table of reviews.

    Attributes:
        where: For each header that the user named, the values of the rows to keep.
        trusted: Whether the rows are our own, so that none is doubted for its user or its date.
    """

    name: str
    wanted: Wanted = REVIEWS
    scale: tuple[float, float] | None = None
    date_format: str | None = None
    since: int | None = None
    until: int | None = None
    where: Mapping[str, list[str]] = field(default_factory=dict)
    text: bool = True
    trusted: bool = False

    @property
    def period(self) -> str:
        """SQL that is true for the days from `since` to `until`."""
        ends = ((">=", self.since), ("<=", self.until))
        return " AND ".join(["true", *(f"day {sign} {n}" for sign, n in ends if n is not None)])


def parse_day(option: str, when: str | date | None) -> int | None:
    """The day number of a date that the user gave."""
    try:
        day = date.fromisoformat(when) if isinstance(when, str) else when
        return None if day is None else to_day(day)
    except ValueError as error:
        raise EarlyrevError(f"`{option}` takes a date such as 2014-07-21, not {when!r}.") from error


def parse_where(where: Where) -> dict[str, list[str]]:
    """Headers and their values, from "status=a,b", a list of such, or a mapping."""
    if isinstance(where, Mapping):
        return {
            header: [
                str(v) for v in (values if isinstance(values, list | tuple | set) else [values])
            ]
            for header, values in where.items()
        }
    found: dict[str, list[str]] = {}
    for entry in [where] if isinstance(where, str) else where or ():
        header, equals, values = entry.partition("=")
        if not (header and equals):
            raise EarlyrevError(f"`where` takes COLUMN=VALUE[,VALUE], not {entry!r}.")
        # A value may have a comma of its own.
        found.setdefault(header.strip(), []).extend([values, *values.split(",")])
    return found


def parse_scale(scale: Scale) -> tuple[float, float] | None:
    """The two ends of a scale given as "0-10" or as a pair."""
    if scale is None:
        return None
    ends: Sequence = scale
    if isinstance(scale, str):
        match = re.fullmatch(r"\s*(-?\d*\.?\d+)\s*(?:-|to|,)\s*(-?\d*\.?\d+)\s*", scale)
        ends = match.groups() if match else ()
    if len(ends) != 2 or not float(ends[0]) < float(ends[1]):
        raise EarlyrevError(
            f"`rating_scale` is the lowest and highest rating, as in 0-10, not {scale!r}."
        )
    return float(ends[0]), float(ends[1])
