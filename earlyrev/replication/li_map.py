"""Where does AffRank win? Charts placed by their size, churn and noise, simulated or real."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from earlyrev import progress
from earlyrev.affinity.backtest import BASELINE
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import PAPER_MODELS, RankSettings
from earlyrev.logs.log import ReviewLog
from earlyrev.logs.simulator import Effects, simulate
from earlyrev.replication.li_evidence import Evidence
from earlyrev.replication.li_experiments import CATALOGUES
from earlyrev.replication.li_scopes import varied, wide

LIVES = {"launches": Effects(), "bells": Effects(launches=0, bursts=0)}


def churn(panel: Panel) -> float:
    """How far the products' true shares move from one slot to the next, from 0 to 1.

    Two ratings from one slot are of the same product with some chance, and two from neighbouring
    slots with a smaller one. Churn is the share that is lost. Sparse counts do not add to it.
    """
    counts = panel.counts.toarray().astype(np.float64)
    totals = counts.sum(axis=0)
    within = (counts * (counts - 1)).sum(axis=0) / (totals * (totals - 1)).clip(min=1)
    across = (counts[:, 1:] * counts[:, :-1]).sum(axis=0) / (totals[1:] * totals[:-1]).clip(min=1)
    weight = (np.minimum(totals[1:], totals[:-1]) - 1).clip(min=0)
    return float(1 - 2 * (weight @ across) / (weight @ (within[1:] + within[:-1])))


def noise(panel: Panel) -> float:
    """The relative error of a Poisson count, at the geometric mean of each rating's slot count."""
    counts = panel.counts.data
    return float(np.exp(-0.5 * np.average(np.log(counts), weights=counts)))


def place(study: Evidence) -> pd.DataFrame:
    """A chart's `products`, `churn` and `noise`, and AffRank's lead over each `rival`."""
    panel, scores = study.panel(), study.comparison
    where = {"products": study.settings.top, "churn": churn(panel), "noise": noise(panel)}
    return pd.DataFrame(
        where | {"rival": rival} | scores.difference("affrank", rival).row()
        for rival in (BASELINE, *PAPER_MODELS[1:-1])
    )


def places(study: Evidence) -> pd.DataFrame:
    """:func:`place` for a log at each size of catalogue."""
    return pd.concat([place(varied(study, top=top)) for top in CATALOGUES], ignore_index=True)


@dataclass(frozen=True)
class MapSettings:
    """The simulated charts: one for each combination, and for each kind of life in `LIVES`.

    The simulator's products live for a few weeks, so a shorter slot makes a calmer chart.
    """

    products: tuple[int, ...] = CATALOGUES
    slot_days: tuple[int, ...] = (1, 2, 4, 7, 14)
    reviews_a_product: tuple[int, ...] = (40, 160, 640)
    slots: int = 140


@dataclass(frozen=True)
class WinMap:
    """Tuned AffRank on the simulator as it is, with nothing planted for this purpose."""

    settings: MapSettings = MapSettings()

    @property
    def log(self) -> ReviewLog:
        """The first marketplace."""
        return self._draw(*self._worlds()[0], seed=0)

    def table(self) -> pd.DataFrame:
        """:func:`place` for each marketplace, in slots from Monday."""
        tables = []
        for seed, world in enumerate(progress.track(self._worlds(), "Marketplaces")):
            lives, products, slot_days, reviews = world
            study = wide(self._draw(*world, seed), RankSettings(slot_days, top=products))
            found = place(Evidence(study.log, study.settings, weekdays=(0,)))
            tables.append(found.assign(lives=lives, slot_days=slot_days, reviews=reviews))
        return pd.concat(tables, ignore_index=True)

    def _worlds(self) -> list[tuple[str, int, int, int]]:
        size = self.settings
        return list(product(LIVES, size.products, size.slot_days, size.reviews_a_product))

    def _draw(self, lives: str, products: int, slot_days: int, each: int, seed: int) -> ReviewLog:
        weeks, reviews = self.settings.slots * slot_days // 7, products * each
        return simulate(
            reviews,
            users=reviews,
            products=products,
            weeks=weeks,
            effects=LIVES[lives],
            text=False,
            seed=seed,
        )
