"""The API reference: one page for each part of the package, listing every module in it."""

import importlib
import pkgutil
from pathlib import Path

PARTS = {
    "logs": "Review logs",
    "reviewers": "Early reviewers",
    "affinity": "Product ranks",
    "report": "Reports",
}
SHARED = (
    "earlyrev.errors",
    "earlyrev.stats",
    "earlyrev.tails",
    "earlyrev.replication.rule",
    "earlyrev.results",
)


def write(folder: Path) -> None:
    """Write api_logs.rst and its siblings into `folder`."""
    for part, title in PARTS.items():
        package = importlib.import_module(f"earlyrev.{part}")
        found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        modules = [module.name for module in found if not module.ispkg]
        lines = [title, "=" * len(title), ""]
        for name in [*modules, *(SHARED if part == "report" else ())]:
            heading = name.removeprefix(f"{package.__name__}.")
            lines += [heading, "-" * len(heading), "", f".. automodule:: {name}", ""]
        (folder / f"api_{part}.rst").write_text("\n".join(lines))
