"""Marketplaces in which each family of Li et al.'s claims is true or false, to check the rule.

The simulator has a switch for only some claims. For the others, a world was chosen by the mean
effect that it gave on seeds that the check does not use. A claim's absent and planted worlds may
differ in the length of a slot. One with no planted world was clearly true in none that we tried.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from earlyrev.affinity.settings import PAPER_PRODUCTS, RankSettings
from earlyrev.logs.log import ReviewLog
from earlyrev.replication.li_claims import CLAIMS
from earlyrev.replication.li_evidence import Evidence
from earlyrev.replication.li_scopes import wide
from earlyrev.replication.rule_check import RuleCheck, RuleCheckSettings, Sizes

Planted = Mapping[str, Sequence[Sizes]]

WEEKS = {7: 156, 1: 15}
"""For each length of slot, that of the log. Products live for weeks, so short slots are calm."""
BELLS: Sizes = {}
LAUNCHES: Sizes = {"launches": 1}
_WEEKLY: Planted = {
    "affinity_spikes": [{"bursts": 0.6}, {"bursts": 0.2}],
    "category_curves": [{"category_pace": 0.9}, {"category_pace": 0.25}],
    "rating_lead": [{"bursts": 0.6, "rating_lead": 2}, {"bursts": 0.2, "rating_lead": 0.6}],
    "ranks_beat_counts": [{"herding": 2}, {"herding": 0.8}],
    "rank_symmetric": [],
    "rank_symmetric_by_category": [],
    "affrank_beats_ar": [],
    "distance_helps": [],
    "rating_helps": [],
    "affvalue_beats_ar": [],
    "affrank_best": [],
}
_DAILY: Planted = {
    "rank_heavy_tail": [{"launches": 1, "herding": 2}, {"herding": 0.8}],
    "fpe_orders": [],
}
_ONLY_DAILY: Planted = {
    "rank_symmetric": [{"launches": 1, "herding": 1}, {"bursts": 0.5}],
    "rank_symmetric_by_category": [{"launches": 1, "herding": 1}, {"bursts": 0.5}],
    "ar_beats_lazy": [BELLS, {"herding": 0.5}],
    "affvalue_beats_ar": [{"bursts": 0.5}, LAUNCHES],
    "history_helps": [LAUNCHES],
}


def checks(planted_runs: int = 20, null_runs: int = 100) -> list[RuleCheck]:
    """The wide scope in slots from Monday, on marketplaces of about Blippr's size."""

    def check(slot_days: int, planted: Planted, absent: Sizes | None) -> RuleCheck:
        runs = planted_runs, 0 if absent is None else null_runs
        size = RuleCheckSettings(8000, 2200, PAPER_PRODUCTS, False, *runs, WEEKS[slot_days])
        return RuleCheck(CLAIMS, partial(_study, slot_days), planted, size, absent)

    return [
        check(7, _WEEKLY, LAUNCHES),
        check(1, _DAILY, BELLS),
        check(7, {"ar_beats_lazy": []}, BELLS),
        check(1, _ONLY_DAILY, None),
    ]


def _study(slot_days: int, log: ReviewLog) -> Evidence:
    return replace(wide(log, RankSettings(slot_days, top=PAPER_PRODUCTS)), weekdays=(0,))
