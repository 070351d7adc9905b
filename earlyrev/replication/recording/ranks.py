"""What is recorded of Li et al. for each real log."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from earlyrev.affinity import RankSettings, RankStudy
from earlyrev.affinity.settings import PAPER_PRODUCTS
from earlyrev.errors import NotEnoughData
from earlyrev.replication import li_experiments, li_map, li_scopes, li_worlds
from earlyrev.replication.recording.job import Job, attributes
from earlyrev.replication.recording.real_logs import RealLog
from earlyrev.replication.rule_check import RuleCheck

# In shorter slots, the tenth best of these logs' 75 products mostly gets under three ratings.
SLOT_DAYS = {"amazon-music": 91, "amazon-toys": 28, "amazon-instruments": 91, "ciao": 28}
DESCRIPTIONS = ("changes", "change_lines", "change_tails", "category_sweep", "rating_lags")


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Both scopes, the tables behind their figures, and the scores on the whole catalogue."""
    log = real.read(raw)
    settings = RankSettings(slot_days=SLOT_DAYS.get(real.name, 7), top=PAPER_PRODUCTS)
    study = li_scopes.wide(log, settings)
    yield Job(
        study,
        {
            "effects": li_scopes.all_effects,
            **attributes(["scores"]),
            "diagnosis": li_experiments.diagnosis,
            "combinations": li_experiments.combinations,
            "map": li_map.places,
        },
    )
    yield Job(
        RankStudy(log, settings),
        attributes(["statistics", "weights", "fpe"]) | {"curves": _curves},
    )
    yield Job(study.described, attributes(DESCRIPTIONS))
    whole = RankStudy(log, replace(settings, top=None))
    yield Job(whole, attributes(["statistics", "scores"], "whole_"))


def _curves(study: RankStudy) -> pd.DataFrame:
    """The example curves, if none would have to go by its product's id."""
    if (study.panel.products["title"] == "").any():
        raise NotEnoughData("Some products have no title, and ids are not recorded.")
    return study.curves.assign(product=study.curves["title"])


def simulated_jobs() -> Iterator[Job]:
    """How often the rule errs on each family of claims, and where AffRank wins."""
    for check in li_worlds.checks():
        yield Job(check, {"error_rates": RuleCheck.rates})
    yield Job(li_map.WinMap(), {"map": li_map.WinMap.table})
