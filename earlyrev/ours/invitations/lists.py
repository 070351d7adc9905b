"""Whom to invite to review a product: before its launch, or once the first reviews are in."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs.launches import launches
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.read import read_products
from earlyrev.logs.spelling import Spellings, labels
from earlyrev.models import label
from earlyrev.ours.invitations.cuts import as_it_stands, leaders
from earlyrev.ours.invitations.launch import CUTS, LaunchSettings, LaunchStudy
from earlyrev.ours.invitations.past import Past
from earlyrev.ours.invitations.reasons import reasons
from earlyrev.ours.invitations.turns import picks
from earlyrev.ours.invitations.wave import WaveSettings, WaveStudy
from earlyrev.reviewers.rankers.base import RANKERS, Launch, Ranker, fitted
from earlyrev.study import at_least

COLUMNS = ["product", "rank", "user", "score", "reason"]
BACKTEST_CUTS, ENOUGH_LAUNCHES = CUTS[-4:], 20


def invite(
    log: ReviewLog,
    title: str = "",
    category: str = "",
    *,
    brand: str = "",
    new: pd.DataFrame | None = None,
    product: str | None = None,
    k: int = 20,
    exclude: Iterable[str] = (),
    max_per_user: int | None = None,
    model: str | Ranker = "scout",
    seed: int = 0,
) -> pd.DataFrame:
    """The `k` likeliest next reviewers among all known users, as of the log's end.

    For several calls on one log, an :class:`Inviter` fits only once.

    Args:
        log: The reviews so far.
        title: The new product's title, if known.
        category: Any of the log's labels, in any case, or several joined by "|" with the main one
            first. An unseen one plays no part.
        brand: Its brand, if known.
        new: Many products in place of one, with the columns of a products file. They share one fit.
        product: Or the id of one that has reviews. Those who wrote them are left out.
        k: How many users to list for each product.
        exclude: The ids of users to leave out.
        max_per_user: On how many lists one user may be. The products then take turns to pick.
        model: A ranker, or its name. A copy of it is fitted.
        seed: For every random draw, and the order of tied users.

    Returns:
        One row an invitation: `product`, `rank`, `user`, `score` and `reason`.
        ``attrs["notes"]`` has a sentence on each unseen category, on `exclude` and on short lists.

    Example:
        >>> from earlyrev import simulate
        >>> invite(simulate(2000), "Golden Kettle", "Kitchen", k=3)["rank"].tolist()
        [1, 2, 3]
    """
    return Inviter(log, model, seed).invite(
        title,
        category,
        brand=brand,
        new=new,
        product=product,
        k=k,
        exclude=exclude,
        max_per_user=max_per_user,
    )


class Inviter:
    """One model, fitted to a log once, for any number of lists.

    Args:
        log: The reviews so far.
        model: A ranker, or its name. A copy of it is fitted.
        seed: For every random draw, and the order of tied users.

    Example:
        >>> from earlyrev import simulate
        >>> inviter = Inviter(simulate(2000))
        >>> first = inviter.invite("Golden Kettle", k=3)
        >>> second = inviter.invite("Bold Whisk", k=3, exclude=first["user"])
        >>> set(first["user"]) & set(second["user"])
        set()
    """

    def __init__(self, log: ReviewLog, model: str | Ranker = "scout", seed: int = 0) -> None:
        self.log, self.seed, self._chosen = log, seed, RANKERS.make(model)
        with threadpool_limits(1), progress.waiting("Learning"):
            train = as_it_stands(log, seed)
            if self._chosen.needs_order and not len(train.pairs.winner):
                raise NotEnoughData(
                    f"{label(model)} learns from the order of a product's reviews, and no product "
                    "has reviews on two days. Choose another `model`, such as scout."
                )
            self.model, self._past = fitted(self._chosen, train), train.once(Past)
        products = train.history.reviewed_products()
        self._spellings, self._mains = Spellings(products), set(products["category"].unique())
        self._lots = np.random.default_rng(seed).permutation(len(self._past.known))

    def invite(
        self,
        title: str = "",
        category: str = "",
        *,
        brand: str = "",
        new: pd.DataFrame | None = None,
        product: str | None = None,
        k: int = 20,
        exclude: Iterable[str] = (),
        max_per_user: int | None = None,
    ) -> pd.DataFrame:
        """As :func:`invite`."""
        at_least("k", k, 1)
        at_least("max_per_user", 1 if max_per_user is None else max_per_user, 1)
        if bool(title or category or brand) + (new is not None) + (product is not None) > 1:
            raise EarlyrevError("Give `title` and `category`, or `new`, or `product`, but not two.")
        notes: list[str] = []
        if product is not None:
            names, asked = [str(product)], [self._reviewed(str(product))]
        else:
            one = {
                "product": "",
                "title": title or "",
                "brand": brand or "",
                "category": category or "",
                "categories": "",
            }
            table = pd.DataFrame([one]) if new is None else read_products(new)
            names = [
                id_ or text or "new product" for id_, text in table[["product", "title"]].to_numpy()
            ]
            asked = [self._spelt(each, notes) for each in launches(table, self.log.window[1] + 1)]
        seen = [self.model.view(each)._replace(reviewers=each.reviewers) for each in asked]
        with threadpool_limits(1):
            picked = picks(self._ranking, seen, k, self._excluded(exclude, notes), max_per_user)
            rows: list[tuple] = []
            for name, launch, chosen in zip(
                names, asked, progress.track(picked, "Reasons"), strict=True
            ):
                users = np.array(list(chosen), np.int64)
                told = zip(
                    self.log.users[users],
                    chosen.values(),
                    reasons(self.model, self._past, launch, users),
                    strict=True,
                )
                rows += [(name, rank, *row) for rank, row in enumerate(told, 1)]
        if short := sum(len(chosen) < k for chosen in picked):
            notes.append(
                f"Too few users are left for {short:,} of the {len(picked):,} lists to have {k}."
            )
        table = pd.DataFrame(rows, columns=COLUMNS)
        table.attrs["notes"] = list(dict.fromkeys(notes))
        return table

    def expect(self, wave: bool = False) -> pd.DataFrame:
        """What such lists found in a backtest on the last fifth of this log.

        Args:
            wave: Whether for a product with three reviews, in place of a new one.

        Returns:
            The table of :meth:`~earlyrev.ours.invitations.launch.LaunchStudy.yields`. A log with
            fewer than twenty launches to go by raises NotEnoughData.

        Example:
            >>> from earlyrev import simulate
            >>> Inviter(simulate(6000, products=300), "recent").expect()["k"].tolist()
            [20, 50, 100]
        """
        choices: dict = {"seed": self.seed, "cuts": BACKTEST_CUTS}
        study = (
            WaveStudy(self.log, WaveSettings(**choices))
            if wave
            else LaunchStudy(self.log, LaunchSettings(**choices))
        )
        try:
            launched = study.windows["launches"].sum() if study.cuts else 0
        except NotEnoughData:
            launched = 0
        if launched < ENOUGH_LAUNCHES:
            raise NotEnoughData(
                "This log is too thin to say what to expect. In its last fifth, fewer than "
                f"{ENOUGH_LAUNCHES} products were launched and got five reviews, or hardly any "
                "known user wrote them."
            )
        return study.yields(self._chosen)

    def _ranking(self, launch: Launch, depth: int) -> tuple[np.ndarray, np.ndarray]:
        known = self._past.known
        users, scores = leaders(self.model, launch, known, depth)
        best = np.lexsort((self._lots[np.searchsorted(known, users)], -scores))[:depth]
        return users[best], scores[best]

    def _reviewed(self, product: str) -> Launch:
        products, history = self.log.products, self._past.log
        own = products.index[products["product"] == product.strip()]
        if len(own) and (parent := products.at[own[0], "parent"]):
            family = products.index[products["product"] == parent]  # Variants are one product.
            own = family if len(family) else own
        wrote = history["user"][np.isin(history["product"], own)]
        if not len(wrote):
            raise EarlyrevError(
                f"No reviewed product has the id {product!r}. Ids look like "
                f"{products['product'].iloc[0]!r}. "
                "For a new product, give `title` and `category`."
            )
        (launch,) = launches(history.products.loc[own], self.log.window[1] + 1)
        return launch._replace(reviewers=tuple(wrote.tolist()))

    def _spelt(self, launch: Launch, notes: list[str]) -> Launch:
        """The launch with its labels as the log spells them, and without those that it lacks."""
        typed = launch.labels if self._spellings.of(launch.category) else labels(*launch.labels)
        for name in (name for name in typed if not self._spellings.of(name)):
            near = ", ".join(map(repr, self._spellings.near(name)))
            notes.append(
                f"No reviewed product has the category {name!r}, so it plays no part."
                + f" Try {near}." * bool(near)
            )
        found = tuple(spelt[0] for name in typed if (spelt := self._spellings.of(name)))
        # A path's levels may be cut otherwise in a file of new products than in the log.
        main = next((name for name in found if name in self._mains), next(iter(found), ""))
        return launch._replace(category=main, labels=found)

    def _excluded(self, ids: Iterable[str], notes: list[str]) -> set[int]:
        given = (
            pd.Series([ids] if isinstance(ids, str) else list(ids), dtype=object)
            .astype("str")
            .str.strip()
            .drop_duplicates()
        )
        if given.empty:
            return set()
        # The readers put emails in lower case, and our CSV files put ' before an id such as -x7.
        spellings = (
            given,
            given.str.lower().where(given.str.contains("@")),
            given.str.removeprefix("'"),
        )
        codes = np.array([self.log.users.get_indexer(each) for each in spellings])
        matched = (codes >= 0).any(axis=0).sum()
        notes.append(f"{matched:,} of the {len(given):,} ids to exclude are users of this log.")
        return set(codes[codes >= 0].tolist())
