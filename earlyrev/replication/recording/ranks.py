"""What is recorded of Li et al. for each real log."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.affinity import RankSettings, RankStudy
from earlyrev.affinity.settings import PAPER_PRODUCTS
from earlyrev.errors import NotEnoughData
from earlyrev.replication import li_experiments as experiments
from earlyrev.replication.li_claims import CLAIMS
from earlyrev.replication.recording.job import Job, Tables, attributes
from earlyrev.replication.recording.real_logs import RealLog
from earlyrev.replication.rule import effects
from earlyrev.replication.rule_check import RuleCheck, RuleCheckSettings

# In shorter slots, the tenth best product of these logs mostly gets one rating or none.
SLOT_DAYS = {"amazon-music": 91, "amazon-instruments": 91, "ciao": 28}
BACKTEST_SLOTS = 156  # three years of weeks, or all that a log in longer slots allows
NAME_PRODUCTS = ("leaders", "curves", "rating_days", "top_ten")


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Everything at the paper's size, and then the scores on the whole catalogue."""
    log = real.read(raw)
    settings = RankSettings(
        slot_days=SLOT_DAYS.get(real.name, 7), top=PAPER_PRODUCTS, backtest_slots=BACKTEST_SLOTS
    )
    tables: Tables = attributes(RankStudy.TABLES) | {
        **{name: partial(_titled, name) for name in NAME_PRODUCTS},
        "slot_scores": lambda study: study.slot_scores.query("metric == 'NDCG@10'"),
        "effects": partial(effects, CLAIMS),
        "diagnosis": experiments.diagnosis,
        "young_hits": experiments.young_hits,
        "sensitivity": experiments.sensitivity,
    }
    yield Job(RankStudy(log, settings), tables)
    yield Job(
        RankStudy(log, replace(settings, top=None)),
        attributes(["statistics", "scores"], "whole_")
        | {
            "whole_diagnosis": experiments.scale_diagnosis,
            "sensitivity": partial(experiments.gains, reading="whole catalogue"),
        },
    )


def _titled(name: str, study: RankStudy) -> pd.DataFrame:
    """A table that names products, if none would have to go by its id."""
    if (study.panel.products["title"] == "").any():
        raise NotEnoughData("Some products have no title, and ids are not recorded.")
    table = getattr(study, name)
    return table.assign(product=table["title"]) if "product" in table else table


PLANTED: dict[str, dict[str, float]] = {
    "affinity_spikes": {"launches": 1},
    "category_curves": {"category_pace": 0.9},
    "rating_lead": {"bursts": 0.2, "rating_lead": 1.2},
}


def rule_check(planted_runs: int = 20, null_runs: int = 200) -> RuleCheck:
    """The claims that the simulator can plant, on marketplaces of about Blippr's size."""
    size = RuleCheckSettings(8000, 2200, PAPER_PRODUCTS, False, planted_runs, null_runs)
    return RuleCheck(CLAIMS, RankStudy, PLANTED, size)


def simulated_jobs() -> Iterator[Job]:
    """How often the rule finds those effects, and how often it finds them when they are absent."""
    yield Job(rule_check(), {"error_rates": RuleCheck.rates})
