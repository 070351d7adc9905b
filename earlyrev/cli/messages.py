"""The library's messages, worded for a terminal."""

import re
import shlex
from collections.abc import Iterator

import click

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ARGUMENT = re.compile(r"`(\w+)(?:=([^`]*))?`")


def harmless(text: str) -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def with_flags(message: str, command: click.Command) -> str:
    """Spell each `argument` or `argument=value` in a message as the command's own option."""
    options = {option.name: option for option in _options(command)}

    def flag(match: re.Match) -> str:
        name, value = match.groups()
        if name not in options:
            return match[0]
        if value == "False":
            return options[name].secondary_opts[0]
        given = "" if value in (None, "True") else " " + shlex.quote(value.strip('"'))
        return options[name].opts[0] + given

    return _ARGUMENT.sub(flag, message)


def _options(command: click.Command) -> Iterator[click.Parameter]:
    yield from (option for option in command.params if isinstance(option, click.Option))
    for subcommand in getattr(command, "commands", {}).values():
        yield from _options(subcommand)
