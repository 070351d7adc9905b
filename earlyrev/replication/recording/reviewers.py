"""What is recorded of Bai et al. for each real log."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.replication import bai_experiments as experiments
from earlyrev.replication import bai_readings as readings
from earlyrev.replication import bai_scopes as scopes
from earlyrev.replication.bai_claims import CLAIMS, DESCRIPTIVE, PREDICTIVE, beats, seen_over_random
from earlyrev.replication.recording.job import Job, Tables, attributes
from earlyrev.replication.recording.real_logs import RealLog
from earlyrev.replication.rule import DEFAULT, LETTER, WIDE, Claim, effects
from earlyrev.replication.rule_check import RuleCheck, RuleCheckSettings, Sizes
from earlyrev.reviewers import ReviewerSettings, ReviewerStudy

NEED_TEXT = ("early_helpful", "early_length", "helpful_praise", "helpful_complaint")
OF_TEXT = ("helpfulness", "yes votes", "no votes", "length")
SEARCHED = ("ciao", "amazon-music", "amazon-toys")
"""Readings of Table 4 are explored on the first two of these logs, and tested on the third."""


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """Sections 3 and 4 on the whole log, votes and text where it has them, then Section 6."""
    whole = real.read(raw)
    yield from _describing(whole, text=None if real.with_text is None else False)
    if real.with_text:
        yield from _describing(real.read_with_text(raw), text=True)

    titled = real.read(raw, titled=True) if real.titled_until else whole
    tables: Tables = attributes(["scores"]) | {
        "evaluation_set": partial(_evaluation_set, WIDE),
        "effects": lambda study: pd.concat(
            [_effects(PREDICTIVE, WIDE, study), *_other_readings(study)]
        ),
    }
    if real.name in SEARCHED:
        tables |= attributes(["training_sweep", "dimension_sweep"])
        tables |= {
            "merm_diagnosis": experiments.merm_diagnosis,
            "table4_curve": readings.table4_curve,
        }
    yield Job(scopes.wide_for_predicting(titled), tables)
    yield Job(
        scopes.to_the_letter(titled),
        {
            "letter_scores": lambda study: study.scores,
            "evaluation_set": partial(_evaluation_set, LETTER),
            "effects": partial(_effects, PREDICTIVE, LETTER),
        },
    )


def _describing(log: ReviewLog, text: bool | None) -> Iterator[Job]:
    """Both scopes of what needs `text` and votes, of what does not, or with None of everything."""
    claims = [claim for claim in DESCRIPTIVE if text in (None, claim.name in NEED_TEXT)]

    def own(table: pd.DataFrame, column: str) -> pd.DataFrame:
        return table if text is None or table.empty else table[table[column].isin(OF_TEXT) == text]

    wide: Tables = {
        "stage_means": lambda study: own(study.stage_means, "measure"),
        "early_gaps": lambda study: own(study.early_gaps, "measure"),
        "section4_curve": lambda study: own(readings.section4_curve(study), "outcome"),
        "effects": lambda s: pd.concat(
            [_effects(claims, WIDE, s), readings.one_at_a_time(claims, s)]
        ),
    }
    letter: Tables = {"effects": partial(_effects, claims, LETTER)}
    if text is not True:
        wide |= attributes(["early_counts", "category_bins", "popularity_by_rating"])
        wide |= attributes(["funnel"], "wide_")
        letter |= attributes(["funnel"]) | {"spam_labels": experiments.spam_against_labels}
    if text is not False:
        wide |= attributes(["length_quantiles", "popularity_by_helpfulness"])
    yield Job(scopes.wide_for_describing(log), wide)
    yield Job(scopes.to_the_letter(log), letter)


def _effects(claims: Sequence[Claim], scope: str, study: ReviewerStudy) -> pd.DataFrame:
    return effects(claims, study).assign(scope=scope, reading=DEFAULT)


def _other_readings(study: ReviewerStudy) -> Iterator[pd.DataFrame]:
    with suppress(NotEnoughData):
        yield readings.table4_one_at_a_time(study)


def _evaluation_set(scope: str, study: ReviewerStudy) -> pd.DataFrame:
    """Table 3 with the gate and the taste. A set too small to evaluate has only its size."""
    row = pd.DataFrame([{"scope": scope, "threshold": study.settings.min_evaluated}])
    try:
        row, seen = row.join(study.evaluation_set), seen_over_random(study).row("seen")
    except NotEnoughData:
        return row.assign(**study.funnel.iloc[-1][["products", "users"]])
    return row.assign(**seen, taste=experiments.taste(study.evaluated.log))


IN_COUNTS: dict[str, Sequence[Sizes]] = {
    "early_heavy_tail": [{"activity": 2.5}, {"activity": 1.7}],
    "early_by_category": [{"category_size": 1.0}, {"category_size": 0.3}],
}
ELSEWHERE: dict[str, Sequence[Sizes]] = {
    "early_rating": [{"early_rating": 0.3}, {"early_rating": 0.08}],
    "early_helpful": [{"early_helpfulness": 0.4}, {"early_helpfulness": 0.15}],
    "early_length": [{"early_length": 0.8}, {"early_length": 0.35}],
    "rating_popularity": [{"herding": 0.5}, {"herding": 0.08}],
    "helpful_praise": [{"persuasion": 0.5}, {"persuasion": 0.08}],
    "helpful_complaint": [{"persuasion": 0.5}, {"persuasion": 0.08}],
    "ner_beats_nr": [{"eagerness": 1.0}, {"eagerness": 0.3}],
    "merm_best_RCCP": [{"taste": 2.0}, {"taste": 0.45}],
}


def rule_checks(planted_runs: int = 20, null_runs: int = 100) -> Iterator[RuleCheck]:
    """Every kind of claim. To be quick, three untuned baselines stand in for the eight."""
    rivals = ("nr", "ner", "bt")
    settings = ReviewerSettings(
        complete_only=False, launched_only=True, light_users=True, models=(*rivals, "merm")
    )
    lead = partial(beats, ("merm",), rivals, "RCCP")
    claims = [replace(c, parts=lead) if c.name == "merm_best_RCCP" else c for c in CLAIMS]
    # A tail needs room: nobody can review more products than there are.
    large = RuleCheckSettings(60_000, 3000, 5000, False, planted_runs, null_runs)
    small = RuleCheckSettings(8000, 320, 500, True, planted_runs, null_runs)
    for planted, size in ((IN_COUNTS, large), (ELSEWHERE, small)):
        yield RuleCheck(claims, partial(ReviewerStudy, settings=settings), planted, size)


def simulated_jobs() -> Iterator[Job]:
    """How often the rule is right, and where MERM wins."""
    yield from (Job(check, {"error_rates": RuleCheck.rates}) for check in rule_checks())
    yield Job(experiments.MermMap(), {"merm_map": experiments.MermMap.leads})
