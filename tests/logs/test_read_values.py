"""Values as people write them are read right, set aside or refused."""

import gzip

import pytest

from earlyrev import EarlyrevError, NotEnoughData, read_log
from earlyrev.logs._readers.lines import MAX_LINE
from earlyrev.logs.days import to_day
from earlyrev.logs.read import read_products

HEADER = "user,product,rating,time\n"
GOOD = "u,p,5,2014-01-13\n"
RECORD = '{"user": "u", "product": "p", "rating": 5, "time": "2014-01-13", "other": %s}\n'


@pytest.fixture
def write(tmp_path):
    def write(content, name="log.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_every_way_to_write_one_day(write):
    times = [
        *("2014-01-13", "2014/1/13", "2014.01.13", "20140113", "41652", "41652.9", "1389571200"),
        *("1389657599999", "1.3895712e9", "13 Jan 2014", "January 13, 2014", "13-Jan-14"),
        *("01 13, 2014", "1/13/14", "1/13/2014 11:30 PM", "2014-01-13 23:59:59 UTC"),
        *("2014-01-12T23:30:00-05:00", "2014-01-14 00:30:00 +0200", "2014-01-13 10:30:00.123"),
    ]
    log = read_log(write(HEADER + "".join(f'u,p,5,"{time}"\n' for time in times)))
    assert list(log["day"]) == [to_day("2014-01-13")] * len(times)


@pytest.mark.parametrize(
    ("time", "date_format"),
    [
        ("02/03/2014 10:30", "%d/%m/%Y"),
        ("3/2/14", "%m/%d/%Y"),
        ("2.3.2014", None),
        ("061 2014", "%j %Y"),
    ],
)
def test_a_format_settles_a_date(write, time, date_format):
    log = read_log(write(f"{HEADER}u,p,5,{time}\n"), date_format=date_format)
    assert log.window[0] == to_day("2014-03-02")


def test_ratings_and_votes_as_people_write_them(write):
    rows = [("4,5", "1,234"), ("4.5 stars", "1.234"), ("4.5/5", "1 234"), (" 4.5", "1234.0")]
    lines = "".join(f"u;p;{rating};2014-01-13;{votes}\n" for rating, votes in rows)
    log = read_log(write("user;product;rating;time;helpful\n" + lines))
    assert (list(log["rating"]), list(log["helpful_yes"])) == ([4.5] * 4, [1234] * 4)


def test_a_few_bad_rows_are_counted_by_reason(write):
    bad = "u,p,0,2014-01-13\nu,,5,2014-01-13\nu,p,5,9999-12-31\nu,p,x,2014-01-13\n"
    bad += "u,p,5,2014-01-13,more\nu,4.39E+08,5,2014-01-13\n" + "Guest,p,5,2014-01-13\n" * 90
    log = read_log(write(HEADER + GOOD * 200 + bad))
    assert len(log) == 200
    assert log.set_aside == {
        "rating outside the scale": 1,
        "missing product": 1,
        "unreadable time": 1,
        "unreadable rating": 1,
        "malformed row": 1,
        "id damaged by a spreadsheet": 1,
        "anonymous or missing user": 90,
    }


def test_columns_by_position_and_by_mapping(write):
    log = read_log(write("u p 5 -1 x 1389571200\n"), columns="user,product,rating,label,tag,time")
    assert (log["label"][0], log["tag"][0]) == (-1, "x")
    german = write("Kunde,product,rating,Datum,Note\nu,p,5,2014-01-13,2.5\n")
    assert read_log(german, columns="user=Kunde,time=Datum,mark=Note")["mark"][0] == 2.5
    assert read_log(german, columns="user,product,rating,time,mark").set_aside == {}


@pytest.mark.parametrize(("second", "title"), [("Pan", "Pan"), ("Awful", "")])
def test_a_title_that_varies_within_a_product_is_a_headline(write, second, title):
    rows = f"user,product,rating,time,title\nu,p,5,2014-01-13,Pan\nv,p,1,2014-01-13,{second}\n"
    assert list(read_log(write(rows)).products["title"]) == [title]


REFUSALS = {
    "bins": (HEADER + "u,p,5,3\n" * 9, {}, "line 2.*bin numbers"),
    "line": (
        "Title\n\n" + HEADER + '"u\nv",p,5,2014-01-13\n\n' + "u,p,x,2014-01-13\n" * 4,
        {},
        "line 7",
    ),
    "json line": (RECORD % 1 + "\n" + '{"user": \n' * 4, {}, "malformed row.*line 3"),
    "zeros": (HEADER + GOOD + "u,p,0,2014-01-13\n" * 5, {}, "`rating_scale"),
    "both orders": (HEADER + "u,p,5,13/01/2014\nu,p,5,01/13/2014\n", {}, "`date_format"),
    "open quote": (HEADER + GOOD + 'u,"p,5,2014-01-13\n' + GOOD * 9, {}, "quote on line 3"),
    "two open quotes": (HEADER + ('u,"p,5,2014-01-13\n' + GOOD) * 2, {}, "Line: 2"),
    "encoding": ((HEADER + "é,p,5,2014-01-13\n").encode("cp1252"), {}, "UTF-8"),
    "utf-16": ((HEADER + GOOD).encode("utf-16"), {}, "UTF-8"),
    "cut gzip": (gzip.compress((HEADER + GOOD * 99).encode())[:-9], {}, "cut short"),
    "cut zip": (b"PK\x03\x04 and no more", {}, "cut short"),
    "cut parquet": (b"PAR1 and no more", {}, "cut short"),
    "long row": (HEADER + "u" * MAX_LINE + GOOD, {}, "Line 2.*limit"),
    "long record": (RECORD % 1 + RECORD % f'"{"x" * 3 * MAX_LINE}"', {}, "limit"),
    "twice": ("user,product,rating,rating,time\n", {}, "two columns"),
    "empty": ("", {}, "empty"),
    "count": (GOOD, {"columns": "user,product,rating,label,time"}, "5 columns.*has 4"),
    "mapping": (HEADER + GOOD, {"columns": "user=Kunde"}, "Kunde"),
    "scale": (HEADER + GOOD, {"rating_scale": "5-1"}, "`rating_scale"),
    "until": (HEADER + GOOD, {"until": "02/03/2014"}, "`until"),
    "format": (HEADER + GOOD, {"date_format": "%Q"}, "`date_format"),
    "no products": (HEADER + GOOD, {"products": "absent.csv"}, "absent.csv"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_name_the_cause(write, case):
    content, options, message = REFUSALS[case]
    with pytest.raises(EarlyrevError, match=message):
        read_log(write(content), **options)


def test_dates_that_keep_nothing(write):
    with pytest.raises(NotEnoughData, match="`until"):
        read_log(write(HEADER + GOOD), until="2013-12-31")


def test_deep_nesting_in_json_is_never_unfolded(write):
    assert len(read_log(write(RECORD % ("[" * 100_000 + "]" * 100_000)))) == 1


@pytest.mark.parametrize("title", ["open('ran', 'w')", "[" * 500 + "]" * 500], ids=["call", "deep"])
def test_metadata_is_parsed_and_never_run(write, title, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EarlyrevError, match=r"Line 1 .* not a Python literal"):
        read_products(write(f"{{'asin': 'p', 'title': {title}}}\n"))
    assert not (tmp_path / "ran").exists()


def test_amazons_metadata_is_found_and_parsed_only_for_reviewed_products(write):
    paths = [["Music", "Blues"], ["Music", "Rock", "Glam"], ["Music", "Rock", "Punk"]]
    write(f"{{'asin': 'p', 'categories': {paths}}}\n{{'asin': 'q', broken\n", "meta_Music.json")
    log = read_log(write(RECORD % 1, "reviews_Music_5.json"))
    assert log.products.to_numpy().tolist() == [
        ["p", "", "Rock", "Music|Blues|Rock|Glam|Punk", "", ""]
    ]


def test_products_keep_their_order_and_their_differing_roots(write):
    products = read_products(write("SKU,Category\n9,Toys > Cars\n007,Home > Pans\n9,Toys > Cars\n"))
    assert products.to_numpy().tolist() == [
        ["9", "", "Toys", "Toys|Cars", ""],
        ["007", "", "Home", "Home|Pans", ""],
    ]


def test_a_products_file_about_other_products_is_refused(write):
    with pytest.raises(EarlyrevError, match="`products"):
        read_log(write(HEADER + GOOD), products=write("product,title\nq,Pan\n", "other.csv"))


@pytest.mark.parametrize(("opening", "closing"), [("[", "]")])
def test_a_field_that_is_read_has_a_limit_on_nesting(write, opening, closing):
    def record(depth):
        nested = opening * depth + "1" + closing * depth
        return f'{{"user": "u", "product": {nested}, "rating": 4, "time": "2014-01-13"}}\n'

    assert len(read_log(write(record(200)))) == 1
    with pytest.raises(EarlyrevError, match="200 levels"):
        read_log(write(record(201)))
