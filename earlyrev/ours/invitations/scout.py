"""Scout, our own ranker: which user, of all users, will be among a product's next reviewers?"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

import numpy as np

from earlyrev.ours.invitations.choice import Choice
from earlyrev.ours.invitations.examples import past_launches
from earlyrev.ours.invitations.past import Past, UpToDate
from earlyrev.ours.invitations.signals import NAMES, Signals
from earlyrev.parallel import Once
from earlyrev.reviewers.rankers.base import Launch, Training, ranker
from earlyrev.top import contenders

SIGNALS = {
    "timing": tuple(name for name in NAMES if name[-1].isdigit() or name.startswith("days")),
    "earliness": tuple(name for name in NAMES if "front" in name),
    "category": tuple(name for name in NAMES if "category" in name),
    "labels": tuple(name for name in NAMES if "labels" in name),
    "title": tuple(name for name in NAMES if "title" in name),
    "walks": tuple(name for name in NAMES if "walk" in name),
}
"""The groups of signals that can be left out. A user's total of reviews always stays."""
SHORTLIST = 3000
SPARE = 4  # a category's leaders are kept this many shortlists deep
BLOCK = 4096  # users whose signals stay in the processor's cache


@ranker("scout")
@dataclass
class Scout(UpToDate):
    r"""A choice model: :math:`P(u \mid p) \propto e^{S(p, u)}`, fitted to past launches.

    :math:`S` is linear in the logarithms of a user's signals. Boosted `trees` then correct it, for
    the best 3,000 candidates, who stay ahead of the rest. `without` names groups of `SIGNALS`.
    A product that has reviewers gets a second such model, with "walks" from them.
    """

    trees: int = 40
    penalty: float = 30.0
    without: tuple[str, ...] = ()
    needs_order: ClassVar = False

    def fit(self, train: Training) -> Self:
        self.past = self._training = train.once(Past)
        self._seed, self._once = train.seed, Once()
        return self

    def view(self, launch: Launch) -> Launch:
        return launch._replace(reviewers=()) if "walks" in self.without else launch

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        model, signals = self._model(launch), Signals(self.past, self.view(launch))
        scores = _linear(model, signals, users)
        best = contenders(scores, SHORTLIST)
        correction = model.correction(signals.of(users[best]), scores[best])
        scores[best] += correction
        scores[~best] += correction.min()
        return scores

    def shortlist(self, launch: Launch, k: int) -> np.ndarray | None:
        """Those who reviewed a related product, and the best of the rest by its category alone.

        Scoring only these gives the same top `k`, ties and scores as scoring all known users. None
        means that nobody can be left out.
        """
        past, depth = self.past, max(k, SHORTLIST)
        if len(past.known) <= depth or launch.day <= past.log.window[1]:
            return None
        key = past, self._model(launch), Launch("", launch.category, launch.day), SPARE * depth
        leaders, scores = self._once(key, lambda: self._leaders(*key[1:]))
        related = [each.products for each in Signals(past, self.view(launch)).related]
        chosen = past.reviewers(np.concatenate(related), launch.day)
        rest = scores[~chosen[leaders]]
        if len(rest) < depth:
            return None
        chosen[leaders[scores >= rest[depth - 1]]] = True
        return np.flatnonzero(chosen)

    def drivers(self, launch: Launch, users: np.ndarray) -> dict[str, np.ndarray]:
        """For each group of `SIGNALS`, what each user's linear score would lose without it."""
        model, table = self._model(launch), Signals(self.past, self.view(launch)).of(users)
        whole = model.linear(table)
        return {group: whole - model.linear(table * _without(group)) for group in SIGNALS}

    def _model(self, launch: Launch) -> Choice:
        wave = bool(self.view(launch).reviewers)

        def learn() -> Choice:
            used = _without(*self.without) if wave else _without(*self.without, "walks")
            examples = past_launches(self._training, self._seed, wave)
            return Choice(examples, used, self.penalty, self.trees)

        return self._once(wave, learn)

    def _leaders(self, model: Choice, launch: Launch, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """The best users, in order and with their linear scores, for a category and no more."""
        past, known, blank = self.past, self.past.known, Launch("", "", launch.day)
        # Whoever has never written in the category scores as for a product with none.
        everyone = self._once(
            (past, model, blank), lambda: _linear(model, Signals(past, blank), known)
        )
        products = np.flatnonzero(past.catalogue.in_category(launch.category)[past.catalogue.kind])
        scores, inside = everyone.copy(), past.reviewers(products, launch.day)[known]
        scores[inside] = _linear(model, Signals(past, launch), known[inside])
        best = np.flatnonzero(contenders(scores, depth))
        best = best[np.argsort(-scores[best])]
        return known[best], scores[best]


@cache
def _without(*groups: str) -> np.ndarray:
    """Which of `NAMES` are in none of these groups."""
    return ~np.isin(NAMES, [name for group in groups for name in SIGNALS[group]])


def _linear(model: Choice, signals: Signals, users: np.ndarray) -> np.ndarray:
    blocks = np.array_split(users, len(users) // BLOCK + 1)
    return np.concatenate([model.linear(signals.of(block)) for block in blocks])
