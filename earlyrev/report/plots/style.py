"""One look for every figure: a stage or a method keeps its colour and name throughout."""

import seaborn as sns

# Okabe and Ito's palette, which is safe for the common kinds of colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, BLACK, GREY = "#56B4E9", "#CC79A7", "#222222", "#8A8A8A"
PALETTE = [BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, BLACK, GREY]

STAGE_COLOURS = {"early": VERMILION, "majority": BLUE, "laggard": GREY}

LOG_STYLES = {
    "amazon-music": (BLUE, "o"),
    "amazon-instruments": (SKY, "v"),
    "ciao": (ORANGE, "s"),
    "yelpzip": (GREEN, "^"),
    "movietweetings": (PURPLE, "D"),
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
    "scout": ("Scout (ours)", BLACK, "*"),
    "lazyrank": ("LazyRank", GREY, "o"),
    "ar": ("AR", BLUE, "s"),
    "affvaluerank": ("AffValueRank", GREEN, "^"),
    "affrank": ("AffRank", VERMILION, "D"),
    "ewma": ("Weighted count (ours)", ORANGE, "v"),
    "tide": ("Tide (ours)", BLACK, "*"),
}


def method_style(name: str) -> tuple[str, str, str]:
    """A method's label, colour and marker. A reader's own method is drawn in black."""
    return METHODS.get(name, (name, BLACK, "*"))


def use_style() -> None:
    """Set matplotlib's defaults for the book."""
    sns.set_theme(
        context="paper",
        style="whitegrid",
        palette=PALETTE,
        font="DejaVu Sans",
        font_scale=1.05,
        # A dollar sign in a product's title is not the start of a formula.
        rc={"text.parse_math": False, "legend.fontsize": 8, "grid.color": "#E6E6E6"},
    )
