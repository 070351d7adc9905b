"""Which column names the person behind a review, and which of its values are many people."""

from __future__ import annotations

from dataclasses import dataclass

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import vocabulary
from earlyrev.logs._readers.columns import plain
from earlyrev.logs._readers.database import Database
from earlyrev.logs._readers.publication import listing

SUSPECTS = 4  # how many of the busiest users are compared with the next busiest
ENOUGH_ROWS = 20
_LISTED = "(FROM parsed WHERE asked AND unpublished IS NULL AND NOT broken)"


@dataclass(frozen=True)
class Candidate:
    """A column that may name the user.

    Attributes:
        crowds: Its values that stand for many people.
        rows: In how many rows it names somebody.
        people: How many it names.
        returning: How many rows are by somebody who wrote on two days.
    """

    column: str
    header: str
    crowds: list[str]
    rows: int
    people: int
    returning: int

    @property
    def person(self) -> str:
        """SQL for its value, or NULL where that is nobody in particular."""
        nobody = f"lower({self.column}) IN {listing(vocabulary.ANONYMOUS)}"
        crowd = f" OR {self.column} IN {listing(self.crowds)}" if self.crowds else ""
        return f"CASE WHEN {nobody}{crowd} THEN NULL ELSE {self.column} END"

    def is_among(self, names: str) -> bool:
        return plain(self.header) in names.split()


def identify(
    db: Database, source: str, headers: dict[str, str]
) -> tuple[list[Candidate], list[str]]:
    """The columns that name the user, each standing in where those before it are empty; and notes.

    `headers` has the header of each candidate among the columns of the view `parsed`.
    """
    names = [
        c for c, header in headers.items() if plain(header) in vocabulary.DISPLAY_NAMES.split()
    ]
    ids = [_examine(db, column, headers) for column in headers if column not in names]
    # One value on every row is the shop's id. An id never seen on two days is an order's.
    ids = [each for each in ids if each.people > 1] or ids
    most = max((each.returning for each in ids), default=0)
    lasting = [c for c in ids if 5 * c.returning >= most or c.is_among(vocabulary.EMAILS)]
    chosen = sorted(lasting, key=lambda each: -each.rows)
    ((rows,),) = db.run(f"SELECT count(*) FROM {_LISTED}") if names else [(0,)]

    if names and (not chosen or 2 * chosen[0].rows < rows or not chosen[0].returning):
        name = _examine(db, names[0], headers)
        if not chosen or 2 * sum(each.rows for each in chosen) < name.rows:
            chosen = [*(each for each in chosen if each.rows), name]
        elif _is_per_row(chosen[0]) and 2 * name.returning >= name.rows > 0:
            raise EarlyrevError(
                f"In {source}, no value of {chosen[0].header!r} comes back on another day, so it "
                f"may name the order, while those of {name.header!r} do. Say which names the "
                f'person: `columns="user={name.header}"` or `columns="user={chosen[0].header}"`.'
            )
    notes = [
        f"The user {crowd[:40]!r} in {chosen[0].header!r} is taken for many people, by its share "
        "of the reviews, its pace or its repeats."
        for crowd in chosen[0].crowds
    ]
    if _is_per_row(chosen[0]):
        notes.append(
            f"No value of {chosen[0].header!r} comes back on another day, so it may name the order "
            'and not the person. If another column does, give it as in `columns="user=Email"`.'
        )
    return chosen[:1] if chosen[0].rows == rows else chosen, notes


def _is_per_row(found: Candidate) -> bool:
    return (
        found.people >= ENOUGH_ROWS
        and not found.returning
        and not found.is_among(vocabulary.EMAILS)
    )


def _examine(db: Database, column: str, headers: dict[str, str]) -> Candidate:
    db.run(f"""CREATE OR REPLACE TABLE tally AS
        FROM (SELECT {column} AS user, count(*) AS n, min(day) <> max(day) AS returns
            FROM {_LISTED} GROUP BY ALL)
        WHERE lower(user) NOT IN {listing(vocabulary.ANONYMOUS)}""")
    crowds = _crowds(db, column, [other for other in headers if other != column])
    ((rows, people, returning),) = db.run(f"""SELECT coalesce(sum(n), 0), count(*),
        coalesce(sum(n) FILTER (returns), 0)
        FROM tally WHERE user NOT IN {listing(["", *crowds])}""")
    db.run("DROP TABLE tally")
    return Candidate(column, headers[column], crowds, rows, people, returning)


def _crowds(db: Database, column: str, others: list[str]) -> list[str]:
    """The users who write far more than the next busiest, and in a way that one person does not."""
    busiest = dict(db.run("SELECT user, n FROM tally ORDER BY n DESC, user LIMIT 20"))
    guests = dict(
        db.run(f"SELECT user, n FROM tally WHERE user IN {listing(vocabulary.GUEST_IDS)}")
    )
    peers = list(busiest)[min(SUSPECTS, max(len(busiest) - 3, 1)) :]
    usual = busiest[peers[0]] if peers else 0
    large = {user for user, n in busiest.items() if n >= max(8, 3 * usual) and len(peers) >= 3}
    if not large and not guests:
        return []
    ((total, site_days),) = db.run(f"SELECT count(*), count(DISTINCT day) FROM {_LISTED}")
    aliases = ", ".join(["0", *(f"count(DISTINCT {other})" for other in others)])
    found = db.frame(f"""SELECT {column} AS user, count(DISTINCT (product, day, rating)) AS reviews,
        reviews - count(DISTINCT product) AS repeats, count(DISTINCT day) AS days,
        greatest({aliases}) AS aliases
        FROM {_LISTED} WHERE {column} IN {listing([*busiest, *guests])} GROUP BY {column}""")
    found = found.set_index("user")
    usual_repeats = found.loc[peers, "repeats"].sum() / max(found.loc[peers, "reviews"].sum(), 1)

    def is_many(user: str) -> bool:
        reviews, repeats, days, aliases = found.loc[user]
        # A person seldom reviews a product twice, or writes on most days of a site's life.
        repeating = repeats >= max(5, reviews * max(0.1, 2 * usual_repeats))
        ceaseless = reviews >= max(50, 5 * usual, 0.02 * total) and 2 * days >= site_days >= 30
        guest = aliases > 1 or reviews >= max(5, (3 if repeats else 10) * usual)
        return (user in large and (repeating or ceaseless)) or (user in guests and guest)

    return [user for user in sorted(large | set(guests)) if is_many(user)]
