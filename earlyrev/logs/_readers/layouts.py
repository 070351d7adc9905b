"""What publishers and shops call their files, and the layouts that have no header. Data only."""

from typing import NamedTuple

from earlyrev.logs._readers.vocabulary import REQUIRED

# The products file that ships with a reviews file: a regular expression, and the glob it gives.
COMPANIONS = (
    (r"u\.data", "u.item"),
    (r"ratings\.(csv|dat).*", r"movies.\1*"),
    (r"(yelp.*)review(.*)\.json.*", r"\1business\2.json*"),
    (r"reviews\.(\w+).*", r"products.\1*"),
    (r"(?:reviews_|ratings_)?(.+?)(?:_5)?\.(?:jsonl?|csv)(?:\.gz)?", r"meta_\1.json*"),
    (r".*\.mat", "catalog*.txt"),
)
# The reviews among several files in a folder or archive, the most telling first.
REVIEW_FILES = ("u.data", "rating*timestamp*.mat", "*review*", "*rating*")
PRODUCT_FILES = ("*product*", "*item*", "*catalog*", "*business*", "meta*", "movies*")
SAVED = ("reviews.parquet", "products.parquet")
# Files that come with data and are none, and what systems leave behind as files or folders.
DOCUMENTS = (
    *("readme*", "licen[cs]e*", "*.pdf", "*.md", "*.htm*", "*.doc*", "*.rtf", "*.log"),
    *("*.png", "*.jp*g", "*.gif", "*.py", "*.ipynb", "*.sh", "*.md5", "*.sha*", "*.crc"),
)
LITTER = (
    *(".[!.]*", "~$*", "*~", "__macosx", "thumbs.db", "desktop.ini"),
    *("_success", "_*metadata", "_committed*", "_started*", "_temporary"),
)

MAT_COLUMNS = ("user", "product", "category", "rating", "helpfulness", "time")

ML_100K_GENRES = """unknown Action Adventure Animation Children's Comedy Crime Documentary Drama
    Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"""


class Headerless(NamedTuple):
    """A publisher's file with no header and no quoting."""

    file: str
    delimiter: str
    columns: tuple[str, ...]
    encodings: tuple[str, ...] = ("utf-8-sig",)


HEADERLESS = (
    Headerless("*", "::", REQUIRED),
    # MovieTweetings writes this layout in UTF-8, and MovieLens 1M in Latin-1.
    Headerless("*", "::", ("movie", "title", "genres"), ("utf-8-sig", "latin-1")),
    Headerless("u.data*", "\t", REQUIRED),
    Headerless(
        "u.item*",
        "|",
        ("movie", "title", "released", "video", "url", *ML_100K_GENRES.split()),
        ("latin-1",),
    ),
)
