"""The stored chapters are what their sources give. nbval checks their outputs by running them."""

import re

import nbformat
import pytest

from earlyrev.paths import CHAPTERS, ROOT
from earlyrev.report._site import chapters


@pytest.fixture(params=chapters.names())
def name(request):
    return request.param


@pytest.fixture
def stored(name):
    return nbformat.read(CHAPTERS / f"{name}.ipynb", as_version=4)


def test_every_stored_chapter_has_a_source_and_a_place_in_the_book():
    listed = re.findall(r"chapters/(\w+)", (ROOT / "_toc.yml").read_text())
    assert (
        sorted(path.stem for path in CHAPTERS.glob("*.ipynb")) == chapters.names() == sorted(listed)
    )


def test_the_stored_chapter_matches_its_source(name, stored):
    def inputs(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert inputs(stored) == inputs(chapters.read_source(name)), "run `make chapters`"


def test_it_was_executed_and_no_output_was_edited(stored):
    assert all(cell.execution_count for cell in stored.cells if cell.cell_type == "code")
    assert stored.metadata["outputs_sha256"] == chapters.fingerprint(stored)


def test_no_output_is_a_warning_a_repr_or_a_path(stored):
    for output in (output for cell in stored.cells for output in cell.get("outputs", [])):
        assert output.get("name") != "stderr", output.text
        data = output.get("data", {})
        if "image/png" in data:
            assert output.metadata["image/png"]["alt"]
            continue
        text = (
            output.get("text")
            or data.get("text/markdown")
            or data.get("text/html")
            or data["text/plain"]
        )
        text = re.sub(r"base64,[^\"]+", "", text)
        assert not re.search(r"np\.\w+\(|object at|dtype|\bnan\b|/(tmp|home|Users)/", text), text
