"""A random log, written in any layout, reads back equal."""

import bz2
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy.io import savemat

from earlyrev import EarlyrevError, ReviewLog, read_log

IDS = ["007", "7", "NA", "None", "-x", "a,b", 'q"q', "o'o", "é辽", "1e5", "=1+1", "a;b"]
WORDS = ["the", "warm", "Café", "tone,", '"loud"', "don't", "thin\n", "bass", "rich", "flat"]
CORE = ["user", "product", "rating", "time"]


def random_reviews(seed, ids=IDS, n=120):
    rng = np.random.default_rng(seed)
    yes = rng.integers(0, 3000, n)
    return pd.DataFrame(
        {
            "user": rng.choice(ids, n),
            "product": rng.choice(ids, n),
            "rating": rng.integers(1, 6, n),
            "time": pd.to_datetime(1_400_000_000 + rng.integers(0, 40 * 86_400, n), unit="s"),
            "helpful_yes": yes,
            "helpful_total": yes + rng.integers(0, 3, n),
            "text": [" ".join(rng.choice(WORDS, rng.integers(0, 6))) for _ in range(n)],
        }
    )


def assert_same(log, other):
    pd.testing.assert_frame_equal(log.reviews, other.reviews, check_exact=True)
    pd.testing.assert_frame_equal(log.products, other.products)
    pd.testing.assert_index_equal(log.users, other.users)
    assert (log.window, log.rating_scale) == (other.window, other.rating_scale)
    assert log.set_aside == other.set_aside


def seconds(reviews):
    return reviews["time"].astype("datetime64[s]").astype("int64")


def amazon(reviews, path):
    rows = reviews.assign(
        time=seconds(reviews), helpful=reviews[["helpful_yes", "helpful_total"]].values.tolist()
    ).drop(columns=["helpful_yes", "helpful_total"])
    names = ["reviewerID", "asin", "overall", "unixReviewTime", "reviewText", "helpful"]
    rows.set_axis(names, axis=1).to_json(path, orient="records", lines=True)


def shop(reviews, path):
    names = ["Customer", "SKU", "Stars", "Review Date", "Helpful votes", "Total votes", "Comment"]
    reviews.set_axis(names, axis=1).to_csv(
        path, index=False, sep=";", encoding="utf-8-sig", date_format="%d/%m/%y %H:%M"
    )


def workbook(reviews, path):
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame({"Read me": ["An export"]}).to_excel(writer, sheet_name="Notes")
        reviews.to_excel(writer, sheet_name="Data", index=False, startrow=2)
        for row in writer.sheets["Data"].iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type


WRITERS = {
    "it's [1] *.csv": lambda rows, path: rows.to_csv(path, index=False),
    "windows.csv.zip": lambda rows, path: rows.to_csv(path, lineterminator="\r\n"),
    "log.tsv.xz": lambda rows, path: rows.to_csv(path, sep="\t", date_format="%b %d, %Y"),
    "log.parquet": lambda rows, path: rows.to_parquet(path),
    "array.json": lambda rows, path: rows.to_json(
        path, orient="records", date_format="iso", indent=1
    ),
    "amazon.json.gz": amazon,
    "amazon.json.bz2": amazon,
    "shop.csv": shop,
    "log.xlsx": workbook,
}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(WRITERS)))
def test_any_layout_in_any_order_reads_back_equal(seed, name, tmp_path):
    reviews = random_reviews(seed)
    WRITERS[name](reviews.sample(frac=1, random_state=seed), tmp_path / name)
    assert_same(read_log(tmp_path / name), ReviewLog.from_frame(reviews))


def test_a_log_holds_the_rows_it_was_given_in_sorted_order():
    reviews = random_reviews(0).drop(columns="text")
    log = ReviewLog.from_frame(reviews.astype({"user": "category", "product": object}))
    order = ["product", "time", "user", "rating", "helpful_yes"]
    expected = reviews.assign(time=reviews["time"].dt.floor("D")).sort_values(order)
    pd.testing.assert_frame_equal(
        log.to_frame(), expected.reset_index(drop=True), check_dtype=False, check_like=True
    )
    assert list(log.users) == sorted(IDS)
    assert list(log.reviews.dtypes[:4]) == ["int32", "int32", "int32", "float32"]


@pytest.mark.parametrize("release", ["100k", "1m", "mat"])
def test_publishers_files_without_headers(release, tmp_path):
    reviews = random_reviews(1, ids=[1, 2, 10])[CORE]
    rows = reviews.assign(time=seconds(reviews)).to_numpy()
    products = pd.DataFrame({"product": [1, 2, 10], "title": "Léon", "genres": "Crime|Drama"})
    path = tmp_path / "set.zip"
    if release == "mat":
        path, products = (
            tmp_path / "rating_with_timestamp.mat",
            products.drop(columns="title").assign(genres="Crime"),
        )
        savemat(path, {"rating": np.insert(rows, [2, 3], 4, axis=1)})
        (tmp_path / "catalog_epinions.txt").write_text("3 Books\r\n4 Crime\r\n")
    else:
        names, gap, film = {
            "100k": (("u.data", "u.item"), "\t", "|Léon||||0|0|0|0|0|0|1|0|1" + "|0" * 10),
            "1m": (("ratings.dat", "movies.dat"), "::", "::Léon::Crime|Drama"),
        }[release]
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(f"ml/{names[0]}", "\n".join(gap.join(map(str, r)) for r in rows))
            films = "\n".join(f"{product}{film}" for product in products["product"])
            archive.writestr(f"ml/{names[1]}", films.encode("latin-1"))
            archive.writestr("ml/README", "Terms")
    assert_same(read_log(path), ReviewLog.from_frame(reviews, products))


def test_dates_asked_for_equal_a_file_cut_there(tmp_path):
    reviews = random_reviews(2, ids=[f"id{i}" for i in range(25)])
    reviews.loc[::10, "user"] = "Anonymous"
    reviews.to_csv(tmp_path / "whole.csv")
    reviews[reviews["time"].between("2014-05-20", "2014-06-05 23:59:59")].to_csv(
        tmp_path / "cut.csv"
    )
    log = read_log(tmp_path / "whole.csv", since="2014-05-20", until="2014-06-05")
    assert_same(log, read_log(tmp_path / "cut.csv"))
    assert log.reviews["text_similarity"].notna().any()


def test_text_can_be_skipped(tmp_path):
    reviews = random_reviews(3)
    (tmp_path / "log").write_bytes(bz2.compress(reviews.to_csv().encode()))
    without = ReviewLog.from_frame(reviews.drop(columns="text"))
    assert_same(read_log(tmp_path / "log", text=False), without)


@pytest.fixture(scope="module")
def log():
    reviews = random_reviews(4).assign(label=-1)
    reviews.loc[0, "user"] = ""
    products = pd.DataFrame({"product": IDS[:5], "title": "<b>NA</b>", "category": "Toys"})
    return ReviewLog.from_frame(reviews, products, rating_scale="0-10", name="Shop")


def test_a_saved_log_opens_whole(log, tmp_path):
    log.before(log.window[0] + 5).save(tmp_path)
    log.save(tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "products.parquet",
        "reviews.parquet",
    ]
    for path in (tmp_path, tmp_path / "reviews.parquet"):
        opened = read_log(path)
        assert_same(opened, log)
        assert opened.name == "Shop"


def test_a_saved_log_cut_short_loses_the_score_that_saw_later_text(log, tmp_path):
    log.save(tmp_path)
    cut = read_log(tmp_path, until="2014-06-01")
    assert 0 < len(cut) < len(log)
    assert "length" in cut
    assert "text_similarity" not in cut


def test_a_newer_format_is_refused(log, tmp_path):
    log.save(tmp_path)
    rows = pq.read_table(tmp_path / "reviews.parquet")
    newer = rows.replace_schema_metadata({"earlyrev": json.dumps({"version": 3})})
    pq.write_table(newer, tmp_path / "reviews.parquet")
    with pytest.raises(EarlyrevError, match="format 3"):
        read_log(tmp_path)


def test_a_failed_save_leaves_the_earlier_one(log, tmp_path, monkeypatch):
    log.save(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(ReviewLog, "to_frame", lambda self: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            ReviewLog.save(log.before(log.window[0] + 5), tmp_path)
    assert_same(read_log(tmp_path), log)
    assert len(list(tmp_path.iterdir())) == 2


def test_plain_parquet_opens_from_its_folder_and_is_never_overwritten(log, tmp_path):
    reviews = random_reviews(5)
    reviews.to_parquet(tmp_path / "reviews.parquet")
    log.products.to_parquet(tmp_path / "products.parquet")
    with pytest.raises(EarlyrevError, match="not a saved log"):
        log.save(tmp_path)
    assert_same(read_log(tmp_path), ReviewLog.from_frame(reviews, log.products))


def test_a_log_saved_in_format_1_opens_whole():
    """The folder was written by commit 6c2f40d. It has rows that a fresh read would now doubt."""
    folder = Path(__file__).parent / "inputs" / "saved-format-1"
    log, stored = read_log(folder), pd.read_parquet(folder / "reviews.parquet")
    stored["length"] = stored["length"].where(stored["length"] > 0)
    pd.testing.assert_frame_equal(log.to_frame(), stored, check_dtype=False)
    pd.testing.assert_frame_equal(
        log.products.iloc[:, :3], pd.read_parquet(folder / "products.parquet")
    )
    assert (log.name, log.rating_scale) == ("Old shop", (0, 10))
    assert log.set_aside == {"anonymous or missing user": 1}
    assert {"A Google user", "0"} < set(log.users)
    assert log.to_frame()["time"].max().year == 2090


def test_a_logs_own_tables_give_the_same_log():
    log = read_log(Path(__file__).parent / "inputs/shops/variants.csv", text=False)
    log = replace(
        log, products=log.products.assign(category="Arts, Crafts", categories="Home|Arts, Crafts")
    )
    again = ReviewLog.from_frame(log.to_frame(), log.products).products
    assert again.drop(columns="categories").equals(log.products.drop(columns="categories"))
    assert set(again["categories"][0].split("|")) == {"Home", "Arts, Crafts"}
