"""Affinity intensity curves (Section 2, Fig. 4a)."""

import numpy as np
import pandas as pd

from earlyrev.affinity.panel import Panel
from earlyrev.compiling import compiled


def intensity(panel: Panel, products: np.ndarray) -> np.ndarray:
    r"""One row :math:`\alpha_i(t)` for each of `products`: its share of its ratings in each slot.

    A row starts at the product's first slot. All are as long as the panel, with zeros for the
    ages that a product has not reached.
    """
    counts = panel.counts
    return _shares(counts.indptr, counts.indices, counts.data, np.asarray(products), panel.n_slots)


def example_curves(panel: Panel, ages: int = 30) -> pd.DataFrame:
    """Fig. 4a: `intensity` by `age` for five products, of three categories if there are three.

    They are the most rated of their categories, and never picked for their shape.
    """
    products = panel.products.iloc[panel.most_rated()]
    category = pd.factorize(products["category"])[0]
    place = products.groupby(category).cumcount().to_numpy()
    chosen = products.iloc[np.lexsort((category, place >= 2))[:5]]
    numbers = chosen.index.to_numpy()
    tables = []
    for title, row, curve in zip(
        panel.titles(numbers), chosen.itertuples(), intensity(panel, numbers), strict=True
    ):
        lived = curve[: min(ages, panel.n_slots - row.first_slot)]
        names = {"product": row.product, "title": title, "category": row.category}
        tables.append(pd.DataFrame(names | {"age": np.arange(len(lived)), "intensity": lived}))
    return pd.concat(tables, ignore_index=True)


@compiled()
def _shares(
    indptr: np.ndarray, slots: np.ndarray, counts: np.ndarray, products: np.ndarray, length: int
) -> np.ndarray:
    curves = np.zeros((len(products), length))
    for row, product in enumerate(products):
        begin, end = indptr[product], indptr[product + 1]
        total, first = counts[begin:end].sum(), slots[begin]
        for cell in range(begin, end):
            curves[row, slots[cell] - first] = counts[cell] / total
    return curves
