"""A private DuckDB database that spills to disk, and the tables that readers hand to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
from duckdb.sqltypes import DuckDBPyType

from earlyrev.errors import EarlyrevError
from earlyrev.logs import scratch
from earlyrev.logs._readers import nesting

MEMORY_LIMIT = "4GB"
BATCH = 1 << 20  # rows


def literal(text: object) -> str:
    """`text` as an SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """`name` as an SQL column name."""
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Table:
    """Rows that DuckDB can scan, whatever they were stored in.

    Attributes:
        name: What messages call it.
        source: The SQL that follows FROM.
        headers: Each column's name as its author wrote it.
        columns: Each column's SQL.
        columnar: Whether scanning it again is cheaper than keeping a copy.
        broken: SQL that is true for a row that could not be split into its fields.
        locate: Where to find the row with a given index, in words.
    """

    name: str
    source: str
    headers: list[str]
    columns: list[str]
    columnar: bool = False
    broken: str = "false"
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"


class Database:
    """A connection and a scratch folder that last for one read."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.connection = connection
        self._folder = folder
        self._serial = count()

    def scratch(self) -> Path:
        """A new path in the scratch folder."""
        return self._folder / str(next(self._serial))

    def run(self, query: str) -> list[tuple]:
        return self.connection.execute(query).fetchall()

    def frame(self, query: str) -> pd.DataFrame:
        return self.batches(query).read_all().to_pandas()

    def batches(self, query: str, rows: int = BATCH) -> pa.RecordBatchReader:
        return self.connection.sql(query).to_arrow_reader(rows)

    def types(self, query: str) -> dict[str, str]:
        """The SQL type of each column of a query or table."""
        return {name: kind for name, kind, *_ in self.run(f"DESCRIBE {query}")}

    def columnar(self, name: str, source: str) -> Table:
        """A source that knows its own columns. A struct gives one for each of its fields."""
        rows = self.connection.sql(f"FROM {source}")
        found = [
            column
            for header, kind in zip(rows.columns, rows.types, strict=True)
            for column in _unfolded((header,), identifier(header), kind)
        ]
        headers = [nesting.header(field) for field, _ in found]
        return Table(name, source, headers, [sql for _, sql in found], columnar=True)

    def register(self, name: str, frame: pd.DataFrame) -> Table:
        """A DataFrame as a table."""
        rows = nesting.as_arrow(frame)
        if len(set(rows.column_names)) < rows.num_columns:
            raise EarlyrevError(f"In {name}, two columns have the same name. Rename one.")
        view = f"frame_{next(self._serial)}"
        self.connection.register(view, rows)
        return self.columnar(name, view)


def _unfolded(
    field: nesting.Field, sql: str, kind: DuckDBPyType
) -> Iterator[tuple[nesting.Field, str]]:
    if kind.id != "struct" or len(field) == nesting.LEVELS:
        yield field, sql
        return
    children: Any = kind.children
    for key, inner in children:
        yield from _unfolded((*field, key), f"struct_extract({sql}, {literal(key)})", inner)


def needing_room() -> AbstractContextManager[None]:
    """Name a full temporary folder as such, whether Python or DuckDB was writing to it."""
    return scratch.needing_room(duckdb.OperationalError)


@contextmanager
def database() -> Iterator[Database]:
    """A database in UTC that downloads no extension and leaves no file behind."""
    with needing_room(), scratch.folder() as folder:
        settings: dict = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": str(folder / "spill"),
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET GLOBAL TimeZone = 'UTC'")
            # In a notebook without ipywidgets the bar is off, and setting it is an error.
            if connection.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]:
                connection.execute("SET enable_progress_bar = false")
            try:
                yield Database(connection, folder)
            finally:
                connection.interrupt()  # Closing would wait for a query that was cut short.
