"""Titles, categories and parents, from a products file or from the reviews themselves."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values, vocabulary
from earlyrev.logs._readers.categories import NEARLY_ALL, labelled
from earlyrev.logs._readers.columns import Wanted, columns_of, plain
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, Table
from earlyrev.logs._readers.screening import is_misread

# Tags, closed or not, and the script that some 2018 titles consist of.
_MARKUP = re.compile(r"^\s*var aPageStart.*|</?[a-zA-Z][^<>]*(>|$)", re.DOTALL)
_LIKE_AN_ID = re.compile(r".*(id|sku|code|handle|key|number|ean|upc|barcode|slug)")


def listed(db: Database, table: Table, wanted: Wanted) -> pd.DataFrame:
    """The products of a table, in its order. They are yet to launch, so a row needs no id."""
    headers, broken = _load(db, table, replace(wanted, required=()), any_id=False)
    if broken:
        raise EarlyrevError(broken)
    key = "key_0" if "key_0" in headers else "NULL::VARCHAR"
    frame = db.frame(f"""SELECT {key} AS product {_fields(headers)} FROM listing
        GROUP BY {key}, CASE WHEN {key} IS NULL THEN rowid END ORDER BY min(rowid)""")
    return _tidy(frame, table, headers).drop(columns="parent")


def describe(db: Database, log: Contents, table: Table, wanted: Wanted) -> Contents:
    """The log, just built in `db`, with what a products table says of its products."""
    headers, broken = _load(db, table, wanted, any_id="product" not in wanted.chosen)
    kind, key, matched = _best_match(db, [c for c in headers if c.startswith("key_")])
    if not matched:
        raise EarlyrevError(
            f"{table.name} lists none of the reviewed products, such as "
            f"{log.products['product'].iloc[0]!r}. Check `products`, name its column of ids with "
            "`product_columns`, or see that users and products are not swapped in `columns`."
        )
    source = "listing"
    if "parent" in headers and headers["parent"] != headers[key]:
        # A shop describes a product on the row of its first variant only.
        shared = (c for c in headers if c.startswith(("title", "category", "brand")))
        filled = ", ".join(
            f"coalesce({c}, CASE WHEN parent IS NOT NULL THEN min({c}) OVER family END) AS {c}"
            for c in shared
        )
        source = (
            f"(SELECT * REPLACE ({filled}) FROM listing WINDOW family AS (PARTITION BY parent))"
        )
    frame = db.frame(f"""SELECT product {_fields(headers)} FROM {source}
        JOIN (FROM product_keys WHERE kind = {kind}) ON key = {key} GROUP BY product""")
    known = log.products[["product"]].merge(_tidy(frame, table, headers), how="left").fillna("")
    columns = {"product": headers[key]}
    columns |= {c.removesuffix("_0"): h for c, h in headers.items() if not c.startswith("key_")}
    return replace(log, products=known.where(known != "", log.products)).noting(
        *[f"{broken} Such rows are left out."] * bool(broken),
        products_file=table.name,
        product_columns=columns,
        matched=matched,
    )


def from_reviews(
    db: Database, table: Table, headers: dict[str, str]
) -> tuple[pd.DataFrame, list[str]]:
    """What the reviews say most often of each product, and which columns of `kept` said it.

    This also makes `product_keys`: every id by which a products file might know a product.
    """
    sources: dict[str, str] = {
        role: role for role in ("title", "category", "brand", "parent") if role in headers
    }
    if "heading" in headers and is_constant(db, "heading"):
        sources["title"] = "heading"  # which would otherwise be each review's headline
    joins = "".join(
        f""" LEFT JOIN (SELECT product, first(value ORDER BY n DESC, value) AS {role}
            FROM (SELECT product, {column} AS value, count(*) AS n FROM kept
                WHERE {column} IS NOT NULL GROUP BY ALL)
            GROUP BY product) USING (product)"""
        for role, column in sources.items()
    )
    ids = [column for column in headers if column.startswith("product_")]
    others = [
        f"SELECT DISTINCT product, {i}, {c} FROM kept" for i, c in enumerate(ids, 1) if ids[1:]
    ]
    keys = " UNION ALL ".join(["SELECT product, 0 AS kind, product AS key FROM products", *others])
    db.run(f"CREATE {'TABLE' if others else 'VIEW'} product_keys AS {keys}")
    frame = db.frame(f"SELECT * EXCLUDE (code) FROM products{joins} ORDER BY code")
    return _tidy(frame, table, headers), list(sources.values())


def is_constant(db: Database, column: str) -> bool:
    """Whether a column of `kept` has one value for nearly every product with several reviews."""
    ((share,),) = db.run(f"""SELECT avg(same::INTEGER) FROM (SELECT min({column}) = max({column})
        AS same FROM kept GROUP BY product HAVING count({column}) > 1)""")
    return (share or 0) >= NEARLY_ALL


def name_categories(log: Contents, catalogue: Path) -> Contents:
    """Replace Ciao's or Epinions's category numbers with the names in their catalogue."""
    names = dict(re.findall(r"(?m)^(\d+)\s+(.*\S)", catalogue.read_text("latin-1")))
    return replace(log, products=log.products.replace({"category": names, "categories": names}))


def _load(db: Database, table: Table, wanted: Wanted, any_id: bool) -> tuple[dict[str, str], str]:
    """Make the table `listing`. Returns its columns' headers, and a word on any broken rows."""
    if unknown := set(wanted.chosen) - set(wanted.aliases) - set(wanted.positions):
        raise EarlyrevError(
            f"`product_columns` takes product, title, category and brand, not {min(unknown)!r}."
        )
    found, names = wanted.candidates(table.headers), list(map(plain, table.headers))
    keys = found.get("product", [])
    if any_id:
        keys += [
            at for at, name in enumerate(names) if _LIKE_AN_ID.fullmatch(name) and at not in keys
        ]
        keys += found.get("title", [])[:1]
    replace(wanted, required=() if keys else wanted.required).require(table.name, table.headers)
    if not {"title", "category"} & set(found) and (wanted.required or len(names) > len(keys)):
        raise EarlyrevError(
            f"{table.name} has no title or category column. {columns_of(table.headers)} "
            f"{wanted.fix}"
        )
    places = {f"key_{i}": at for i, at in enumerate(keys)}
    places |= {role: found[role][0] for role in ("title", "brand", "parent") if role in found}
    places |= {f"category_{i}": at for i, at in enumerate(found.get("category", []))}
    select = ", ".join(f"{table.columns[at]} AS {column}" for column, at in places.items())
    query = f"SELECT {select}, {table.broken} AS broken FROM {table.source}"
    kinds = db.types(query)
    texts = ", ".join(f"{values.text(column, kinds[column])} AS {column}" for column in places)
    db.run(f"CREATE OR REPLACE TABLE listing AS SELECT {texts}, broken FROM ({query})")
    # A line of JSON that cannot be parsed has no fields.
    empty = " AND ".join(f"{column} IS NULL" for column in places)
    faulty = f"broken OR ({empty})" if "json" in table.source else "broken"
    ((rows, bad, first),) = db.run(
        f"SELECT count(*), count(*) FILTER ({faulty}), min(rowid) FILTER ({faulty}) FROM listing"
    )
    broken = (
        f"{bad:,} of the {rows:,} rows in {table.name} are malformed. "
        f"The first is {table.locate(first)}."
        if bad
        else ""
    )
    if is_misread(bad, rows):
        raise EarlyrevError(f"{broken} Check its quotes, brackets and separators.")
    db.run(f"DELETE FROM listing WHERE broken OR ({empty})")
    return {column: table.headers[at] for column, at in places.items()}, broken


def _best_match(db: Database, keys: list[str]) -> tuple[int, str, int]:
    """Which of the reviews' ids matches which of `keys`, and for how many products.

    Row numbers match small ids by chance, so the likeliest pair stands unless far outdone.
    """
    pairs = [
        (kind, key, matched)
        for key in keys
        for kind, matched in db.run(f"""SELECT kind, count(DISTINCT product) FROM product_keys
            WHERE key IN (SELECT {key} FROM listing) GROUP BY kind ORDER BY kind""")
    ]
    most = max((matched for *_, matched in pairs), default=0)
    return next((pair for pair in pairs if 2 * pair[2] > most), (0, "", 0))


def _fields(headers: dict[str, str]) -> str:
    """A product listed twice gets the same values whichever row comes first."""
    return "".join(f", min({c}) AS {c}" for c in headers if not c.startswith("key_"))


def _tidy(frame: pd.DataFrame, table: Table, headers: dict[str, str]) -> pd.DataFrame:
    frame, names = frame.astype("str").fillna(""), {plain(header) for header in table.headers}
    from_amazon = bool(vocabulary.AMAZON_COLUMNS & names)
    written = frame[[column for column in frame if column.startswith("category")]].rename(
        columns=headers
    )
    labels = labelled(written, "businessid" in names, _without_html if from_amazon else str)
    blank = pd.Series("", frame.index, "str")
    title, brand, parent = (frame.get(column, blank) for column in ("title", "brand", "parent"))
    if from_amazon:
        marked = title.str.contains("[<&]|var aPageStart")
        title = title.mask(marked, title[marked].map(_without_html))
    parent = parent.mask(parent == "0", "")
    return pd.DataFrame(
        {"product": frame["product"], "title": title, **labels, "brand": brand, "parent": parent}
    )


def _without_html(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", text)).split())
