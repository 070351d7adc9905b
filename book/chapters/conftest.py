"""Strict nbval, with one allowance: figures in a cell tagged "learned" may drift a little.

doc2vec and SGD round differently from one processor or BLAS to another. That may move a figure
by a fraction of its error. It may not change a word, a count, a star or a sign.
"""

import copy
import re

SHARE_OF_ERROR = 0.75  # MERM has moved by half an error between two machines
ERRORS_IN_INTERVAL = 2 * 1.96
NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?%?"
FIGURE = re.compile(
    rf"(?<![\w@.])(?:({NUMBER}) )?(?:\\?\[|\\?\(95% interval )({NUMBER})(?:,| to) ({NUMBER})"
    rf"|(?<![\w@.])(?!\d+% interval)({NUMBER})"
)


def value(number):
    return float(number.replace(",", "").rstrip("%"))


def last_digit(number):
    return 10.0 ** -len(number.rstrip("%").partition(".")[2])


def read(text):
    """The text without its figures, and each figure with its slack."""
    figures = []

    def blank(match):
        _, low, high, bare = match.groups()
        if bare and not re.search("[.%]", bare):
            return bare
        error = 0 if bare else (value(high) - value(low)) / ERRORS_IN_INTERVAL
        for number in filter(None, match.groups()):
            figures.append((value(number), SHARE_OF_ERROR * error + last_digit(number)))
        # Which side of zero a bound lies on is a verdict, so it stays among the words.
        sides = [(value(bound) > 0, value(bound) < 0) for bound in (low, high) if bound]
        return re.sub(r"-?\d+(,\d{3})*", "#", match[0]) + str(sides)

    return FIGURE.sub(blank, text), figures


def agrees(fresh, stored):
    (new_words, new), (old_words, old) = read(fresh), read(stored)
    return new_words == old_words and all(
        a * b >= 0 and abs(a - b) <= slack + 1e-9
        for (a, _), (b, slack) in zip(new, old, strict=True)
    )


def allowing_drift(exact):
    """Put the stored text in place of any that only drifted, and leave the rest to nbval."""

    def compare(fresh, stored):
        fresh = copy.deepcopy(fresh)
        for output, reference in zip(fresh, stored, strict=False):
            new, old = output.get("data", output), reference.get("data", reference)
            for key in ("text", "text/markdown", "text/plain"):
                if key in new and key in old and agrees(new[key], old[key]):
                    new[key] = old[key]
        return exact(fresh, stored)

    return compare


def pytest_collection_modifyitems(items):
    for item in items:
        if hasattr(item, "cell") and "learned" in item.cell.metadata.get("tags", []):
            item.compare_outputs = allowing_drift(item.compare_outputs)
