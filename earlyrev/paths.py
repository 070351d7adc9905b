"""Where the book's sources are: in the checkout, or packed inside an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_PACKED = _PACKAGE / "_compendium"

ROOT = _PACKED if _PACKED.is_dir() else _PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
CHAPTERS = ROOT / "book" / "chapters"
PUBLISHED = ROOT / "data" / "published"
BENCHMARKS = ROOT / "data" / "benchmarks"
RESULTS = ROOT / "data" / "results"
