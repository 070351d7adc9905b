"""Section 5.2.2: labelled doc2vec, a vector for a product that has no reviews yet."""

import zlib
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from earlyrev.compiling import compiled
from earlyrev.errors import EarlyrevError
from earlyrev.logs.spelling import tokens
from earlyrev.parallel import Once

EPOCHS = 40
WINDOW = 5
MOST_TITLES = 15_000  # doc2vec takes about a second for three thousand
RATES = (0.05, 0.0001)  # at the start and at the end


class LabelledDoc2Vec:
    r"""Predict each word of a title from its neighbours, a title tag and a category tag.

    The product's vector :math:`v_p` joins the two tags' vectors, each scaled to unit length.
    `products` has the columns `title` and `category`; `dimensions` is the paper's :math:`2L`.
    """

    def __init__(self, products: pd.DataFrame, dimensions: int = 200, seed: int = 0) -> None:
        from gensim.models.doc2vec import Doc2Vec, TaggedDocument

        if dimensions < 2 or dimensions % 2:
            raise EarlyrevError("The product vector has two equal halves: give an even size.")
        self.half, self.seed = dimensions // 2, seed
        labelled = set(zip(map(tokens, products["title"]), products["category"], strict=True))
        self.categories = {category for _, category in labelled}
        documents = [
            TaggedDocument(list(words), [_title_tag(words, category), _category_tag(category)])
            for words, category in sorted(labelled)
            if words
        ]
        self.model = Doc2Vec(
            dm=1,
            dm_mean=1,
            vector_size=self.half,
            window=WINDOW,
            shrink_windows=False,
            hs=1,  # a softmax over the vocabulary, as in the paper, in its hierarchical form
            negative=0,
            min_count=1,  # titles are short: every word counts
            sample=0,
            alpha=RATES[0],
            min_alpha=RATES[1],
            epochs=EPOCHS,
            workers=1,  # more would make the result depend on thread timing
            seed=seed,
        )
        # With one word there is nothing to predict, and gensim's word tree cannot be built.
        if len({word for document in documents for word in document.words}) > 1:
            np.random.default_rng(seed).shuffle(documents)
            self.model.build_vocab(documents)
            self.model.train(documents, total_examples=len(documents), epochs=EPOCHS)

    def vector(self, title: str, category: str) -> np.ndarray:
        """:math:`v_p`. The half for a missing title or an unknown category is zero."""
        words, tags = tokens(title), self.model.dv
        if _category_tag(category) in tags:
            label = tags[_category_tag(category)]
        elif category in self.categories:
            # No title taught this tag anything, so it stays as it began: a small random vector.
            rng = np.random.default_rng([self.seed, zlib.crc32(category.encode())])
            label = rng.uniform(-1, 1, self.half) / self.half
        else:
            label = np.zeros(self.half)
        tag = _title_tag(words, category)
        text = tags[tag] if tag in tags else self.infer(words, label)
        halves = [half / (np.linalg.norm(half) or 1) for half in (text, label)]
        return np.concatenate(halves, dtype=np.float32)

    def infer(self, words: tuple[str, ...], label: np.ndarray) -> np.ndarray:
        """Fit a title tag with everything else frozen, starting from zero.

        gensim's `infer_vector` cannot take the category tag and differs from call to call.
        """
        vocabulary = self.model.wv
        known = [word for word in words if word in vocabulary]
        if not known:
            return np.zeros(self.half)
        paths = [vocabulary.get_vecattr(word, "point") for word in known]
        turns = 1.0 - np.concatenate([vocabulary.get_vecattr(word, "code") for word in known])
        ends = np.cumsum([0, *map(len, paths)])
        nodes = self.model.syn1[np.concatenate(paths)]
        return _descend(vocabulary[known], label.astype(np.float32), nodes, turns, ends)


@compiled(fastmath=True)
def _descend(
    words: np.ndarray, label: np.ndarray, nodes: np.ndarray, turns: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Word i's path through the tree is ``nodes[ends[i]:ends[i + 1]]``, where it makes `turns`."""
    contexts, pooled = np.empty_like(words), np.empty(len(words))
    for at in range(len(words)):
        around = words[max(at - WINDOW, 0) : at + 1 + WINDOW]
        contexts[at], pooled[at] = label + around.sum(axis=0) - words[at], len(around) + 1
    text, hidden = np.zeros_like(label), np.zeros_like(label)
    for rate in np.linspace(RATES[0], RATES[1], EPOCHS):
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


class Titles:
    """The titles that doc2vec may learn from. Each size of model is trained once, on first use.

    Without `products`, every product gets the same vector. With `shared`, each one starts with 1.
    Of more than 15,000 titles it learns a seeded sample, in which the product codes that `first`
    marks come before others, and infers the rest.

    Attributes:
        learnt_from: The codes of the products that it learns from.
        samples: A sentence on the sample, if there is one.
    """

    def __init__(
        self,
        products: pd.DataFrame | None,
        seed: int = 0,
        shared: bool = False,
        first: np.ndarray | None = None,
    ) -> None:
        self._seed, self._shared, self._once = seed, shared, Once()
        self.samples: list[str] = []
        if (
            products is not None
            and len(titled := products.index[products["title"] != ""]) > MOST_TITLES
        ):
            lots = np.random.default_rng(seed).random(len(titled))
            drawn = titled[
                np.argsort(lots if first is None else lots - first[titled])[:MOST_TITLES]
            ]
            # One product of each category, so that none is unknown.
            products = products.loc[drawn.union(products["category"].drop_duplicates().index)]
            self.samples = [
                f"MERM's doc2vec learns from a seeded sample of {MOST_TITLES:,} "
                f"of the {len(titled):,} titles."
            ]
        self._products = products
        self.learnt_from = np.array([] if products is None else products.index)

    def encoder(self, dimensions: int) -> Callable[[str, str], np.ndarray]:
        """The function from a title and a category to :math:`v_p`, of size :math:`2L`."""
        if self._products is None:
            constant = np.full(dimensions, np.sqrt(2 / dimensions), np.float32)
            return lambda title, category: constant
        encode = self._once(
            dimensions,
            lambda: cache(LabelledDoc2Vec(self._products, dimensions, self._seed).vector),
        )
        if self._shared:
            return lambda title, category: np.append(np.float32(1), encode(title, category)[1:])
        return encode


def _title_tag(words: tuple[str, ...], category: str) -> str:
    return f"title {' '.join(words)}/{category}"


def _category_tag(category: str) -> str:
    return f"category {category}"
