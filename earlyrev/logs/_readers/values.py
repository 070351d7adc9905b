"""SQL that turns a column, as people write it, into ids, ratings and counts of votes."""

from earlyrev.logs._readers.database import literal

_MISSING = "('', 'na', 'n/a', 'nan', 'null', 'none', '-')"
_FRACTION = r"^\s*([\d,]+) ?(?:/|of|out of) ?([\d,]+)(?: [a-z].*)?\s*$"
_SPACES = literal(" \t\r\n\xa0\u200b\ufeff")


def is_number(kind: str) -> bool:
    """Whether an SQL type is numeric."""
    return kind.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) or kind.startswith("DECIMAL")


def text(column: str, kind: str) -> str:
    """Trimmed text, NULL if empty. A table that stores the id 12 as 12.0 means "12"."""
    if kind in ("FLOAT", "DOUBLE"):
        return f"nullif(regexp_replace({column}::VARCHAR, '\\.0$', ''), 'nan')"
    if kind.endswith(("]", ")")) and not is_number(kind) and not kind.startswith("ENUM"):
        return f"to_json({column})::VARCHAR"
    value = f"{column}::VARCHAR"
    # Trimming a set of characters is slow, and few values need it.
    bare = f"ascii({value}) BETWEEN 33 AND 126 AND ascii(right({value}, 1)) BETWEEN 33 AND 126"
    return f"CASE WHEN {bare} THEN {value} ELSE nullif(trim({value}, {_SPACES}), '') END"


def damaged(value: str) -> str:
    """Whether a spreadsheet has replaced an id with an error value or rounded it."""
    pattern = r"#(NAME\?|N/A|[A-Z/0]+!)|\d([.,]\d+)?E\+\d+"
    suspect = f"starts_with({value}, '#') OR contains({value}, '+')"
    return f"CASE WHEN {suspect} THEN regexp_full_match({value}, '{pattern}') ELSE false END"


def rating(column: str, kind: str) -> str:
    """A number from 4.5, "4,5", "4/5" or "4.0 out of 5 stars"."""
    if is_number(kind):
        return f"try_cast({column} AS FLOAT)"
    value = f"replace({text(column, kind)}, ',', '.')"
    number = rf"regexp_replace({value}, '\s*((/|out of)\s*5)?\s*(stars?)?$', '', 'i')"
    return f"coalesce(try_cast({column}::VARCHAR AS FLOAT), try_cast({number} AS FLOAT))"


def is_blank(column: str) -> str:
    """Whether a cell is empty, or says that it is."""
    return f"coalesce(lower({text(column, 'VARCHAR')}), '') IN {_MISSING}"


def votes(column: str, kind: str) -> str:
    """A count from 1234 or "1,234": 0 if missing or negative, and NULL if unreadable."""
    if is_number(kind):
        return f"try_cast(greatest(nullif({column}, 'nan'::DOUBLE), 0) AS INTEGER)"
    value = text(column, "VARCHAR")
    mark = "[,. \xa0\u202f'']"
    digits = f"regexp_replace(regexp_replace({value}, '[.,]0{{1,2}}$', ''), '{mark}', '', 'g')"
    return f"""CASE
        WHEN {column} IS NULL THEN 0
        WHEN strlen({column}::VARCHAR) < 4 AND try_cast({column} AS INTEGER) >= 0
            THEN try_cast({column} AS INTEGER)
        WHEN {is_blank(column)} THEN 0
        WHEN regexp_full_match({value}, '-\\d+') THEN 0
        WHEN regexp_full_match({value}, '[1-9]\\d{{0,2}}({mark}\\d{{3}})+([.,]0{{1,2}})?')
            THEN try_cast({digits} AS INTEGER)
        ELSE try_cast(replace({value}, ',', '.') AS INTEGER) END"""


def has_total(column: str) -> str:
    """Whether a cell holds both counts of votes."""
    return f"starts_with({column}, '[') OR regexp_matches({column}, '{_FRACTION}')"


def vote_part(column: str, position: int) -> str:
    """One count out of "[3, 4]", "3/4", "3 people found this helpful", or Yelp's object."""
    words = rf"regexp_replace({column}, '^One person', '1 person', 'i')"
    return rf"""CASE WHEN starts_with({column}, '[')
            THEN coalesce(try(coalesce(json_extract_string({column}, {position - 1}), '')), '?')
        WHEN starts_with({column}, '{{')
            THEN regexp_extract({column}, 'useful.: ?(-?\d+)', 1)
        WHEN regexp_matches({column}, '{_FRACTION}')
            THEN regexp_extract({column}, '{_FRACTION}', {position})
        ELSE regexp_replace({words}, ' (people|person) found .*', '') END"""
