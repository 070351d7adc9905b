"""From a jupytext source to an executed chapter.

Run as a module, this refreshes the stored chapters: all of them, or those that are named.
"""

import ast
import hashlib
import json
import os
import re
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path
from uuid import uuid4

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.paths import CHAPTERS, NOTEBOOKS

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def names() -> list[str]:
    """Every chapter that has a source."""
    return sorted(source.stem for source in NOTEBOOKS.glob("*.py"))


def read_source(name: str) -> NotebookNode:
    """The chapter as a notebook without outputs, with its display-only cells folded away."""
    notebook = jupytext.read(NOTEBOOKS / f"{name}.py", fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            tags = tags + _folding(cell.source, tags)
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if "solution" in tags:
            prompts = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide it"}
            cell.metadata["mystnb"] = prompts
    return notebook


def fingerprint(notebook: NotebookNode) -> str:
    """A hash of all outputs, by which the tests notice one that was edited by hand."""
    outputs = [cell.get("outputs", []) for cell in notebook.cells]
    return hashlib.sha256(json.dumps(outputs, sort_keys=True).encode()).hexdigest()


def execute(
    name: str,
    folder: Path,
    environment: Mapping[str, str],
    kernel: AsyncKernelManager | None = None,
) -> None:
    """Run one chapter in a kernel of its own and write it to `folder`."""
    notebook = read_source(name)
    client = NotebookClient(
        notebook,
        kernel or _kernel(environment),
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        client.execute(cleanup_kc=True, env={**os.environ, **environment})
    except CellExecutionError as error:
        details = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        raise EarlyrevError(f"The chapter {name} failed.\n{details}") from None
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    )
    notebook.metadata["outputs_sha256"] = fingerprint(notebook)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def execute_all(
    chapters: list[str], folder: Path, environment: Mapping[str, str] | None = None
) -> None:
    """Run chapters side by side, one for each core."""
    folder.mkdir(parents=True, exist_ok=True)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    jobs = {}
    try:
        for name in chapters:
            kernel = _kernel(environment or {})
            jobs[pool.submit(execute, name, folder, environment or {}, kernel)] = kernel
        for job in progress.track(as_completed(jobs), "Chapters", len(jobs)):
            job.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        # Ctrl-C does not reach a kernel, and one that is still starting needs a second try.
        while running := [job for job in jobs if job.running()]:
            for job in running:
                if process := jobs[job].provisioner:
                    run_sync(process.kill)()
            wait(running, timeout=0.1)


def _kernel(environment: Mapping[str, str]) -> AsyncKernelManager:
    # With no folders to search, "python3" is this interpreter and not one that the user registered.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if "TMPDIR" in environment:  # The file then goes with that folder, however the kernel ends.
        kernel.connection_file = str(Path(environment["TMPDIR"], f"{uuid4()}.json"))
    return kernel


def _folding(source: str, tags: list[str]) -> list[str]:
    """Solutions fold whole. A cell that calls `page` folds its code; mere prose loses it."""
    if "solution" in tags:
        return ["hide-cell"]
    calls = {ast.unparse(statement).split("(")[0] for statement in ast.parse(source).body}
    if calls == {"page.say"} or "prose" in tags:
        return ["remove-input"]
    return ["hide-input"] if re.search(r"\bpage\.\w+\(", source) else []


if __name__ == "__main__":
    progress.enabled.set(True)
    try:
        execute_all(sys.argv[1:] or names(), CHAPTERS)
    except EarlyrevError as failure:
        sys.exit(str(failure))
