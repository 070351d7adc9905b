"""Public logs, downloaded from their publishers into a cache."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from earlyrev import progress
from earlyrev.errors import EarlyrevError


@dataclass(frozen=True)
class Source:
    """A publisher's files, reviews first, as paths under `base`. `{}` stands for a category."""

    base: str
    files: tuple[str, ...]
    terms: str
    checksums: dict[str, str] = field(default_factory=dict)
    rating_scale: str = ""


def _movielens(archive: str, md5: str = "") -> Source:
    terms = (
        "MovieLens, from GroupLens: for research only, with no commercial use without their "
        "permission. Cite Harper and Konstan (2015). The README in the archive has the full terms."
    )
    checksums = {archive: f"md5:{md5}"} if md5 else {}
    return Source("https://files.grouplens.org/datasets/movielens", (archive,), terms, checksums)


def _amazon(base: str, reviews: str, products: str, cite: str) -> Source:
    terms = (
        "Amazon reviews, from Julian McAuley's lab: shared for research, with no licence to pass "
        f"them on. Cite {cite}."
    )
    return Source(base, (reviews, products), terms)


_UCSD = "https://mcauleylab.ucsd.edu/public_datasets/data"
SOURCES = {
    "movielens-100k": _movielens("ml-100k.zip", "0e33842e24a9c977be4e0107933c0723"),
    "movielens-1m": _movielens("ml-1m.zip", "c4d9eecfca2ab87c1945afe126590906"),
    "movielens-latest-small": _movielens("ml-latest-small.zip"),
    "movielens-latest": _movielens("ml-latest.zip"),
    "movietweetings": Source(
        "https://raw.githubusercontent.com/sidooms/MovieTweetings/master/latest",
        ("ratings.dat", "movies.dat"),
        "MovieTweetings: MIT licence. Cite Dooms, De Pessemier and Martens (2013).",
        rating_scale="0-10",
    ),
    "amazon-2014/CATEGORY": _amazon(
        "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles",
        "reviews_{}_5.json.gz",
        "meta_{}.json.gz",
        "McAuley et al. (2015) and He and McAuley (2016)",
    ),
    "amazon-2018/CATEGORY": _amazon(
        f"{_UCSD}/amazon_v2",
        "categoryFilesSmall/{}_5.json.gz",
        "metaFiles2/meta_{}.json.gz",
        "Ni, Li and McAuley (2019)",
    ),
    "amazon-2023/CATEGORY": _amazon(
        f"{_UCSD}/amazon_2023/raw",
        "review_categories/{}.jsonl.gz",
        "meta_categories/meta_{}.jsonl.gz",
        "Hou et al. (2024)",
    ),
}
YELP = (
    "Yelp's data cannot be fetched, since you must accept its terms yourself. Ask for it at "
    "https://www.yelp.com/dataset, and give the archive to any command as LOG. YelpZip is given "
    "out on request by its authors, Rayana and Akoglu."
)


def find_source(name: str) -> Source:
    """The source called `name`, such as "movielens-1m" or "amazon-2014/Digital_Music"."""
    if name.lower().startswith("yelp"):
        raise EarlyrevError(YELP)
    family, slash, category = name.partition("/")
    key = family.lower() + ("/CATEGORY" if slash else "")
    if key not in SOURCES or (slash and not re.fullmatch(r"\w+", category, re.ASCII)):
        raise EarlyrevError(
            f"There is no data set {name!r}. Choose from {', '.join(SOURCES)}, where CATEGORY is "
            "spelled as its publisher does, such as Digital_Music."
        )
    return replace(SOURCES[key], files=tuple(file.format(category) for file in SOURCES[key].files))


def fetch(name: str, cache: str | Path | None = None, mirror: str | None = None) -> Path:
    """Download a data set unless it is cached, and return the path to give to `read_log`.

    A file gets its name only once it is whole and, where its checksum is known, correct. `mirror`
    replaces the publisher's base address.
    """
    import pooch
    import requests

    source = find_source(name)
    folder = Path(cache or pooch.os_cache("earlyrev")) / name.partition("/")[0].lower()
    pooch.get_logger().setLevel("WARNING")
    for file in source.files:
        url, target = f"{(mirror or source.base).rstrip('/')}/{file}", folder / Path(file).name
        download = pooch.HTTPDownloader(progressbar=progress.visible(), timeout=60)
        try:
            pooch.retrieve(url, source.checksums.get(file), target.name, folder, None, download)
        except (requests.RequestException, ValueError) as error:
            raise EarlyrevError(f"Could not download {url}: {error}") from None
    return folder / Path(source.files[0]).name
