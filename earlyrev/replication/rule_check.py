"""Does the rule for verdicts work? Try it on marketplaces with and without each planted effect."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from earlyrev import progress
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.simulator import Effects, simulate
from earlyrev.replication.rule import HOLDS, NEGLIGIBLE, REVERSED, UNTESTED, Claim, effects, judge

Sizes = Mapping[str, float]


@dataclass(frozen=True)
class RuleCheckSettings:
    """The size of each marketplace, and how many are drawn. Their seeds count up from 0."""

    reviews: int
    users: int
    products: int
    text: bool = False
    planted_runs: int = 20
    null_runs: int = 100
    weeks: int = 156


@dataclass(frozen=True)
class RuleCheck:
    """Claims, a way to study a log, and for each claim's name the worlds in which it is true.

    A world is the sizes of its planted effects. The first should be strong, and the second faint,
    with an effect not far above the claim's margin. Every claim in `planted` is false in `absent`.
    """

    claims: Sequence[Claim]
    study: Callable[[ReviewLog], Any]
    planted: Mapping[str, Sequence[Sizes]]
    settings: RuleCheckSettings
    absent: Sizes | None = None

    @property
    def log(self) -> ReviewLog:
        """The first marketplace in which the effects are absent."""
        return self._draw(self.absent or {}, 0)

    def rates(self) -> pd.DataFrame:
        """For each claim and `world`: its mean `effect`, and each verdict's share of runs."""
        claims = [claim for claim in self.claims if claim.name in self.planted]
        worlds = [("absent", self.absent or {}, claims, self.settings.null_runs)]
        for claim in claims:
            for name, sizes in zip(("strong", "faint"), self.planted[claim.name], strict=False):
                worlds.append((name, sizes, [claim], self.settings.planted_runs))
        tables = []
        for world, sizes, tested, runs in worlds:
            planted = " ".join(f"{name}={size:g}" for name, size in sizes.items()) or "nothing"
            for seed in progress.track(range(runs), f"Planted: {planted}"):
                found = effects(tested, self.study(self._draw(sizes, seed)))
                tables.append(judge(found).assign(world=world, planted=planted))
        return (
            pd.concat(tables)
            .groupby(["claim", "world", "planted"], sort=False)
            .agg(
                runs=("verdict", "size"),
                effect=("estimate", "mean"),
                margin=("margin", "first"),
                holds=("verdict", lambda verdict: (verdict == HOLDS).mean()),
                negligible=("detail", lambda detail: (detail == NEGLIGIBLE).mean()),
                reversed=("detail", lambda detail: (detail == REVERSED).mean()),
                untested=("verdict", lambda verdict: (verdict == UNTESTED).mean()),
            )
            .reset_index()
        )

    def _draw(self, sizes: Sizes, seed: int) -> ReviewLog:
        size = self.settings
        return simulate(
            size.reviews,
            users=size.users,
            products=size.products,
            weeks=size.weeks,
            effects=Effects.only(**sizes),
            text=size.text,
            seed=seed,
        )
