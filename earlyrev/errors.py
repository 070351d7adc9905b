"""Refusals: faults in the input or the options, worded for the user."""


class EarlyrevError(ValueError):
    """The input or an option cannot be used. The message names the cause and the fix."""


class NotEnoughData(EarlyrevError):
    """The log is sound, but too small, too short or without a column that an analysis needs."""
