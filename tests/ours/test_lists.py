"""Lists that a seller can use, and the second wave."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from earlyrev import EarlyrevError, NotEnoughData, ReviewLog, invite, simulate
from earlyrev.cli.commands import invite as command
from earlyrev.comparison import Comparison
from earlyrev.logs.read import read_users
from earlyrev.ours import Inviter, LaunchStudy, Neighbours, WaveSettings, WaveStudy, development
from earlyrev.ours.invitations import scout
from earlyrev.ours.invitations.cuts import as_it_stands
from earlyrev.reviewers import Launch, OneNumber


@pytest.fixture(scope="module")
def log():
    return simulate(5000, users=500, products=250, text=False)


@pytest.fixture(scope="module")
def inviter(log):
    return Inviter(log)


def test_excluded_users_make_room_for_the_next(inviter):
    whole = list(inviter.invite("Wild Kettle", k=200)["user"])
    rest = inviter.invite("Wild Kettle", k=5, exclude=[*whole[:190], "nobody"])
    assert list(rest["user"]) == whole[190:195]
    assert rest.attrs["notes"] == ["190 of the 191 ids to exclude are users of this log."]


def test_products_take_turns_under_a_limit(inviter):
    order = list(inviter.invite(category="Games", k=6)["user"])
    new = pd.DataFrame({"product": list("abcd"), "category": "Games"})
    lists = inviter.invite(new=new, k=3, max_per_user=2).groupby("product")["user"].agg(list)
    assert lists.tolist() == [order[::2], order[::2], order[1::2], order[1::2]]
    assert len(inviter.invite(new=new, k=400, max_per_user=1)) == len(inviter.log.users)


def test_one_fit_serves_later_calls(inviter, monkeypatch):
    first = inviter.invite("Bold Lathe", "Tools")
    monkeypatch.setattr(scout, "past_launches", None)
    pd.testing.assert_frame_equal(inviter.invite("Bold Lathe", "Tools"), first)
    assert len(inviter.invite("Little Atlas", "Books")) == 20


@pytest.mark.parametrize("model", ["scout", "neighbours", "nr"])
def test_a_products_reviewers_are_left_out(log, model):
    product, frame = log.products["product"][log.count("product").argmax()], log.to_frame()
    listed = invite(log, product=product, k=1000, model=model)
    assert set(listed["user"]) == set(log.users) - set(frame["user"][frame["product"] == product])
    with pytest.raises(EarlyrevError, match="has the id 'nothing'"):
        invite(log, product="nothing", model=model)


def test_reasons_name_real_likeness_only(tiny_log):
    titles = ["The Hours", "The Lego Story", *(f"The Film {n}" for n in range(9))]
    products = pd.DataFrame({"product": range(11), "title": titles, "brand": ["Acme", *[""] * 10]})
    log = tiny_log([("a", 0, 0), ("b", 1, 0), *(("c", n, 1) for n in range(2, 11))], products)
    told = invite(log, "The Lego Movie", model="recent").set_index("user")["reason"]
    assert 'reviewed "The Lego Story" (shares "lego")' in told["b"]
    assert "reviewed" not in told["a"] + told["c"]
    assert '"by acme"' in invite(log, brand="ACME", model="tfidf").set_index("user")["reason"]["a"]


def test_scout_gives_no_fact_that_its_score_ignores(log):
    listed = invite(log, category="Games", model=scout.Scout(without=("category",)))
    assert not listed["reason"].str.contains("in Games").any()


def test_a_further_label_of_the_new_product_counts(tiny_log):
    products = pd.DataFrame({"product": list("pqr"), "genres": ["Drama|Noir", "Drama|War", "Pop"]})
    log = tiny_log([("a", "p", 0), ("b", "q", 0), ("c", "r", 0)], products)
    for label, user in (("noir", "a"), ("war", "b")):
        listed = invite(log, category=f"Drama|{label}")
        assert listed["user"][0] == user
        assert listed["score"][0] > listed["score"][1]


def test_the_wave_asks_for_the_next_ten_known_users(tiny_log):
    old = [(f"u{u:03}", f"old{p}", p) for u in range(200) for p in range(3)]
    order = ["u001", "u002", "u003", "stranger", *(f"u{u:03}" for u in range(95, 115))]
    new = [(user, f"new{p}", 10 + p + day) for p in range(5) for day, user in enumerate(order)]
    log = tiny_log(old + new)

    class ById(OneNumber):
        def strengths(self, train):
            return -np.arange(len(train.log.users))

    study = WaveStudy(log, WaveSettings(cuts=(0.835,)))
    (asked, *_) = study.cuts[0].arrivals
    assert list(log.users[list(asked.launch.reviewers)]) == order[:3]
    assert (list(log.users[asked.early]), asked.unknown) == (order[4:14], 1)
    # Without the three who wrote, the first hundred end at u102.
    assert study.compare({"id": ById(), "other": "nr"}).mean(
        "id", "Recall@100"
    ).value == pytest.approx(0.8)


@pytest.mark.parametrize("model", ["scout", "neighbours", "recent"])
def test_a_wave_reads_nothing_after_its_day(log, model):
    study = WaveStudy(log)
    cut = study.cuts[0]
    launch, ranker = cut.arrivals[0].launch, study._fitted(study.MODELS.make(model), cut.train)
    then = ranker.reading(type(ranker.past)(as_it_stands(log.before(launch.day)).history))
    assert launch.day > cut.day
    assert np.array_equal(ranker.score(launch, cut.known), then.score(launch, cut.known))


def test_walks_find_a_town_that_no_description_names():
    rng = np.random.default_rng(0)
    rows = [
        (f"u{place % 12}-{user}", f"p{place}", 4, 3 * place + day)
        for place in range(240)
        for day, user in enumerate(rng.choice(60, 12, replace=False))
    ]
    frame = pd.DataFrame(rows, columns=["user", "product", "rating", "time"])
    log = ReviewLog.from_frame(
        frame.assign(time=pd.Timestamp("2020") + pd.to_timedelta(frame["time"], "D"))
    )
    found = WaveStudy(log, WaveSettings(cuts=(0.7,))).comparison
    recall = {method: found.mean(method, "Recall@100").value for method in found.methods}
    assert min(recall["scout"], recall["neighbours"]) > 2 * recall["scout at launch"]


def test_neighbours_by_hand(tiny_log):
    log = tiny_log([("a", "p", 0), ("b", "p", 0), ("b", "q", 0), ("c", "q", 0)])
    ranker = Neighbours(half_life=1, floor=0).fit(as_it_stands(log))
    launch = Launch("", "", log.window[1] + 1, reviewers=(0,))
    assert ranker.score(launch, np.array([1, 2])) == pytest.approx([0.5 / np.sqrt(2), 0])


def test_intervals_resample_cuts():
    rows = pd.DataFrame({"product": range(800), "method": "m", "cut": np.arange(800) // 100})
    rows["hit"] = rows["cut"] % 2
    by_cut, by_product = (
        Comparison(r, ["hit"]).mean("m", "hit") for r in (rows, rows.drop(columns="cut"))
    )
    assert by_cut.error == pytest.approx(0.5 / np.sqrt(7), rel=0.1)
    assert by_cut.error > 5 * by_product.error


def test_development_ends_where_the_first_cut_falls(log):
    assert development(log).window[1] + 1 == LaunchStudy(log).cuts[0].day


def test_a_thin_log_says_that_it_cannot_tell():
    with pytest.raises(NotEnoughData, match="too thin"):
        Inviter(simulate(600, text=False)).expect()


@pytest.mark.parametrize(
    "text", ["007\nb c\n", "\ufeffUser ID\r\n007\r\n\r\n b c \r\n", "rank;user\n1;007\n2;b c\n"]
)
def test_a_file_of_users_as_people_save_it(tmp_path, text):
    (path := tmp_path / "users.csv").write_text(text, "utf-8")
    assert read_users(path) == ["007", "b c"]
    path.write_text("1,a\n2,b\n")
    with pytest.raises(EarlyrevError, match="no user column"):
        read_users(path)


def test_the_command_excludes_its_own_earlier_list_and_says_what_to_expect(log, tmp_path):
    log.save(folder := tmp_path / "log")
    words = [str(folder), "--model", "recent", "-k", "3", "--output"]
    first = CliRunner().invoke(command, [*words, "csv"])
    (earlier := tmp_path / "earlier.csv").write_text(first.stdout)
    assert "the first 50 users held" in first.stderr
    second = CliRunner().invoke(
        command, [*words, "json", "--exclude", str(earlier), "--no-backtest"]
    )
    assert [row["user"] for row in json.loads(second.stdout)] == list(
        invite(log, k=6, model="recent")["user"][3:]
    )
    assert "expect" not in second.stderr
