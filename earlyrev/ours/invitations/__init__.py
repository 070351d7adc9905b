"""Whom to invite: Scout, its rivals, and the launch protocol that scores them."""
