"""Both papers' claims, in the book's order."""

import pandas as pd

from earlyrev.replication import bai_claims, li_claims

PAPERS = {"Bai et al. 2018": bai_claims.CLAIMS, "Li et al. 2010": li_claims.CLAIMS}
BY_NAME = {claim.name: claim for claims in PAPERS.values() for claim in claims}


def claim_list() -> pd.DataFrame:
    """Each `claim`'s `paper` and `text`, what is `measured`, and its `margin` and `why`."""
    rows = [
        (c.name, paper, c.text, c.estimate, c.margin.size, c.margin.why)
        for paper, claims in PAPERS.items()
        for c in claims
    ]
    return pd.DataFrame(rows, columns=["claim", "paper", "text", "measured", "margin", "why"])
