"""A private DuckDB database that spills to disk, and the tables that readers hand to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd
import pyarrow as pa

from earlyrev.errors import EarlyrevError

MEMORY_LIMIT = "4GB"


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

    def batches(self, query: str, rows: int = 1 << 20) -> pa.RecordBatchReader:
        return self.connection.sql(query).to_arrow_reader(rows)

    def types(self, query: str) -> dict[str, str]:
        """The SQL type of each column of a query or table."""
        return {name: kind for name, kind, *_ in self.run(f"DESCRIBE {query}")}

    def columnar(self, name: str, source: str) -> Table:
        """A source that knows its own columns."""
        headers = list(self.types(f"FROM {source}"))
        return Table(name, source, headers, [identifier(h) for h in headers], columnar=True)

    def register(self, name: str, frame: pd.DataFrame) -> Table:
        """A DataFrame as a table. Columns of mixed objects, such as 7 and "007", become text."""
        if frame.columns.has_duplicates:
            raise EarlyrevError(f"In {name}, two columns have the same name. Rename one.")
        mixed = {c: "str" for c, kind in frame.dtypes.items() if kind == "object"}
        view = f"frame_{next(self._serial)}"
        rows = pa.Table.from_pandas(frame.astype(mixed), preserve_index=False)
        self.connection.register(view, rows)
        return self.columnar(name, view)


@contextmanager
def database() -> Iterator[Database]:
    """A database in UTC that downloads no extension and leaves no file behind."""
    with TemporaryDirectory(prefix="earlyrev-") as folder:
        settings: dict = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": str(Path(folder, "spill")),
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET GLOBAL TimeZone = 'UTC'")
            # In a notebook without ipywidgets the bar is off, and setting it is an error.
            if connection.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]:
                connection.execute("SET enable_progress_bar = false")
            yield Database(connection, Path(folder))
