"""What a chapter puts on its page: computed sentences, tables and captioned figures."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import pandas as pd
from IPython.display import Image, Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.report.plots.style import method_style, use_style

BY_HAND = "A made-up example, run live"
RECORDED = "Real logs, recorded results"
PUBLISHED = "The paper's published figures"

FULL_WIDTH = 7.4  # inches
DPI = 130
MAX_COLUMNS = 3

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
        say(f"*Not shown for this log.* {plain(reason)}")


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
    plot: Callable[..., None],
    frame: Any,
    *,
    data: Source,
    caption: str,
    alt: str,
    by: str | list[str] | None = None,
    columns: int = MAX_COLUMNS,
    height: float = 2.9,
    **options: Any,
) -> None:
    """Draw ``plot(ax, frame, **options)``, in one panel for each value of the columns `by`."""
    use_style()
    panels = list(frame.groupby(by, sort=False, observed=True)) if by else [("", frame)]
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    canvas = Figure((FULL_WIDTH, height * rows), layout="constrained")
    legend: dict[str, Any] = {}
    for place, (key, part) in enumerate(panels, start=1):
        ax = canvas.add_subplot(rows, columns, place)
        plot(ax, part, **options)
        if by:
            ax.set_title(", ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        if (place - 1) % columns:
            _drop_repeats(ax, canvas.axes[place - 1 - (place - 1) % columns])
        handles, labels = ax.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    if legend:
        canvas.legend(
            legend.values(),
            legend,
            loc="outside lower center",
            ncols=len(legend) if len(legend) < 7 else 5,
            frameon=False,
        )
    png = BytesIO()
    canvas.savefig(png, dpi=DPI, metadata={"Software": None})
    display(Image(png.getvalue(), alt=alt), Markdown(_caption(caption, data)))


def _drop_repeats(ax: Axes, leftmost: Axes) -> None:
    """Leave out a y label, and names of rows, that the row's first panel already shows."""
    if ax.get_ylabel() == leftmost.get_ylabel():
        ax.set_ylabel("")
    own, first = ([tick.get_text() for tick in each.get_yticklabels()] for each in (ax, leftmost))
    if own == first and any(name[:1].isalpha() for name in own):
        ax.tick_params(labelleft=False)


def _caption(caption: str, data: Source) -> str:
    source = f"{plain(data.name)}, run live" if isinstance(data, ReviewLog) else data
    return f"*{' '.join(caption.split())}* **Data: {source}.**"


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{value:z,.{digits}f}"
    return f"{value:,}" if pd.api.types.is_integer(value) else plain(value)
