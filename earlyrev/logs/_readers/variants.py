"""Products that share their reviews, such as one kettle in three colours.

Min-hashes propose a few partners for each product, and each pair is then compared review by review.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from earlyrev.compiling import compiled


class Enough(NamedTuple):
    """How many reviews two variants share, at the least: in all, and as a part of each one's."""

    reviews: int
    of_smaller: float
    of_larger: float

    def met(self, shared: np.ndarray, smaller: np.ndarray, larger: np.ndarray) -> np.ndarray:
        """Which pairs share that much."""
        least = np.maximum(self.of_smaller * smaller, self.of_larger * larger)
        return shared >= np.maximum(least, self.reviews)

    def hashes(self) -> int:
        """How many min-hashes agree for all but about 1 in 100 of the pairs that barely qualify."""
        jaccard = 1 / (1 / self.of_smaller + 1 / self.of_larger - 1)
        return round(HASHES * jaccard - 2.2 * np.sqrt(HASHES * jaccard * (1 - jaccard)))


WORDED = Enough(3, 2 / 3, 1 / 2)
"""With the same texts on both, of which `reviews` must differ from one another."""
UNWORDED = (Enough(7, 0.9, 0.8), Enough(15, 0.85, 0.5))
"""Either will do. Sequels, and toys of one series, can share 6 ratings of 7, or 22 of 27."""
MIN_DAYS = 3  # Without text, one day's ratings may be a class's, or an import.
HASHES = 32
NEIGHBOURS = 3
BATCH = 1 << 16  # Rows that stay in the processor's cache for all the hashes.
FEW_ROWS = 50_000  # Python compares these in less time than numba takes to start.
_MIX = np.uint64(0x9E3779B97F4A7C15)


def parents(reviews: pd.DataFrame, wording: np.ndarray | None, families: np.ndarray) -> np.ndarray:
    """For each product code, the code of its family's most reviewed member, the first of equals.

    `reviews` is sorted as in a log, and `wording` is a hash of each one's text, 0 for none.
    Products with the same number in `families`, other than -1, are declared to be variants.
    """
    codes = np.arange(len(families))
    product = reviews["product"].to_numpy()
    offsets = np.searchsorted(product, np.arange(len(codes) + 1, dtype=product.dtype))
    links = np.vstack([_declared(families), _evident(reviews, wording, offsets)])
    if not len(links):
        return codes
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(codes),) * 2)
    family = csgraph.connected_components(graph, directed=False)[1]
    by_size = np.argsort(-np.diff(offsets), kind="stable")
    return by_size[np.unique(family[by_size], return_index=True)[1]][family]


def _declared(families: np.ndarray) -> np.ndarray:
    """Pairs that link each declared variant to the first of its family."""
    members = np.flatnonzero(families >= 0)
    _, first, family = np.unique(families[members], return_index=True, return_inverse=True)
    pairs = np.column_stack([members[first][family], members])
    return pairs[pairs[:, 0] != members]


def _evident(reviews: pd.DataFrame, wording: np.ndarray | None, offsets: np.ndarray) -> np.ndarray:
    """The pairs of products that share enough of their reviews."""
    user, day, rating = (reviews[column].to_numpy() for column in ("user", "day", "rating"))
    rules = UNWORDED if wording is None else (WORDED, *UNWORDED)
    sizes = np.diff(offsets)
    codes = np.flatnonzero(sizes >= min(rule.reviews for rule in rules))
    signatures = _signatures(user, day, rating, offsets, codes)
    pairs = codes[_candidates(signatures, min(rule.hashes() for rule in rules))]
    compare = _compare if sizes[pairs].sum() > FEW_ROWS else getattr(_compare, "py_func", _compare)
    texts = np.empty(0, np.int64) if wording is None else wording
    *counts, wordings, days = compare(pairs, offsets, user, day, rating, texts).T
    worded = WORDED.met(*counts) & (wordings >= WORDED.reviews)
    unworded = np.any([rule.met(*counts) for rule in UNWORDED], axis=0) & (days >= MIN_DAYS)
    return pairs[worded | unworded]


def _signatures(
    user: np.ndarray, day: np.ndarray, rating: np.ndarray, offsets: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    """The least hash of the reviews of each of `codes` (columns), under each function (rows)."""
    factors = np.random.default_rng(0).integers(1 << 32, size=HASHES, dtype=np.uint32) | 1
    signatures = np.empty((HASHES, len(codes)), np.uint32)
    firsts = np.flatnonzero(np.diff(offsets[codes] // BATCH, prepend=-1))
    for first, last in pairwise([*firsts, len(codes)]):
        batch = codes[first:last]
        rows = slice(offsets[batch[0]], offsets[batch[-1] + 1])
        key = np.zeros(rows.stop - rows.start, np.uint64)
        for part in (user[rows], day[rows], rating[rows].astype(np.float32).view(np.uint32)):
            key = (key ^ (key >> np.uint64(32)) ^ part.astype(np.uint64)) * _MIX
        short = (key >> np.uint64(32)).astype(np.uint32)
        # Every other stretch lies between two products of the batch.
        edges = np.column_stack([offsets[batch], offsets[batch + 1]]).ravel()[:-1] - rows.start
        for signature, factor in zip(signatures, factors, strict=True):
            signature[first:last] = np.minimum.reduceat(short * factor, edges)[::2]
    return signatures


def _candidates(signatures: np.ndarray, agreeing: int) -> np.ndarray:
    """Pairs of columns that agree in that many rows.

    Each meets only its nearest few in a row, so a family of thousands is a chain and not a square.
    """
    size, found = signatures.shape[1], np.empty(0, np.int64)
    for row, signature in enumerate(signatures):
        # The next hash brings variants together among all that one user rated on one day.
        both = signature.astype(np.uint64) << np.uint64(32) | signatures[(row + 1) % HASHES]
        order = np.argsort(both, kind="stable")
        ordered, pairs = signature[order], [found]
        for step in range(1, NEIGHBOURS + 1):
            at = np.flatnonzero(ordered[step:] == ordered[:-step])
            a, b = np.sort([order[at], order[at + step]], axis=0)
            alike = sum(hashes[a] == hashes[b] for hashes in signatures) >= agreeing
            pairs.append(a[alike] * size + b[alike])
        found = pd.unique(np.concatenate(pairs))
    return np.column_stack(np.divmod(found, size))


@compiled()
def _compare(
    pairs: np.ndarray,
    offsets: np.ndarray,
    user: np.ndarray,
    day: np.ndarray,
    rating: np.ndarray,
    wording: np.ndarray,
) -> np.ndarray:
    """For each pair: the reviews shared, the smaller's, the larger's, and shared texts and days."""
    counts = np.zeros((len(pairs), 5), np.int32)
    at, ends, sizes = np.zeros(2, np.int64), np.zeros(2, np.int64), np.zeros(2, np.int64)
    stars, texts = np.zeros(2), np.zeros(2, np.int64)
    for pair in range(len(pairs)):
        for side in range(2):
            at[side], ends[side] = offsets[pairs[pair, side]], offsets[pairs[pair, side] + 1]
        sizes[:], shared, days, last_day, wordings = 0, 0, 0, 0, {np.int64(0)}
        while at[0] < ends[0] or at[1] < ends[1]:
            row = at[0]
            if row == ends[0] or (
                at[1] < ends[1] and (day[at[1]], user[at[1]]) < (day[row], user[row])
            ):
                row = at[1]
            for side in range(2):
                # One user's rows of one day are one review, whatever their order.
                first, stars[side], texts[side] = at[side], -np.inf, 0
                while at[side] < ends[side] and (day[at[side]], user[at[side]]) == (
                    day[row],
                    user[row],
                ):
                    stars[side] = max(stars[side], rating[at[side]])
                    if len(wording) and wording[at[side]]:
                        texts[side] = max(texts[side] or wording[at[side]], wording[at[side]])
                    at[side] += 1
                sizes[side] += at[side] > first
            if stars[0] == stars[1] and (texts[0] == texts[1] or not (texts[0] and texts[1])):
                days += shared == 0 or day[row] != last_day
                shared, last_day = shared + 1, day[row]
                if texts[0] == texts[1] and len(wordings) <= WORDED.reviews:
                    wordings.add(texts[0])
        counts[pair] = shared, sizes.min(), sizes.max(), len(wordings) - 1, days
    return counts
