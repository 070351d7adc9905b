"""Both papers' claims, in the book's order."""

import pandas as pd

from earlyrev.replication import bai_claims, li_claims

PAPERS = {"Bai et al. 2018": bai_claims.CLAIMS, "Li et al. 2010": li_claims.CLAIMS}


def claim_list() -> pd.DataFrame:
    """Each `claim`'s `paper`, its `text`, and what is `measured`."""
    rows = [(c.name, paper, c.text, c.estimate) for paper, claims in PAPERS.items() for c in claims]
    return pd.DataFrame(rows, columns=["claim", "paper", "text", "measured"])
