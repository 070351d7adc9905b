"""A cell tagged "learned" may drift by a fraction of its error, and in no other way."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

CONFTEST = Path(__file__).parents[2] / "book" / "chapters" / "conftest.py"
agrees = runpy.run_path(str(CONFTEST))["agrees"]

INTERVALS = [
    "{:.3f} [{:.3f}, {:.3f}]",
    r"| MERM | {:.3f} \[{:.3f}, {:.3f}\]\* |",
    "The gain is {:.3f} (95% interval {:.3f} to {:.3f}).",
]


@pytest.mark.parametrize("form", INTERVALS)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("moved", range(3))
@pytest.mark.parametrize(("error", "inside", "outside"), [(0.002, 2, 3), (0.04, 30, 32)])
def test_the_slack_grows_with_the_error(form, sign, moved, error, inside, outside):
    stored = [0.3 * sign + z * error for z in (0, -1.96, 1.96)]

    def accepted(thousandths):
        fresh = [x + (place == moved) * thousandths / 1000 for place, x in enumerate(stored)]
        return agrees(form.format(*fresh), form.format(*stored))

    assert accepted(inside) and accepted(-inside)
    assert not accepted(outside) and not accepted(-outside)


@pytest.mark.parametrize(
    ("stored", "fresh"),
    [
        ("MERM scores 0.67.", "MERM scores 0.68."),
        ("a mean of 1,000.0", "a mean of 999.9"),
        ("reach 44% of them", "reach 43% of them"),
        ("a cosine of 0.00", "a cosine of -0.01"),
        ("higher (95% interval 0.013 to 0.086)", "higher (95% interval 0.017 to 0.090)"),
    ],
)
def test_drift_is_accepted(stored, fresh):
    assert agrees(fresh, stored)


CHANGES = {
    "verdict and sign": ("does not hold -0.009", "holds 0.009"),
    "verdict": ("| holds | 0.2 [0.1, 0.3] |", "| inconclusive | 0.2 [0.1, 0.3] |"),
    "words alone": ("Less than half.", "Half or more."),
    "method": ("NER leads with 0.19", "PER leads with 0.19"),
    "order": ("NER 0.19\nPER 0.19", "PER 0.19\nNER 0.19"),
    "metric": (r"OR\@5 is 0.19", r"OR\@6 is 0.19"),
    "sign": ("a gain of -0.009", "a gain of 0.009"),
    "sign within the slack": ("-0.001 [-0.035, 0.033]", "0.001 [-0.035, 0.033]"),
    "star": (r"0.152 \[0.140, 0.164\]\*", r"0.152 \[0.140, 0.164\]"),
    "low bound crosses zero": ("0.069 [0.001, 0.138]", "0.069 [-0.001, 0.138]"),
    "low bound reaches zero": ("0.069 [0.001, 0.138]", "0.069 [0.000, 0.138]"),
    "high bound reaches zero": ("(95% interval -0.90 to -0.01)", "(95% interval -0.90 to 0.00)"),
    "level": ("with 95% intervals", "with 94% intervals"),
    "count": ("8 fell inside", "9 fell inside"),
    "large count": ("12,000 reviews", "12,001 reviews"),
    "two units": ("MERM scores 0.67.", "MERM scores 0.69."),
    "two points": ("reach 44%", "reach 46%"),
    "beside a wide interval": ("0.50 and 0.50 [0.10, 0.90]", "0.53 and 0.50 [0.10, 0.90]"),
    "lost interval": ("0.152 [0.140, 0.164]", "0.152"),
    "lost figure": ("MERM scores 0.67", "MERM scores nan"),
}


@pytest.mark.parametrize(("one", "other"), CHANGES.values(), ids=CHANGES)
def test_a_change_of_meaning_is_refused(one, other):
    assert agrees(one, one) and agrees(other, other)
    assert not agrees(one, other) and not agrees(other, one)


def test_nbval_allows_drift_in_learned_cells_only(tmp_path):
    def cell(source, output, tags=("learned",)):
        return new_code_cell(source, outputs=[output], metadata={"tags": [*tags]})

    printed = new_output("stream", text="holds 0.67\n")
    shown = new_output("display_data", {"text/markdown": "holds 0.67", "text/html": "holds"})
    show = "display({{'text/markdown': 'holds 0.68', 'text/html': '{}'}}, raw=True)".format
    cases = [
        ("PASSED", cell("print('holds 0.68')", printed)),
        ("PASSED", cell(show("holds"), shown)),
        ("FAILED", cell("print('holds 0.68')", printed, tags=())),
        ("FAILED", cell("print('fails 0.67')", printed)),
        ("FAILED", cell(show("fails"), shown)),
        ("FAILED", cell("pass", printed)),
    ]
    for count, (_, each) in enumerate(cases, 1):
        each.execution_count = count
    nbformat.write(new_notebook(cells=[each for _, each in cases]), tmp_path / "chapter.ipynb")
    shutil.copy(CONFTEST, tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-v", "--color=no"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    for place, (outcome, _) in enumerate(cases):
        assert f"Cell {place} {outcome}" in report
