"""Does it replicate? The papers' claims, the rule that judges them, and our experiments."""

from earlyrev.replication.papers import PAPERS, claim_list
from earlyrev.replication.rule import FAILS, HOLDS, UNCLEAR, UNTESTED, Claim, effects, judge

__all__ = [
    "FAILS",
    "HOLDS",
    "PAPERS",
    "UNCLEAR",
    "UNTESTED",
    "Claim",
    "claim_list",
    "effects",
    "judge",
]
