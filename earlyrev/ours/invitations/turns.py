"""Several products' lists from one pool of users, under exclusions and a limit for each user."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from earlyrev import progress
from earlyrev.logs.launches import Launch

Ranking = Callable[[Launch, int], tuple[np.ndarray, np.ndarray]]
"""So many of the best users for a product, or all if there are fewer, and their scores."""
DEEPER = 4


def picks(
    ranking: Ranking, asked: list[Launch], k: int, excluded: set[int], most: int | None
) -> list[dict[int, float]]:
    """Each product's users and their scores. Products take turns, one place at a time."""
    ranked = lru_cache(64)(ranking)

    def queue(launch: Launch) -> Iterator[tuple[int, float]]:
        done, depth = 0, DEEPER * k
        while True:
            users, scores = ranked(launch, depth)
            yield from zip(map(int, users[done:]), scores[done:], strict=True)
            if len(users) < depth:
                return
            done, depth = depth, DEEPER * depth

    turns: list[tuple[Iterator, dict[int, float]]] = [(queue(launch), {}) for launch in asked]
    lists = Counter[int]()
    for place in range(k):
        for waiting, chosen in turns if place else progress.track(turns, "Products"):
            for user, score in waiting:
                if user not in excluded and lists[user] != most:
                    chosen[user], lists[user] = score, lists[user] + 1
                    break
        if all(len(chosen) <= place for _, chosen in turns):
            break
    return [chosen for _, chosen in turns]
