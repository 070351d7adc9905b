"""Early reviewers (Bai et al. 2018) and next week's product ranks (Li et al. 2010)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from earlyrev.errors import EarlyrevError, NotEnoughData
    from earlyrev.logs.log import ReviewLog
    from earlyrev.logs.read import read_log
    from earlyrev.logs.simulator import Effects, simulate
    from earlyrev.ours.forecasts.outlook import forecast
    from earlyrev.ours.invitations.lists import invite

__all__ = [
    "EarlyrevError",
    "Effects",
    "NotEnoughData",
    "ReviewLog",
    "forecast",
    "invite",
    "read_log",
    "simulate",
]

_HOMES = {
    "EarlyrevError": "errors",
    "NotEnoughData": "errors",
    "ReviewLog": "logs.log",
    "read_log": "logs.read",
    "Effects": "logs.simulator",
    "simulate": "logs.simulator",
    "forecast": "ours.forecasts.outlook",
    "invite": "ours.invitations.lists",
}


_PARTS = ("affinity", "logs", "ours", "replication", "report", "results", "reviewers")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command's help does not wait for pandas.
    if name in _PARTS:
        return import_module(f"earlyrev.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'earlyrev' has no attribute {name!r}")
    return getattr(import_module(f"earlyrev.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_PARTS]
