"""One look for every figure: a stage or a method keeps its colour and name throughout."""

from contextlib import AbstractContextManager
from typing import Any

import seaborn as sns
from cycler import cycler
from matplotlib import style

# Okabe and Ito's palette, which is safe for the common kinds of colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, BLACK, GREY = "#56B4E9", "#CC79A7", "#222222", "#8A8A8A"
PALETTE = [BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, BLACK, GREY]

STAGE_COLOURS = {"early": VERMILION, "majority": BLUE, "laggard": GREY}

LOG_STYLES = {
    "amazon-music": (BLUE, "o"),
    "amazon-toys": (VERMILION, "P"),
    "amazon-instruments": (SKY, "v"),
    "ciao": (ORANGE, "s"),
    "yelpzip": (GREEN, "^"),
    "movietweetings": (PURPLE, "D"),
    "steam": (BLACK, "X"),
}

# Model name: label, colour, marker. Methods of one family share a colour and differ by marker.
METHODS = {
    "random": ("Random", GREY, "x"),
    "seen": ("Seen in training", GREY, "+"),
    "nr": ("NR", SKY, "o"),
    "ner": ("NER", BLUE, "s"),
    "per": ("PER", ORANGE, "^"),
    "sper": ("SPER", ORANGE, "v"),
    "bt": ("Bradley-Terry", PURPLE, "<"),
    "bc": ("Blade-Chest", PURPLE, ">"),
    "ts": ("TrueSkill", GREEN, "p"),
    "svmcomp": ("SVMComp", GREEN, "h"),
    "merm": ("MERM", VERMILION, "D"),
    "recent": ("Recent activity (ours)", GREY, "s"),
    "tfidf": ("TF-IDF profile (ours)", GREY, "^"),
    "neighbours": ("Item neighbours (ours)", GREY, "v"),
    "scout at launch": ("Scout at launch (ours)", GREY, "*"),
    "scout": ("Scout (ours)", BLACK, "*"),
    "lazyrank": ("LazyRank", GREY, "o"),
    "ar": ("AR", BLUE, "s"),
    "affvaluerank": ("AffValueRank", GREEN, "^"),
    "affrank": ("AffRank", VERMILION, "D"),
    "ewma": ("Weighted count (ours)", ORANGE, "v"),
    "chronos-2": ("Chronos-2", PURPLE, "p"),
    "tide": ("Tide (ours)", BLACK, "*"),
}


def method_style(name: str) -> tuple[str, str, str]:
    """A method's label, colour and marker. A reader's own method is drawn in black."""
    return METHODS.get(name, (name, BLACK, "*"))


def book_style() -> AbstractContextManager:
    """The book's look, for the length of a `with` block. The reader's own settings come back."""
    settings: Any = {
        **sns.plotting_context("paper", font_scale=1.05),
        **sns.axes_style("whitegrid"),
        "font.family": "DejaVu Sans",
        "axes.prop_cycle": cycler(color=PALETTE),
        "text.parse_math": False,  # a dollar sign in a title is not the start of a formula
        "legend.fontsize": 8,
        "grid.color": "#E6E6E6",
    }
    return style.context(["default", settings])
