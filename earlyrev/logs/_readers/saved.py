"""A log saved as two Parquet files, which other tools can read too."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.archives import signature
from earlyrev.logs._readers.build import TEXT_COLUMNS, build_log
from earlyrev.logs._readers.columns import review_columns
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, Table

VERSION = 1
KEY = b"earlyrev"
REVIEWS, PRODUCTS = "reviews.parquet", "products.parquet"
BATCH = 1 << 20


def save(log: Contents, folder: Path) -> None:
    """See :meth:`ReviewLog.save`."""
    for path in (folder / REVIEWS, folder / PRODUCTS):
        if path.exists() and saved_facts(path) is None:
            raise EarlyrevError(f"{path} exists and is not a saved log. Choose another folder.")
    facts = {
        "version": VERSION,
        "window": [int(day) for day in log.window],
        "rating_scale": [float(end) for end in log.rating_scale],
        "name": log.name,
        "set_aside": log.set_aside,
    }

    def arrow(frame: pd.DataFrame) -> pa.Table:
        rows = pa.Table.from_pandas(frame, preserve_index=False)
        return rows.replace_schema_metadata({KEY: json.dumps(facts)})

    def batch(start: int) -> pa.Table:
        return arrow(replace(log, reviews=log.reviews.iloc[start : start + BATCH]).to_frame())

    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".saving-", dir=folder) as partial:
        pq.write_table(arrow(log.products), Path(partial, PRODUCTS))
        with pq.ParquetWriter(Path(partial, REVIEWS), batch(len(log.reviews)).schema) as writer:
            for start in range(0, len(log.reviews), BATCH):
                writer.write_table(batch(start))
        for name in (PRODUCTS, REVIEWS):
            Path(partial, name).replace(folder / name)


def saved_facts(path: Path) -> dict | None:
    """What `save` recorded in a file, or None for any other file."""
    if not signature(path).startswith(b"PAR1"):
        return None
    try:
        facts = json.loads((pq.read_schema(path).metadata or {}).get(KEY, "null"))
    except ValueError as error:
        raise EarlyrevError(f"{path} is damaged or cut short: {error}") from error
    if facts and facts["version"] > VERSION:
        raise EarlyrevError(
            f"{path} is in format {facts['version']}, and this earlyrev reads format {VERSION}. "
            "Upgrade earlyrev, or read the original reviews again."
        )
    return facts


def reopen(
    db: Database,
    table: Table,
    facts: dict,
    scale: tuple[float, float] | None,
    period: str,
    text: bool,
) -> Contents:
    """The reviews of a saved log, with the facts that rows alone cannot give."""
    chosen = dict.fromkeys(review_columns().aliases, "")
    chosen |= {h: h for h in table.headers if text or h not in TEXT_COLUMNS}
    wanted = replace(review_columns(), chosen=chosen)
    log = build_log(db, table, wanted, facts["name"], scale or tuple(facts["rating_scale"]), period)
    set_aside = dict(facts["set_aside"])
    for fault, n in log.set_aside.items():
        set_aside[fault] = set_aside.get(fault, 0) + n
    if db.run(f"SELECT count(*) FROM {table.source}") == [(len(log.reviews),)]:
        window = tuple(facts["window"]) if period == "true" else log.window
        return replace(log, window=window, set_aside=set_aside)
    # The similarities were measured against reviews that are now left out.
    reviews = log.reviews.drop(columns="text_similarity", errors="ignore")
    return replace(log, reviews=reviews, set_aside=set_aside)
