"""What a user's past says about a new product, using only reviews from before its launch day."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.spelling import Spellings, product_labels, tokens
from earlyrev.reviewers.rankers.base import Launch
from earlyrev.reviewers.stages import BOUNDS, earlier_reviews

HALF_LIVES = np.array([5, 20, 80, 320, np.inf])
KINDS = ("reviews", "days", "early", "fresh", "category", "category early", "title")
EXTRAS = ("since last", "since first", "best title", "category share")
NAMES = (*(f"{kind} {life:g}" for kind in KINDS for life in HALF_LIVES), *EXTRAS)
LATEST = 1000
"""Only this many of a user's latest reviews are read, so that no user costs more than that."""
MIN_REVIEWS = 5
"""A review counts as early only once its product has this many."""
NEVER = np.iinfo(np.int32).max


class Timelines(NamedTuple):
    """Reviews sorted by user and day. User code u has the rows ``rows[u]:rows[u + 1]``."""

    rows: np.ndarray
    day: np.ndarray
    product: np.ndarray
    fresh: np.ndarray
    early_since: np.ndarray


class Category(NamedTuple):
    """The `products` with a label. Of their reviews' `days`, the first i weigh ``reviews[i]``."""

    products: np.ndarray
    weights: np.ndarray
    days: np.ndarray
    reviews: np.ndarray


class Past:
    """A log, indexed so that any user's signals can be read off as they stood on any day."""

    def __init__(self, log: ReviewLog) -> None:
        self.log = log
        product, day, offsets = log["product"], log["day"], log.offsets()
        earlier = earlier_reviews(log)
        # A review is early from the day that enough others have followed it, and then for good.
        needed = np.maximum(np.floor(earlier / BOUNDS[0] + 1e-9).astype(int), MIN_REVIEWS - 1)
        decider = offsets[product] + needed
        reached = decider < offsets[product + 1]
        early_since = np.where(reached, day[np.where(reached, decider, 0)], NEVER)
        order = np.lexsort((day, log["user"]))
        columns = day, product, 1 / (1 + earlier), early_since
        rows = np.append(0, log.count("user").cumsum())
        self.timelines = Timelines(rows, *(column[order] for column in columns))

        reviewed = np.flatnonzero(np.diff(offsets))
        launched = day[offsets[reviewed]]
        by_launch = np.argsort(launched, kind="stable")
        self._products, self._launch_days = reviewed[by_launch], launched[by_launch]
        self._index_titles(log.products["title"].iloc[self._products].tolist())
        by_day = np.argsort(day, kind="stable")
        self.days, self.authors = day[by_day], log["user"][by_day]
        self.spellings = Spellings(log.products.iloc[reviewed])
        self._reviewed, self._offsets = reviewed, offsets
        self._categories: dict[str, Category] = {}
        self._decay = 0.5 ** (np.arange(log.window[1] - log.window[0] + 2)[:, None] / HALF_LIVES)

    def signals(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        """A row for each user and a column for each of `NAMES`.

        Each kind of review is counted with five half-lives, in days. "days" counts a day once,
        "fresh" weights a review by 1 / its place on the product, and "title" by the likeness of
        that product's title to the new one.
        """
        in_category, likeness = self.in_category(launch), self.likeness(launch)
        table = _scan(self.timelines, users, launch.day, in_category, likeness, self._decay)
        category = self._category(launch.category)
        own = category.reviews[np.searchsorted(category.days, np.int32(launch.day))]
        table[:, -1] = own / max(self.reviews_before(launch.day), 1)
        return table

    def in_category(self, launch: Launch) -> np.ndarray:
        """For each product code, how far it belongs to the launch's category, from 0 to 1."""
        category = self._category(launch.category)
        weights = np.zeros(len(self.log.products), np.float32)
        weights[category.products] = category.weights
        return weights

    def reviews_before(self, day: int) -> int:
        """How many of `days` and `authors` lie before `day`."""
        return int(np.searchsorted(self.days, np.int32(day)))

    def likeness(self, launch: Launch) -> np.ndarray:
        """For each product code, the words that its title shares with the new one, by rarity.

        Rarity is the inverse document frequency among the products launched by then.
        """
        known = np.searchsorted(self._launch_days, np.int32(launch.day))
        likeness = np.zeros(len(self.log.products), np.float32)
        words = sorted(set(tokens(launch.title)))
        for word in words:
            places = self._with_word.get(word, np.empty(0, int))
            places = places[: np.searchsorted(places, known)]
            rarity = np.log((known + 1) / (len(places) + 1)) / np.log(known + 2)
            likeness[self._products[places]] += rarity**4 / np.sqrt(
                self._words[places] * len(words)
            )
        return likeness

    def _category(self, name: str) -> Category:
        """A product belongs wholly to its main category, and by 1 / n to another of n labels."""
        if name not in self._categories:
            codes = self._reviewed[self.spellings.carrying(name)]
            described = self.log.products[["category", "categories"]].iloc[codes].to_numpy()
            weights = np.array(
                [
                    1 if main == name else 1 / len(product_labels(main, rest))
                    for main, rest in described
                ]
            )
            ends = self._offsets[codes + 1]
            sizes = ends - self._offsets[codes]
            days = self.log["day"][np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)]
            by_day = np.argsort(days, kind="stable")
            reviews = np.append(0, weights.repeat(sizes)[by_day].cumsum())
            self._categories[name] = Category(codes, weights, days[by_day], reviews)
        return self._categories[name]

    def _index_titles(self, titles: list[str]) -> None:
        places, self._words = defaultdict(list), np.ones(len(titles))
        for place, title in enumerate(titles):
            words = set(tokens(title))
            self._words[place] = len(words)
            for word in words:
                places[word].append(place)
        self._with_word = {word: np.array(found) for word, found in places.items()}


@compiled()
def _scan(
    past: Timelines,
    users: np.ndarray,
    today: int,
    in_category: np.ndarray,
    likeness: np.ndarray,
    decay: np.ndarray,
) -> np.ndarray:
    table = np.zeros((len(users), len(NAMES)), np.float32)
    lives = len(HALF_LIVES)
    sums, weights = np.empty((len(KINDS), lives)), np.empty(len(KINDS))
    for i, user in enumerate(users):
        first = past.rows[user]
        end = first + np.searchsorted(past.day[first : past.rows[user + 1]], today)
        if end == first:
            continue
        sums[:], best = 0.0, 0.0
        for row in range(max(first, end - LATEST), end):
            early, same = past.early_since[row] < today, in_category[past.product[row]]
            alike = likeness[past.product[row]]
            best = max(best, alike)
            weights[0], weights[1] = 1.0, row == first or past.day[row] != past.day[row - 1]
            weights[2], weights[3] = early, past.fresh[row]
            weights[4], weights[5], weights[6] = same, same * past.fresh[row], alike
            age = min(today - past.day[row], len(decay) - 1)
            for kind in range(len(KINDS)):
                for life in range(lives):
                    sums[kind, life] += weights[kind] * decay[age, life]
        table[i, : sums.size] = sums.ravel()
        table[i, -4], table[i, -3] = today - past.day[end - 1], today - past.day[first]
        table[i, -2] = best
    return table
