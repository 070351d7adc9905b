"""Titles and categories, from a products file or from the reviews themselves."""

from __future__ import annotations

import html
import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values, vocabulary
from earlyrev.logs._readers.columns import PRODUCTS, columns_of, plain
from earlyrev.logs._readers.contents import Contents
from earlyrev.logs._readers.database import Database, Table
from earlyrev.logs._readers.jsonlines import parse_literal

NEARLY_ALL = 0.8
# Tags, closed or not, and the script that some 2018 titles consist of.
_MARKUP = re.compile(r"^\s*var aPageStart.*|</?[a-zA-Z][^<>]*(>|$)", re.DOTALL)


def listed(db: Database, table: Table, only_reviewed: bool = False) -> pd.DataFrame:
    """The product, title and category in a products table, a row for each id in their order.

    Products that are yet to launch need no id. Each row without one stands for itself.
    """
    wanted = PRODUCTS if only_reviewed else replace(PRODUCTS, required=())
    found = wanted.require(table.name, table.headers)
    if set(found) <= {"product"} and len(table.headers) > (0 if only_reviewed else len(found)):
        raise EarlyrevError(
            f"{table.name} has no title or category column. {columns_of(table.headers)} "
            f"{PRODUCTS.fix}"
        )
    select = ", ".join(f"{table.columns[at]} AS {role}" for role, at in found.items())
    query = f"SELECT {select} FROM {table.source}"
    texts = ", ".join(f"{values.text(c, kind)} AS {c}" for c, kind in db.types(query).items())
    rows = f"SELECT {texts}{'' if 'product' in found else ', NULL::VARCHAR AS product'}"
    # A product listed twice gets the same values whichever row comes first.
    fields = "".join(f", min({role}) AS {role}" for role in found if role != "product")
    if only_reviewed:
        rest = f"({rows} FROM ({query})) SEMI JOIN products USING (product) GROUP BY product"
    else:
        rest = f"""({rows}, row_number() OVER () AS row FROM ({query}))
            GROUP BY product, CASE WHEN product IS NULL THEN row END ORDER BY min(row)"""
    frame = db.frame(f"SELECT product{fields} FROM {rest}")
    return _tidy(frame, table, found)


def describe(db: Database, log: Contents, table: Table, must_match: bool = True) -> Contents:
    """The log, just built in `db`, with the titles and categories of a products table."""
    known = listed(db, table, only_reviewed=True)
    if known.empty and must_match:
        raise EarlyrevError(
            f"{table.name} lists none of the reviewed products, such as "
            f"{log.products['product'].iloc[0]!r}. Check `products`, and that the users and "
            "products are not swapped in `columns`."
        )
    known = log.products[["product"]].merge(known, how="left", on="product").fillna("")
    return replace(log, products=known.where(known != "", log.products))


def from_reviews(db: Database, table: Table, found: dict[str, int]) -> pd.DataFrame:
    """Each reviewed product with the title and category that its reviews give most often."""
    kinds = db.types("kept")
    sources: dict[str, str] = {role: role for role in ("title", "category") if role in kinds}
    if "heading" in kinds and _names_the_product(db):
        sources["title"] = "heading"
    joins = "".join(
        f""" LEFT JOIN (SELECT product, first(value ORDER BY n DESC, value) AS {role}
            FROM (SELECT product, {column} AS value, count(*) AS n FROM kept
                WHERE {column} IS NOT NULL GROUP BY ALL)
            GROUP BY product) USING (product)"""
        for role, column in sources.items()
    )
    return _tidy(
        db.frame(f"SELECT * EXCLUDE (code) FROM products{joins} ORDER BY code"), table, found
    )


def name_categories(log: Contents, catalogue: Path) -> Contents:
    """Replace Ciao's or Epinions's category numbers with the names in their catalogue."""
    names = dict(re.findall(r"(?m)^(\d+)\s+(.*\S)", catalogue.read_text("latin-1")))
    return replace(log, products=log.products.replace({"category": names}))


def _names_the_product(db: Database) -> bool:
    """A column called "title" may hold each review's headline, which varies within a product."""
    ((share,),) = db.run("""SELECT avg(same::INTEGER) FROM (SELECT min(heading) = max(heading)
        AS same FROM kept GROUP BY product HAVING count(heading) > 1)""")
    return (share or 0) >= NEARLY_ALL


def _tidy(frame: pd.DataFrame, table: Table, found: dict[str, int]) -> pd.DataFrame:
    frame = frame.reindex(columns=list(vocabulary.PRODUCT_COLUMNS), fill_value="")
    frame = frame.astype("str").fillna("")
    names = [plain(header) for header in table.headers]
    split: Callable[[str], list[str]] = _path
    if "businessid" in names:
        split = _yelp_root
    elif "category" in found and names[found["category"]].startswith("genre"):
        split = _first_genre
    category = _useful_level(frame["category"], split)
    frame["category"] = category.where(category != "", frame.pop("main_category"))
    if vocabulary.AMAZON_COLUMNS.intersection(names):
        for column in ("title", "category"):
            marked = frame[column].str.contains("[<&]|var aPageStart")
            frame.loc[marked, column] = frame.loc[marked, column].map(_without_html)
    return frame.assign(categories=frame["category"], parent="")


def _without_html(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub(" ", text)).split())


def _useful_level(written: pd.Series, split: Callable[[str], list[str]]) -> pd.Series:
    """The root of each path or, if nearly all share one root, the level below it."""
    codes, distinct = pd.factorize(written)
    paths = [split(value) or [""] for value in distinct]
    roots = pd.array([path[0] for path in paths], "str").take(codes)
    shares = pd.Series(roots[roots != ""]).value_counts(normalize=True)
    depth = 2 if shares.max() >= NEARLY_ALL else 1
    levels = pd.array([path[:depth][-1] for path in paths], "str")
    return pd.Series(levels.take(codes), written.index)


def _path(written: str, separator: str = " > ") -> list[str]:
    """The levels in "A > B", in a list, or in the most typical of a list of lists."""
    if written.startswith("["):
        for parse in (json.loads, parse_literal):
            with suppress(ValueError, RecursionError):
                path = parse(written)
                if isinstance(path, list):
                    return [str(level).strip() for level in _typical(path) if level]
    return [level.strip() for level in written.split(separator)]


def _typical(paths: list) -> list:
    """Amazon lists a product's paths alphabetically, so the first alone would favour "Blues"."""
    if not paths or not all(isinstance(path, list) for path in paths):
        return paths
    shared = Counter(str(path[:2]) for path in paths)
    return max(paths, key=lambda path: (path[:1] == paths[0][:1], shared[str(path[:2])]))


def _first_genre(written: str) -> list[str]:
    return [] if written == "(no genres listed)" else _path(written, "|")[:1]


def _yelp_root(written: str) -> list[str]:
    tags = _path(written, ",")
    return ([root for root in vocabulary.YELP_ROOTS if root in tags] or sorted(tags))[:1]
