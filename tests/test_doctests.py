"""Every example runs: those in docstrings, and those on the hand-written pages."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

import earlyrev
from earlyrev.affinity import FORECASTERS
from earlyrev.report._site.api_entries import public_home
from earlyrev.reviewers import NR, RANKERS

ROOT, PACKAGE = Path(__file__).parents[1], Path(earlyrev.__file__).parent
ENTRY_POINTS = [
    "read_log",
    "ReviewLog",
    "ReviewLog.from_frame",
    "ReviewLog.save",
    "simulate",
    "invite",
    "forecast",
    "reviewers.ReviewerStudy",
    "reviewers.ReviewerSettings",
    "reviewers.Ranker",
    "reviewers.OneNumber",
    "reviewers.ranker",
    "affinity.RankStudy",
    "affinity.RankSettings",
    "affinity.forecaster",
    "affinity.Panel.from_log",
    "ours.LaunchStudy",
    "ours.ForecastStudy",
    "study.Study.compare",
    "comparison.Comparison",
    "comparison.Comparison.table",
    "results.recorded",
    "results.scorecard",
]
PROMPTS = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): n
    for path in sorted(PACKAGE.rglob("*.py"))
    if (n := len(re.findall(r"(?m)^ *>>> ", path.read_text("utf-8"))))
}
DOCTESTS = [
    test
    for module in PROMPTS
    for test in doctest.DocTestFinder().find(import_module(module))
    if test.examples
]


@pytest.fixture(autouse=True)
def leave_no_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RANKERS.names()  # registers our own models, which must stay
    with patch.dict(RANKERS), patch.dict(FORECASTERS):
        yield


@pytest.mark.parametrize("test", DOCTESTS, ids=lambda test: test.name)
def test_a_docstring_example_gives_its_output(test):
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append).failed, "".join(report)


def test_no_docstring_example_is_missed():
    assert sum(len(test.examples) for test in DOCTESTS) == sum(PROMPTS.values())


@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_an_entry_point_has_arguments_a_result_and_an_example(name):
    entry = resolve_name(f"earlyrev.{name}")
    text, signature = inspect.cleandoc(entry.__doc__), inspect.signature(entry)
    assert any(example.want for example in doctest.DocTestParser().get_examples(text))
    assert set(signature.parameters) - {"self"} <= set(re.findall(r"(?m)^    (\w+): ", text))
    if not inspect.isclass(entry) and signature.return_annotation not in (None, "None"):
        assert "\nReturns:\n" in text


@pytest.mark.parametrize(
    ("page", "heading"),
    [
        ("README.md", "## On your own reviews"),
        ("book/api.md", "# API reference"),
        ("book/contributing.md", "## Try your own model"),
    ],
)
def test_a_page_example_runs(page, heading):
    log = earlyrev.simulate(8000)
    log.to_frame()[["user", "product", "rating", "time"]].to_csv("reviews.csv", index=False)
    log.products.to_csv("products.csv", index=False)
    section = (ROOT / page).read_text("utf-8").split(f"{heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"(?s)```python\n(.*?)```", section)
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize(
    ("entry", "home"),
    [
        ("earlyrev.ours.invitations.lists.invite", "earlyrev"),
        ("earlyrev.reviewers.rankers.base.Ranker", "earlyrev.reviewers"),
        ("earlyrev.affinity.ndcg.ndcg", "earlyrev.affinity.ndcg"),
    ],
)
def test_an_api_entry_shows_its_shortest_import(entry, home):
    assert public_home(entry) == home


def test_a_ranker_shows_its_settings_and_not_what_it_learnt():
    class Mine(NR):
        def __init__(self, k=3):
            self.k, self.learnt = k, [1, 2]

    assert repr(Mine(5)) == "Mine(k=5)"
