"""However a log is nested, paged, split or packed, it reads as the same rows in one flat table."""

import gzip
import io
import json
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from earlyrev import EarlyrevError, ReviewLog, read_log
from earlyrev.logs._readers import pages
from earlyrev.logs.days import to_day
from earlyrev.logs.read import read_products

ROWS = [
    {
        "user": f"u{i % 8}",
        "product": f"p{i % 5}",
        "rating": 1 + i % 5,
        "date": f"2021-01-{i + 1:02}",
    }
    for i in range(24)
]
PRODUCTS = [{"sku": f"p{i}", "name": f"Lamp {i}"} for i in range(5)]
NESTED = [
    {
        "reviewer": {"id": row["user"], "name": "Tam", "badges": [{"name": "new"}]},
        "product": {"id": row["product"]},
        "rating": row["rating"],
        "date": row["date"],
        "votes": {"funny": 9, "useful": 2},
    }
    for row in ROWS
]


def csv(rows):
    return pd.DataFrame(rows).to_csv(index=False)


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet(rows):
    return pd.DataFrame(rows).to_parquet()


def encoded(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(encoded(content))
            archive.addfile(member, io.BytesIO(encoded(content)))
    return packed.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(content, name="log"):
        """A file, or a folder from a dict of them."""
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            for inner, each in content.items():
                write(each, f"{name}/{inner}")
        else:
            path.write_bytes(encoded(content))
        return path

    return write


def assert_holds(log, rows=ROWS, titles=False):
    found = log.to_frame().assign(date=lambda frame: frame["time"].astype(str))[list(ROWS[0])]
    assert sorted(found.to_numpy().tolist()) == sorted(list(row.values()) for row in rows)
    assert log.set_aside == {}
    assert (log.products["title"] != "").all() == titles


@pytest.mark.parametrize("form", [jsonl, json.dumps, parquet, pd.DataFrame])
def test_nested_fields_are_columns(write, form):
    rows = form(NESTED)
    log = ReviewLog.from_frame(rows) if form is pd.DataFrame else read_log(write(rows))
    assert_holds(log)
    assert set(log["helpful_yes"]) == {2}


@pytest.mark.parametrize("odd", [None, [], "Anonymous", {"name": "Tam"}])
def test_a_user_is_never_a_piece_of_json(write, odd):
    log = read_log(
        write(jsonl([{**NESTED[0], "reviewer": odd}, *NESTED])), columns="user=reviewer.id"
    )
    assert (len(log), len(log.users)) == (24, 8)


def test_an_odd_object_among_plain_ids_is_no_user(write):
    rows = [{**ROWS[0], "user": {"deleted": True}}, *ROWS]
    for log in (read_log(write(jsonl(rows))), ReviewLog.from_frame(pd.DataFrame(rows))):
        assert list(log.users) == [f"u{i}" for i in range(8)]


def test_keys_that_tell_a_type_name_nothing(write):
    rows = [{**r, "user": {"$oid": r["user"]}, "date": {"$date": r["date"]}} for r in ROWS]
    assert_holds(read_log(write(jsonl(rows))))


def test_a_nested_field_with_an_unusual_name_is_listed_and_can_be_mapped(write):
    rows = [{"wer": {"a/b": r["user"]}, **{k: r[k] for k in list(r)[1:]}} for r in ROWS]
    with pytest.raises(EarlyrevError, match=r"'wer\.a/b'.*`columns"):
        read_log(path := write(json.dumps({"ergebnis": rows})))
    assert_holds(read_log(path, columns="user=wer.a/b"))


def test_an_object_that_is_read_keeps_the_limit_on_nesting(write):
    deep = json.loads('{"a": ' * 201 + "1" + "}" * 201)
    with pytest.raises(EarlyrevError, match="200 levels"):
        read_log(write(jsonl([{**ROWS[0], "product": deep}])), columns="product=product.a.a.a.a")


def test_array_cells_read_as_their_parquet_file_does(write):
    reviews = pd.DataFrame(ROWS).assign(helpful=[[i, 30] for i in range(22)] + [[1, None], None])
    paths = [[["Home", "Cafés"], ["Toys", "Cars"]], [["Toys", 'a "b"']], [], None, [[]]]
    files = (
        write(parquet(reviews), "a"),
        write(parquet(pd.DataFrame(PRODUCTS).assign(categories=paths)), "b"),
    )
    frames = [pd.read_parquet(file) for file in files]
    assert isinstance(frames[1]["categories"][0][0], np.ndarray)
    log, expected = ReviewLog.from_frame(*frames), read_log(files[0], products=files[1])
    pd.testing.assert_frame_equal(log.reviews, expected.reviews)
    pd.testing.assert_frame_equal(log.products, expected.products)
    assert (log["helpful_total"].max(), log.products["category"][0]) == (30, "Home")


PAGED = {
    "one line": json.dumps({"page": 1, "reviews": NESTED}),
    "pretty, deeper": json.dumps({"links": [{"rel": "a"}], "data": {"items": ROWS}}, indent=2),
    "a page a line": jsonl({"reviews": rows} for rows in ([], ROWS[:9], ROWS[9:], [])),
    "an array of pages": json.dumps([{"results": ROWS[:9]}, {"results": ROWS[9:]}], indent=1),
    "edges": json.dumps({"data": {"reviews": {"edges": [{"node": row} for row in ROWS]}}}),
    "beside a selection": json.dumps({"featured": ROWS[:2], "reviews": ROWS}),
    "a product a line": jsonl(
        {
            "sku": row["product"],
            "rating": 2.5,
            "reviews": [{k: row[k] for k in row if k != "product"}],
        }
        for row in ROWS
    ),
    "no page at all": jsonl({**row, "replies": [{**row, "user": "shop"}]} for row in ROWS),
}


@pytest.mark.parametrize("case", PAGED)
def test_records_under_a_key(write, case):
    assert_holds(read_log(write(PAGED[case])))


def test_products_under_a_key(write):
    listed = [{**product, "variants": [{"sku": "x", "title": "Red"}]} for product in PRODUCTS]
    for content in (json.dumps({"id": "request 1", "products": listed}), jsonl(listed)):
        assert list(read_products(write(content))["title"]) == [p["name"] for p in PRODUCTS]


def test_a_page_may_be_longer_than_a_record(write, monkeypatch):
    rows = [{**row, "other": "x" * (1 << 20)} for row in ROWS]
    assert_holds(read_log(path := write(json.dumps({"reviews": rows}))))
    monkeypatch.setattr(pages, "MAX_PAGE", 1 << 20)
    path.write_text(jsonl([{"reviews": ROWS}, {"reviews": rows[:2]}]))
    with pytest.raises(EarlyrevError, match=r"line 2.*limit.*one review or product a line"):
        read_log(path)
    assert_holds(read_log(write(jsonl(rows))))


def test_a_broken_page_is_more_than_one_bad_row(write):
    first, second = jsonl([{"reviews": ROWS}]), jsonl([{"reviews": ROWS[:5]}])
    with pytest.raises(EarlyrevError, match=r"line 2 .*remove that page"):
        read_log(write(first + second[:-40]))
    assert_holds(read_log(write(first)))


def test_two_lists_of_reviews_are_refused_until_joined(write):
    with pytest.raises(EarlyrevError, match=r"'new' and 'old'.*join"):
        read_log(write(json.dumps({"old": ROWS[:9], "new": ROWS[9:]})))
    assert_holds(read_log(write(json.dumps({"old": ROWS}))))


SPLIT = {
    "columns in any order": {
        "reviews_0-250.csv": csv(ROWS[:9]),
        "reviews_250-500.csv.gz": gzip.compress(csv(pd.DataFrame(ROWS[9:]).iloc[:, ::-1]).encode()),
        "product_info.csv": csv([{**product, "rating": 4.1} for product in PRODUCTS]),
    },
    "pages": {
        "page1.json": json.dumps({"reviews": [{**row, "note": 1} for row in ROWS[:9]]}),
        "page2.json": json.dumps({"reviews": ROWS[9:]}),
        "page3.json": json.dumps({"page": 3, "reviews": []}),
        "lamps.json": json.dumps({"products": PRODUCTS}),
        "README.txt": "Terms",
    },
    "spark": {
        "out/year=1/part-0000.parquet": parquet(ROWS[:9]),
        "out/year=2/part-0000.parquet": parquet(pd.DataFrame(ROWS[9:]).astype({"date": "M8[s]"})),
        "out/_SUCCESS": "",
        "__MACOSX/out/part-0000.parquet": "litter",
        "products.parquet": parquet(PRODUCTS),
    },
    "one is not named for reviews": {
        "reviews.csv": csv(ROWS[:9]),
        "2021.csv": csv(ROWS[9:]),
        "users.csv": "user,name\nu1,Tam\n",
        "lamps.csv": csv(PRODUCTS),
    },
}


@pytest.mark.parametrize(
    ("case", "pack"), [*((case, dict) for case in SPLIT), ("spark", zipped), ("pages", tarred)]
)
def test_one_log_in_several_files(write, case, pack):
    assert_holds(read_log(write(pack(SPLIT[case]))), titles=True)


def test_parts_with_other_headers_and_another_encoding(write):
    rows = pd.DataFrame(ROWS).assign(text="é").rename(columns={"user": "Kunde", "date": "Datum"})
    files = {"a.csv": csv(rows[:9]), "b.csv": csv(rows[9:]), "c.csv": csv(PRODUCTS)}
    folder = write({name: content.encode("cp1252") for name, content in files.items()})
    with pytest.raises(EarlyrevError, match=r"a\.csv is not UTF-8.*`encoding`"):
        read_log(folder)
    with pytest.raises(EarlyrevError, match="`columns"):
        read_log(folder, encoding="cp1252")
    assert_holds(read_log(folder, encoding="cp1252", columns="user=Kunde,time=Datum"), titles=True)


@pytest.mark.parametrize(
    ("form", "place"),
    [
        (csv, "line 4 of b"),
        (
            lambda rows: jsonl([{"x": rows[:1]}, {"x": rows[1:]}]),
            "record 2 in the page on line 2 of b",
        ),
    ],
)
def test_a_message_names_the_file_of_its_line(write, form, place):
    bad = ROWS[9:11] + [{**row, "date": "soon"} for row in ROWS[11:20]]
    with pytest.raises(EarlyrevError, match=place):
        read_log(write({"a": form(ROWS[:9]), "b": form(bad), "c": form(ROWS[20:])}))


NOT_ONE_LOG = {
    "other columns": (csv([{**row, "user": "v", "size": "L"} for row in ROWS]), "column 'size'"),
    "a subset": (csv(ROWS[:6]), "twice"),
    "another format": (parquet(pd.DataFrame(ROWS).astype({"date": "M8[s]"})), "twice"),
    "other dates": (
        csv([{**row, "date": f"{row['date'][8:]}/01/2021"} for row in ROWS[:9]]),
        "twice",
    ),
}


@pytest.mark.parametrize("case", NOT_ONE_LOG)
def test_files_that_are_not_one_log_are_refused(write, case):
    content, cause = NOT_ONE_LOG[case]
    folder = write({"X.csv": csv(ROWS), "X_5": content})
    with pytest.raises(EarlyrevError, match=f"{cause}.*name one file, or a folder"):
        read_log(folder)
    assert_holds(read_log(folder / "X.csv"))
    (folder / "X_5").unlink()
    assert_holds(read_log(folder))


def test_a_saved_log_opens_beside_its_source(write):
    folder = write({"reviews.csv": csv(ROWS)})
    read_log(folder).save(folder)
    assert_holds(read_log(folder))


@pytest.mark.parametrize("pack", [zipped, dict])
def test_yelps_tar_inside_its_download(write, pack):
    tar = {
        "Dataset_User_Agreement.pdf": "%PDF",
        "yelp_academic_dataset_review.json": jsonl(ROWS),
        "yelp_academic_dataset_business.json": jsonl(PRODUCTS),
        "yelp_academic_dataset_tip.json": jsonl(ROWS[:3]),
    }
    download = {
        "Yelp JSON/Documentation & ToS.pdf": "%PDF",
        "Yelp JSON/yelp_dataset.tar": tarred(tar),
        "__MACOSX/Yelp JSON/._yelp_dataset.tar": "litter",
    }
    assert_holds(read_log(write(pack(download))), titles=True)


def test_a_member_cannot_leave_the_temporary_folder(write, tmp_path):
    assert_holds(read_log(write(zipped({f"../../../..{tmp_path}/out.csv": csv(ROWS)}))))
    assert not (tmp_path / "out.csv").exists()


def with_times(write, times, **options):
    rows = [{**ROWS[0], "user": f"u{i:02}", "date": time} for i, time in enumerate(times)]
    log = read_log(write(csv(rows)), **options)
    days = dict(zip(log.users[log["user"]], log["day"], strict=True))
    return {row["date"]: days.get(row["user"]) for row in rows}


def test_words_and_zones_around_a_date(write):
    times = [
        "Reviewed in the United States on September 22, 2021",
        "Reviewed in the United Kingdom 🇬🇧 on 22 September 2021",
        *("Posted on 22nd Sept 2021", "Wednesday, September 22nd, 2021", "Date: 22/09/2021"),
        *("the 22nd of September, 2021", "Sept. 22, 2021 at 11:30 p.m.", "Wed 2021-09-22"),
        *("Tue, 21 Sep 2021 23:30:00 -0100", "Tue Sep 21 17:30:00 PDT 2021", "Sep 22 2021"),
        "Thu Sep 23 2021 01:30:00 GMT+0200 (Central European Summer Time)",
        *("2021-09-22 03:00:00 BST", "2021-09-23 0:30 BST", "23/09/2021 12:30 AM (BST)"),
        *("2021-09-21 19:00 CST", "2021-09-21 8:30\u202fPM ET", "2021-09-23 05:15 +05:30"),
        *("2021-09-23 00:30:00 Europe/London", "2021-09-22 23:30:00 +0000 UTC"),
    ]
    assert with_times(write, times) == dict.fromkeys(times, to_day("2021-09-22"))


@pytest.mark.parametrize(
    ("time", "date_format"),
    [
        ("2021-07-02 03:00 BST", "%Y-%m-%d %H:%M %Z"),
        ("03/07/2021 00:30 BST", "%d/%m/%Y"),
        ("Posted on 02/07/2021", "%d/%m/%Y"),
    ],
)
def test_words_and_zones_with_a_format(write, time, date_format):
    assert with_times(write, [time], date_format=date_format) == {time: to_day("2021-07-02")}


def test_words_do_not_hide_an_ambiguous_order(write):
    with pytest.raises(EarlyrevError, match="`date_format"):
        with_times(write, ["Posted on 02/07/2021"])


@pytest.mark.parametrize("zone", ["IST", "CST"])
def test_an_ambiguous_zone_is_refused_until_replaced(write, zone):
    with pytest.raises(EarlyrevError, match=rf"Replace {zone} .* \+05:30"):
        with_times(write, [f"2021-07-03 05:00:00 {zone}"])
    assert [*with_times(write, ["2021-07-03 05:00:00 +05:30"]).values()] == [to_day("2021-07-02")]
