"""What is recorded of Bai et al. for each real log."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.replication import bai_experiments as experiments
from earlyrev.replication.bai_claims import CLAIMS, beats
from earlyrev.replication.recording.job import Job, Tables, attributes
from earlyrev.replication.recording.real_logs import RealLog
from earlyrev.replication.rule import effects
from earlyrev.replication.rule_check import RuleCheck, RuleCheckSettings
from earlyrev.reviewers import ReviewerSettings, ReviewerStudy

NEED_TEXT = ("early_helpful", "early_length", "helpful_praise", "helpful_complaint")
FIRST_ON_TABLE_4 = [claim.name for claim in CLAIMS].index("ner_beats_nr")


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Sections 3 and 4 on the whole log, votes and text where it has them, then Section 6."""
    descriptive, predictive = CLAIMS[:FIRST_ON_TABLE_4], CLAIMS[FIRST_ON_TABLE_4:]

    def section4(text: bool) -> Tables:
        def of_measures(name: str) -> Tables:
            return {name: lambda s: _rows(getattr(s, name), "measure", ("rating",), not text)}

        return {
            **of_measures("stage_means"),
            **of_measures("early_gaps"),
            "section4_sensitivity": lambda s: _rows(
                experiments.section4_sensitivity(s), "claim", NEED_TEXT, text
            ),
            "effects": partial(effects, [c for c in descriptive if (c.name in NEED_TEXT) == text]),
        }

    whole = attributes(["funnel", "early_counts", "category_bins", "popularity_by_rating"])
    yield Job(
        ReviewerStudy(real.read(raw)),
        whole | section4(text=False) | {"spam_labels": experiments.spam_against_labels},
    )
    yield Job(
        ReviewerStudy(real.read_with_text(raw)),
        attributes(["length_quantiles", "popularity_by_helpfulness"]) | section4(text=True),
    )
    titled = real.read(raw, titled=True)
    yield Job(
        ReviewerStudy(titled, ReviewerSettings(tune=True)),
        attributes(["evaluation_set", "scores", "training_sweep", "dimension_sweep"])
        | {
            "effects": partial(effects, predictive),
            "merm_diagnosis": experiments.merm_diagnosis,
            "table4_sensitivity": experiments.table4_sensitivity,
        },
    )


def _rows(table: pd.DataFrame, column: str, values: tuple[str, ...], among: bool) -> pd.DataFrame:
    return table[table[column].isin(values) == among]


PLANTED_IN_COUNTS = {
    "early_heavy_tail": {"activity": 2.5},
    "early_by_category": {"category_size": 1.0},
}
PLANTED_ELSEWHERE = {
    "early_rating": {"early_rating": 0.3},
    "early_helpful": {"early_helpfulness": 0.4},
    "early_length": {"early_length": 0.25},
    "rating_popularity": {"herding": 0.5},
    "helpful_praise": {"persuasion": 0.5},
    "helpful_complaint": {"persuasion": 0.5},
    "ner_beats_nr": {"eagerness": 1.0},
    "merm_best_RCCP": {"taste": 2.0},
}


def simulated_jobs(planted_runs: int = 20, null_runs: int = 200) -> Iterator[Job]:
    """How often the rule finds planted effects, and how often it finds absent ones."""
    # Three quick baselines stand in for the eight.
    rivals = ("nr", "ner", "bt")
    study = partial(ReviewerStudy, settings=ReviewerSettings(models=(*rivals, "merm")))
    claims = [
        replace(c, parts=beats(("merm",), rivals, "RCCP")) if c.name == "merm_best_RCCP" else c
        for c in CLAIMS
    ]
    # A tail needs room: nobody can review more products than there are.
    large = RuleCheckSettings(60_000, 3000, 5000, False, planted_runs, null_runs)
    small = RuleCheckSettings(8000, 320, 500, True, planted_runs, null_runs)
    for planted, size in ((PLANTED_IN_COUNTS, large), (PLANTED_ELSEWHERE, small)):
        yield Job(RuleCheck(claims, study, planted, size), {"error_rates": RuleCheck.rates})
