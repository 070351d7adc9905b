"""A category as it was typed, and as the log spells it."""

from collections import defaultdict
from difflib import get_close_matches

import pandas as pd


class Spellings:
    """The categories of some products, found whatever their case and outer spaces."""

    def __init__(self, products: pd.DataFrame) -> None:
        self.names = [name for name in products["category"].value_counts().index if name]
        self._folded = defaultdict(list)
        for name in self.names:
            self._folded[name.casefold()].append(name)

    def of(self, typed: str) -> tuple[str, ...]:
        """Every spelling of `typed`: an exact one first, then the commonest. Empty if unseen."""
        return tuple(sorted(self._folded.get(typed.strip().casefold(), ()), key=typed.__ne__))

    def near(self, typed: str) -> list[str]:
        """What may have been meant, or else the commonest categories."""
        return get_close_matches(typed, self.names) or self.names[:8]
