"""Every ranker, under the name that `--model` takes."""

from collections.abc import Iterable

from earlyrev.errors import EarlyrevError
from earlyrev.reviewers.rankers.base import Launch, OneNumber, Ranker, Training
from earlyrev.reviewers.rankers.blade_chest import BladeChest
from earlyrev.reviewers.rankers.bradley_terry import BradleyTerry
from earlyrev.reviewers.rankers.counts import NER, NR, PER, SPER, Random, Seen
from earlyrev.reviewers.rankers.merm import MERM
from earlyrev.reviewers.rankers.scout import Scout
from earlyrev.reviewers.rankers.simple import Profile, Recent
from earlyrev.reviewers.rankers.svmcomp import SVMComp
from earlyrev.reviewers.rankers.true_skill import TrueSkill

__all__ = ["BASELINES", "RANKERS", "Launch", "OneNumber", "Ranker", "Training", "make_rankers"]

RANKERS: dict[str, type[Ranker]] = {
    "random": Random,
    "seen": Seen,
    "nr": NR,
    "ner": NER,
    "per": PER,
    "sper": SPER,
    "bt": BradleyTerry,
    "bc": BladeChest,
    "ts": TrueSkill,
    "svmcomp": SVMComp,
    "merm": MERM,
    "recent": Recent,
    "tfidf": Profile,
    "scout": Scout,
}

BASELINES = ("nr", "ner", "per", "sper", "bt", "bc", "ts", "svmcomp")
"""The eight methods that Table 4 sets against MERM."""
TABLE_4 = ("random", "seen", *BASELINES, "merm")
"""The paper's nine methods, after our two controls."""


def make_rankers(names: Iterable[str] = ()) -> dict[str, Ranker]:
    """The named rankers with their default settings, or all of them."""
    chosen = [name.lower() for name in names] or list(RANKERS)
    for name in chosen:
        if name not in RANKERS:
            raise EarlyrevError(f"There is no model {name!r}. Choose from {', '.join(RANKERS)}.")
    return {name: RANKERS[name]() for name in chosen}
