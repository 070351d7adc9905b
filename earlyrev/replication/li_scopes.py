"""The two scopes in which Li et al.'s claims are judged, and each single change of reading."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from earlyrev import progress
from earlyrev.affinity.settings import PAPER_PRODUCTS, RankSettings
from earlyrev.affinity.study import RankStudy
from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.replication.li_claims import CLAIMS
from earlyrev.replication.li_evidence import Evidence
from earlyrev.replication.rule import DEFAULT, LETTER, WIDE, effects

EVERY_SLOT = 100_000
CONTESTS = tuple(claim for claim in CLAIMS if "NDCG" in claim.estimate)
"""The claims that the backtest decides."""
_CONTESTS = tuple(claim.name for claim in CONTESTS)
_MODELS = (*_CONTESTS, "fpe_orders")
_WITH_DISTANCE = tuple(name for name in _MODELS if name != "ar_beats_lazy")
_CHANGES = ("affinity_spikes", "rank_symmetric", "rank_heavy_tail")
_SECTION_2 = tuple(claim.name for claim in CLAIMS if claim.name not in _MODELS)


def wide(log: ReviewLog, settings: RankSettings | None = None) -> Evidence:
    """The scorecard's scope, over every slot. Without `settings`, they are chosen for the log."""
    if settings is None:
        try:
            settings = RankStudy.suited_to(log).settings
        except NotEnoughData:  # each claim will say what it lacks
            settings = RankSettings(top=PAPER_PRODUCTS)
    return Evidence(log, replace(settings, backtest_slots=EVERY_SLOT))


def to_the_letter(study: Evidence) -> Evidence:
    """From the wide scope: the paper's 75 products, slots from Monday, and debuts as rises."""
    papers = varied(study, top=PAPER_PRODUCTS)
    return replace(papers, products=PAPER_PRODUCTS, debuts=True, weekdays=(0,))


def varied(study: Evidence, **settings: Any) -> Evidence:
    """The same scope with other settings."""
    return replace(study, settings=replace(study.settings, **settings))


def wide_effects(log: ReviewLog) -> pd.DataFrame:
    """The effects of all claims in the wide scope, at a slot length that suits the log."""
    return effects(CLAIMS, wide(log))


def readings(study: Evidence) -> Iterator[tuple[str, Evidence, tuple[str, ...]]]:
    """Each single change to the wide scope: its name, its study and the claims it can affect."""
    yield "debuts counted", replace(study, debuts=True), ("affinity_spikes",)
    yield "Section 2 on 75 products", replace(study, products=PAPER_PRODUCTS), _SECTION_2
    yield "Section 2 on all products", replace(study, products=None), _CHANGES
    yield "as published", replace(study, tuned=False), _CONTESTS
    yield "later half of the slots", replace(study, later_half=True), _CONTESTS
    yield "young lags: first rank", varied(study, padding="first"), ("fpe_orders",)
    for radius in (0, 16):
        yield f"band radius {radius}", varied(study, radius=radius), _WITH_DISTANCE
    for top in (25, 300):
        yield f"models on {top} products", varied(study, top=top), _MODELS


def all_effects(study: Evidence) -> pd.DataFrame:
    """From the wide scope, the effects in each `scope` and under each `reading`."""
    tables = [
        effects(CLAIMS, study).assign(scope=WIDE, reading=DEFAULT),
        effects(CLAIMS, to_the_letter(study)).assign(scope=LETTER, reading=DEFAULT),
    ]
    for reading, other, names in progress.track(list(readings(study)), "Readings"):
        claims = [claim for claim in CLAIMS if claim.name in names]
        tables.append(effects(claims, other).assign(scope=WIDE, reading=reading))
    return pd.concat(tables, ignore_index=True)
