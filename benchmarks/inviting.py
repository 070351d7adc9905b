"""From a log in memory to lists for a hundred new products, beside LightFM."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.logs import simulated
from benchmarks.peers import Warp
from benchmarks.timing import best_of, race
from earlyrev import invite, read_log, simulate
from earlyrev.logs.launches import launches
from earlyrev.ours.invitations.cuts import as_it_stands

K = 100


def run(raw: Path) -> pd.DataFrame:
    log = read_log(simulated(3_000_000))
    new = simulate(1000, shape="sparse", seed=1, text=False).products
    invite(simulate(4000), new=new.head(1))  # compiles
    ours, rows = best_of(lambda: invite(log, new=new, k=K), 1), []
    for share in (1, 0.1):

        def lightfm(share: float = share) -> None:
            model, users = Warp(share, epochs=15).fit(as_it_stands(log)), np.arange(len(log.users))
            for launch in launches(new, 0):
                np.argpartition(-model.score(launch, users), K)

        peer = f"LightFM, 15 epochs on the latest {share:.0%}"
        rows.append(
            race(
                "Fit, and list for 100 products",
                peer,
                best_of(lightfm, 1),
                ours,
                2,
                "other lists; see their recall",
            )
        )
    return pd.DataFrame(rows)
