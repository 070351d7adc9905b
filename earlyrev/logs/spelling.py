"""How products are found by their text: the words of a title, and the labels of categories."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache

import numpy as np
import pandas as pd

SEPARATOR = "|"
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
# Thai and Lao, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = re.compile(
    r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    r"\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]+)"
)


def tokens(title: str) -> tuple[str, ...]:
    """A title's words, in lower case. A script without spaces gives each pair of characters."""
    if title.isascii():
        return tuple(_ASCII_WORD.findall(title.lower()))
    found: list[str] = []
    for word in _word().findall(title.lower()):
        for place, run in enumerate(_UNSPACED.split(word)):
            if place % 2:
                found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
            elif run:
                found.append(run)
    return tuple(found)


@cache
def _word() -> re.Pattern[str]:
    r"""`\w` alone would cut a Hindi word at each vowel sign."""
    # Variation selectors are marks too, but only choose how a character is drawn.
    points = (*range(0x300, 0xFE00), *range(0xFE10, 0x1F000))
    marks = "".join(c for c in map(chr, points) if unicodedata.category(c) in ("Mn", "Mc"))
    return re.compile(rf"\w[\w{marks}]*")


def labels(*joined: str) -> list[str]:
    """The labels in some products' `categories`, once each."""
    return [name for name in dict.fromkeys(SEPARATOR.join(joined).split(SEPARATOR)) if name]


def product_labels(category: str, categories: str) -> list[str]:
    """All that one product carries. Its `category` is a label even if it holds the separator."""
    found = labels(categories)
    return [category, *found] if category and category not in found else found


class Spellings:
    """Every label of some products, found whatever its case and outer spaces."""

    def __init__(self, products: pd.DataFrame) -> None:
        self._rows: dict[str, list[np.ndarray]] = defaultdict(list)
        for alike, rows in products.groupby(["category", "categories"]).indices.items():
            for name in product_labels(*alike):
                self._rows[name].append(rows)
        sizes = {name: sum(map(len, rows)) for name, rows in self._rows.items()}
        self.names = sorted(sizes, key=lambda name: (-sizes[name], name))
        self._folded = defaultdict(list)
        for name in self.names:
            self._folded[name.casefold()].append(name)

    def of(self, typed: str) -> tuple[str, ...]:
        """Every spelling of `typed`: an exact one first, then the commonest. Empty if unseen."""
        return tuple(sorted(self._folded.get(typed.strip().casefold(), ()), key=typed.__ne__))

    def near(self, typed: str) -> list[str]:
        """What may have been meant, or else the commonest categories."""
        folded = typed.strip().casefold()
        close = (
            get_close_matches(folded, self._folded)
            or [name for name in self._folded if folded in name][:3]
        )
        return [self._folded[name][0] for name in close] or self.names[:8]

    def carrying(self, *names: str) -> np.ndarray:
        """The rows of the products that have any of these labels, exactly as spelt, in order."""
        rows = [part for name in names for part in self._rows.get(name, ())]
        return np.unique(np.concatenate([np.empty(0, int), *rows]))
