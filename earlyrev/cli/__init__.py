"""The command line: arguments in, one library call, a table out.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import io
import sys

import click

from earlyrev.cli.commands import cli
from earlyrev.cli.messages import harmless, with_flags
from earlyrev.cli.stopping import stoppable
from earlyrev.errors import EarlyrevError


def main() -> None:
    """The command `earlyrev`."""
    run_command(cli, "earlyrev")


def run_command(command: click.Command, name: str | None = None) -> None:
    """Run a command, and turn a refusal into a message and a non-zero exit."""
    for stream in (sys.stdout, sys.stderr):
        # Redirected output would otherwise be in the locale's encoding, such as Windows's cp1252.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with stoppable():
            command(prog_name=name)
    except (EarlyrevError, OSError) as refusal:
        lines = with_flags(str(refusal), cli).splitlines()
        click.echo("Error: " + "\n".join(map(harmless, lines)), err=True)
        sys.exit(1)
