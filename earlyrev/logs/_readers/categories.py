"""From categories as they are written to all of a product's labels, and the one for the papers."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd

from earlyrev.logs._readers import vocabulary
from earlyrev.logs._readers.columns import plain
from earlyrev.logs._readers.jsonlines import parse_literal

NEARLY_ALL = 0.8


def labelled(written: pd.DataFrame, from_yelp: bool, clean: Callable[[str], str]) -> pd.DataFrame:
    """`category` and `categories`, from columns under their own headers, the best first."""
    category = every = pd.Series("", written.index, "str")
    for place, (header, column) in enumerate(written.items()):
        codes, distinct = pd.factorize(column)
        name = plain(header)
        # A comma parts genres and Yelp's tags. Elsewhere it may be inside "Arts, Crafts & Sewing".
        marks = " " if header.endswith("_seq") else ",;" if from_yelp or "genre" in name else ""
        paths = [_paths(value, marks, clean) for value in distinct]
        typical = [_yelp_root(own) if from_yelp else _typical(own) for own in paths]
        if name == "categories" and not place:
            paths = [
                own + _paths(value, ",;", clean) * (value[:1] != "[" and "|" not in value)
                for own, value in zip(paths, distinct, strict=True)
            ]
        joined = ["|".join(level for path in own for level in path) for own in paths]
        category = category.where(category != "", _useful_level(typical, codes, written.index))
        every = every + "|" + pd.array(joined, "str").take(codes)
    codes, distinct = pd.factorize(every)
    unique = ["|".join(dict.fromkeys(filter(None, labels.split("|")))) for labels in distinct]
    return pd.DataFrame({"category": category, "categories": pd.array(unique, "str").take(codes)})


def _paths(written: str, marks: str, clean: Callable[[str], str]) -> list[list[str]]:
    """Each path's levels, from "A > B", "A|B", a list, or a list of lists."""
    paths: list = [path.split(" > ") for path in re.split(f"[|{marks}]", written)]
    if written.startswith("["):
        for parse in (json.loads, parse_literal):
            with suppress(ValueError, RecursionError):
                if isinstance(found := parse(written), list):
                    nested = all(isinstance(path, list) for path in found)
                    paths = found if nested else [[tag] for tag in found] if marks else [found]
                    break
    paths = [
        [clean(str(level)).strip().replace("|", "/") for level in path if level] for path in paths
    ]
    return [path for path in paths if any(path) and path != ["(no genres listed)"]]


def _typical(paths: list[list[str]]) -> list[str]:
    """Amazon lists a product's paths alphabetically, so the first alone would favour "Blues"."""
    shared = Counter(tuple(path[:2]) for path in paths)
    return max(
        paths, key=lambda path: (path[0] == paths[0][0], shared[tuple(path[:2])]), default=[""]
    )


def _yelp_root(paths: list[list[str]]) -> list[str]:
    tags = sorted(path[0] for path in paths)
    return ([root for root in vocabulary.YELP_ROOTS if root in tags] or tags or [""])[:1]


def _useful_level(paths: list[list[str]], codes: np.ndarray, index: pd.Index) -> pd.Series:
    """The root of each path or, if nearly all share one root, the level below it."""
    roots = pd.array([path[0] for path in paths], "str").take(codes)
    shares = pd.Series(roots[roots != ""]).value_counts(normalize=True)
    depth = 2 if shares.max() >= NEARLY_ALL else 1
    return pd.Series(pd.array([path[:depth][-1] for path in paths], "str").take(codes), index)
