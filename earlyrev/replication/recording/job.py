"""The unit of recording: one study, and the tables to take from it."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

import pandas as pd

Tables = dict[str, Callable[[Any], pd.DataFrame]]


class Job(NamedTuple):
    """`study` has a `log` and a dataclass of `settings`. Tables of the same name are joined."""

    study: Any
    tables: Tables


def attributes(names: Iterable[str], prefix: str = "") -> Tables:
    """Tables that are attributes of the study."""
    return {prefix + name: attrgetter(name) for name in names}
