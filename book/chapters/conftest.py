"""Strict nbval, with one allowance: numbers in a cell tagged "learned" may drift a little.

doc2vec and SGD round differently from one processor or BLAS to another, and a near tie can then
fall the other way. Such a cell must give as many numbers as before, each within the tolerance.
"""

import math
import re

ABSOLUTE, RELATIVE = 0.02, 0.05
NUMBER = re.compile(r"(?<![\w@])-?\d[\d,]*(?:\.\d+)?%?")


def numbers(outputs):
    texts = [
        output.get("text", "")
        + output.get("data", {}).get("text/markdown", "")
        + output.get("data", {}).get("text/plain", "")
        for output in outputs
    ]
    found = NUMBER.findall(" ".join(texts))
    return [float(n.replace(",", "").rstrip("%")) / (100 if "%" in n else 1) for n in found]


def within_tolerance(item):
    exact = item.compare_outputs

    def compare(fresh, stored):
        new, old = numbers(fresh), numbers(stored)
        close = len(new) == len(old) and all(
            math.isclose(a, b, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
            for a, b in zip(new, old, strict=True)
        )
        return close or exact(fresh, stored)

    return compare


def pytest_collection_modifyitems(items):
    for item in items:
        if hasattr(item, "cell") and "learned" in item.cell.metadata.get("tags", []):
            item.compare_outputs = within_tolerance(item)
