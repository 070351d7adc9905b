"""Which rows the user asked for, and which of them are published reviews of a product."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values, vocabulary
from earlyrev.logs._readers.columns import columns_of, plain, position
from earlyrev.logs._readers.database import Database, Table, literal

ROLES = ("status", "hidden", "reply_to", "kind")
MOST_STATUSES = 8
_REASONS = {word: reason for reason, words in vocabulary.STATUSES.items() for word in words.split()}
_KNOWN = {"", *vocabulary.PUBLISHED.split(), *_REASONS}
_PLACE_OR_DATE = re.compile(r"[A-Z]{2,3}|.*\d{4}.*")


def listing(words: Iterable[str]) -> str:
    """Text as an SQL list."""
    return f"({', '.join(map(literal, words)) or 'NULL'})"


def chosen(table: Table, where: Mapping[str, list[str]]) -> str:
    """SQL on the table's own columns that is true for the rows that `where` keeps."""
    tests = ["true"]
    for header, kept in where.items():
        if (at := position(header, table.headers)) is None:
            has = columns_of(table.headers)
            raise EarlyrevError(f"`where` names {header!r}, which {table.name} lacks. {has}")
        tests.append(f"{_value(table.columns[at])} IN {listing(v.strip().lower() for v in kept)}")
    return " AND ".join(tests)


def unpublished(
    db: Database, table: Table, columns: Mapping[str, str], products: Iterable[str]
) -> tuple[str, list[str]]:
    """SQL that gives the reason why a row of `raw` is no review, and the columns that it reads.

    `columns` has the header of each column of `raw` that plays one of `ROLES`.
    """
    cases: list[tuple[str, str]] = []
    used, unknown, settled = [], [], False
    for column, header in columns.items():
        role, value = column.rpartition("_")[0], _value(column)
        if role == "reply_to":
            cases.append((f"{value} NOT IN ('', '0', 'false', 'no', 'null', 'none')", "reply"))
            used.append(column)
            continue
        seen = [found for (found,) in db.run(_commonest(column))]
        if role == "status":
            if not _is_status(header, seen, table.headers):
                continue
            strange = [found for found in seen if plain(found) not in _KNOWN or found[0] == "-"]
            settled |= not strange
            unknown += [(header, seen, strange)] if strange else []
        reasons = {found: reason for found in seen if (reason := _reason(role, header, found))}
        cases += [(f"{value} = {literal(found.lower())}", why) for found, why in reasons.items()]
        used += [column] if reasons or role != "kind" else []
    if unknown and not settled:
        header, seen, strange = unknown[0]
        raise EarlyrevError(
            f"The column {header!r} of {table.name} seems to say which rows are published, and we "
            f"do not know its values {', '.join(repr(found[:40]) for found in strange[:8])}. Name "
            f'those that mean published, as in `where="{header}={seen[0][:40]}"`. If it is no '
            'status, leave it out with `columns="status="`.'
        )
    shop = listing(vocabulary.SHOP_AS_PRODUCT)
    cases += [(f"lower({column}) IN {shop}", "review of the shop") for column in products]
    whens = " ".join(f"WHEN {test} THEN {literal(reason)}" for test, reason in cases)
    return f"CASE {whens} END", used


def _value(column: str) -> str:
    written = values.text(f"({column})::VARCHAR", "VARCHAR")
    return f"coalesce(regexp_replace(lower({written}), '^(\\d+)\\.0$', '\\1'), '')"


def _commonest(column: str) -> str:
    return f"""SELECT regexp_replace(trim({column}::VARCHAR), '^(\\d+)\\.0$', '\\1') AS value
        FROM raw WHERE chosen AND NOT broken AND value <> ''
        GROUP BY ALL ORDER BY count(*) DESC, value LIMIT 100"""


def _is_status(header: str, seen: list[str], headers: list[str]) -> bool:
    if plain(header) not in vocabulary.VAGUE_STATUSES:
        return True
    if len(seen) > MOST_STATUSES or all(
        map(_PLACE_OR_DATE.fullmatch, set(seen) - {"YES", "NO"} or [""])
    ):
        return False
    in_address = plain(header) == "state" and vocabulary.ADDRESSES & {*map(plain, headers)}
    return not in_address or bool(_KNOWN & {*map(plain, seen)})


def _reason(role: str, header: str, written: str) -> str | None:
    word = plain(written)
    if role == "status":
        return _REASONS.get(word)
    if role == "hidden":
        reason = "marked as spam" if "spam" in plain(header) else "rejected or removed"
        return reason if word in ("1", "true", "yes", "y") else None
    if word in vocabulary.REPLIES.split():
        return "reply"
    # A bare "type" of "service" or "store" may describe the product.
    about_reviews = plain(header) != "type" or word.endswith("review")
    return (
        "review of the shop" if about_reviews and word in vocabulary.OF_THE_SHOP.split() else None
    )
