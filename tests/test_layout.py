"""Data flows one way through the package, and each paper's folder holds that paper alone."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import earlyrev
from earlyrev.paths import NOTEBOOKS

PACKAGE = Path(earlyrev.__file__).parent
LAYERS = [
    {"errors", "progress", "compiling", "paths", "csv_files", "stats", "tails"},
    {"logs", "parallel", "top", "doc2vec", "models", "comparison", "results"},
    {"study"},
    {"reviewers", "affinity"},
    {"ours"},
    {"replication"},
    {"report"},
    {"cli"},
    {"__main__"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(path):
    """The package's modules that a file imports, inside functions too."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in SOURCES else node.module for name in inner}
    return found & set(SOURCES)


GRAPH = {name: imports(path) for name, path in SOURCES.items() if name != "earlyrev"}


def test_a_part_imports_only_lower_layers():
    edges = {(a.split(".")[1], b.split(".")[1]) for a in GRAPH for b in GRAPH[a]}
    assert [(a, b) for a, b in edges if a != b and LEVEL[a] <= LEVEL[b]] == []


def test_there_is_no_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(GRAPH)


def test_a_private_subpackage_is_its_parents_own():
    reaching = {(a, b) for a in GRAPH for b in GRAPH[a] if re.search(r"\._[a-z]", b)}
    outside = {a for a, b in reaching if not a.startswith(b.split("._")[0])}
    assert outside <= {"earlyrev.cli.commands"}  # which builds the site


@pytest.mark.parametrize("paper", ["reviewers", "affinity"])
def test_a_paper_is_short_and_runs_without_the_rest(paper):
    lines = sum(len(path.read_bytes().splitlines()) for path in (PACKAGE / paper).rglob("*.py"))
    assert lines < 2000
    code = f"import sys, earlyrev.{paper}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert max(LEVEL[part] for part in re.findall(r"earlyrev\.(\w+)", loaded)) == LEVEL[paper]


def test_only_the_command_line_spells_a_flag():
    # The site's builder passes flags to Sphinx and to the kernel.
    others = [path for name, path in SOURCES.items() if not re.search(r"\.cli|\._site", name)]
    assert [path.name for path in others if re.search(r"(?<![\w-])--[a-z]", path.read_text())] == []


def test_the_chapters_import_about_ten_modules():
    text = "".join(path.read_text("utf-8") for path in NOTEBOOKS.glob("*.py"))
    assert len(set(re.findall(r"(?m)^(?:from|import) (earlyrev[\w.]*)", text))) <= 11


def test_dir_lists_the_api():
    assert {"read_log", "invite", "forecast", "reviewers", "affinity"} <= set(dir(earlyrev))
    assert all(getattr(earlyrev, name) for name in dir(earlyrev))
