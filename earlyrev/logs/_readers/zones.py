"""Time zones that are written as abbreviations. ICU would take BST for Bangladesh."""

from __future__ import annotations

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.database import Database

_NAMES = {
    "+00:00": "UTC UT GMT WET",
    "+01:00": "BST CET MEZ WAT WEST",
    "+02:00": "CAT CEST EET MESZ SAST",
    "+03:00": "EAT EEST IDT MSK TRT",
    "+05:00": "PKT",
    "+07:00": "ICT WIB",
    "+08:00": "AWST HKT MYT PHT SGT",
    "+09:00": "JST KST",
    "+09:30": "ACST",
    "+10:00": "AEST",
    "+10:30": "ACDT",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
    "-03:00": "ADT ART BRT",
    "-04:00": "AST EDT",
    "-05:00": "CDT EST",
    "-06:00": "CST MDT",
    "-07:00": "MST PDT",
    "-08:00": "AKDT PST",
    "-09:00": "AKST",
    "-10:00": "HST",
    "America/New_York": "ET",
    "America/Chicago": "CT",
    "America/Denver": "MT",
    "America/Los_Angeles": "PT",
}
OFFSETS = {name: offset for offset, names in _NAMES.items() for name in names.split()}
# China and Arabia use these too, so they count only beside a zone that shows the continent.
NEEDS_COMPANY = {"CST": {"CDT", "EST", "EDT", "MST", "MDT", "PST", "PDT"}, "AST": {"ADT"}}
_CLOCK = r"(\d:\d\d(?:[.,]\d+)?(?:\PL?[AaPp]\.?[Mm]\.?)?) ?\(?"
_END = r"\)?($| \d{4}$)"


def as_offsets(db: Database, source: str, value: str, where: str = "true") -> str:
    """`value`, from the table `raw`, with each abbreviation replaced by what it means."""
    pattern = f"{_CLOCK}([A-Z]{{2,5}}){_END}"
    found = db.run(f"""SELECT regexp_extract({value}, '{pattern}', 2) AS zone, min({value}) FROM raw
        WHERE CASE WHEN contains({value}, ':')
            THEN {where} AND regexp_matches({value}, '[A-Z]{{2}}') END
        GROUP BY zone HAVING zone NOT IN ('', 'AM', 'PM') ORDER BY zone""")
    names = {name for name, _ in found}
    for name, example in found:
        if name not in OFFSETS or not names & NEEDS_COMPANY.get(name, names):
            raise EarlyrevError(
                f"{source} has times such as {example[:60]!r}, and {name} does not tell which zone "
                f"is meant. Replace {name} in the file with its offset from UTC, such as +05:30."
            )
        if name not in ("UTC", "GMT"):  # These are common, and every parser knows them.
            value = rf"regexp_replace({value}, '{_CLOCK}{name}{_END}', '\1 {OFFSETS[name]}\2')"
    return value
