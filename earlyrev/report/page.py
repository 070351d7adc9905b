"""What a chapter puts on its page: computed sentences, tables and captioned figures."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, Markdown, display

from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.report.drawing import Plot, draw
from earlyrev.report.plots.style import method_style

BY_HAND = "A made-up example, run live"
RECORDED = "Real logs, recorded results"
PUBLISHED = "The paper's published figures"

PANEL_INCHES, PANEL_PIXELS = 5.2, 520
_SHOW_CHOSEN = (
    "const chosen = [...this.elements].map(control => control.value).join();"
    "for (const view of this.querySelectorAll('[data-view]'))"
    " view.hidden = view.dataset.view !== chosen"
)

Source = ReviewLog | str


def plain(text: object) -> str:
    """Escape text from a log, so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_{}\[\]<>&$|#~!:@])", r"\\\1", " ".join(str(text).split()))


def listing(names: Iterable[object]) -> str:
    """Join names as a sentence would: "a, b and c", or "none"."""
    *rest, last = [plain(name) for name in names] or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last


def say(markdown: str) -> None:
    """Show a computed paragraph. Pass any text that comes from a log through :func:`plain`."""
    display(Markdown(" ".join(markdown.split())))


@contextmanager
def section() -> Iterator[None]:
    """Where the log cannot support an analysis, say so in a sentence and let the chapter go on."""
    try:
        yield
    except NotEnoughData as reason:
        say(f"*Not shown for this log.* {plain(str(reason).replace('`', ''))}")


def table(frame: pd.DataFrame, *, data: Source, caption: str, digits: int = 3) -> None:
    """Show every row of a table, rounded, under a caption that names its data."""
    shown = frame.reset_index(drop=not any(frame.index.names))
    if "method" in shown:
        shown["method"] = [method_style(name)[0] for name in shown["method"]]
    rows = [
        [plain(name) for name in shown],
        ["--:" if pd.api.types.is_numeric_dtype(kind) else ":--" for kind in shown.dtypes],
        *([_cell(value, digits) for value in row] for row in shown.itertuples(index=False)),
    ]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    display(Markdown(f"{_caption(caption, data)}\n\n{lines}"))


def figure(
    plot: Plot,
    frame: Any,
    *,
    data: Source,
    caption: str,
    alt: str,
    apart: bool = False,
    **options: Any,
) -> None:
    """Show ``plot(ax, frame)``. See :func:`~earlyrev.report.drawing.draw` for the `options`.

    With `apart`, each panel is a narrower image of its own, so that a phone can show it whole.
    """
    if apart:
        for key, part in frame.groupby(options["by"], sort=False):
            png = draw(plot, part, width=PANEL_INCHES, **options)
            display(Image(png, alt=f"{key}. {alt}", width=PANEL_PIXELS))
    else:
        display(Image(draw(plot, frame, **options), alt=alt))
    display(Markdown(_caption(caption, data)))


def chooser(
    plot: Plot,
    frame: pd.DataFrame,
    *,
    by: list[str],
    reading: Callable[[pd.DataFrame], str],
    data: Source,
    caption: str,
    **options: Any,
) -> None:
    """A figure with a control for each column of `by`: a slider for numbers, else a menu.

    Every view is drawn beforehand, so the page needs no server. `reading` gives a view's sentence.
    """
    controls, codes = [], []
    for column in by:
        code, values = pd.factorize(frame[column])
        codes.append(code)
        if pd.api.types.is_numeric_dtype(values):
            field = f'<input type="range" min="0" max="{len(values) - 1}" value="0">'
        else:
            entries = (f'<option value="{i}">{escape(v)}</option>' for i, v in enumerate(values))
            field = f"<select>{''.join(entries)}</select>"
        controls.append(f"<label>{escape(column.capitalize())} {field}</label>")
    views = []
    for key, part in frame.groupby(codes):
        png, words = b64encode(draw(plot, part, dpi=100, **options)).decode(), escape(reading(part))
        views.append(
            f'<div data-view="{",".join(map(str, key))}"{" hidden" * any(key)}>'
            f'<img src="data:image/png;base64,{png}" alt="{words}"><p>{words}</p></div>'
        )
    form = f'<form class="chooser" autocomplete="off" oninput="{_SHOW_CHOSEN}">'
    html = "\n".join([form, *controls, '<div aria-live="polite">', *views, "</div></form>"])
    display(HTML(html), Markdown(_caption(caption, data)))


def _caption(caption: str, data: Source) -> str:
    source = f"{plain(data.name)}, run live" if isinstance(data, ReviewLog) else data
    return f"*{' '.join(caption.split())}* **Data: {source}.**"


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{value:z,.{digits}f}"
    return f"{value:,}" if pd.api.types.is_integer(value) else plain(value)
