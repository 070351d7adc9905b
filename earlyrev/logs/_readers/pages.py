"""JSON whose records lie under a key, as an API's pages have them: {"reviews": [...]}."""

from __future__ import annotations

import io
import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.columns import Wanted
from earlyrev.logs._readers.compression import open_bytes
from earlyrev.logs._readers.database import Database
from earlyrev.logs._readers.lines import spool
from earlyrev.logs._readers.nesting import Field, fields, header, value_at

MAX_PAGE = 256 << 20  # A page is parsed whole, in several times its size.
SAMPLE = 100  # So many pages, and records of each, show where the records are.


class _Broken(EarlyrevError):
    """A page cannot be parsed."""


def unpaged(db: Database, path: Path, wanted: Wanted) -> tuple[Path, Callable[[int], str]] | None:
    """The records as JSON Lines, and where each came from. None if they lie under no key."""
    sample = _sample(path, wanted)
    key = _key(path, sample, wanted)
    if not key:
        return None
    inherited = _inherited(sample, key, wanted)
    starts, numbers = [0], []

    def records() -> Iterator[str]:
        for number, page in _pages(path):
            listed = _listed(page, key)
            shared = {header(field): value_at(page, field) for field in inherited}
            numbers.append(number)
            starts.append(starts[-1] + len(listed))
            for record in listed:
                yield json.dumps(shared | record if isinstance(record, dict) else {}) + "\n"

    def locate(row: int) -> str:
        page = bisect_right(starts, row) - 1
        where = f" in the page on line {numbers[page]}" if len(numbers) > 1 else ""
        return f"record {row - starts[page] + 1}{where}"

    return spool(db, records()), locate


def is_blank(path: Path, wanted: Wanted) -> bool:
    """Whether a file holds nothing, or only the empty page that ends an API's answers."""
    with open_bytes(path) as file:
        content = file.read(1 << 16).strip()
    try:
        page = json.loads(content or "[]")
    except (ValueError, RecursionError):
        return False
    found = list(fields([page]))
    lists = [value for field in found if isinstance(value := value_at(page, field), list)]
    has_records = any(isinstance(item, dict) for items in lists for item in items)
    is_record = isinstance(page, dict) and _suffices([page], wanted)
    return [] in lists and not has_records and not is_record


def _pages(path: Path) -> Iterator[tuple[int, dict]]:
    """Each outermost object with its line, whether they are in an array or follow each other."""
    decode, text, at, line = json.JSONDecoder().raw_decode, "", 0, 1
    with io.TextIOWrapper(open_bytes(path), "utf-8-sig") as file:
        while True:
            start = text.find("{", at)
            start = len(text) if start < 0 else start
            line += text.count("\n", at, start)
            try:
                page, at = decode(text, start)
            except (ValueError, RecursionError) as error:
                text, at = text[start:], 0
                if len(text) > MAX_PAGE:
                    raise _Broken(
                        f"The JSON on line {line} of {path.name} is damaged, or longer than the "
                        f"limit of {MAX_PAGE >> 20} MB. Write one review or product a line."
                    ) from error
                more = file.read(min(max(3 * len(text), 1 << 16), MAX_PAGE + 1 - len(text)))
                if text and not more:
                    raise _Broken(
                        f"The JSON that starts on line {line} of {path.name} is damaged or cut "
                        "short. Export it again, or remove that page."
                    ) from error
                if not more:
                    return
                text += more
            else:
                yield line, page
                line += text.count("\n", start, at)


def _sample(path: Path, wanted: Wanted) -> list[dict]:
    sample = []
    with suppress(_Broken):  # Among plain records a broken one is only set aside.
        for _, page in islice(_pages(path), SAMPLE):
            sample.append(page)
            if len(sample) == 1 and _suffices(sample, wanted):
                break
    return sample


def _listed(page: dict, key: Field) -> list:
    value = value_at(page, key)
    return value if isinstance(value, list) else []


def _records(sample: list[dict], key: Field) -> list[dict]:
    return [r for page in sample for r in _listed(page, key)[:SAMPLE] if isinstance(r, dict)]


def _headers(records: list[dict]) -> list[str]:
    return [header(field) for field in fields(records) if field]


def _suffices(records: list[dict], wanted: Wanted) -> bool:
    found = wanted.match(_headers(records))
    return len(found) > 1 and set(wanted.required) <= set(found)


def _key(path: Path, sample: list[dict], wanted: Wanted) -> Field:
    """The list that has the most wanted columns, or () for the outer objects themselves."""

    def merit(records: list[dict]) -> tuple[int, int, int]:
        found = wanted.match(headers := _headers(records))
        return len(set(wanted.required) & set(found)), len(found), len(headers)

    lists = {key: records for key in fields(sample) if (records := _records(sample, key))}
    named = [key for key in lists if key[-1].lower() == _kind(wanted)]
    if len(named) == 1 and merit(lists[named[0]])[0] >= max(len(wanted.required) - 1, 1):
        return named[0]
    if not lists or _suffices(sample, wanted):
        return ()
    best = max(lists, key=lambda key: merit(lists[key]))
    if merit(lists[best]) <= merit(sample):
        return ()
    rivals = [key for key in lists if merit(lists[key])[:2] == merit(lists[best])[:2] > (1, 0)]
    if len(rivals) > 1:
        raise EarlyrevError(
            f"{path.name} has {_kind(wanted)} under both {header(rivals[0])!r} and "
            f"{header(rivals[1])!r}. Keep one list, or join them."
        )
    return best


def _kind(wanted: Wanted) -> str:
    return "reviews" if "rating" in wanted.required else "products"


def _inherited(sample: list[dict], key: Field, wanted: Wanted) -> list[Field]:
    """A page may name its product, or its user, once for all its records."""
    outer = list(fields(sample))
    inner = wanted.match(_headers(_records(sample, key)))
    return [
        outer[at]
        for role, at in wanted.match([header(field) for field in outer]).items()
        if role in ("user", "product", "title", "category") and role not in inner
        if _kind(wanted) == "reviews" and not {"user", "product"} <= set(inner)
    ]
