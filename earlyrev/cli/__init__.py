"""The command line: arguments in, one library call, a table out.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import sys

import click

from earlyrev.cli.commands import cli
from earlyrev.errors import EarlyrevError


def main() -> None:
    """Run a command, and turn a refusal into a message and a non-zero exit."""
    try:
        cli(prog_name="earlyrev")
    except (EarlyrevError, OSError) as refusal:
        from earlyrev.cli.output import harmless

        click.echo("Error: " + "\n".join(map(harmless, str(refusal).splitlines())), err=True)
        sys.exit(1)
