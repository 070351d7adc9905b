"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from earlyrev import progress
from earlyrev.cli.messages import with_flags

if TYPE_CHECKING:
    from earlyrev.logs.log import ReviewLog

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)
READING = (
    "products",
    "columns",
    "product_columns",
    "where",
    "rating_scale",
    "date_format",
    "encoding",
    "since",
    "until",
)


def group(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several click decorators as one."""

    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


reading = group(
    click.option("--products", type=EXISTING, help="A file of product, title and category."),
    click.option(
        "--columns",
        metavar="NAMES",
        help="For a file with no header, its columns (user,product,rating,time); "
        "for unusual headers, a mapping (user=Kunde,time=Datum).",
    ),
    click.option("--product-columns", metavar="NAMES", help="As --columns, for the products file."),
    click.option(
        "--where", metavar="COLUMN=VALUE[,VALUE]", multiple=True, help="Keep only these rows."
    ),
    click.option("--rating-scale", metavar="LOW-HIGH", help="Such as 0-10.  [default: 1-5]"),
    click.option("--date-format", metavar="FORMAT", help="Such as %d/%m/%Y."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252 or utf-16.  [default: utf-8]"),
    click.option("--since", metavar="DATE", help="Ignore reviews before this day."),
    click.option("--until", metavar="DATE", help="Ignore reviews after this day."),
)
log = group(click.argument("path", metavar="LOG", type=EXISTING), reading)
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="For every draw.")
output = group(
    click.option("--output", type=click.Choice(["table", "csv", "json"]), default="table"), seed
)
models = click.option(
    "--model", "models", metavar="NAME", multiple=True, help="Repeat for several.  [default: all]"
)
cleaning = group(
    click.option("--min-reviews", type=POSITIVE, default=5, help="To survive cleaning."),
    click.option(
        "--spam-share",
        type=click.FloatRange(0, 1, max_open=True),
        default=0.0465,
        help="The share of users to remove as spammers.",
    ),
    click.option(
        "--complete-lifetimes/--all-lifetimes",
        "complete_only",
        default=True,
        help="Whether products must pass the paper's lifetime test.",
    ),
    click.option("--min-evaluated", type=POSITIVE, default=10, help="To be evaluated."),
)


def slots(weekday: int | None, otherwise: str = "") -> Callable[[Command], Command]:
    """The length of a slot, and the day on which it begins."""
    return group(
        click.option("--slot-days", type=POSITIVE, default=7, help="The length of a time slot."),
        click.option(
            "--first-weekday",
            type=click.IntRange(0, 6),
            default=weekday,
            help=f"The day that slots begin: 0 is Monday.  {otherwise}",
        ),
    )


def read(
    path: Path, options: dict[str, Any], *, text: bool = True, quiet: bool = False
) -> ReviewLog:
    """Read the log, taking the reading options out of `options`, and say what was read."""
    from earlyrev.cli.output import note
    from earlyrev.logs.read import read_log

    with progress.waiting("Reading"):
        log = read_log(path, text=text, **{name: options.pop(name) for name in READING})
    note(repr(log))
    if not quiet:
        note(_understood(log))
    for reason, rows in log.set_aside.items():
        note(f"Set aside {rows:,}: {reason}")
    command = click.get_current_context().find_root().command
    for sentence in log.reading.notes:
        note(with_flags(sentence, command))
    return log


def _understood(log: ReviewLog) -> str:
    found = log.reading
    line = "Read " + ", ".join(
        name if name == header else f"{name}={header:.40}" for name, header in found.columns.items()
    )
    if found.products_file:
        line += f"; {found.matched:,} of {len(log.products):,} products in {found.products_file}"
    if found.ignored:
        line += "; ignored " + ", ".join(f"{header:.40}" for header in found.ignored[:12])
    return line + f" and {len(found.ignored) - 12} more" * (len(found.ignored) > 12)


def withdraw(options: dict[str, Any], names: tuple[str, ...], needs: str) -> None:
    """Take options that do not apply out of `options`, and refuse any that the user gave."""
    context = click.get_current_context()
    for option in (option for option in context.command.params if option.name in names):
        if context.get_parameter_source(str(option.name)) != click.core.ParameterSource.DEFAULT:
            flags = "/".join([*option.opts, *option.secondary_opts])
            raise click.UsageError(f"{flags} needs {needs}.")
        del options[str(option.name)]
