"""The table `raw`: the wanted columns as written, with review text reduced to numbers."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import duckdb
import numpy as np
import pyarrow as pa

from earlyrev import progress
from earlyrev.logs._readers.database import Database, Table, identifier

if TYPE_CHECKING:
    from earlyrev.logs._readers.text import Bags

TEXT_BATCH = 8192


def load(db: Database, table: Table, roles: dict[str, str]) -> Bags | None:
    """Make `raw` from the SQL of each column. If one is called text, return its words."""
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
