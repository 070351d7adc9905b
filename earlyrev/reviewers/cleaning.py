"""Section 3.1.1: duplicates, inactive users and unpopular products.

Anonymous reviews never get this far: the readers set them aside.
"""

from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog


def drop_duplicates(log: ReviewLog) -> ReviewLog:
    """Keep a user's first review of a product. Variants, which share reviews, are one product."""
    return first_reviews(log)


def drop_inactive(log: ReviewLog, min_reviews: int, light_users: bool = False) -> ReviewLog:
    """Keep products, and unless `light_users` stay, users with `min_reviews`, in one pass."""
    active, popular = (log.count(key) >= min_reviews for key in ("user", "product"))
    return log.where((active | light_users)[log["user"]] & popular[log["product"]])
