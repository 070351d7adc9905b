"""Review text, reduced as it streams past to a length, a hash and a bag of words on disk."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from earlyrev.compiling import compiled

WORD_BITS = 22  # Words are hashed into 2**22 slots, so no vocabulary is kept.
MIN_REVIEWS_PER_WORD = 2
STOP_WORDS = """a about above after again all also am an and any are as at be because been before
    being below between both but by can cant could did didnt do does doesnt doing dont down during
    each few for from further had has have having he her here hers him his how i if im in into is
    isnt it its ive just me more most my no nor not now of off on once only or other our ours out
    over own same she should so some such than that thats the their theirs them then there these
    they this those through to too under until up us very was wasnt we were what when where which
    while who whom why will with would you your youre yours"""

# Each byte in lower case if it belongs to a word, and 0 if it ends one.
_LETTERS = np.array(
    [b if b > 127 else ord(chr(b).lower()) * chr(b).isalnum() for b in range(256)], np.uint8
)
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def normalised(column: str) -> str:
    """SQL that leaves only what a tokeniser of bytes can handle. Plain ASCII passes as it is."""
    text = f"{column}::VARCHAR"
    noise = r"</?[a-z][^<>]{0,200}>|&#?\w+;|[^\x00-\x7f\pL\pN\pM]"
    lower = f"replace(replace(lower(nfc_normalize({text})), '\u2019', ''''), '&#39;', '''')"
    return f"""CASE WHEN strlen({text}) > length({text}) OR contains({text}, '&')
        OR contains({text}, '<') THEN regexp_replace({lower}, '{noise}', ' ', 'g')
        ELSE coalesce({text}, '') END"""


class Bags:
    """The words of every review, in the order read, kept in a scratch file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sizes = [np.zeros(1, np.int32)]
        self._is_stop = np.zeros(1 << WORD_BITS, np.bool_)
        self._is_stop[self._tokenise(pa.array([STOP_WORDS]))[0]] = True

    def _tokenise(self, texts: pa.Array) -> tuple[np.ndarray, ...]:
        _, offsets, content = texts.cast(pa.large_string()).buffers()
        starts = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
        return _tokenise(np.frombuffer(content, np.uint8), starts, self._is_stop)

    def add(self, texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """Store a batch of texts, and return their lengths in words and their hashes."""
        words, sizes, lengths, hashes = self._tokenise(texts)
        with self._path.open("ab") as file:
            words.tofile(file)
        self._sizes.append(sizes)
        return lengths, hashes

    def similarity(self, reviews: pd.DataFrame, bag: np.ndarray) -> np.ndarray:
        """Each review's mean TF-IDF cosine with its author's other reviews.

        `reviews` is sorted as in a log, and `bag` is each one's place in the order read.
        Duplicates and reviews with no word left take no part, and get NaN.
        """
        first = reviews.loc[~reviews.duplicated(["user", "product"]), ["user", "day", "text_hash"]]
        counted = first[(first["text_hash"] != 0) & ~first.duplicated()]
        by_user = counted["user"].sort_values(kind="stable")
        rows = by_user.index.to_numpy()
        starts = np.cumsum(np.concatenate(self._sizes), dtype=np.int64)
        similarity = np.full(len(reviews), np.nan, np.float32)
        if starts[-1]:
            words = np.asarray(np.memmap(self._path, np.uint32, "r"))
            number, idf = _vocabulary(words, starts, np.sort(bag[rows]))
            edges = np.flatnonzero(np.diff(by_user.to_numpy(), prepend=-1, append=-1))
            means, half = np.full(len(rows), np.nan, np.float32), len(edges) // 2
            fill = partial(_mean_cosines, words, starts, number, idf, bag[rows], means=means)
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(fill, (edges[: half + 1], edges[half:])))
            similarity[rows] = means
        return similarity


@compiled()
def _tokenise(
    content: np.ndarray, starts: np.ndarray, is_stop: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n = len(starts) - 1
    words = np.empty(len(content) // 2 + n + 1, np.uint32)
    sizes, lengths, hashes = np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int64)
    kept = 0
    for row in range(n):
        text = content[starts[row] : starts[row + 1]]
        word, whole, length, first = _FNV_START, _FNV_START, 0, kept
        for at in range(len(text) + 1):
            byte = text[at] if at < len(text) else np.uint8(0)
            if _LETTERS[byte]:
                word = (word ^ np.uint64(_LETTERS[byte])) * _FNV_PRIME
            elif word != _FNV_START and byte != 39:  # An apostrophe does not end a word.
                slot = (word * _MIX) >> np.uint64(64 - WORD_BITS)
                words[kept] = slot
                kept += not is_stop[slot]
                whole = (whole ^ word ^ (whole >> np.uint64(32))) * _MIX
                word, length = _FNV_START, length + 1
        sizes[row], lengths[row] = kept - first, length
        hashes[row] = np.int64(whole >> np.uint64(1)) | 1 if length else 0
    return words[:kept], sizes, lengths, hashes


@compiled()
def _vocabulary(
    words: np.ndarray, starts: np.ndarray, bags: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A small number for each slot, and each number's IDF. All rare words share 0, of weight 0.

    The IDF is scikit-learn's, ln((1 + N) / (1 + df)) + 1. Small numbers keep the sums in cache.
    """
    seen = np.zeros((1 << WORD_BITS, 2), np.int32)  # In how many bags, and in which one last.
    for bag in bags:
        for word in words[starts[bag] : starts[bag + 1]]:
            seen[word, 0] += seen[word, 1] != bag + 1
            seen[word, 1] = bag + 1
    common = np.flatnonzero(seen[:, 0] >= MIN_REVIEWS_PER_WORD)
    number, idf = np.zeros(len(seen), np.uint32), np.zeros(len(common) + 1, np.float32)
    for place, word in enumerate(common, 1):
        number[word], idf[place] = place, np.log((1 + len(bags)) / (1 + seen[word, 0])) + 1
    return number, idf


@compiled()
def _mean_cosines(
    words: np.ndarray,
    starts: np.ndarray,
    number: np.ndarray,
    idf: np.ndarray,
    bags: np.ndarray,
    edges: np.ndarray,
    means: np.ndarray,
) -> None:
    """With S the sum of a user's n unit vectors, the mean for vector v is (v.S - 1) / (n - 1)."""
    total, vector = np.zeros(len(idf)), np.zeros(len(idf), np.float32)
    for user in range(len(edges) - 1):
        own = bags[edges[user] : edges[user + 1]]
        if len(own) < 2:
            continue
        texts = [number[words[starts[bag] : starts[bag + 1]]] for bag in own]
        norms = np.zeros(len(own))
        for i, text in enumerate(texts):
            square = 0.0
            for word in text:
                square += (2.0 * vector[word] + 1) * idf[word] * idf[word]  # (k + 1)^2 - k^2
                vector[word] += 1
            norms[i] = np.sqrt(square)
            scale = 1 / norms[i] if square else 0.0
            for word in text:
                total[word] += idf[word] * scale
                vector[word] = 0
        n = np.count_nonzero(norms)
        for i, text in enumerate(texts):
            if norms[i] and n > 1:
                dot = 0.0
                for word in text:
                    dot += idf[word] * total[word]
                means[edges[user] + i] = min(max((dot / norms[i] - 1) / (n - 1), 0.0), 1.0)
        for text in texts:
            for word in text:
                total[word] = 0
