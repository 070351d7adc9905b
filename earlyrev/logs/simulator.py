"""A seeded marketplace whose truths are planted, so that a method can be seen to find them.

Products launch, draw a stream of reviews and fade. Who writes the reviews is drawn first; the
order in which those users arrive is then settled by their eagerness. No method is favoured:
eagerness has a part that one number describes and a part that depends on the category.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import expit

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.logs import simulator_words as words
from earlyrev.logs._readers.build import from_frame
from earlyrev.logs._readers.request import Request
from earlyrev.logs.days import to_day
from earlyrev.logs.log import ReviewLog

START = to_day("2020-01-06")  # a Monday
BATCH = 500_000
SPAM_RUN = 4


@dataclass(frozen=True)
class Effects:
    """The size of each planted effect. Zero removes it."""

    activity: float = 0.9
    """Spread of the users' log activity, which gives their counts a heavy tail."""
    loyalty: float = 0.3
    """Share of reviews that come from users who favour the product's category."""
    careers: float = 0.5
    """Share of reviews that come from users whose active years surround the launch."""
    eagerness: float = 0.8
    """Spread of the users' general tendency to come early."""
    taste: float = 0.8
    """Spread of their tendency to come early in one category and late in another."""
    category_size: float = 0.6
    """Spread of the categories' log sizes."""
    early_rating: float = 0.3
    """Stars added to an early review."""
    early_helpfulness: float = 0.4
    """Log odds added to a yes vote on an early review."""
    early_length: float = 0.25
    """Added to an early review's log length."""
    herding: float = 0.25
    """How much a product's quality speeds up its reviews."""
    persuasion: float = 0.25
    """How much helpful praise speeds them up and helpful complaints slow them down."""
    spam: float = 0.03
    """Share of users, and of reviews, that are spam."""
    launches: float = 1.0
    """Share of products that open with a spike. The others rise and fall as a bell."""
    bursts: float = 0.2
    """Share of a product's reviews that come in a later burst."""
    rating_lead: float = 1.2
    """Stars added to the reviews written two days before a burst."""
    category_pace: float = 0.9
    """Spread of the categories' log lifetimes, which makes their curves differ."""

    @classmethod
    def only(cls, **sizes: float) -> "Effects":
        """No effect but those named."""
        return cls(**{**{effect.name: 0.0 for effect in fields(cls)}, **sizes})


PLANTED = Effects()


class Shape(NamedTuple):
    """How reviews are spread over users and products."""

    reviews_a_user: float
    reviews_a_product: float
    activity: float  # what `Effects.activity` is multiplied by
    appeal: float  # the spread of the products' log sizes
    raw: bool  # whether every user and product has a review, and every title is a product's own


SHAPES = {"dense": Shape(25, 60, 1, 0.7, False), "sparse": Shape(1 / 0.6, 10, 1.9, 1.5, True)}


class Marketplace:
    """The planted truth, from which reviews are drawn.

    Attributes:
        user_ids: The users' ids. The arrays below follow their order.
        eagerness: Each user's general tendency to come early.
        taste: What is added to it in each category.
        is_spammer: Who the spammers are.
    """

    def __init__(
        self,
        reviews: int = 40_000,
        *,
        users: int | None = None,
        products: int | None = None,
        weeks: int = 156,
        effects: Effects = PLANTED,
        text: bool = True,
        seed: int = 0,
        shape: str = "dense",
    ) -> None:
        if shape not in SHAPES:
            raise EarlyrevError(f"There is no `shape` {shape!r}. Choose from {', '.join(SHAPES)}.")
        kinds, self._shape = len(words.CATEGORIES), SHAPES[shape]
        n_users = users or max(int(reviews / self._shape.reviews_a_user), 2 * kinds)
        n_products = products or max(int(reviews / self._shape.reviews_a_product), kinds)
        if min(reviews, n_products, weeks) < 1 or n_users < kinds:
            raise EarlyrevError(f"A marketplace needs a review, a product and {kinds} users.")
        self.reviews, self.days, self.effects = reviews, 7 * weeks, effects
        self.text, self.seed = text, seed
        rng = np.random.default_rng(seed)

        self._honest = n_users
        n_all = n_users + int(np.ceil(effects.spam * n_users))
        self.user_ids = words.ids("u", rng.permutation(n_all))
        self.is_spammer = np.arange(n_all) >= n_users
        self.eagerness = effects.eagerness * rng.standard_normal(n_all, np.float32)
        self.taste = effects.taste * rng.standard_normal((n_all, kinds), np.float32)
        # User u favours category u % kinds, and is most active at u / n_users of the window.
        activity = np.exp(self._shape.activity * effects.activity * rng.standard_normal(n_users))
        self._pools = [np.cumsum(activity[kind::kinds]) for kind in range(kinds)]

        size = np.exp(effects.category_size * np.linspace(1, -1, kinds))
        self._category = rng.choice(kinds, n_products, p=size / size.sum())
        self._launch = rng.uniform(-0.05, 1, n_products) * self.days
        self._appeal = rng.lognormal(0, self._shape.appeal, n_products)
        self._quality, self._praise, self._complaint = rng.standard_normal((3, n_products))
        self._spiky = rng.random(n_products) < effects.launches
        # In a raw download, most products are still being reviewed when it ends.
        self._life = (2 * self.days if self._shape.raw else 24) * np.exp(
            effects.category_pace * np.linspace(-1, 1, kinds)[self._category]
            - effects.herding * self._quality
            - effects.persuasion * (self._praise - self._complaint)
            + 0.2 * rng.standard_normal(n_products)
        )
        self._burst = np.floor(self._launch + self._life * rng.uniform(1.5, 3, n_products))
        ids, titles = words.ids("p", rng.permutation(n_products)), words.titles(self._category, rng)
        self._debuts = rng.permutation(n_users if self._shape.raw else 0)
        self.products = pa.table(
            {
                "product": ids,
                "title": words.with_names(titles, rng) if self._shape.raw else titles,
                "category": pa.array(list(words.CATEGORIES)).take(self._category),
            }
        )

    def log(self) -> ReviewLog:
        """Draw the reviews and read them. No user is doubted, however busy."""
        reviews = pa.concat_tables(self._batches()).to_pandas(date_as_object=False)
        request = Request("Simulated marketplace", trusted=True)
        return ReviewLog(**vars(from_frame(reviews, self.products.to_pandas(), request)))

    def write(self, folder: str | Path) -> None:
        """Write reviews.parquet and products.parquet, a batch of products at a time."""
        folder = Path(folder)
        files = ("products.parquet", "reviews.parquet")
        for name in files:
            if (folder / name).exists():
                raise EarlyrevError(f"{folder / name} exists. Remove it or choose another `out`.")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            pq.write_table(self.products, Path(scratch, files[0]))
            batches = self._batches()
            first = next(batches)
            with pq.ParquetWriter(Path(scratch, files[1]), first.schema) as writer:
                writer.write_table(first)
                for batch in batches:
                    writer.write_table(batch)
            for name in files:
                Path(scratch, name).replace(folder / name)

    def _batches(self) -> Iterator[pa.Table]:
        count = min(-(-self.reviews // BATCH), len(self._launch))
        quotas = np.diff(np.linspace(0, self.reviews, count + 1).round().astype(int))
        groups = np.array_split(np.arange(len(self._launch)), count)
        debuts = np.array_split(self._debuts, count)
        for number in progress.track(range(count), "Simulating"):
            rng = np.random.default_rng([self.seed, number + 1])
            product, time = self._arrivals(groups[number], quotas[number], rng)
            yield self._reviews(product, time, self._authors(product, debuts[number], rng), rng)

    def _arrivals(
        self, products: np.ndarray, quota: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """`quota` (product, time) pairs inside the window, sorted."""
        share = self._appeal[products] / self._appeal[products].sum()
        product = products if self._shape.raw else products[:0]
        time = self._launch[product].clip(min=0)
        while len(product) < quota:
            new = rng.choice(products, quota + quota // 4 + 10, p=share)
            n = len(new)
            age = np.where(self._spiky[new], rng.exponential(1, n), 4 * rng.beta(4, 4, n))
            burst = self._burst[new] + np.where(rng.random(n) < 0.2, -2, rng.exponential(4, n))
            in_burst = rng.random(n) < self.effects.bursts
            when = np.where(in_burst, burst, self._launch[new] + age * self._life[new])
            seen = (when >= 0) & (when < self.days)
            product, time = np.append(product, new[seen]), np.append(time, when[seen])
        order = np.lexsort((time[:quota], product[:quota]))
        return product[order], time[order]

    def _authors(
        self, product: np.ndarray, debuts: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Draw each product's reviewers, and let the most eager take its first reviews.

        Each user in `debuts` gets one review beyond those that activity earns.
        """
        n, kinds, category = len(product), len(self._pools), self._category[product]
        pool = np.where(rng.random(n) < self.effects.loyalty, category, rng.integers(kinds, size=n))
        near_launch = (self._launch[product] / self.days + rng.normal(0, 0.06, n)) % 1
        position = np.where(rng.random(n) < self.effects.careers, near_launch, rng.random(n))
        user = np.empty(n, int)
        for kind, weights in enumerate(self._pools):
            rows = pool == kind
            user[rows] = kind + kinds * np.searchsorted(weights, position[rows] * weights[-1])
        if len(debuts):
            rows = rng.permutation(n)[: len(debuts)]
            user[rows[np.argsort(position[rows])]] = np.sort(debuts[:n])
        haste = self.eagerness[user] + self.taste[user, category] + rng.standard_normal(n)
        return user[np.lexsort((-haste, product))]

    def _reviews(
        self, product: np.ndarray, time: np.ndarray, user: np.ndarray, rng: np.random.Generator
    ) -> pa.Table:
        n, planted, day = len(product), self.effects, time.astype(np.int32)
        _, first, size = np.unique(product, return_index=True, return_counts=True)
        early = (np.arange(n) - first.repeat(size)) / size.repeat(size) < 0.16
        stars = (
            3.5
            + 0.7 * self._quality[product]
            + planted.early_rating * early
            + planted.rating_lead * (day == self._burst[product] - 2)
        )
        rating = np.clip(np.round(rng.normal(stars, 0.9)), 1, 5)

        # A spammer takes over a run of reviews in one category, and posts them on one day.
        runs = int(planted.spam * n / SPAM_RUN)
        starts = SPAM_RUN * rng.choice(n // SPAM_RUN, runs, replace=False)
        spam = np.lexsort((day, self._category[product]))[starts[:, None] + np.arange(SPAM_RUN)]
        if runs:
            spammer = rng.integers(self._honest, len(self.is_spammer), size=(runs, 1))
            user[spam], rating[spam] = spammer, np.where(spammer % 3, 5, 1)
            day[spam] = day[spam].max(axis=1, keepdims=True)

        odds = (
            0.6
            + planted.early_helpfulness * early
            + np.where(rating >= 4, self._praise[product], 0)
            + np.where(rating <= 2, self._complaint[product], 0)
        )
        # Votes pile up while a review is on display, whatever its worth.
        votes = rng.poisson(0.5 + 6 * (self.days - day) / self.days)
        columns = {
            "user": self.user_ids.take(user),
            "product": self.products["product"].chunk(0).take(product),
            "rating": rating.astype(np.float32),
            "time": pa.array(day + np.int32(START), pa.date32()),
            "helpful_yes": rng.binomial(votes, expit(odds)).astype(np.int32),
            "helpful_total": votes.astype(np.int32),
        }
        if self.text:
            length = 3 + rng.lognormal(3.2 + planted.early_length * early, 0.6).astype(int)
            columns["text"] = words.texts(length, np.where(self.is_spammer[user], user, 0), rng)
        return pa.table(columns)

    def truth(self, log: ReviewLog) -> pd.DataFrame:
        """`eagerness` and `is_spammer`, with row i for user code i of a log drawn from here."""
        table = {"eagerness": self.eagerness, "is_spammer": self.is_spammer}
        return pd.DataFrame(table, self.user_ids.to_pandas()).loc[log.users].reset_index(drop=True)


def simulate(
    reviews: int = 40_000,
    *,
    users: int | None = None,
    products: int | None = None,
    weeks: int = 156,
    effects: Effects = PLANTED,
    text: bool = True,
    seed: int = 0,
    shape: str = "dense",
) -> ReviewLog:
    """A simulated log, as dense as a filtered research set or as sparse as a raw download.

    Args:
        reviews: How many reviews to draw.
        users: How many honest users there are.
        products: How many products there are.
        weeks: The length of the log.
        effects: The size of each planted effect.
        text: Whether reviews have text.
        seed: For every random draw.
        shape: "dense" has 25 reviews a user and 60 a product. "sparse" has 0.6 users and 0.1
            products a review. Three users in four then write once, most products outlive the log,
            and each has a title of its own.

    Returns:
        The log, read as any other is.

    Example:
        >>> len(simulate(2000, effects=Effects.only(early_rating=0.5)))
        2000
    """
    return Marketplace(
        reviews,
        users=users,
        products=products,
        weeks=weeks,
        effects=effects,
        text=text,
        seed=seed,
        shape=shape,
    ).log()
