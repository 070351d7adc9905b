"""Does it replicate? The papers' claims, the rule that judges them, and our experiments."""

from earlyrev.replication.papers import PAPERS, claim_list
from earlyrev.replication.rule import (
    DEFAULT,
    FAILS,
    HOLDS,
    LETTER,
    UNCLEAR,
    UNTESTED,
    WIDE,
    Claim,
    conclude,
    effects,
    judge,
    overall,
    verdict,
)

__all__ = [
    "DEFAULT",
    "FAILS",
    "HOLDS",
    "LETTER",
    "PAPERS",
    "UNCLEAR",
    "UNTESTED",
    "WIDE",
    "Claim",
    "claim_list",
    "conclude",
    "effects",
    "judge",
    "overall",
    "verdict",
]
