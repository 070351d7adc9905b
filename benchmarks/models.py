"""The rankers at the size of the paper's Amazon set, each beside its peer."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import choix
import numpy as np
import pandas as pd
import trueskill
from implicit.cpu.bpr import BayesianPersonalizedRanking
from numba import njit
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_of, earlyrev, race, require
from earlyrev import Effects, read_log
from earlyrev.logs.simulator import Marketplace
from earlyrev.reviewers.rankers import TABLE_4, Training, bradley_terry, merm, true_skill
from earlyrev.reviewers.study import ReviewerSettings, ReviewerStudy

# Table 3 counts what is left after every filter, so the filters are switched off here.
UNFILTERED = ReviewerSettings(min_reviews=1, spam_share=0, complete_only=False, min_evaluated=1)
FLAGS = ("--min-reviews", 1, "--spam-share", 0, "--all-lifetimes", "--min-evaluated", 1)
TRUESKILL_GAMES = 200_000


def paper_size() -> Marketplace:
    """About 12,814 products, 16,355 users and 3.1 million pairs."""
    effects = Effects(spam=0, activity=0.5)
    return Marketplace(
        280_000, users=16_380, products=13_400, weeks=940, effects=effects, text=False
    )


def run(raw: Path) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        paper_size().write(folder)
        study = ReviewerStudy(read_log(folder), UNFILTERED)
        train = study.evaluated
        rows = [merm_epoch(train), true_skill_pass(train), bradley_terry_fit(train)]
        rows += table_4(folder, rows[1]["peer_s"])
    size = study.evaluation_set[["products", "users", "pairs"]].to_dict("records")[0]
    return pd.DataFrame(rows).assign(**size)


def merm_epoch(train: Training) -> dict:
    rng, pairs, products = np.random.default_rng(0), train.pairs, train.products
    v_p = (rng.normal(size=(len(products), 200)) / 10).astype(np.float32)
    start = (rng.normal(size=(train.pairs.players, 200)) / 14).astype(np.float32)
    rows = rng.permutation(len(products))

    def epoch(v_u: np.ndarray) -> float:
        return merm.sgd_epoch(v_u, v_p, rows, products[rows], pairs, 0.1, 0.001)[0]

    plain = _pair_by_pair(start.copy(), v_p, rows, products[rows], pairs.offsets, *pairs.games())
    gap = abs(epoch(start.copy()) / plain - 1)
    require(gap < 1e-4, "MERM's loss")
    ours = best_of(lambda: epoch(start), 5)

    # BPR makes one update for each entry of its matrix, so it gets one for each of our pairs.
    n, shape = len(pairs.winner), (train.pairs.players, len(products))
    cells = rng.choice(shape[0] * shape[1], n, replace=False)
    liked = csr_matrix((np.ones(n, np.float32), np.divmod(cells, shape[1])), shape)
    with threadpool_limits(1, "blas"):
        one, six = (
            best_of(
                lambda epochs=epochs: BayesianPersonalizedRanking(
                    200, iterations=epochs, num_threads=2, verify_negative_samples=False
                ).fit(liked, show_progress=False),
                2,
            )
            for epochs in (1, 6)
        )
    check = f"loss within {gap:.0e} of pair-by-pair SGD"
    return race("One MERM epoch", "implicit's BPR, 2 threads", (six - one) / 5, ours, 20, check)


def true_skill_pass(train: Training) -> dict:
    winners, losers = train.pairs.games()
    players, n = train.pairs.players, TRUESKILL_GAMES
    ratings = [trueskill.Rating()] * players

    def package() -> None:
        for winner, loser in zip(winners[:n].tolist(), losers[:n].tolist(), strict=True):
            ratings[winner], ratings[loser] = trueskill.rate_1vs1(ratings[winner], ratings[loser])

    theirs = best_of(package, 1) * len(winners) / n
    mu, _ = true_skill.play(winners[:n], losers[:n], players)
    gap = np.abs(mu - [rating.mu for rating in ratings]).max()
    require(gap < 1e-3, "TrueSkill's ratings")
    ours = best_of(lambda: true_skill.play(winners, losers, players))
    peer = f"trueskill, scaled up from {n:,} games"
    return race("TrueSkill, one pass", peer, theirs, ours, 1000, f"ratings within {gap:.0e}")


def bradley_terry_fit(train: Training) -> dict:
    winners, losers = train.pairs.games()
    players = train.pairs.players
    ours = best_of(lambda: bradley_terry.log_strengths(winners, losers, players, 1.0), 2)
    found = bradley_terry.log_strengths(winners, losers, players, 1.0)
    games, found = list(zip(winners.tolist(), losers.tolist(), strict=True)), found - found.mean()
    # Started at our answer, choix makes the two iterations that it needs to see that it is done.
    results = []
    seconds = best_of(
        lambda: results.append(choix.mm_pairwise(players, games, found, 1.0, 2, 1e-5)), 1
    )
    gap = np.abs(results[0] - found).max()
    require(gap < 1e-4, "Bradley-Terry's optimum")
    steps = _mm_iterations(winners, losers, players)
    peer = f"choix's MM, scaled up to the {steps} iterations it needs"
    return race(
        "Bradley-Terry", peer, seconds / 2 * steps, ours, 50, f"same optimum within {gap:.0e}"
    )


def table_4(folder: str, trueskill_pass: float) -> Iterator[dict]:
    papers = [word for name in TABLE_4 for word in ("--model", name)]
    for job, models in (("All of Table 4", papers), ("Table 4 with our three rankers too", [])):
        run = earlyrev("evaluate", "reviewers", folder, *FLAGS, *models)
        # Five folds each train on four fifths of the pairs.
        peer, check = "trueskill's row alone", f"peak memory {run.peak_gb:.2f} GB"
        yield race(job, peer, 4 * trueskill_pass, run.seconds, 25 if models else np.nan, check)


def _mm_iterations(winners: np.ndarray, losers: np.ndarray, players: int) -> int:
    """How many of choix's iterations it takes until no strength moves by a millionth."""
    wins, gamma = np.bincount(winners, minlength=players) + 1, np.ones(players)
    for step in range(1, 10_000):
        share = 1 / (gamma[winners] + gamma[losers])
        updated = wins / (1 + sum(np.bincount(side, share, players) for side in (winners, losers)))
        updated /= updated.mean()
        if np.abs(updated / gamma - 1).max() <= 1e-6:
            return step
        gamma = updated
    raise RuntimeError("MM did not converge")


@njit
def _pair_by_pair(
    v_u: np.ndarray,
    v_p: np.ndarray,
    rows: np.ndarray,
    products: np.ndarray,
    offsets: np.ndarray,
    winners: np.ndarray,
    losers: np.ndarray,
) -> float:
    loss = 0.0
    for visit in range(len(products)):
        vector = v_p[rows[visit]]
        for pair in range(offsets[products[visit]], offsets[products[visit] + 1]):
            hinge = 0.1 + v_u[losers[pair]] @ vector - v_u[winners[pair]] @ vector
            if hinge > 0:
                loss += hinge
                v_u[winners[pair]] += np.float32(0.001) * vector
                v_u[losers[pair]] -= np.float32(0.001) * vector
    return loss
