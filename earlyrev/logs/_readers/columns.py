"""Which column holds what: from its name, or from the `columns` option."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import vocabulary

Columns = str | Sequence[str] | Mapping[str, str] | None


def plain(header: str) -> str:
    """A column name without case, spaces, punctuation or a note in brackets."""
    return re.sub(r"(?<=\S)\s*\(.*\)\s*$|[\W_]", "", header.casefold())


def columns_of(headers: Sequence[str]) -> str:
    """A sentence that lists a table's headers."""
    return f"Its columns are {', '.join(repr(header[:40]) for header in headers[:30])}."


@dataclass(frozen=True)
class Wanted:
    """The columns that a reader looks for.

    Attributes:
        aliases: The usual names of each role's column.
        required: The roles that must be found.
        positions: The user's names for the columns of a file with no header.
        chosen: The user's header for a role or an extra column; empty to leave the role out.
    """

    aliases: Mapping[str, str]
    required: tuple[str, ...]
    positions: tuple[str, ...] = ()
    chosen: Mapping[str, str] = field(default_factory=dict)

    def match(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each role that `headers` has."""
        names = [plain(header) for header in headers]
        found = {
            role: headers.index(header) if header in headers else names.index(plain(header))
            for role, header in self.chosen.items()
            if header and plain(header) in names
        }
        taken = {names[position] for position in found.values()}
        for role, aliases in self.aliases.items():
            known = [name for name in aliases.split() if name in names and name not in taken]
            if known and role not in self.chosen:
                found[role] = names.index(known[0])
        return found

    def require(self, source: str, headers: Sequence[str]) -> dict[str, int]:
        """As `match`, but refuses a table that lacks a needed column or has one twice."""
        found = self.match(headers)
        has = columns_of(headers)
        for role, header in self.chosen.items():
            if header and role not in found:
                raise EarlyrevError(f"`columns` names {header!r}, which {source} lacks. {has}")
        if missing := [role for role in self.required if role not in found]:
            raise EarlyrevError(f"{source} has no {' or '.join(missing)} column. {has} {self.fix}")
        for position in found.values():
            if headers.count(headers[position]) > 1:
                raise EarlyrevError(f"{source} has two columns {headers[position]!r}. Rename one.")
        return found

    @property
    def fix(self) -> str:
        """What to do when the columns are not found."""
        if self.aliases is vocabulary.PRODUCT_COLUMNS:
            return "A products file (`products`) has the header product,title,category."
        return (
            'Map other headers as in `columns="user=Kunde,time=Datum"` or, if there is no header, '
            'give the order as in `columns="user,product,rating,time"`.'
        )


PRODUCTS = Wanted(vocabulary.PRODUCT_COLUMNS, ("product",))


def review_columns(columns: Columns = None) -> Wanted:
    """What to look for in a reviews file, given the `columns` option."""
    if not isinstance(columns, Mapping):
        entries = columns.split(",") if isinstance(columns, str) else columns or ()
        pairs = [[part.strip() for part in entry.split("=", 1)] for entry in entries]
        if len({len(pair) for pair in pairs}) > 1:
            raise EarlyrevError("`columns` takes names in order or role=header pairs, not both.")
        if pairs and len(pairs[0]) == 1:
            return _positional(tuple(name for (name,) in pairs))
        columns = dict(pairs)
    chosen = {role.lower(): header for role, header in columns.items()}
    return Wanted(vocabulary.REVIEW_COLUMNS, vocabulary.REQUIRED, chosen=chosen)


def _positional(names: tuple[str, ...]) -> Wanted:
    usual = Wanted(vocabulary.REVIEW_COLUMNS, vocabulary.REQUIRED)
    roles = {role: names[at] for role, at in usual.require("`columns`", names).items()}
    extra = {name.lower(): name for name in names if plain(name) and name not in roles.values()}
    return Wanted(usual.aliases, usual.required, names, extra | roles)
