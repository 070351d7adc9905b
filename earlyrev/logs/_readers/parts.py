"""One log in several files, stacked as one table."""

from __future__ import annotations

from collections import Counter

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import dates, values
from earlyrev.logs._readers.columns import Wanted
from earlyrev.logs._readers.database import Database, Table

COPIED = 0.5  # A file is a copy if more than this share of its reviews are in the others.
_FIX = "Unpack any archive, then name one file, or a folder that holds only the parts of one log."


def stacked(db: Database, parts: dict[str, Table], wanted: Wanted, sparse: bool) -> Table:
    """The parts, by their names, as one. If `sparse`, a part may lack columns that are optional."""
    names, tables = list(parts), list(parts.values())
    columns = [dict(zip(_keys(table), table.columns, strict=False)) for table in tables]
    written = {k: h for t in tables for k, h in zip(_keys(t), t.headers, strict=True)}
    keys, headers = list(written), list(written.values())
    found = wanted.match(headers)
    needed = [keys[found[role]] for role in wanted.required if role in found] if sparse else keys
    for key in needed:
        has = [key in part for part in columns]
        if not all(has):
            raise EarlyrevError(
                f"{names[has.index(True)]} has the column {written[key]!r} and "
                f"{names[has.index(False)]} does not, so they are not one log. {_FIX}"
            )
    source = _union(db, tables, [[part.get(key) for key in keys] for part in columns])

    def locate(row: int) -> str:
        for name, table in parts.items():
            ((size,),) = db.run(f"SELECT count(*) FROM {table.source}")
            if row < size:
                return f"{table.locate(row)} of {name}"
            row -= size
        raise IndexError(row)

    whole = Table(
        f"{names[0]} (with {len(names) - 1:,} more file{'s' * (len(names) > 2)})",
        source,
        headers,
        [f"c{at}" for at in range(len(keys))],
        all(table.columnar for table in tables),
        "misshapen",
        locate,
    )
    if {"user", "product", "rating", "time"} <= set(found):
        _refuse_copies(db, whole, found, names)
    return whole


def _keys(table: Table) -> list[tuple[str, int]]:
    """Each header, numbered in case it is there twice."""
    seen: Counter[str] = Counter()
    keys = []
    for header in map(str.casefold, table.headers):
        keys.append((header, seen[header]))
        seen[header] += 1
    return keys


def _union(db: Database, tables: list[Table], columns: list[list[str | None]]) -> str:
    def select(part: int, chosen: list[str]) -> str:
        named = ", ".join(f"{sql} AS c{at}" for at, sql in enumerate(chosen))
        table = tables[part]
        return f"SELECT {named}, {table.broken} AS misshapen, {part} AS part FROM {table.source}"

    sql = [[column or "NULL::VARCHAR" for column in part] for part in columns]
    kinds = [list(db.types(select(part, chosen)).values()) for part, chosen in enumerate(sql)]
    for at in range(len(sql[0])):
        # DuckDB's own common type would make the id 12 into "12.0", or round a long one.
        if len({part[at] for part in kinds}) > 1:
            for chosen, part in zip(sql, kinds, strict=True):
                chosen[at] = values.text(chosen[at], part[at])
    return f"({' UNION ALL '.join(select(part, chosen) for part, chosen in enumerate(sql))})"


def _refuse_copies(db: Database, table: Table, found: dict[str, int], names: list[str]) -> None:
    kinds = db.types(f"FROM {table.source}")
    user, product, rating, time = (
        (column := table.columns[found[role]], kinds[column])
        for role in ("user", "product", "rating", "time")
    )
    review = f"""hash({values.text(*user)}, {values.text(*product)}, {values.rating(*rating)},
        {dates.fingerprint(*time)})"""
    copies = db.run(f"""SELECT part, mode(other) FROM (
            SELECT unnest(parts) AS part, CASE WHEN len(parts) > 1 THEN
                CASE WHEN part = list_min(parts) THEN list_max(parts) ELSE list_min(parts) END
                END AS other
            FROM (SELECT list(DISTINCT part) AS parts FROM {table.source} GROUP BY {review}))
        GROUP BY part HAVING count(other) > {COPIED} * count(*) ORDER BY count(*), part LIMIT 1""")
    for copy, original in copies:
        raise EarlyrevError(
            f"Most reviews in {names[copy]} are also in {names[original]}, and would count twice. "
            f"{_FIX}"
        )
