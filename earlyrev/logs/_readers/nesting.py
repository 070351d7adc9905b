"""Nested objects as columns with dotted names, such as reviewer.id. Lists stay folded."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

Field = tuple[str, ...]  # The keys that lead to a value.
LEVELS = 5  # The most parts in a name.
MANY_KEYS, COMMON = 100, 0.1


def fields(values: Sequence[object], above: Field = ()) -> Iterator[Field]:
    """The columns that `values` unfold into: those of its objects, if most are objects."""
    objects = [value for value in values if isinstance(value, dict) and value]
    # Programs write null, false, "" or [] where there is no object.
    others = sum(isinstance(value, str | int | float | list) and bool(value) for value in values)
    if not objects or len(above) == LEVELS or (above and others > len(objects)):
        yield above
        return
    inner = defaultdict(list)
    for item in objects:
        for key, value in item.items():
            inner[key].append(value)
    # So many keys are data, as in a product's free-form details, and only common ones are fields.
    least = COMMON * len(objects) if above and len(inner) > MANY_KEYS else 0
    for key in sorted(inner, key=str):
        if len(inner[key]) >= least:
            yield from fields(inner[key], (*above, key))


def header(field: Field) -> str:
    """The dotted name. A key such as MongoDB's $date tells a type, and names nothing."""
    return ".".join([str(field[0]), *(str(key) for key in field[1:] if str(key)[:1] != "$")])


def value_at(item: Any, field: Field) -> Any:
    """What the keys lead to, or None."""
    for key in field:
        item = item.get(key) if isinstance(item, dict) else None
    return item


def as_arrow(frame: pd.DataFrame) -> pa.Table:
    """A DataFrame as its Parquet file would be read. Mixed objects, as 7 and "007", become text."""
    columns: list[tuple[str, pa.Array]] = []
    for name, cells in frame.items():
        if cells.dtype != "object" or dict not in set(map(type, cells)):
            columns.append((str(name), _array(cells)))
            continue
        items = cells.where(cells.notna(), None).tolist()
        for field in fields(items, (str(name),)):
            inner = pd.Series([value_at(item, field[1:]) for item in items], dtype=object)
            columns.append((header(field), _array(inner.convert_dtypes())))
    return pa.table([array for _, array in columns], [name for name, _ in columns])


def _array(cells: pd.Series) -> pa.Array:
    if cells.dtype != "object":
        return pa.array(cells)
    if not {list, tuple, np.ndarray, dict} & set(map(type, cells)):
        return pa.array(cells.astype("str"))
    # A list has no one Arrow type if its neighbours, or its own items, are of other kinds.
    return pa.array(cells.map(_as_text, na_action="ignore"), pa.string(), from_pandas=True)


def _as_text(cell: object) -> str | None:
    if isinstance(cell, dict):
        return None  # An odd object among plain values is no id.
    if not isinstance(cell, list | tuple | np.ndarray):
        return str(cell)
    return _JSON.encode(cell)


def _plain(item: object) -> object:
    if isinstance(item, np.ndarray) and item.dtype.kind == "f":
        # pandas turns whole numbers into floats if one of them is missing.
        return [None if x != x else int(x) if x.is_integer() else x for x in item.tolist()]
    return item.tolist() if isinstance(item, np.ndarray | np.generic) else str(item)


_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain)
