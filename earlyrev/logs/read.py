"""Reading a log, or a list of products, from the files that people have."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.archives import find_files
from earlyrev.logs._readers.build import build_log
from earlyrev.logs._readers.columns import PRODUCTS, Columns, review_columns
from earlyrev.logs._readers.database import Database, database
from earlyrev.logs._readers.files import open_reviews, open_table, reading
from earlyrev.logs._readers.products import describe, listed, name_categories
from earlyrev.logs._readers.saved import reopen, saved_facts
from earlyrev.logs._readers.screening import Scale, parse_period, parse_scale
from earlyrev.logs.log import ReviewLog


def read_log(
    path: str | Path,
    *,
    products: str | Path | None = None,
    columns: Columns = None,
    rating_scale: Scale = None,
    date_format: str | None = None,
    encoding: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    text: bool = True,
    name: str | None = None,
) -> ReviewLog:
    r"""Read reviews from a file, an archive or a folder. The layout is told from the content.

    Args:
        path: The reviews.
        products: Titles and categories. By default, the file that ships beside the reviews.
        columns: The columns of a file with no header, as in "user,product,rating,time", or the
            headers to use, as in "user=Kunde,time=Datum". Other names become extra columns.
        rating_scale: As in "0-10" or (0, 10). By default 1-5, or 0.5-5 if a rating is 0.5.
        date_format: A strptime format, for dates that are ambiguous or unusual.
        encoding: That of the text files, if not UTF-8, as in "cp1252" or "utf-16".
        since: The first day to keep, as in "2014-01-31".
        until: The last day to keep. The result is that of a file that ends there.
        text: Whether to measure review text.
        name: What figures call the log. By default, the name of the file.

    Returns:
        The log. Its `set_aside` counts the rows that could not be used.

    Raises:
        EarlyrevError: The file cannot be read without guessing.

    Example:
        >>> from pathlib import Path
        >>> rows = "ann;kettle;5;13.01.2024\nbob;lamp;3;14.01.2024\n"
        >>> _ = Path("shop.csv").write_text("Kunde;SKU;Stars;Date\n" + rows)
        >>> read_log("shop.csv", columns="user=Kunde")
        shop: 2 reviews by 2 users of 2 products, 2024-01-13 to 2024-01-14
    """
    path = Path(path).expanduser()
    wanted = review_columns(columns)
    if not text:
        wanted = replace(wanted, chosen={**wanted.chosen, "text": ""})
    scale, period = parse_scale(rating_scale), parse_period(since, until)
    with database() as db:
        catalogue = None if products is None else _products_file(db, products)
        with reading(path):
            files, companion = find_files(db, path)
            facts = saved_facts(files[0])
            table = open_reviews(db, files, wanted, encoding)
            if facts:
                log = reopen(db, table, facts, scale, period, text)
            else:
                stem = path.absolute().name.split(".")[0] or "log"
                log = build_log(db, table, wanted, stem, scale, period, date_format)
            if companion and companion.suffix == ".txt":
                log, companion = name_categories(log, companion), None
        if source := catalogue or companion:
            with reading(source):
                table = open_table(
                    db, source, PRODUCTS, pd.Index(log.products["product"]), encoding
                )
                log = describe(db, log, table, must_match=catalogue is not None)
    return ReviewLog(**vars(replace(log, name=name or log.name)))


def read_products(source: str | Path | pd.DataFrame, encoding: str | None = None) -> pd.DataFrame:
    """The `product`, `title` and `category` in a file or a table, each empty where unknown."""
    with database() as db:
        if isinstance(source, pd.DataFrame):
            return listed(db, db.register("the table of products", source))
        file = _products_file(db, source)
        with reading(file):
            products = listed(db, open_table(db, file, PRODUCTS, encoding=encoding))
    if products.empty:
        raise EarlyrevError(f"{source} has no products.")
    return products


def _products_file(db: Database, path: str | Path) -> Path:
    path = Path(path).expanduser()
    with reading(path):
        files, companion = find_files(db, path)
    # A publisher's archive holds the reviews too, and the products are their companion.
    return companion if companion and files != [path] else files[0]
