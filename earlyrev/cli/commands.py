"""The commands of `earlyrev`."""

from pathlib import Path
from typing import Any

import click

from earlyrev import progress
from earlyrev.cli import options
from earlyrev.errors import EarlyrevError, NotEnoughData

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="earlyrev")
def cli() -> None:
    """Early reviewers (Bai et al. 2018) and next week's top products (Li et al. 2010)."""
    progress.enabled.set(True)


@cli.command()
@options.log
@options.cleaning
@options.output
def inspect(path: Path, output: str, **settings: Any) -> None:
    """Show what was read, and what each cleaning step keeps."""
    from earlyrev.cli.output import print_facts, print_json, print_table
    from earlyrev.logs.summary import summary
    from earlyrev.reviewers import ReviewerSettings, ReviewerStudy

    log = options.read(path, settings, quiet=output == "table")
    with progress.waiting("Cleaning"):
        facts, funnel = summary(log), ReviewerStudy(log, ReviewerSettings(**settings)).funnel
    if output == "json":
        print_json(facts | {"steps": funnel.to_dict("records")})
        return
    if output == "table":
        print_facts(facts)
    print_table(funnel, output)


@cli.group()
def evaluate() -> None:
    """Score the methods of either paper on a log."""


@evaluate.command()
@options.log
@click.option(
    "--protocol",
    type=click.Choice(["paper", "launch", "wave"]),
    default="paper",
    help="Five folds with sampled negatives; or cuts in time with every known user ranked, at a "
    "launch or after a third review.",
)
@options.models
@options.cleaning
@click.option("--stage-cut", type=click.Choice(["rank", "time", "normal"]), default="rank")
@click.option("--tune", is_flag=True, help="Search each model's settings on its training folds.")
@click.option(
    "--sample/--no-sample",
    "sampled",
    default=True,
    help="Whether a large log's launches are sampled. Not for --protocol paper.",
)
@options.output
def reviewers(path: Path, protocol: str, output: str, **settings: Any) -> None:
    """Who will review a product early? Scores with 95% intervals, as in Bai et al.'s Table 4."""
    from earlyrev.cli.output import note, print_table
    from earlyrev.ours import LaunchSettings, LaunchStudy, WaveSettings, WaveStudy
    from earlyrev.report.tables import interval, with_intervals
    from earlyrev.reviewers import BASELINES, ReviewerSettings, ReviewerStudy

    kind: Any = WaveStudy if protocol == "wave" else LaunchStudy
    chosen = WaveSettings if protocol == "wave" else LaunchSettings
    settings["models"] = settings["models"] or chosen().models
    if protocol == "paper":
        options.withdraw(settings, ("sampled",), "--protocol launch")
        study = ReviewerStudy(options.read(path, settings), ReviewerSettings(**settings))
        size = "Evaluating {products:,} products, {users:,} users and {pairs:,} pairs in five folds"
        with progress.waiting("Cleaning"):
            counts = study.evaluation_set.to_dict("records")[0]
        note(size.format(**counts), *study.samples)
        scores, best = study.scores, "baselines"
    else:
        paper_only = ("spam_share", "complete_only", "min_evaluated", "stage_cut", "tune")
        options.withdraw(settings, paper_only, "--protocol paper")
        launch = kind(options.read(path, settings, text=False), chosen(**settings))
        note(
            f"Evaluating {launch.windows['launches'].sum():,} launches at {len(launch.cuts)} cuts",
            *launch.samples,
        )
        if protocol == "wave" and launch.frozen:
            note(f"These models read no review after the cut: {', '.join(launch.frozen)}")
        unknown = interval(*launch.unknown_share.row().values())
        note(f"Share of the reviewers who were not yet known: {unknown}")
        scores, best = launch.scores, "methods"
    print_table(scores, output, with_intervals(scores.query("metric != 'Unknown'")))
    if output == "table" and "p" in scores:
        rivals = f"the paper's {best}" if set(BASELINES) & {*scores["method"]} else "the others"
        note(f"[95% interval]; * above the best of {rivals}, paired p < 0.01")


@evaluate.command()
@options.log
@options.models
@click.option("--top", type=int, help="Only the N most rated products (chosen in hindsight).")
@options.slots(0)
@click.option("--slots", "backtest_slots", type=options.POSITIVE, default=52, help="To forecast.")
@options.output
def ranks(path: Path, output: str, models: tuple[str, ...], **settings: Any) -> None:
    """Which products will lead next week? Li et al.'s Fig. 5, with 95% intervals."""
    from earlyrev.affinity import FORECASTERS, RankSettings, RankStudy
    from earlyrev.cli.output import note, print_table
    from earlyrev.report.tables import with_intervals

    log = options.read(path, settings, text=False)
    study = RankStudy(log, RankSettings(models=models or FORECASTERS.names(), **settings))
    note(f"Backtesting {study.panel}")
    print_table(study.scores, output, with_intervals(study.scores.drop(columns="p")))
    gains = study.scores.query("method != 'lazyrank'")
    if output == "table" and len(gains):
        click.echo("\nGain over lazyrank, paired by slot (* p < 0.01)")
        print_table(with_intervals(gains, value="gain"), output)


@cli.command()
@options.log
@click.option("--title", default="", help="The new product's title.")
@click.option("--category", default="", help='Its category, or several as in "Games|Dice".')
@click.option("--brand", default="", help="Its brand.")
@click.option("--new", type=options.EXISTING, help="A file of product, title and category.")
@click.option("--product", metavar="ID", help="A product that already has reviews.")
@click.option("-k", type=options.POSITIVE, default=20, help="How many users for each product.")
@click.option("--exclude", type=options.FILE, help="A file of users to leave out.")
@click.option("--max-per-user", type=options.POSITIVE, help="On how many lists one user may be.")
@click.option(
    "--model", metavar="NAME", default="scout", help="Any ranker of `evaluate reviewers`."
)
@click.option("--backtest/--no-backtest", default=True, help="Whether to say what to expect.")
@options.output
def invite(
    path: Path, new: Path | None, exclude: Path | None, backtest: bool, output: str, **settings: Any
) -> None:
    """Whom to invite to review a new product, or one with its first reviews."""
    from earlyrev.cli.output import note, print_table
    from earlyrev.logs.read import read_products, read_users
    from earlyrev.ours import Inviter
    from earlyrev.report.tables import yields_for_people

    products = read_products(new, settings["encoding"]) if new else None
    users = read_users(exclude, settings["encoding"]) if exclude else ()
    if exclude and not users:
        note(f"{exclude.name} lists no user, so nobody is left out.")
    inviter = Inviter(
        options.read(path, settings, text=False), settings.pop("model"), settings.pop("seed")
    )
    table = inviter.invite(new=products, exclude=users, **settings)
    note(*table.attrs["notes"][:10])
    print_table(table, output, table if new else table.drop(columns="product"))
    if backtest:
        wave = settings["product"] is not None
        try:
            note(*yields_for_people(inviter.expect(wave), wave))
        except NotEnoughData as thin:
            note(str(thin))


@cli.command()
@options.log
@click.option("-k", type=options.POSITIVE, default=10, help="How many products to list.")
@click.option("--model", metavar="NAME", default="tide", help="Any model of `evaluate ranks`.")
@click.option("--category", help="List the top products of this category.")
@options.slots(None, "[default: the day after the log ends]")
@options.output
def forecast(path: Path, output: str, **settings: Any) -> None:
    """Next week's top products, with their expected new reviews."""
    from earlyrev.cli.output import note, print_table
    from earlyrev.ours.forecasts import outlook
    from earlyrev.report.tables import forecast_for_people

    table = outlook.forecast(options.read(path, settings, text=False), **settings)
    note("Forecast for {first} to {last}.".format(**table.attrs), *table.attrs["notes"])
    print_table(table, output, forecast_for_people(table))


@cli.command()
@click.option("--reviews", type=options.POSITIVE, default=40_000)
@click.option("--users", type=options.POSITIVE, help="[default: by the shape]")
@click.option("--products", type=options.POSITIVE, help="[default: by the shape]")
@click.option(
    "--shape",
    type=click.Choice(["dense", "sparse"]),
    default="dense",
    help="25 reviews a user and 60 a product, or a raw download's 1.7 and 10.",
)
@click.option("--weeks", type=click.IntRange(1, 5200), default=156)
@click.option("--text/--no-text", default=None, help="[default: text up to a million reviews]")
@click.option("--out", type=FOLDER, required=True)
@options.seed
def simulate(reviews: int, text: bool | None, out: Path, **settings: Any) -> None:
    """Write a simulated log as reviews.parquet and products.parquet."""
    from earlyrev.logs.simulator import Marketplace

    Marketplace(reviews, text=reviews <= 10**6 if text is None else text, **settings).write(out)
    click.echo(f"Wrote {reviews:,} simulated reviews to {out}", err=True)


@cli.command()
@click.argument("name")
@click.option("--cache", type=FOLDER, help="Where downloads go.  [default: your cache folder]")
@click.option("--mirror", metavar="URL", help="Download from here instead of from the publisher.")
def fetch(name: str, cache: Path | None, mirror: str | None) -> None:
    """Download a public log, show its terms, and print its path.

    NAME is movielens-100k, movielens-1m, movielens-latest-small, movielens-latest,
    movietweetings, or an Amazon release and category, as in amazon-2014/Digital_Music
    (also amazon-2018 and amazon-2023).
    """
    from earlyrev.logs import downloads

    source = downloads.find_source(name)
    click.echo(source.terms, err=True)
    path = downloads.fetch(name, cache, mirror)
    checked = "Its checksum is right" if source.checksums else "We know no checksum for it"
    scale = f" --rating-scale {source.rating_scale}" if source.rating_scale else ""
    click.echo(f'{checked}. Try: earlyrev inspect "{path}"{scale}', err=True)
    click.echo(path)


@cli.command()
@click.option(
    "--data", metavar="LOG", type=options.EXISTING, help="Run the case study on this log."
)
@options.reading
@click.option("--out", type=FOLDER, default="_build/html", help="Where the site goes.")
@click.option("--stored", is_flag=True, help="Render the stored chapters without executing them.")
@click.option("--strict", is_flag=True, help="Treat Sphinx's warnings as errors.")
def book(data: Path | None, out: Path, stored: bool, strict: bool, **reading: Any) -> None:
    """Execute the chapters and render the site."""
    try:
        from earlyrev.report._site.book import build
    except ModuleNotFoundError as missing:
        raise EarlyrevError(
            f"The book needs {missing.name}. Install earlyrev with its extra named book."
        ) from None

    if not data:
        options.withdraw(reading, options.READING, "--data")
    elif stored:
        raise click.UsageError("--stored executes nothing, so it cannot be used with --data.")
    log = options.read(data, reading) if data else None
    click.echo(f"Open {build(out, log, stored=stored, strict=strict).as_uri()}")
