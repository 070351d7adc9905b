"""From a table of reviews to a log's contents: load, parse, screen, code and sort."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import (
    dates,
    people,
    products,
    publication,
    values,
    variants,
    vocabulary,
)
from earlyrev.logs._readers.columns import PRODUCTS, plain, position
from earlyrev.logs._readers.contents import Contents, Reading
from earlyrev.logs._readers.database import BATCH, Database, Table, database
from earlyrev.logs._readers.loading import load
from earlyrev.logs._readers.request import Request
from earlyrev.logs._readers.screening import screen

SEVERAL = ("user", "product", *publication.ROLES)
"""The roles for which every likely column is loaded, as user_0, user_1 and so on."""
VOTES = ("helpful_yes", "helpful_total", "helpful_no")
TEXT_COLUMNS = ("length", "text_hash", "text_similarity")


def from_frame(reviews: pd.DataFrame, catalogue: pd.DataFrame | None, request: Request) -> Contents:
    """See :meth:`ReviewLog.from_frame`."""
    with database() as db:
        numeric = set(map(str, reviews.select_dtypes(["number", "bool"])))
        log = build_log(db, db.register("the reviews table", reviews), request, numeric)
        if catalogue is not None:
            log = products.describe(db, log, db.register("the products table", catalogue), PRODUCTS)
    return finish(log)


def build_log(db: Database, table: Table, request: Request, kept: Collection[str] = ()) -> Contents:
    """The log in `table`, still to :func:`finish`. Unused headers in `kept` stay as extras."""
    places, extra = _places(table, request, kept)
    headers = {column: table.headers[at] for column, at in places.items()}
    selected = {column: table.columns[at] for column, at in places.items()}
    if "text" in selected:
        # Variants are told by their wording, whether or not the text is measured.
        text = f"({selected['text']})::VARCHAR"
        selected["wording"] = f"CASE WHEN {text} <> '' THEN (hash({text}) >> 1)::BIGINT ELSE 0 END"
        if not request.text:
            del selected["text"]
    bags = load(db, table, selected | {"chosen": publication.chosen(table, request.where)})
    measures, columns = _parse(db, table, request, headers)
    notes = _name_users(db, table, request, headers, columns)
    screening = screen(db, table, request)
    for key in ("user", "product"):
        db.run(f"""CREATE TABLE {key}s AS
            SELECT {key}, (row_number() OVER (ORDER BY {key}) - 1)::INTEGER AS code
            FROM (SELECT DISTINCT {key} FROM kept) ORDER BY code""")
    catalogue, described = products.from_reviews(db, table, headers)
    if "length" in headers and not request.trusted and products.is_constant(db, "length"):
        measures.remove("length")  # It is the product's: a cable's, or a film's.
    read = [*described, *(c for c in headers if c in ("time", "text", *VOTES, *measures))]
    names = {"heading": "title"} | {f"extra_{i}": name for i, name in enumerate(extra)}
    columns |= {names.get(c, c): headers[c] for c in headers if c in read}
    used = {
        *columns.values(),
        *(table.headers[position(h, table.headers) or 0] for h in request.where),
    }
    ignored = tuple(header for header in table.headers if header and header not in used)

    reviews = _sorted_reviews(db, measures, screening.size)
    users = pd.Index(db.frame("SELECT user FROM users")["user"]).rename(None)
    if not table.columnar:
        db.run("DROP TABLE raw")  # The similarities need the memory.
    if bags:
        reviews["text_similarity"] = bags.similarity(reviews, reviews.pop("bag").to_numpy())
    return Contents(
        reviews.rename(columns=names),
        catalogue,
        users,
        screening.window,
        screening.rating_scale,
        request.name,
        screening.set_aside,
        Reading(columns, ignored, notes=(*notes, *screening.notes)),
    )


def finish(log: Contents) -> Contents:
    """Once the products are described: find the variants, and name what may have been missed."""
    ids, reviews = log.products["product"], log.reviews
    wording = reviews.get("wording", reviews.get("text_hash"))
    family = pd.factorize(log.products["parent"].where(log.products["parent"] != "", ids))[0]
    family[np.bincount(family)[family] == 1] = -1
    parent = variants.parents(reviews, None if wording is None else wording.to_numpy(), family)
    merged = parent != np.arange(len(ids))
    catalogue = log.products.assign(parent=ids.take(parent).set_axis(ids.index).where(merged, ""))
    notes = [
        f"Variants count as one product: {merged.sum():,} products are merged into "
        f"{len(set(parent[merged])):,} others whose reviews or parent they share."
    ] * bool(merged.any())
    has = {*log.reading.columns, *["category"] * bool((catalogue["category"] != "").any())}
    for role, words in vocabulary.LOOKS_LIKE.items():
        alike = [h for h in log.reading.ignored if any(w in plain(h) for w in words.split())]
        if alike and role not in has:
            notes.append(
                f"The log has no {role}, and {' and '.join(map(repr, alike[:3]))} was ignored. To "
                f'use such a column, give it as in `columns="{role}={alike[0]}"`.'
            )
    if log.reading.columns.get("helpful_yes") == "vote":
        notes.append("Amazon's 2018 files print no vote below 2, so a single vote counts as none.")
    reviews = reviews.drop(columns="wording", errors="ignore")
    return replace(log, reviews=reviews, products=catalogue).noting(*notes)


def _places(
    table: Table, request: Request, kept: Collection[str]
) -> tuple[dict[str, int], list[str]]:
    """Where in the table each column of `raw` is, and the names of the extra columns."""
    wanted, names = request.wanted, [plain(header) for header in table.headers]
    wanted.require(table.name, table.headers)
    found = wanted.candidates(table.headers)
    ids = [at for at in found["product"] if names[at] in vocabulary.PRODUCT_IDS.split()]
    found["product"] = ids or found["product"][:1]
    if "text" in found:
        found = {role: places for role, places in found.items() if role not in TEXT_COLUMNS}
    if "helpful_total" in found and "helpful_no" not in wanted.chosen:
        found.pop("helpful_no", None)
    if "helpful_yes" not in found:
        found = {role: places for role, places in found.items() if role not in VOTES}
    if "title" in names and "title" not in {*found, *wanted.chosen} and "parentasin" not in names:
        found["heading"] = [names.index("title")]
    # The user's own choice of rows stands in for ours, and a time is no status.
    taken = {position(header, table.headers) for header in request.where} | {found["time"][0]}
    places: dict[str, int] = {}
    extra: dict[str, int] = {}
    for role, likely in found.items():
        if role in SEVERAL:
            free = [at for at in likely if role not in publication.ROLES or at not in taken]
            places |= {f"{role}_{i}": at for i, at in enumerate(free)}
        else:
            (places if role in (*wanted.aliases, "heading") else extra)[role] = likely[0]
    reserved = {*vocabulary.REQUIRED, *VOTES, "day", "wording", *TEXT_COLUMNS * ("text" in places)}
    used = {
        at for column, at in places.items() if not column.startswith(("user_", "product_", "kind_"))
    }
    used |= {found["user"][0], found["product"][0]}
    extra |= {
        h: at
        for at, h in enumerate(table.headers)
        if h in kept and h not in reserved and at not in used
    }
    if clash := {"day", "wording"} & set(extra):
        raise EarlyrevError(
            f"An extra column cannot be called {min(clash)}. Rename it in `columns`."
        )
    return places | {f"extra_{i}": at for i, at in enumerate(extra.values())}, list(extra)


def _parse(
    db: Database, table: Table, request: Request, headers: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Make the view `parsed` from `raw`. Returns its measures, and the headers that it settled."""
    kinds = db.types("raw")
    source, votes = _votes(db, kinds)
    length = {"length": "nullif(greatest(try_cast(length AS FLOAT), 0), 0)"}
    measures: dict[str, str] = {
        "day": dates.day(db, table.name, kinds["time"], request.date_format),
        "rating": values.rating("rating", kinds["rating"]),
        **votes,
        **{c: _extra(db, c, kind) for c, kind in kinds.items() if c.startswith("extra_")},
        **{c: length.get(c, c) for c in ("length", "text_hash", "wording", "bag") if c in kinds},
    }
    starts = ("user_", "product_", "title", "heading", "category", "brand", "parent")
    texts = {c: values.text(c, kind) for c, kind in kinds.items() if c.startswith(starts)}
    for column in texts:
        if plain(headers[column]) in vocabulary.EMAILS.split():
            texts[column] = f"lower({texts[column]})"
    ids = [column for column in texts if column.startswith("product_")]
    filled = (
        db.run(f"SELECT {', '.join(f'count({texts[c]})' for c in ids)} FROM raw")
        if ids[1:]
        else [[0]]
    )
    product = ids[np.argmax(filled[0])]
    flags = {c: h for c, h in headers.items() if c.rpartition("_")[0] in publication.ROLES}
    unpublished, read = publication.unpublished(db, table, flags, [texts[c] for c in ids])
    core = ("user_0", product, "rating", "time")
    others: dict[str, str] = {
        **{
            c: n
            for c, n in (("helpful_yes", "0"), ("helpful_total", "2147483647"))
            if c not in votes
        },
        **texts,
        "product": texts[product],
        "unpublished": "NULL::VARCHAR" if request.trusted else unpublished,
        "unrated": values.is_blank("rating"),
        "chosen": "chosen",
        "broken": f"broken OR ({' AND '.join(f'{c} IS NULL' for c in core)})",
        "written": f"[{', '.join(f'{c}::VARCHAR' for c in core)}]",
    }
    select = ", ".join(f"{sql} AS {column}" for column, sql in (measures | others).items())
    db.run(f"""CREATE VIEW parsed AS SELECT *, chosen AND coalesce({request.period}, true) AS asked
        FROM (SELECT {select} FROM {source})""")
    settled = {"user": "", "product": headers[product]}
    for column in read:
        role = column.rpartition("_")[0]
        settled[column if role in settled else role] = headers[column]
    return list(measures), settled


def _name_users(
    db: Database, table: Table, request: Request, headers: dict[str, str], columns: dict[str, str]
) -> list[str]:
    """Make the view `named` from `parsed`, enter its users' headers in `columns`, return notes."""
    notes: list[str] = []
    person, columns["user"] = "user_0", headers["user_0"]
    if not request.trusted:
        likely = {
            column: header for column, header in headers.items() if column.startswith("user_")
        }
        chosen, notes = people.identify(db, table.name, likely)
        person = f"coalesce({', '.join(each.person for each in chosen)})"
        columns |= {f"user{f'_{i + 1}' * bool(i)}": each.header for i, each in enumerate(chosen)}
    db.run(f"CREATE VIEW named AS SELECT *, {person} AS user FROM parsed")
    return notes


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
        if db.run(f"SELECT 1 FROM raw WHERE {values.has_total(column)} LIMIT 1"):
            written["helpful_total"] = "vote_2", "VARCHAR"
    counts = {role: values.votes(sql, kind) for role, (sql, kind) in written.items()}
    if no := counts.pop("helpful_no", None):
        counts["helpful_total"] = f"try(({counts['helpful_yes']}) + ({no}))"
    return source, counts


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
    for batch in progress.track(batches, "Sorting reviews", -(-size // BATCH)):
        for column in batch.column_names:
            part = batch[column].to_numpy(zero_copy_only=False)
            if column not in arrays:
                arrays[column] = np.empty(size, part.dtype)
            # A missing value turns a batch of whole numbers into floats.
            arrays[column] = arrays[column].astype(np.result_type(arrays[column], part), copy=False)
            arrays[column][start : start + len(part)] = part
        start += len(batch)
    return pd.DataFrame(arrays, copy=False)
