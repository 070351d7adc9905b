"""Bai et al. on one log, from cleaning to Fig. 11. Each table is computed on first use."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.parallel import side_by_side
from earlyrev.reviewers import activity, characteristics, cleaning, popularity
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.lifetimes import keep_complete
from earlyrev.reviewers.protocol import FOLDS, METRICS, CrossValidation
from earlyrev.reviewers.rankers.base import BASELINES, RANKERS, Ranker, Training
from earlyrev.reviewers.settings import ReviewerSettings
from earlyrev.reviewers.spam import drop_spammers
from earlyrev.reviewers.stages import EARLY, label_stages
from earlyrev.reviewers.tuning import Tuned, held_out
from earlyrev.stats import Estimate
from earlyrev.study import Study

SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)
DIMENSIONS = (50, 100, 200, 300, 400)
MIN_PRODUCTS = 3 * FOLDS
SWEPT = ["method", "metric", "value", "low", "high"]


@dataclass(frozen=True, eq=False, repr=False)
class ReviewerStudy(Study):
    """Every table of Bai et al. for one log, each computed when it is first asked for.

    Args:
        log: The reviews, as read.
        settings: By default, the paper's for Yelp.

    Example:
        >>> from earlyrev import simulate
        >>> ReviewerStudy(simulate(4000)).funnel[["step", "reviews"]].head(1)
              step  reviews
        0  as read     4000
    """

    settings: ReviewerSettings = field(default_factory=ReviewerSettings)
    _survivors: dict[str, dict[str, int]] = field(default_factory=dict, init=False)
    _learnt: dict[tuple, Any] = field(default_factory=dict, init=False)

    MODELS: ClassVar = RANKERS
    TABLES: ClassVar = (
        "funnel",
        "early_counts",
        "category_bins",
        "stage_means",
        "early_gaps",
        "length_quantiles",
        "popularity_by_rating",
        "popularity_by_helpfulness",
        "evaluation_set",
        "scores",
        "training_sweep",
        "dimension_sweep",
    )

    @cached_property
    def cleaned(self) -> ReviewLog:
        """Section 3.1: the log without duplicates, inactive users and products, and spammers."""
        least, light = self.settings.min_reviews, self.settings.light_users
        log = self._step("as read", self.log)
        log = self._step("without duplicates", cleaning.drop_duplicates(log))
        step = f"{'products with ' * light}at least {least} reviews"
        log = self._step(step, cleaning.drop_inactive(log, least, light), "Lower `min_reviews`.")
        log = drop_spammers(log, self.settings.spam_share, least if light else 1)
        return self._step("without spammers", log, "Lower `spam_share`.")

    @cached_property
    def staged(self) -> ReviewLog:
        """Section 2: the products with a complete lifetime, each review with its `stage`."""
        log = self.cleaned
        if self.settings.complete_only:
            fix = "Skip that test with `complete_only=False`."
            log = self._step("complete lifetimes", keep_complete(log), fix)
        elif self.settings.launched_only:
            log = self._step("launched in the window", keep_complete(log, "launched"))
        return label_stages(log, self.settings.stage_cut)

    def busy(self, least: int) -> ReviewLog:
        """The staged reviews whose user and product each have `least` in the cleaned log."""
        active, popular = (self.cleaned.count(key) >= least for key in ("user", "product"))
        log = self.staged.where(active[self.staged["user"]] & popular[self.staged["product"]])
        return log.where((log.count("product") > 1)[log["product"]])

    @cached_property
    def evaluated(self) -> Training:
        """Section 6.1: the busier users and products, with the stages that they already had."""
        settings, least = self.settings, self.settings.min_evaluated
        log, active = self.busy(least), self.cleaned.count("user") >= least
        fix = "Lower `min_evaluated`" + (
            ", or skip the lifetime test with `complete_only=False`."
            if settings.complete_only
            else "."
        )
        self._step(f"evaluated: at least {least} reviews", log, fix, MIN_PRODUCTS)
        described = self.cleaned.reviewed_products()
        titles = Titles(
            None if settings.titles == "none" else described,
            settings.seed,
            settings.titles == "shared",
            first=log.count("product") > 0,
        )
        key = settings.titles, settings.seed, titles.learnt_from.tobytes()
        titles = self._learnt.setdefault(key, titles)
        data = Training(log, self.cleaned, titles, settings.seed, active)
        if np.count_nonzero(np.diff(data.pairs.offsets)) < MIN_PRODUCTS:
            raise NotEnoughData(
                f"Forming pairs left fewer than {MIN_PRODUCTS} products with both an early and a "
                f"later review (reviews of one day form no pair). {fix}"
            )
        return data

    @cached_property
    def funnel(self) -> pd.DataFrame:
        """How many reviews, users and products survive each `step`, up to one that leaves none."""
        with suppress(NotEnoughData):
            _ = self.evaluated
        return pd.DataFrame.from_dict(self._survivors, "index").reset_index(names="step")

    @cached_property
    def early_counts(self) -> pd.DataFrame:
        """Fig. 3."""
        return activity.early_counts(self.staged)

    @cached_property
    def category_bins(self) -> pd.DataFrame:
        """Figs. 4 and 5."""
        return activity.category_bins(self.staged)

    @cached_property
    def stage_means(self) -> pd.DataFrame:
        """Figs. 6 and 7, and Table 2."""
        return characteristics.stage_means(self.staged, self.settings.seed)

    @cached_property
    def gaps(self) -> dict[tuple[str, str], Estimate]:
        """Early minus later reviews: overall, within a product and within a month."""
        return characteristics.early_gaps(self.staged, self.settings.seed)

    @cached_property
    def early_gaps(self) -> pd.DataFrame:
        """Early minus later reviews, with intervals: `gaps` as a table."""
        return pd.DataFrame(
            {"measure": measure, "comparison": comparison, **gap.row()}
            for (measure, comparison), gap in self.gaps.items()
        )

    @cached_property
    def length_quantiles(self) -> pd.DataFrame:
        """Fig. 8."""
        return characteristics.length_quantiles(self.staged)

    @cached_property
    def popularity(self) -> pd.DataFrame:
        """One row a product, behind Figs. 9 and 10."""
        return popularity.product_table(self.staged, self.settings.popularity)

    @cached_property
    def popularity_by_rating(self) -> pd.DataFrame:
        """Fig. 9."""
        return popularity.by_rating(self.popularity, self.settings.seed)

    @cached_property
    def popularity_by_helpfulness(self) -> pd.DataFrame:
        """Fig. 10."""
        return popularity.by_helpfulness(self.popularity, self.settings.seed)

    @cached_property
    def evaluation_set(self) -> pd.DataFrame:
        """Table 3. ANRU and ANRP are the average numbers of reviews a user and a product."""
        size = _size(self.evaluated.log)
        row = {
            "products": size["products"],
            "users": size["users"],
            "pairs": len(self.evaluated.pairs.winner),
            "ANRU": size["reviews"] / size["users"],
            "ANRP": size["reviews"] / size["products"],
        }
        return pd.DataFrame([row])

    @property
    def samples(self) -> list[str]:
        """A sentence for each place where a seeded sample stands in for everything."""
        return self.evaluated.titles.samples if "merm" in self.settings.models else []

    @cached_property
    def folds(self) -> CrossValidation:
        """The five folds and their candidates."""
        early = self.staged.where(self.staged["stage"] == EARLY).count("product")
        settings = self.settings
        return CrossValidation(
            self.evaluated, early, settings.negatives, settings.titles == "training"
        )

    @cached_property
    def comparison(self) -> Comparison:
        """The models of `settings`, scored on every product."""
        return self._run(self._by_fold(self.settings.models))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Table 4, each method paired with the best of the paper's baselines."""
        return self.comparison.table(BASELINES)

    @cached_property
    def by_share(self) -> dict[float, Comparison]:
        """The models of `settings` on growing training sets, each with its tuning from Table 4."""
        rankers = self._by_fold(self.settings.models)
        return {s: self._run(rankers, s) for s in SHARES[:-1]} | {SHARES[-1]: self.comparison}

    @cached_property
    def training_sweep(self) -> pd.DataFrame:
        """Fig. 11(a)."""
        tables = [found.table()[SWEPT].assign(share=s) for s, found in self.by_share.items()]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def by_dimension(self) -> Comparison:
        """MERM, and Blade-Chest if it is among the models, at each size: as in "merm 200"."""
        by_fold = [
            {
                f"{name} {size}": _resized(model, size)
                for size in DIMENSIONS
                for name, model in fold.items()
            }
            for fold in self._by_fold(["bc"] * ("bc" in self.settings.models) + ["merm"])
        ]
        return self._run(by_fold)

    @cached_property
    def dimension_sweep(self) -> pd.DataFrame:
        """Fig. 11(b)."""
        table = self.by_dimension.table()[SWEPT]
        name = table["method"].str.split(expand=True)
        return table.assign(method=name[0], dimensions=name[1].astype(int))

    def varied(self, **changes: Any) -> Self:
        """A study with some settings changed, which reuses this one's title vectors and tuning.

        A product keeps its fold, so no test product had a say in that tuning.
        """
        study = replace(self, settings=replace(self.settings, **changes))
        object.__setattr__(study, "_learnt", self._learnt)
        return study

    def _compare(self, models: dict[str, Ranker]) -> Comparison:
        return self._run(self._tuned(models))

    def _run(self, by_fold: list, share: float = 1.0) -> Comparison:
        return Comparison(self.folds.run(by_fold, share), METRICS, seed=self.settings.seed)

    def _by_fold(self, names: Sequence[str]) -> list[dict[str, Ranker]]:
        """The named models for each fold. Each is tuned once for a way of drawing negatives."""
        settings = self.settings
        known = self._learnt.setdefault(
            (settings.tune, settings.negatives, settings.titles, settings.seed),
            [{} for _ in range(FOLDS)],
        )
        if missing := [name for name in names if name not in known[0]]:
            for fold, tuned in zip(known, self._tuned(RANKERS.choose(missing)), strict=True):
                fold.update(tuned)
        return [{name: fold[name] for name in names} for fold in known]

    def _tuned(self, models: dict[str, Ranker]) -> list[dict[str, Ranker]]:
        def search(train: Training) -> dict[str, Ranker]:
            split = held_out(replace(self.folds, data=train, unseen_titles=False))
            return models | {n: Tuned(m).searched(*split) for n, m in models.items() if m.grid}

        if not (self.settings.tune and any(model.grid for model in models.values())):
            return [models] * FOLDS
        searches = (partial(search, train) for train, _ in self.folds.splits())
        return side_by_side(searches, "Tuning", FOLDS)

    def _step(self, step: str, log: ReviewLog, fix: str = "", needed: int = 1) -> ReviewLog:
        size = self._survivors[step] = _size(log)
        if size["products"] < needed:
            raise NotEnoughData(
                f'The step "{step}" left {size["products"]} products, '
                f"and at least {needed} {'is' if needed == 1 else 'are'} needed. {fix}"
            )
        return log


def _resized(model: Any, size: int) -> Ranker:
    if isinstance(model, Tuned):
        return replace(model, ranker=_resized(model.ranker, size))
    return replace(model, dimensions=size)


def _size(log: ReviewLog) -> dict[str, int]:
    users, products = (int(np.count_nonzero(log.count(key))) for key in ("user", "product"))
    return {"reviews": len(log), "users": users, "products": products}
