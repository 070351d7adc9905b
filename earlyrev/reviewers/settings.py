"""Every choice that Bai et al. make or leave open."""

from dataclasses import dataclass
from numbers import Real

from earlyrev.reviewers.rankers.base import RANKERS, TABLE_4
from earlyrev.reviewers.spam import SPAM_SHARE
from earlyrev.reviewers.stages import CUTS
from earlyrev.study import Settings

TITLES = ("all", "training", "none", "shared")


@dataclass(frozen=True, repr=False)
class ReviewerSettings(Settings):
    """How a log is cleaned, cut into stages and evaluated. The thresholds are the paper's for Yelp.

    Args:
        min_reviews: Reviews that a user or product needs to survive cleaning.
        spam_share: The share of users removed as spammers.
        complete_only: Whether only products with a complete lifetime are studied.
        launched_only: Failing that, whether only those launched inside the window are.
        light_users: Whether users below `min_reviews` stay, unjudged by the spam score.
        stage_cut: How stages are cut: by "rank", by elapsed "time" or by a fitted "normal".
        min_evaluated: Reviews that a user or product needs in the cleaned log to be evaluated.
        popularity: The daily "rate" of the majority's reviews, or their "count".
        negatives: Whether they are drawn evenly by "user", or by "review".
        titles: doc2vec learns from "all" titles, "training" titles, or "none" (one vector).
            "shared" is "all", with one component that every product has.
        models: The names of the rankers to compare.
        tune: Whether each ranker's `grid` is searched within each training fold.
        seed: For every random draw.

    Example:
        >>> ReviewerSettings(min_reviews=10, models=["NER", "MERM"])
        ReviewerSettings(min_reviews=10, models=('ner', 'merm'))
    """

    min_reviews: int = 5
    spam_share: float = SPAM_SHARE
    complete_only: bool = True
    stage_cut: str = "rank"
    min_evaluated: int = 10
    titles: str = "all"
    models: tuple[str, ...] = TABLE_4
    tune: bool = False
    seed: int = 0
    launched_only: bool = False
    light_users: bool = False
    popularity: str = "rate"
    negatives: str = "user"

    def __post_init__(self) -> None:
        self._at_least(min_reviews=1, min_evaluated=1, seed=0)
        switches = ("complete_only", "launched_only", "light_users", "tune")
        self._one_of(**dict.fromkeys(switches, (True, False)), stage_cut=CUTS, titles=TITLES)
        self._one_of(popularity=("rate", "count"), negatives=("user", "review"))
        share = isinstance(self.spam_share, Real) and 0 <= self.spam_share < 1
        self._require("spam_share", share, "at least 0 and below 1")
        self._names("models", RANKERS.known)
