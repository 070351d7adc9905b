"""Which column holds what: from its name, or from the user's word."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import vocabulary

Columns = str | Sequence[str] | Mapping[str, str] | None

_WRAPPED = re.compile(rf"^(({'|'.join(vocabulary.WRAPPERS.split())})\.)+")


def plain(header: str) -> str:
    """A column name without case, spaces, punctuation, a note in brackets, or RecBole's type."""
    return re.sub(r"(?<=\S)\s*\(.*\)\s*$|:(token|float)(_seq)?$|[\W_]", "", header.casefold())


def columns_of(headers: Sequence[str]) -> str:
    """A sentence that lists a table's headers."""
    return f"Its columns are {', '.join(repr(header[:40]) for header in headers[:30])}."


def position(header: str, headers: Sequence[str]) -> int | None:
    """Where the header that the user named is, however it is spelled."""
    names = [plain(each) for each in headers]
    if header in headers:
        return headers.index(header)
    return names.index(plain(header)) if plain(header) and plain(header) in names else None


@dataclass(frozen=True)
class Wanted:
    """The columns that a reader looks for.

    Attributes:
        aliases: The usual names of each role's column.
        required: The roles that must be found.
        option: The argument by which the user names them, with an `example` of its use.
        positions: The user's names for the columns of a file with no header.
        chosen: The user's header for a role or an extra column; empty to leave the role out.
    """

    aliases: Mapping[str, str]
    required: tuple[str, ...]
    option: str
    example: str
    positions: tuple[str, ...] = ()
    chosen: Mapping[str, str] = field(default_factory=dict)

    def candidates(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """The positions of the columns that could fill each role, the likeliest first."""
        named = {role: position(header, headers) for role, header in self.chosen.items() if header}
        found = {role: [at] for role, at in named.items() if at is not None}
        free: dict[str, int] = {}
        for unwrap in (str, lambda header: _WRAPPED.sub("", header)):
            for at, header in enumerate(headers):
                if at not in named.values():
                    free.setdefault(plain(unwrap(header)), at)
        for role, aliases in self.aliases.items():
            known = [free[name] for name in aliases.split() if name in free]
            if known and role not in self.chosen:
                found[role] = list(dict.fromkeys(known))
        return found

    def match(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each role that `headers` has."""
        return {role: places[0] for role, places in self.candidates(headers).items()}

    def require(self, source: str, headers: Sequence[str]) -> dict[str, int]:
        """As `match`, but refuses a table that lacks a needed column or has one twice."""
        found, has = self.match(headers), columns_of(headers)
        for role, header in self.chosen.items():
            if header and role not in found:
                raise EarlyrevError(
                    f"`{self.option}` names {header!r}, which {source} lacks. {has}"
                )
        if missing := [role for role in self.required if role not in found]:
            raise EarlyrevError(f"{source} has no {' or '.join(missing)} column. {has} {self.fix}")
        for at in found.values():
            if headers.count(headers[at]) > 1:
                raise EarlyrevError(f"{source} has two columns {headers[at]!r}. Rename one.")
        return found

    @property
    def fix(self) -> str:
        """What to do when the columns are not found."""
        order = "user,product,rating,time" if "user" in self.aliases else "product,title,category"
        return (
            f'Map other headers as in `{self.option}="{self.example}"` or, if there is no header, '
            f'give the order as in `{self.option}="{order}"`.'
        )

    def told(self, columns: Columns) -> Wanted:
        """The same, given the user's names in order, or role=header pairs."""
        if not isinstance(columns, Mapping):
            entries = columns.split(",") if isinstance(columns, str) else columns or ()
            pairs = [[part.strip() for part in entry.split("=", 1)] for entry in entries]
            if len({len(pair) for pair in pairs}) > 1:
                raise EarlyrevError(
                    f"`{self.option}` takes names in order or role=header pairs, not both."
                )
            if pairs and len(pairs[0]) == 1:
                return self._in_order(tuple(name for (name,) in pairs))
            columns = dict(pairs)
        return replace(self, chosen={role.lower(): header for role, header in columns.items()})

    def _in_order(self, names: tuple[str, ...]) -> Wanted:
        roles = {role: names[at] for role, at in self.require(f"`{self.option}`", names).items()}
        extra = {name.lower(): name for name in names if plain(name) and name not in roles.values()}
        return replace(self, positions=names, chosen=extra | roles)


REVIEWS = Wanted(vocabulary.REVIEW_COLUMNS, vocabulary.REQUIRED, "columns", "user=Kunde,time=Datum")
PRODUCTS = Wanted(
    vocabulary.PRODUCT_COLUMNS, ("product",), "product_columns", "product=Artikel,title=Name"
)
