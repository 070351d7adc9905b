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
from earlyrev.logs._readers.build import TEXT_COLUMNS, VOTES, build_log, finish
from earlyrev.logs._readers.columns import REVIEWS as USUAL
from earlyrev.logs._readers.compression import signature
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, Table
from earlyrev.logs._readers.request import Request
from earlyrev.logs._readers.vocabulary import REQUIRED

VERSION = 2
"""Format 1 has no `categories`, `brand` or `parent`, and a `length` of 0 for no text."""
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
    db: Database, table: Table, facts: dict, request: Request, catalogue: Path | None
) -> Contents:
    """A saved log, with the facts that rows alone cannot give. No row of it is doubted."""
    own = (*REQUIRED, *VOTES[:2])
    wanted = replace(
        USUAL,
        aliases=dict.fromkeys(own, ""),
        chosen={header: header for header in table.headers},
    )
    scale = request.scale or tuple(facts["rating_scale"])
    log = build_log(
        db, table, replace(request, name=facts["name"], wanted=wanted, scale=scale, trusted=True)
    )
    if facts["version"] == 1 and {"length", "text_hash"} <= set(log.reviews):
        length = log.reviews["length"].astype("float32")
        log = replace(log, reviews=log.reviews.assign(length=length.where(length > 0)))
    set_aside = dict(facts["set_aside"])
    for fault, n in log.set_aside.items():
        set_aside[fault] = set_aside.get(fault, 0) + n
    if catalogue:
        stored = pd.read_parquet(catalogue)
        stored = stored if "categories" in stored else stored.assign(categories=stored["category"])
        known = log.products[["product"]].merge(stored, how="left")
        log = replace(
            log, products=known.reindex(columns=list(log.products)).astype("str").fillna("")
        )
    whole = db.run(f"SELECT count(*) FROM {table.source}") == [(len(log.reviews),)]
    # The similarities were measured against any reviews that are now left out.
    dropped = TEXT_COLUMNS if not request.text else () if whole else ("text_similarity",)
    if whole and request.period == "true":
        log = replace(log, window=tuple(facts["window"]))
    # Variants were told by their wording, which may not have been kept.
    log = log if whole and facts["version"] > 1 else finish(log)
    return replace(
        log, reviews=log.reviews.drop(columns=list(dropped), errors="ignore"), set_aside=set_aside
    )
