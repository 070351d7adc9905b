"""Products that share their reviews, such as one kettle in three colours."""

import numpy as np
import pandas as pd


def parents(reviews: pd.DataFrame, wording: np.ndarray | None, families: np.ndarray) -> np.ndarray:
    """For each product code, the code of the variant that stands for it."""
    return np.arange(len(families))
