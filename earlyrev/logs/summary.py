"""What a log holds, in a few numbers."""

import numpy as np

from earlyrev.logs.days import to_date
from earlyrev.logs.log import ReviewLog


def summary(log: ReviewLog) -> dict:
    """Plain values, ready for JSON. `helpful_yes` is None for a log without votes."""
    reviewed = log.products[log.count("product") > 0]
    return {
        "name": log.name,
        "reviews": len(log),
        "users": int(np.count_nonzero(log.count("user"))),
        "products": len(reviewed),
        "first": to_date(log.window[0]).isoformat(),
        "last": to_date(log.window[1]).isoformat(),
        "rating_scale": [float(end) for end in log.rating_scale],
        "mean_rating": float(log["rating"].mean(dtype=np.float64)),
        "with_title": int((reviewed["title"] != "").sum()),
        "with_category": int((reviewed["category"] != "").sum()),
        "with_text": int(np.count_nonzero(log["length"] > 0)) if "length" in log else 0,
        "helpful_yes": int(log["helpful_yes"].sum()) if "helpful_yes" in log else None,
        "set_aside": sum(log.set_aside.values()),
        "set_aside_by_reason": dict(log.set_aside),
        "columns": log.reading.columns,
        "ignored": list(log.reading.ignored),
        "products_file": log.reading.products_file or None,
        "product_columns": log.reading.product_columns,
        "matched": log.reading.matched,
        "notes": list(log.reading.notes),
    }
