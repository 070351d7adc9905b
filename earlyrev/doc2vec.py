"""What gensim's doc2vec lacks: a bound on its cost, and repeatable inference.

Its `infer_vector` cannot take a second, known tag, and differs from call to call.
"""

from typing import Any

import numpy as np
import pandas as pd

from earlyrev.compiling import compiled

MOST_TITLES = 15_000  # gensim takes about a second for three thousand


def corpus(
    products: pd.DataFrame | None, seed: int, first: np.ndarray | None = None
) -> tuple[pd.DataFrame | None, list[str]]:
    """The products to learn from, and a sentence if they are a sample.

    The product codes that `first` marks are drawn before any others.
    """
    if products is None or len(titled := products.index[products["title"] != ""]) <= MOST_TITLES:
        return products, []
    lots = np.random.default_rng(seed).random(len(titled))
    drawn = titled[np.argsort(lots if first is None else lots - first[titled])[:MOST_TITLES]]
    kept = drawn.union(products["category"].drop_duplicates().index)  # so that none is unknown
    size = f"{MOST_TITLES:,} of the {len(titled):,} titles"
    return products.loc[kept], [f"MERM's doc2vec learns from a seeded sample of {size}."]


def infer(model: Any, words: tuple[str, ...], label: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Fit a tag from zero, beside the frozen tag `label`, in one pass at each of `rates`.

    `model` must have mean pooling and a word tree (hierarchical softmax).
    """
    vocabulary = model.wv
    known = [word for word in words if word in vocabulary]
    if not known:
        return np.zeros(len(label))
    paths = [vocabulary.get_vecattr(word, "point") for word in known]
    turns = 1.0 - np.concatenate([vocabulary.get_vecattr(word, "code") for word in known])
    ends, nodes = np.cumsum([0, *map(len, paths)]), model.syn1[np.concatenate(paths)]
    return _descend(
        vocabulary[known], label.astype(np.float32), nodes, turns, ends, model.window, rates
    )


@compiled(fastmath=True)
def _descend(
    words: np.ndarray,
    label: np.ndarray,
    nodes: np.ndarray,
    turns: np.ndarray,
    ends: np.ndarray,
    window: int,
    rates: np.ndarray,
) -> np.ndarray:
    """Word i's path through the tree is ``nodes[ends[i]:ends[i + 1]]``, where it makes `turns`."""
    contexts, pooled = np.empty_like(words), np.empty(len(words))
    for at in range(len(words)):
        around = words[max(at - window, 0) : at + 1 + window]
        contexts[at], pooled[at] = label + around.sum(axis=0) - words[at], len(around) + 1
    text, hidden = np.zeros_like(label), np.zeros_like(label)
    for rate in rates:
        for at in range(len(words)):
            np.add(contexts[at], text, hidden)
            for node in range(ends[at], ends[at + 1]):
                odds = np.float32(0)
                for d in range(len(text)):
                    odds += nodes[node, d] * hidden[d]
                step = np.float32(rate * (turns[node] - 1 / (1 + np.exp(-odds / pooled[at]))))
                for d in range(len(text)):
                    text[d] += step * nodes[node, d]
    return text
