"""Li et al.'s empirical claims, each as estimates that should be above zero."""

from dataclasses import replace
from functools import partial

import pandas as pd

from earlyrev import stats
from earlyrev.affinity import changes, lag
from earlyrev.affinity.settings import FEATURES, PAPER_MODELS, RankSettings
from earlyrev.replication.li_evidence import Evidence
from earlyrev.replication.rule import Claim, Margin
from earlyrev.results import published
from earlyrev.stats import Estimate

SYMMETRY_MARGIN = 0.15
"""How far the two sides' exponents may differ and be "symmetric": a tenth of the paper's."""
BEST_MARGIN = 0.01
"""By what share another pair of orders may undercut the paper's FPE, with it still "best"."""


def spikes(study: Evidence) -> list[Estimate]:
    """The mean rise in affinity over the mean fall, less one."""
    return [changes.rise_over_fall(study.described.panel, study.debuts, study.settings.seed)]


def symmetric(study: Evidence) -> list[Estimate]:
    """The room that the two exponents' difference leaves to the margin, on either side."""
    return _room(study.rank_tails["exponent", "difference"])


def symmetric_by_category(study: Evidence) -> list[Estimate]:
    """As :func:`symmetric`, for the products of each category."""
    gaps = changes.exponent_gaps(study.described.panel, study.settings.seed)
    return [side for gap in gaps.values() for side in _room(gap)]


def heavy_tails(study: Evidence) -> list[Estimate]:
    """On each side, the log-likelihood a change by which a power law beats a geometric law."""
    return [study.rank_tails["power over geometric", side] for side in changes.SIDES]


def closer_within(study: Evidence) -> list[Estimate]:
    """For each band, the mean distance between categories less that within, over the first."""
    sweep = study.described.category_sweep
    gaps, errors = (sweep[column] / sweep["between"] for column in ("value", "error"))
    return list(map(Estimate, gaps, errors, sweep["products"] - 1))


def ratings_lead(study: Evidence) -> list[Estimate]:
    """A rating's correlation with affinity up to three days later, minus that as long before."""
    found = lag.lead_estimates(lag.lag_correlations(study.described.panel), study.settings.seed)
    return [found["after less before"]]


def best_orders(study: Evidence) -> list[Estimate]:
    """The share by which each other pair of orders' FPE exceeds the paper's, plus the margin."""
    fpe, orders = study.fpe_by_slot, (RankSettings.g, RankSettings.h)
    return [
        stats.resample(
            pd.concat([fpe[other], fpe[orders]], axis=1),
            lambda theirs, papers: theirs / papers - 1 + BEST_MARGIN,
            block=stats.block_length(fpe[other] - fpe[orders]),
            seed=study.settings.seed,
        )
        for other in fpe
        if other != orders
    ]


def beats(winner: str, loser: str, study: Evidence) -> list[Estimate]:
    """One method's NDCG minus another's, averaged over the five lengths of list."""
    return [study.comparison.difference(winner, loser)]


def best_at_every_k(study: Evidence) -> list[Estimate]:
    """AffRank minus each of the other three methods, at each length of list."""
    scores = study.comparison
    return [scores.difference("affrank", m, k) for m in PAPER_MODELS[:-1] for k in scores.metrics]


def _room(gap: Estimate) -> list[Estimate]:
    return [replace(gap, value=SYMMETRY_MARGIN + sign * gap.value) for sign in (-1, 1)]


_STATED = published("li_stated").set_index("name")["value"]
_MEAN = "NDCG, averaged over k from 5 to 25"
_NDCG = Margin(0.01, "one point of NDCG; the paper's figure has no numbers")
_SYMMETRY = Margin.half_of(
    SYMMETRY_MARGIN - abs(_STATED["exponent_negative"] - _STATED["exponent_positive"])
)
_FEATURES = ("Rank history", "Evolution distance", "Average rating")


def _contest(name: str, text: str, winner: str, loser: str) -> Claim:
    parts = partial(beats, winner.lower(), loser.lower())
    return Claim(name, text, f"{winner} minus {loser}, in {_MEAN}", parts, _NDCG)


CLAIMS = (
    Claim(
        "affinity_spikes",
        "Affinity rises in spikes, falls smoothly",
        "Mean rise over mean fall, less one",
        spikes,
        Margin(0.05, "a rise that is a twentieth larger than a fall"),
    ),
    Claim(
        "rank_symmetric",
        "Rank changes are symmetric",
        f"A margin of {SYMMETRY_MARGIN} minus the gap between the two sides' exponents",
        symmetric,
        _SYMMETRY,
    ),
    Claim(
        "rank_symmetric_by_category",
        "Rank changes are symmetric by category",
        f"A margin of {SYMMETRY_MARGIN} minus the gap between the exponents, in each category",
        symmetric_by_category,
        _SYMMETRY,
    ),
    Claim(
        "rank_heavy_tail",
        "Rank changes are heavy-tailed",
        "Log-likelihood a change, power law minus geometric law, on each side",
        heavy_tails,
        Margin(0.01, "each change is 1% likelier"),
    ),
    Claim(
        "category_curves",
        "Curves are closer within a category",
        "Mean DTW distance between categories minus within, as a share of the first, for each band",
        closer_within,
        Margin(0.02, "a fiftieth of the distance between categories"),
    ),
    Claim(
        "rating_lead",
        "Ratings lead affinity by 0-3 days",
        "A day's rating's correlation with affinity 1-3 days later minus 1-3 days earlier",
        ratings_lead,
        Margin(0.02, "a correlation that explains a 2,500th of the variance"),
    ),
    Claim(
        "fpe_orders",
        "FPE picks g = 5, h = 1",
        f"Each other pair of orders' FPE as a share above it, plus a margin of {BEST_MARGIN}",
        best_orders,
        Margin(BEST_MARGIN / 2, "half of the tolerance"),
    ),
    _contest("ar_beats_lazy", "AR beats LazyRank", "AR", "LazyRank"),
    _contest("affrank_beats_ar", "AffRank beats AR", "AffRank", "AR"),
    *(
        Claim(
            f"{feature}_helps",
            f"{label} helps AffRank",
            f"AffRank minus AffRank without it, in {_MEAN}",
            partial(beats, "affrank", f"without {feature}"),
            _NDCG,
        )
        for feature, label in zip(FEATURES, _FEATURES, strict=True)
    ),
    _contest("affvalue_beats_ar", "AffValueRank beats AR", "AffValueRank", "AR"),
    _contest(
        "ranks_beat_counts", "Ranks are easier to predict than counts", "AffRank", "AffValueRank"
    ),
    Claim(
        "affrank_best",
        "AffRank beats all three at every k",
        "AffRank minus each other method, in NDCG at each k",
        best_at_every_k,
        _NDCG,
    ),
)
