"""What shops' exports get wrong, by kind. Wherever we refuse or doubt, the advice is followed."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from earlyrev import ReviewLog, forecast, invite, read_log, simulate
from earlyrev.reviewers import ReviewerStudy

MARKET = simulate(3000, users=600, products=400, weeks=40, text=False)
ROWS = MARKET.to_frame()[["user", "product", "rating", "time"]].sample(
    frac=1, random_state=0, ignore_index=True
)
CLEAN, TENTH = ReviewLog.from_frame(ROWS), np.arange(len(ROWS)) % 10 == 0
PEOPLE = len(CLEAN.users)


@pytest.fixture
def inspect(run, tmp_path):
    def inspect(rows, *options, status=0):
        rows.to_csv(tmp_path / "shop.csv", index=False)
        printed = run("inspect", tmp_path / "shop.csv", *options, "--output", "json", status=status)
        return printed if status else json.loads(printed)

    return inspect


def advice(message, flag):
    """Each use of `flag` with a value that a message suggests."""
    found = re.findall(rf"{flag} ('[^']*'|\S*[\w=])", message)
    return [(flag, *shlex.split(value)) for value in found if re.search(r"=|\d", value)]


def test_every_command_says_what_it_read(inspect, run, tmp_path):
    rows = ROWS.rename(columns={"user": "Customer ID"}).assign(
        Colour="red", **{"Was useful for": 2}
    )
    MARKET.products[:300].to_csv(catalogue := tmp_path / "items.csv", index=False)
    found = inspect(rows, "--products", catalogue)
    assert found["columns"]["user"] == "Customer ID"
    assert found["ignored"] == ["Colour", "Was useful for"]
    assert (found["products_file"], found["matched"]) == ("items.csv", 300)
    assert inspect(rows, *advice(run.notes, "--columns")[0])["helpful_yes"] == 2 * len(ROWS)
    assert re.search(r"\(ignored\) +Colour", run("inspect", tmp_path / "shop.csv"))
    run("forecast", tmp_path / "shop.csv", "--products", catalogue)
    assert re.search("user=Customer ID.*300 of .* items.csv; ignored Colour", run.notes)


@pytest.mark.parametrize("name", ["0", "Ancien membre", "A Google User"])
@pytest.mark.parametrize("spread", ["repeats", "pace"])
def test_one_name_for_many_people_is_set_aside_or_replaced(inspect, name, spread):
    rows = ROWS.assign(user=ROWS["user"].mask(TENTH, name))
    if spread == "pace":
        rows["product"] = rows["product"].mask(TENTH, "only " + rows.index.astype(str))
    found = inspect(rows)
    assert found["set_aside_by_reason"] == {"anonymous or missing user": TENTH.sum()}
    emails = (ROWS["user"] + "@example.com").mask(TENTH, ROWS["user"].str.upper() + "@example.com")
    better = inspect(rows.rename(columns={"user": "user_id"}).assign(email=emails))
    assert (better["users"], better["set_aside"], better["columns"]["user"]) == (PEOPLE, 0, "email")


def test_a_keen_reviewer_and_a_user_numbered_zero_stay(inspect):
    keen = (
        ROWS.drop_duplicates("product")
        .head(150)
        .assign(user="keen", time=ROWS["time"][:3].tolist() * 50)
    )
    rows = pd.concat([ROWS.replace({"user": {ROWS["user"][0]: "0"}}), keen])
    assert inspect(rows)["set_aside"] == 0


def test_guests_are_known_by_email_and_members_by_id(inspect):
    guest = ROWS["user"] < "u2"
    rows = ROWS.assign(
        user_id=ROWS["user"].mask(guest, "0"), email=ROWS["user"].where(guest) + "@x.org"
    )
    found = inspect(rows.drop(columns="user").assign(author="Sam"))
    assert (found["users"], found["set_aside"]) == (PEOPLE, 0)


def test_an_id_for_every_order_is_no_person(inspect, run):
    rows = ROWS.assign(customer_id=ROWS.index)
    assert inspect(rows.rename(columns={"user": "member_id"}))["users"] == PEOPLE
    named = rows.rename(columns={"user": "Reviewer Name"})
    options = advice(inspect(named, status=1), "--columns")
    assert [inspect(named, *option)["users"] for option in options] == [PEOPLE, len(ROWS)]
    inspect(rows.drop(columns="user"))
    assert "may name the order" in run.notes


@pytest.mark.parametrize(
    ("column", "usual", "other", "reason"),
    [
        ("Status", "Approved", "SPAM", "marked as spam"),
        ("published", True, False, "not published"),
        ("comment_approved", "1", "trash", "rejected or removed"),
        ("is_deleted", 0, 1, "rejected or removed"),
        ("in_reply_to", None, 17, "reply"),
        ("Review Type", "product", "site", "review of the shop"),
        ("rating", 4, None, "not rated"),
        ("product", "kettle", None, "missing product"),
    ],
)
def test_only_published_reviews_count(inspect, column, usual, other, reason):
    found = inspect(ROWS.assign(**{column: [other if tenth else usual for tenth in TENTH]}))
    assert found["set_aside_by_reason"] == {reason: TENTH.sum()}


def test_a_status_that_we_do_not_know_is_refused_until_rows_are_chosen(inspect):
    rows = ROWS.assign(Status=np.where(TENTH, "gesperrt", "frei gegeben"), shop=ROWS.index % 2)
    refusal = inspect(rows, status=1)
    assert "'Status'" in refusal
    assert inspect(rows, *advice(refusal, "--where")[0])["reviews"] == (~TENTH).sum()
    assert inspect(rows, *advice(refusal, "--columns")[0])["reviews"] == len(ROWS)
    both = inspect(rows, "--where", "status=GESPERRT,frei gegeben", "--where", "shop=1")
    assert both["reviews"] == len(ROWS) // 2


@pytest.mark.parametrize(
    ("column", "values"), [("state", ["OK", "NV"]), ("published", ["2021-01-01"] * 2)]
)
def test_a_place_or_a_date_is_no_status(inspect, column, values):
    assert inspect(ROWS.assign(**{column: np.where(TENTH, *values)}))["reviews"] == len(ROWS)


def test_many_zeros_are_a_rating_or_none_as_the_user_says(inspect):
    rows = ROWS.assign(rating=ROWS["rating"].mask(TENTH, 0))
    options = advice(inspect(rows, status=1), "--rating-scale")
    assert [inspect(rows, *option)["set_aside"] for option in options] == [0, TENTH.sum()]


@pytest.mark.parametrize(
    "wrong", [["2090-01-01"], ["1975-06-01"], ["2021-02-01", "2050-01-01", "2019-01-01"]]
)
def test_a_few_wrong_dates_change_nothing(inspect, run, wrong):
    rows = pd.concat([ROWS, ROWS.head(len(wrong)).assign(time=pd.to_datetime(wrong))])
    log = ReviewLog.from_frame(rows)
    assert log.set_aside == {"date far from the others": len(wrong)}
    assert forecast(log, model="ewma").equals(forecast(CLEAN, model="ewma"))
    assert invite(log, model="recent").equals(invite(CLEAN, model="recent"))
    assert ReviewerStudy(log).funnel.equals(ReviewerStudy(CLEAN).funnel)
    inspect(rows)
    asked = [
        word for flag in ("--since", "--until") for pair in advice(run.notes, flag) for word in pair
    ]
    assert inspect(rows, *asked)["reviews"] == len(rows)


def test_a_slow_start_is_kept_and_a_bulk_import_is_named():
    slow = ROWS.head(9).assign(time=pd.date_range(end="2019-11-01", periods=9, freq="70D"))
    log = ReviewLog.from_frame(pd.concat([slow, ROWS, ROWS.head(400).assign(time="2020-03-03")]))
    assert log.set_aside == {}
    assert [note[:10] for note in log.reading.notes if "bulk" in note] == ["2020-03-03"]
    assert CLEAN.reading.notes == ()


@pytest.mark.parametrize(
    "votes",
    [
        {"helpful": "3/4"},
        {"helpful": "3 of 4 people found this helpful"},
        {"Thumbs Up": 3, "Thumbs Down": 1},
    ],
)
def test_votes_as_shops_write_them(votes):
    log = ReviewLog.from_frame(ROWS.head(5).assign(**votes))
    assert (set(log["helpful_yes"]), set(log["helpful_total"])) == ({3}, {4})


def test_more_yes_votes_than_votes_is_never_a_helpfulness(inspect):
    rows = ROWS.assign(helpful_votes=5, total_votes=np.where(ROWS.index == 0, 1, 9))
    assert inspect(rows)["set_aside_by_reason"] == {"more yes votes than votes": 1}
    rows["total_votes"] = 1
    assert inspect(rows, *advice(inspect(rows, status=1), "--columns")[0])["helpful_yes"] is None
    assert inspect(rows, "--columns", "helpful_no=total_votes")["reviews"] == len(ROWS)


def test_a_length_is_the_reviews_unless_it_is_the_products():
    words = ReviewLog.from_frame(ROWS.assign(length=(ROWS.index % 7).where(~TENTH)))
    assert np.isnan(words["length"]).sum() == (TENTH | (ROWS.index % 7 == 0)).sum()
    assert "length" not in ReviewLog.from_frame(
        ROWS.assign(length=ROWS["product"].str[1:].astype(int) + 1)
    )


@pytest.mark.parametrize(
    ("columns", "label", "labels"),
    [
        ({"genres": "Action|Sci-Fi"}, "Action", "Action|Sci-Fi"),
        ({"Genre": "Action, Sci-Fi"}, "Action", "Action|Sci-Fi"),
        ({"genres": "['Action', 'Sci-Fi']"}, "Action", "Action|Sci-Fi"),
        ({"genre:token_seq": "Action Sci-Fi"}, "Action", "Action|Sci-Fi"),
        ({"categories": "Action|Indie"}, "Action", "Action|Indie"),
        ({"category": "Arts, Crafts > Paint > Oil"}, "Paint", "Arts, Crafts|Paint|Oil"),
        ({"primary_category": "Skin", "secondary_category": "Soap"}, "Skin", "Skin|Soap"),
    ],
)
def test_a_product_keeps_all_its_labels_and_one_for_the_papers(columns, label, labels):
    log = ReviewLog.from_frame(ROWS.head(1), ROWS.head(1)[["product"]].assign(**columns))
    assert log.products.loc[0, ["category", "categories"]].tolist() == [label, labels]


def test_the_id_that_really_matches_is_used_on_both_sides():
    rows = ROWS.assign(
        product_id=ROWS["product"].str[1:], product_handle="h" + ROWS["product"]
    ).drop(columns="product")
    catalogue = MARKET.products[["title"]].assign(id="x", Handle="h" + MARKET.products["product"])
    log = ReviewLog.from_frame(rows, catalogue)
    assert list(log.products["title"]) == list(MARKET.products["title"])
    assert log.reading.product_columns["product"] == "Handle"


def test_a_variants_row_takes_its_products_title():
    catalogue = pd.DataFrame({"Handle": "pan", "Title": ["Pan", None], "Variant SKU": ["S", "L"]})
    log = ReviewLog.from_frame(ROWS.head(3).assign(product=["S", "L", "L"]), catalogue)
    assert log.products[["title", "parent"]].to_numpy().tolist() == [["Pan", ""], ["Pan", "L"]]


def test_a_broken_row_of_a_products_file_describes_nothing(tmp_path):
    ROWS.to_csv(tmp_path / "reviews.csv", index=False)
    lines = [f"{product},Pan,Home\n" for product in CLEAN.products["product"]]
    lines[3] = lines[3].replace("Pan", "Pan, large")
    (tmp_path / "products.csv").write_text("product,title,category\n" + "".join(lines))
    log = read_log(tmp_path / "reviews.csv")
    assert set(log.products["category"]) == {"Home", ""}
    assert "line 5" in log.reading.notes[0]
