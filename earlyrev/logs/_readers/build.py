"""From a table of reviews to a log's contents: load, parse, screen, code and sort."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import dates, products, values, vocabulary
from earlyrev.logs._readers.columns import Wanted, plain, review_columns
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, Table, database, identifier
from earlyrev.logs._readers.screening import Scale, parse_scale, screen

if TYPE_CHECKING:
    from earlyrev.logs._readers.text import Bags

TEXT_BATCH = 8192
VOTES: tuple[str, ...] = ("helpful_yes", "helpful_total")
TEXT_COLUMNS = ("length", "text_hash", "text_similarity")


def from_frame(
    reviews: pd.DataFrame, catalogue: pd.DataFrame | None, rating_scale: Scale, name: str
) -> Contents:
    """See :meth:`ReviewLog.from_frame`."""
    with database() as db:
        table = db.register("the reviews table", reviews)
        wanted = review_columns()
        used = {table.headers[at] for at in wanted.match(table.headers).values()}
        unused = set(map(str, reviews.select_dtypes(["number", "bool"]))) - used
        extra = [h for h in table.headers if h in unused and h not in {*wanted.aliases, "day"}]
        wanted = replace(wanted, chosen=dict(zip(extra, extra, strict=True)))
        log = build_log(db, table, wanted, name, parse_scale(rating_scale))
        if catalogue is None:
            return log
        return products.describe(db, log, db.register("the products table", catalogue))


def build_log(
    db: Database,
    table: Table,
    wanted: Wanted,
    name: str,
    scale: tuple[float, float] | None,
    period: str = "true",
    date_format: str | None = None,
) -> Contents:
    """The log in `table`, with whatever the reviews themselves say about the products."""
    found = wanted.require(table.name, table.headers)
    roles = {role: table.columns[at] for role, at in found.items() if role in wanted.aliases}
    extra = [role for role in found if role not in wanted.aliases]
    if "day" in extra:
        raise EarlyrevError("An extra column cannot be called day. Rename it in `columns`.")
    if "text" in roles:
        extra = [role for role in extra if role not in TEXT_COLUMNS]
    roles |= {f"extra_{i}": table.columns[found[role]] for i, role in enumerate(extra)}
    names = [plain(header) for header in table.headers]
    if "title" in names and not {"title"} & {*roles, *wanted.chosen} and "parentasin" not in names:
        roles["heading"] = table.columns[names.index("title")]

    bags = _load(db, table, roles)
    measures = _parse(db, table, date_format)
    screening = screen(db, table, scale, period)
    for key in ("user", "product"):
        db.run(f"""CREATE TABLE {key}s AS
            SELECT {key}, (row_number() OVER (ORDER BY {key}) - 1)::INTEGER AS code
            FROM (SELECT DISTINCT {key} FROM kept) ORDER BY code""")
    reviews = _sorted_reviews(db, measures, screening.size)
    catalogue = products.from_reviews(db, table, found)
    users = pd.Index(db.frame("SELECT user FROM users")["user"]).rename(None)
    if not table.columnar:
        db.run("DROP TABLE raw")  # The similarities need the memory.
    if bags:
        reviews["text_similarity"] = bags.similarity(reviews, reviews.pop("bag").to_numpy())
    return Contents(
        reviews.rename(columns={f"extra_{i}": role for i, role in enumerate(extra)}),
        catalogue,
        users,
        screening.window,
        screening.rating_scale,
        name,
        screening.set_aside,
    )


def _load(db: Database, table: Table, roles: dict[str, str]) -> Bags | None:
    """Make `raw`: the wanted columns as written, with text reduced to numbers."""
    select = ", ".join(f"{sql} AS {identifier(role)}" for role, sql in roles.items())
    query = f"SELECT {select}, {table.broken} AS broken FROM {table.source}"
    if "text" not in roles:
        db.run(f"CREATE {'VIEW' if table.columnar else 'TABLE'} raw AS {query}")
        return None
    from earlyrev.logs._readers.text import Bags, normalised

    bags, writer = Bags(db.scratch()), db.connection.cursor()
    batches = db.batches(
        f"SELECT * REPLACE ({normalised('text')} AS text) FROM ({query})", TEXT_BATCH
    )

    def reduced(batch: pa.RecordBatch, start: int) -> duckdb.DuckDBPyRelation:
        length, text_hash = bags.add(batch["text"])
        rows = pa.table(batch).drop_columns("text")
        bag = np.arange(start, start + len(batch), dtype=np.int32)
        for column, array in (("length", length), ("text_hash", text_hash), ("bag", bag)):
            rows = rows.append_column(column, pa.array(array))
        return writer.from_arrow(rows)

    # One thread tokenises a batch while DuckDB parses the next.
    with writer, ThreadPoolExecutor(1) as pool:
        empty = pa.RecordBatch.from_pylist([], batches.schema)
        stored, start = pool.submit(lambda: reduced(empty, 0).create("raw")), 0
        for batch in progress.track(batches, "Reading reviews"):
            stored.result()
            stored = pool.submit(lambda *args: reduced(*args).insert_into("raw"), batch, start)
            start += len(batch)
        stored.result()
    return bags


def _parse(db: Database, table: Table, date_format: str | None) -> list[str]:
    """Make the view `parsed` from `raw`. Returns its columns that go into the log."""
    kinds = db.types("raw")
    source, votes = _votes(db, kinds)
    measures: dict[str, str] = {
        "day": dates.day(db, table.name, kinds["time"], date_format),
        "rating": values.rating("rating", kinds["rating"]),
        **votes,
        **{c: _extra(db, c, kind) for c, kind in kinds.items() if c.startswith("extra_")},
        **{c: c for c in ("length", "text_hash", "bag") if c in kinds},
    }
    texts = ("user", "product", "title", "heading", "category")
    empty = " AND ".join(f"{role} IS NULL" for role in vocabulary.REQUIRED)
    others: dict[str, str] = {
        **{c: "0" for c in VOTES if c not in votes},
        **{c: values.text(c, kinds[c]) for c in texts if c in kinds},
        "broken": f"broken OR ({empty})",
        "written": f"[{', '.join(f'{role}::VARCHAR' for role in vocabulary.REQUIRED)}]",
    }
    select = ", ".join(f"{sql} AS {column}" for column, sql in (measures | others).items())
    db.run(f"CREATE VIEW parsed AS SELECT {select} FROM {source}")
    return list(measures)


def _votes(db: Database, kinds: dict[str, str]) -> tuple[str, dict[str, str]]:
    """`raw` with any folded votes taken apart, and the SQL that counts each kind of vote in it."""
    if "helpful_yes" not in kinds:
        return "raw", {}
    source, written = "raw", {c: (c, kinds[c]) for c in VOTES if c in kinds}
    if not values.is_number(kinds["helpful_yes"]):
        column = "helpful_yes::VARCHAR"
        # In a query of its own, so that the many tests of a count do not each take it apart.
        parts = ", ".join(f"{values.vote_part(column, n)} AS vote_{n}" for n in (1, 2))
        source, written["helpful_yes"] = f"(SELECT *, {parts} FROM raw)", ("vote_1", "VARCHAR")
        if db.run(f"SELECT 1 FROM raw WHERE starts_with({column}, '[') LIMIT 1"):
            written["helpful_total"] = "vote_2", "VARCHAR"
    return source, {role: values.votes(sql, kind) for role, (sql, kind) in written.items()}


def _extra(db: Database, column: str, kind: str) -> str:
    """An extra column as whole numbers, numbers or text: the first that fits every value."""
    if kind != "VARCHAR":
        return column
    text = values.text(column, kind)
    ((whole, numeric),) = db.run(f"""SELECT
        bool_and(coalesce(regexp_full_match({text}, '-?\\d{{1,18}}'), false)),
        count({text}) = count(try_cast({text} AS DOUBLE)) FROM raw""")
    return f"({text})::{'BIGINT' if whole else 'DOUBLE' if numeric else 'VARCHAR'}"


def _sorted_reviews(db: Database, measures: list[str], size: int) -> pd.DataFrame:
    # Every column takes part in the order, so the order of the file cannot show.
    order = ", ".join(["products.code", "day", "users.code", *measures[1:]])
    batches = db.batches(f"""SELECT users.code AS user, products.code AS product,
        {", ".join(measures)} FROM kept JOIN users USING (user) JOIN products USING (product)
        ORDER BY {order}""")
    arrays: dict[str, np.ndarray] = {}
    start = 0
    for batch in progress.track(batches, "Sorting reviews"):
        for column in batch.column_names:
            part = batch[column].to_numpy(zero_copy_only=False)
            if column not in arrays:
                arrays[column] = np.empty(size, part.dtype)
            # A missing value turns a batch of whole numbers into floats.
            arrays[column] = arrays[column].astype(np.result_type(arrays[column], part), copy=False)
            arrays[column][start : start + len(part)] = part
        start += len(batch)
    return pd.DataFrame(arrays, copy=False)
