"""Marketplaces in which each family of Li et al.'s claims is true or false, to check the rule."""

from earlyrev.replication.rule_check import RuleCheck


def checks() -> list[RuleCheck]:
    """One check for each world of absent effects."""
    return []
