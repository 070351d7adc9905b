"""Ids, titles and review text for the simulated marketplace."""

from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

CATEGORIES = {
    "Games": "quest puzzle arena racer dungeon tactics empire dice galaxy legends",
    "Music": "sonata ballads remix quartet anthem blues chorus encore groove lullaby",
    "Books": "memoir atlas saga essays diary fables almanac chronicle primer letters",
    "Kitchen": "skillet whisk kettle grater ladle blender teapot griddle sieve mortar",
    "Garden": "trowel trellis planter sprinkler shears compost lantern rake seedling arbour",
    "Tools": "chisel wrench clamp sander mallet pliers lathe drill level rasp",
}
QUALITIES = "amber bold classic deluxe electric golden hidden little modern northern quiet wild"

_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
_VOCABULARY = pa.array(["".join(parts) + "x" for parts in product(_SYLLABLES, repeat=2)])
_SCRIPT_LENGTH = 8


def ids(prefix: str, numbers: np.ndarray) -> pa.Array:
    """Zero-padded ids such as "u0042"."""
    digits = pc.utf8_lpad(pa.array(numbers).cast(pa.string()), len(str(len(numbers))), "0")
    return pc.binary_join_element_wise(prefix, digits, "")


def titles(category: np.ndarray, rng: np.random.Generator) -> pa.Array:
    """A quality that any category may use, then two nouns of the product's own."""
    qualities = pa.array(QUALITIES.split())
    nouns = pa.array(" ".join(CATEGORIES.values()).split())
    each, n = len(nouns) // len(CATEGORIES), len(category)
    first = rng.integers(each, size=n)
    second = (first + rng.integers(1, each, size=n)) % each
    return pc.utf8_title(
        pc.binary_join_element_wise(
            qualities.take(rng.integers(len(qualities), size=n)),
            nouns.take(category * each + first),
            nouns.take(category * each + second),
            " ",
        )
    )


def with_names(titles: pa.Array, rng: np.random.Generator) -> pa.Array:
    """Each title between a maker's name and three more. Names have Zipf's frequencies."""
    size, n = len(_VOCABULARY), len(titles)

    def names() -> pa.Array:
        number = (max(n, size) ** rng.random(n)).astype(int) - 1
        return pc.utf8_title(
            pc.binary_join_element_wise(
                _VOCABULARY.take(number % size), pa.array(number // size).cast(pa.string()), ""
            )
        )

    return pc.binary_join_element_wise(names(), titles, names(), names(), names(), " ")


def texts(length: np.ndarray, script: np.ndarray, rng: np.random.Generator) -> pa.Array:
    """Nonsense words with Zipf's frequencies. Reviews that share a `script` above 0 echo it."""
    total, size = int(length.sum()), len(_VOCABULARY)
    word = (size ** rng.random(total)).astype(int) - 1
    script = script.repeat(length)
    scripted = (script * _SCRIPT_LENGTH + rng.integers(_SCRIPT_LENGTH, size=total)) % size
    word = np.where((script > 0) & (rng.random(total) < 0.6), scripted, word)
    offsets = np.append(0, length.cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, _VOCABULARY.take(word)), " ")
