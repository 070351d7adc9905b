"""Bai et al. 2018: who reviews a product early, and how to predict it."""

# ruff: noqa: F401

from earlyrev.reviewers.characteristics import early_gaps
from earlyrev.reviewers.cleaning import drop_duplicates, drop_inactive
from earlyrev.reviewers.lifetimes import keep_complete
from earlyrev.reviewers.metrics import correct_pairs, hit, overlap
from earlyrev.reviewers.popularity import ALL, pull
from earlyrev.reviewers.rankers import (
    BASELINES,
    RANKERS,
    TABLE_4,
    Launch,
    OneNumber,
    Ranker,
    Training,
    ranker,
)
from earlyrev.reviewers.rankers.blade_chest import BladeChest
from earlyrev.reviewers.rankers.bradley_terry import BradleyTerry, log_strengths
from earlyrev.reviewers.rankers.counts import NER, NR, PER, SPER, Random, Seen
from earlyrev.reviewers.rankers.merm import MERM
from earlyrev.reviewers.rankers.svmcomp import SVMComp
from earlyrev.reviewers.rankers.true_skill import TrueSkill, play
from earlyrev.reviewers.settings import ReviewerSettings
from earlyrev.reviewers.spam import SPAM_SHARE, spam_scores
from earlyrev.reviewers.stages import STAGES, label_stages, position
from earlyrev.reviewers.study import ReviewerStudy
from earlyrev.reviewers.tuning import Tuned
from earlyrev.top import in_top
