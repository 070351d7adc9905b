"""A Sphinx extension for the API pages: each entry opens with the line that imports it."""

from importlib import import_module
from typing import Any

BEFORE_NAPOLEON = 400


def setup(app: Any) -> dict[str, bool]:
    """Sphinx's entry point."""
    app.connect("autodoc-process-docstring", _keep_as_prose, priority=BEFORE_NAPOLEON)
    app.connect("autodoc-process-docstring", _add_import_line)
    return {"parallel_read_safe": True}


def public_home(dotted: str) -> str:
    """The outermost package or module that exports a function or class."""
    *path, name = dotted.split(".")
    target = getattr(import_module(".".join(path)), name)
    homes = (".".join(path[: depth + 1]) for depth in range(len(path)))
    return next(home for home in homes if getattr(import_module(home), name, None) is target)


def _keep_as_prose(app: Any, what: str, name: str, _: Any, options: Any, lines: list[str]) -> None:
    # Napoleon would read a first line such as "Fig. 2: the top five" as a type and its description.
    if what in ("attribute", "property"):
        lines[:0] = ["..", ""]


def _add_import_line(
    app: Any, what: str, name: str, _: Any, options: Any, lines: list[str]
) -> None:
    if what == "module":
        lines[:0] = [f".. rubric:: The module ``{name}``", ""]
    elif what in ("function", "class", "exception"):
        home, short = public_home(name), name.rpartition(".")[2]
        lines[:0] = [".. rst-class:: import-line", "", f"``from {home} import {short}``", ""]
        if f"{home}.{short}" != name:  # a link may use either name
            app.env.get_domain("py").note_object(f"{home}.{short}", what, name, aliased=True)
