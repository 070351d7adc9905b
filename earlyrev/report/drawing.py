"""From a plot function and a table to a PNG, with panels and one legend."""

import warnings
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from earlyrev.report.plots.style import book_style

FULL_WIDTH = 7.4  # inches

Plot = Callable[..., None]


def draw(
    plot: Plot,
    frame: Any,
    *,
    by: str | list[str] | None = None,
    columns: int = 3,
    width: float = FULL_WIDTH,
    height: float = 2.9,
    dpi: int = 130,
    **options: Any,
) -> bytes:
    """Draw ``plot(ax, frame, **options)``, in one panel for each value of the columns `by`.

    `height` is that of one row of panels, in inches.
    """
    panels = list(frame.groupby(by, sort=False, observed=True)) if by else [(None, frame)]
    png = BytesIO()
    with book_style(), warnings.catch_warnings():
        # A title in a script that the font lacks is drawn as boxes, which is no fault to report.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas = _figure(partial(plot, **options), panels, min(columns, len(panels)), width, height)
        canvas.savefig(png, dpi=dpi, metadata={"Software": None})
    return png.getvalue()


def _figure(plot: Plot, panels: list, columns: int, width: float, height: float) -> Figure:
    rows = -(-len(panels) // columns)
    canvas = Figure((width, height * rows), layout="constrained")
    legend: dict[str, Any] = {}
    for place, (key, part) in enumerate(panels):
        ax = canvas.add_subplot(rows, columns, place + 1)
        plot(ax, part)
        if key is not None:
            ax.set_title(", ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        if place % columns == 0:
            leftmost = ax
        else:
            _drop_repeats(ax, leftmost)
        handles, labels = ax.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    if legend:
        # As many entries to a line as there is room for, at about 17 letters an inch.
        fit = max(int(17 * width / (max(map(len, legend)) + 8)), 1)
        canvas.legend(legend.values(), legend, loc="outside lower center", ncols=fit, frameon=False)
    return canvas


def _drop_repeats(ax: Axes, leftmost: Axes) -> None:
    """Leave out a y label, and names of rows, that the row's first panel already shows."""
    if ax.get_ylabel() == leftmost.get_ylabel():
        ax.set_ylabel("")
    own, first = ([tick.get_text() for tick in each.get_yticklabels()] for each in (ax, leftmost))
    if own == first and any(name[:1].isalpha() for name in own):
        ax.tick_params(labelleft=False)
