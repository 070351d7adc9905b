"""The second wave: after a product's third review, find the next ten known users who write."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from earlyrev.comparison import Comparison
from earlyrev.logs.duplicates import first_reviews
from earlyrev.ours.invitations.cuts import NewProduct
from earlyrev.ours.invitations.examples import WAVE_AFTER
from earlyrev.ours.invitations.launch import LaunchSettings, LaunchStudy
from earlyrev.ours.invitations.past import Past, UpToDate
from earlyrev.ours.invitations.scout import Scout
from earlyrev.reviewers.rankers.base import RANKERS, Launch, Ranker, Training, fitted

NEXT = 10
AT_LAUNCH = {"scout at launch": Scout(without=("walks",))}
"""The model for launches, on the same day's facts. It does not see who has written."""


@dataclass(frozen=True, repr=False)
class WaveSettings(LaunchSettings):
    """As :class:`~earlyrev.ours.invitations.launch.LaunchSettings`, with other default `models`."""

    models: tuple[str, ...] = ("recent", "neighbours", "scout")


@dataclass(frozen=True, eq=False, repr=False)
class WaveStudy(LaunchStudy):
    """The launch protocol's cuts and products, each asked about on the day after its third review.

    Every ranker learns at the cut. The default ones then read the log up to that day, and others
    stay `frozen`. Those who have written are left out of the lists.

    Args:
        log: The reviews, as read.
        settings: By default, Scout and two rivals.

    Example:
        >>> from earlyrev import simulate
        >>> WaveStudy(simulate(3000)).comparison.methods
        ['recent', 'neighbours', 'scout', 'scout at launch']
    """

    settings: WaveSettings = field(default_factory=WaveSettings)

    MOST_SCORES: ClassVar = 20_000_000  # every product has its own day, so no score can be reused
    FEWEST_LAUNCHES: ClassVar = 10

    @cached_property
    def comparison(self) -> Comparison:
        """The models of `settings`. Beside Scout stands its model for launches."""
        models = RANKERS.choose(self.settings.models)
        return self._compare(models | AT_LAUNCH if "scout" in models else models)

    @cached_property
    def frozen(self) -> list[str]:
        """The models of `settings` that know nothing after the cut, which puts them at a loss."""
        models = RANKERS.choose(self.settings.models)
        return [name for name, model in models.items() if not isinstance(model, UpToDate)]

    @cached_property
    def _whole(self) -> Past:
        return Past(first_reviews(self.log))

    def _fitted(self, model: Ranker, train: Training) -> Ranker:
        model = fitted(model, train)
        return model.reading(self._whole) if isinstance(model, UpToDate) else model

    def _arrival(
        self, code: int, launch: Launch, users: np.ndarray, days: np.ndarray, joined: np.ndarray
    ) -> NewProduct:
        today = int(days[:WAVE_AFTER][-1]) + 1
        launch = launch._replace(day=today, reviewers=tuple(users[days < today].tolist()))
        # Within a day, reviews come in a seeded order, and not in that of the users' ids.
        lots = np.random.default_rng([self.settings.seed, code]).random(len(days))
        later = users[np.lexsort((lots, days))][days >= today]
        known = joined[later] < today
        on_the_way = known.cumsum() - known < NEXT
        return NewProduct(code, launch, later[known][:NEXT], int((~known & on_the_way).sum()))
