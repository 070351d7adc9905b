"""Section 5.2.2: labelled doc2vec, a vector for a product that has no reviews yet."""

import zlib
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from earlyrev.doc2vec import corpus, infer
from earlyrev.errors import EarlyrevError
from earlyrev.logs.spelling import tokens
from earlyrev.parallel import Once

EPOCHS = 40
WINDOW = 5
RATES = (0.05, 0.0001)  # at the start and at the end
SCHEDULE = np.linspace(*RATES, EPOCHS)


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
        text = tags[tag] if tag in tags else infer(self.model, words, label, SCHEDULE)
        halves = [half / (np.linalg.norm(half) or 1) for half in (text, label)]
        return np.concatenate(halves, dtype=np.float32)


class Titles:
    """The titles that doc2vec may learn from. Each size of model is trained once, on first use.

    Without `products`, every product gets the same vector. With `shared`, each one starts with 1.
    It learns from the `corpus` with the codes `learnt_from`, and infers any other title.
    """

    def __init__(
        self,
        products: pd.DataFrame | None,
        seed: int = 0,
        shared: bool = False,
        first: np.ndarray | None = None,
    ) -> None:
        self._seed, self._shared, self._once = seed, shared, Once()
        self._products, self.samples = corpus(products, seed, first)
        self.learnt_from = np.array([] if self._products is None else self._products.index)

    def encoder(self, dimensions: int) -> Callable[[str, str], np.ndarray]:
        """The function from a title and a category to :math:`v_p`, of size :math:`2L`."""
        if self._products is None:
            constant = np.full(dimensions, np.sqrt(2 / dimensions), np.float32)
            return lambda title, category: constant
        model = partial(LabelledDoc2Vec, self._products, dimensions, self._seed)
        encode = self._once(dimensions, lambda: cache(model().vector))
        if self._shared:
            return lambda title, category: np.append(np.float32(1), encode(title, category)[1:])
        return encode


def _title_tag(words: tuple[str, ...], category: str) -> str:
    return f"title {' '.join(words)}/{category}"


def _category_tag(category: str) -> str:
    return f"category {category}"
