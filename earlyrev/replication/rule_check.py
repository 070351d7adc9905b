"""Does the rule for verdicts work? Try it on marketplaces with and without each planted effect."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from earlyrev import progress
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.simulator import Effects, simulate
from earlyrev.replication.rule import FAILS, HOLDS, UNTESTED, Claim, effects, judge


@dataclass(frozen=True)
class RuleCheckSettings:
    """The size of each marketplace, and how many are drawn. Their seeds count up from 0."""

    reviews: int
    users: int
    products: int
    text: bool = False
    planted_runs: int = 20
    null_runs: int = 200


@dataclass(frozen=True)
class RuleCheck:
    """Claims, a way to study a log, and for each claim's name the effects that make it true."""

    claims: Sequence[Claim]
    study: Callable[[ReviewLog], Any]
    planted: Mapping[str, Mapping[str, float]]
    settings: RuleCheckSettings

    @property
    def log(self) -> ReviewLog:
        """The first marketplace without effects."""
        return self._draw({}, 0)

    def rates(self) -> pd.DataFrame:
        """The share of runs in which each claim `holds` or `fails`, with its effect and with none.

        Each claim is judged alone, without Holm's correction, so a false "holds" may occur in 2.5%.
        """
        claims = [claim for claim in self.claims if claim.name in self.planted]
        nothing: Mapping[str, float] = {}
        worlds = [(nothing, claims, self.settings.null_runs)]
        worlds += [(self.planted[c.name], [c], self.settings.planted_runs) for c in claims]
        rows = []
        for sizes, tested, runs in worlds:
            planted = " ".join(f"{name}={size:g}" for name, size in sizes.items()) or "nothing"
            for seed in progress.track(range(runs), f"Planted: {planted}"):
                found = effects(tested, self.study(self._draw(sizes, seed)))
                for _, row in found.groupby("claim", sort=False):
                    rows.append((row["claim"].item(), planted, judge(row)["verdict"].item()))
        verdicts = pd.DataFrame(rows, columns=["claim", "planted", "verdict"])
        return (
            verdicts.groupby(["claim", "planted"], sort=False)["verdict"]
            .agg(
                runs="size",
                holds=lambda verdict: (verdict == HOLDS).mean(),
                fails=lambda verdict: (verdict == FAILS).mean(),
                untested=lambda verdict: (verdict == UNTESTED).mean(),
            )
            .reset_index()
        )

    def _draw(self, sizes: Mapping[str, float], seed: int) -> ReviewLog:
        size = self.settings
        return simulate(
            size.reviews,
            users=size.users,
            products=size.products,
            effects=Effects.only(**sizes),
            text=size.text,
            seed=seed,
        )
