"""Reading a log, or a list of products, from the files that people have."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values
from earlyrev.logs._readers.archives import find_files
from earlyrev.logs._readers.build import build_log, finish
from earlyrev.logs._readers.columns import PRODUCTS, REVIEWS, Columns, Wanted, columns_of
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, database
from earlyrev.logs._readers.files import open_reviews, open_table, reading
from earlyrev.logs._readers.products import describe, listed, name_categories
from earlyrev.logs._readers.request import (
    Request,
    Scale,
    Where,
    parse_day,
    parse_scale,
    parse_where,
)
from earlyrev.logs._readers.saved import reopen, saved_facts
from earlyrev.logs.log import ReviewLog


def read_log(
    path: str | Path,
    *,
    products: str | Path | None = None,
    columns: Columns = None,
    product_columns: Columns = None,
    where: Where = None,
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
        product_columns: The same for the products file, as in "product=Artikel,title=Name".
        where: The rows to keep, as in "status=live,featured" or ``{"status": ["live"]}``.
        rating_scale: As in "0-10" or (0, 10). By default 1-5, or 0.5-5 if a rating is 0.5.
        date_format: A strptime format, for dates that are ambiguous or unusual.
        encoding: That of the text files, if not UTF-8, as in "cp1252" or "utf-16".
        since: The first day to keep, as in "2014-01-31".
        until: The last day to keep. The result is that of a file that ends there.
        text: Whether to measure review text.
        name: What figures call the log. By default, the name of the file.

    Returns:
        The log. Its `reading` says how the files were understood, with notes on anything doubtful,
        and its `set_aside` counts the rows that could not be used.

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
    request = Request(
        path.absolute().name.split(".")[0] or "log",
        REVIEWS.told(columns),
        parse_scale(rating_scale),
        date_format,
        parse_day("since", since),
        parse_day("until", until),
        parse_where(where),
        text,
    )
    wanted = PRODUCTS.told(product_columns)
    with database() as db:
        catalogue = None if products is None else _products_file(db, products)
        with reading(path):
            files, companion = find_files(db, path)
            table = open_reviews(db, files, request.wanted, encoding)
            if facts := saved_facts(files[0]):
                stored = companion if companion and saved_facts(companion) else None
                log = reopen(db, table, facts, request, stored)
                companion = None if stored else companion
            else:
                log = build_log(db, table, request)
            if companion and companion.suffix == ".txt":
                log, companion = name_categories(log, companion), None
        if source := catalogue or companion:
            log = _described(
                db, log, source, wanted, encoding, named=bool(catalogue or product_columns)
            )
        elif product_columns:
            raise EarlyrevError("`product_columns` needs a file of `products`.")
    log = finish(log) if source or not facts else log
    return ReviewLog(**vars(replace(log, name=name or log.name)))


def read_products(
    source: str | Path | pd.DataFrame, encoding: str | None = None, columns: Columns = None
) -> pd.DataFrame:
    """The `product`, `title`, `category`, `categories` and `brand` that a file or a table lists."""
    wanted = PRODUCTS.told(columns)
    with database() as db:
        if isinstance(source, pd.DataFrame):
            return listed(db, db.register("the table of products", source), wanted)
        file = _products_file(db, source)
        with reading(file):
            products = listed(db, open_table(db, file, wanted, encoding=encoding), wanted)
    if products.empty:
        raise EarlyrevError(f"{source} has no products.")
    return products


def read_users(path: Path, encoding: str | None = None) -> list[str]:
    """The ids in a table's columns of users, or in a file of one id a line."""
    wanted = replace(REVIEWS, required=("user",))
    with database() as db, reading(path):
        table = open_table(db, path, wanted, encoding=encoding)
        places, first = wanted.candidates(table.headers).get("user"), []
        if not places and len(table.headers) > 1:
            raise EarlyrevError(
                f"{path.name} has no user column. {columns_of(table.headers)} Call one user."
            )
        if not places:
            places, first = [0], table.headers
        columns = (f"SELECT {table.columns[at]} AS user FROM {table.source}" for at in places)
        ids = (
            db.run(f"SELECT {values.text('user', db.types(sql)['user'])} FROM ({sql})")
            for sql in columns
        )
        return [*first, *(user for rows in ids for (user,) in rows if user)]


def _described(
    db: Database, log: Contents, file: Path, wanted: Wanted, encoding: str | None, named: bool
) -> Contents:
    """The log with a products file. One that the user never `named` cannot stop the log."""
    try:
        with reading(file):
            ids = pd.Index(db.frame("SELECT DISTINCT key FROM product_keys")["key"])
            return describe(db, log, open_table(db, file, wanted, ids, encoding), wanted)
    except EarlyrevError as fault:
        if named:
            raise
        return log.noting(f"The products file beside the reviews was not used. {fault}")


def _products_file(db: Database, path: str | Path) -> Path:
    path = Path(path).expanduser()
    with reading(path):
        files, companion = find_files(db, path)
    if len(files) > 1 and not companion:
        raise EarlyrevError(f"{path} holds several files. Name the one that lists the products.")
    # A publisher's archive holds the reviews too, and the products are their companion.
    return companion if companion and files != [path] else files[0]
