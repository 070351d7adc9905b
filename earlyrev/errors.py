"""Refusals: faults in the input or the options, worded for the user.

A message names an option as Python spells it, between backticks: `top`, `complete_only=False`.
The command line shows its own flag in that place.
"""


class EarlyrevError(ValueError):
    """The input or an option cannot be used. The message names the cause and the fix."""


class NotEnoughData(EarlyrevError):
    """The log is sound, but too small, too short or without a column that an analysis needs."""
