"""Our own ranker, the launch protocol and `invite`: above all, that nothing sees the future."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from earlyrev import EarlyrevError, Effects, NotEnoughData, ReviewLog, doc2vec, invite, simulate
from earlyrev.logs.days import to_date
from earlyrev.logs.spelling import tokens
from earlyrev.ours import LaunchSettings, LaunchStudy, Scout
from earlyrev.ours.invitations import catalogue, cuts, scout
from earlyrev.ours.invitations.cuts import as_it_stands, leaders
from earlyrev.ours.invitations.past import Past
from earlyrev.ours.invitations.signals import NAMES, Signals
from earlyrev.reviewers.rankers import RANKERS, Launch, OneNumber
from earlyrev.reviewers.rankers.base import fitted


def signals_of(log, launch, users):
    return Signals(Past(log), launch).of(users)


@pytest.fixture(scope="module")
def log():
    return simulate(5000, users=500, products=250, text=False)


@pytest.fixture(scope="module")
def cut(log):
    """A day, and the log read from a file that ends before it."""
    day, frame = log.window[0] + 700, log.to_frame()
    assert day - 1 in log["day"]
    return day, ReviewLog.from_frame(frame[log["day"] < day], log.products)


def test_signals_by_hand(tiny_log):
    products = pd.DataFrame(
        {"product": ["p", "q"], "title": ["red kettle", "rake"], "category": ["A", "B"]}
    )
    rows = [("a", "p", 0), ("a", "q", 20), ("b", "q", 10)] + [(u, "p", 30) for u in "cde"]
    log = tiny_log([*rows, ("f", "p", 40)], products)

    def signals(day):
        launch = Launch("blue kettle", "A", log.window[0] + day)
        return dict(zip(NAMES, signals_of(log, launch, np.array([0]))[0], strict=True))

    found = signals(40)
    assert found["reviews 20"] == pytest.approx(0.25 + 0.5)
    assert found["front inf"] == pytest.approx(1 + 1 / 2)
    assert found["category 20"] == pytest.approx(0.25)
    assert found["title inf"] == pytest.approx((np.log(3 / 2) / np.log(4)) ** 4 / 2)
    assert (signals(20)["reviews inf"], signals(21)["reviews inf"]) == (1, 2)


def test_later_rows_change_no_signal(log, cut):
    day, shorter = cut
    launch = Launch("Wild Kettle Whisk", "Kitchen", day, ("Kitchen",), reviewers=(1, 2, 3))
    then = signals_of(shorter, launch, np.arange(len(shorter.users)))
    launch = launch._replace(reviewers=tuple(log.users.get_indexer(shorter.users[1:4])))
    assert then.any(axis=0).all()
    assert np.array_equal(signals_of(log, launch, log.users.get_indexer(shorter.users)), then)


@pytest.mark.parametrize("model", RANKERS.names())
def test_later_rows_change_no_invitation(log, cut, model):
    day, shorter = cut
    lists = [
        invite(part, "Wild Kettle", "kitchen", model=model) for part in (shorter, log.before(day))
    ]
    pd.testing.assert_frame_equal(*lists)
    assert lists[0]["score"].is_monotonic_decreasing
    assert list(lists[0]["rank"]) == list(range(1, 21))


@pytest.mark.parametrize("model", RANKERS.names())
def test_a_ranker_reads_no_more_of_a_product_than_it_declares(log, model):
    ranker, users = RANKERS[model]().fit(as_it_stands(log)), np.arange(len(log.users))
    launch = Launch("Wild Kettle", "Kitchen", log.window[1] + 1)
    assert np.array_equal(ranker.score(launch, users), ranker.score(ranker.view(launch), users))


def test_a_cut_holds_nothing_from_its_day_on(log):
    for cut in LaunchStudy(log).cuts:
        assert max(cut.train.history["day"].max(), cut.train.history.window[1]) < cut.day
        assert not np.isin(
            [new.product for new in cut.arrivals], cut.train.history["product"]
        ).any()
        assert set(cut.known) == set(log["user"][log["day"] < cut.day])
        expected = as_it_stands(log.before(cut.day)).log.reviews
        pd.testing.assert_frame_equal(cut.train.log.reviews, expected)


def test_recall_and_the_unknown_share_by_hand(tiny_log):
    old = [(f"u{u:03}", f"old{p}", p) for u in range(200) for p in range(3)]
    early = ["u000", "u050", "u150", "stranger"]
    new = [(u, f"new{p}", 10) for p in range(5) for u in early]
    late = [(f"u{u:03}", f"new{p}", 11) for p in range(5) for u in range(160, 180)]
    # So many reviews on day 10 that every cut falls there.
    filler = [(f"u{u:03}", f"old{p}", 10) for u in range(200) for p in range(3)] * 2
    frame = tiny_log(old + new + late + filler + [(f"w{u}", "old0", 10) for u in range(1500)])

    class ById(OneNumber):
        def strengths(self, train):
            return -np.arange(len(train.log.users))

    study = LaunchStudy(frame)
    assert [to_date(cut.day).day for cut in study.cuts] == [11]
    assert study.compare({"id": ById()}).table()["value"].tolist() == pytest.approx([1 / 3, 2 / 3])
    assert study.unknown_share.value == 1 / 4
    yields = study.yields(ById())
    assert yields[["found", "nobody"]].to_numpy().tolist() == [[1, 0], [1, 0], [2, 0]]


@pytest.mark.parametrize(
    ("effect", "simple"), [({"careers": 0.9}, "recent"), ({"loyalty": 0.8}, "tfidf")]
)
def test_scout_and_the_fitting_baseline_find_a_planted_signal(effect, simple):
    log = simulate(6000, users=900, products=300, effects=Effects.only(**effect), text=False)
    scores = LaunchStudy(log, LaunchSettings(models=("random", simple, "scout"))).comparison
    for method in (simple, "scout"):
        assert scores.difference(method, "random", "Recall@100").interval()[0] > 0.08


def test_many_products_get_the_lists_that_each_would_get_alone(log):
    new = pd.DataFrame(
        {"product": ["007", "b"], "title": ["Bold Lathe", None], "category": [None, "Games"]}
    )
    both = invite(log, new=new, k=5).set_index("product")
    assert list(both.loc["007", "user"]) == list(invite(log, "Bold Lathe", k=5)["user"])
    assert list(both.loc["b", "user"]) == list(invite(log, category="Games", k=5)["user"])
    assert both.loc["b", "reason"].str.contains(" in Games").any()


def test_a_tiny_log_still_gives_a_list_or_says_why_not(tiny_log):
    log = tiny_log([("a", "p", 0), ("b", "q", 50), ("b", "r", 50)])
    assert list(invite(log, "Anything", "Unseen")["user"]) == ["b", "a"]
    with pytest.raises(NotEnoughData, match="`model`"):
        invite(log, model="merm")
    with pytest.raises(NotEnoughData, match="`min_reviews`"):
        _ = LaunchStudy(log).scores
    with pytest.raises(EarlyrevError, match="not two"):
        invite(log, "Title", new=pd.DataFrame({"title": ["x"]}))


@pytest.mark.parametrize(
    "headers", [("SKU", "Title", "Category"), ("Product ID", "product name", " CATEGORY ")]
)
def test_a_table_of_new_products_is_read_as_a_file_is(log, headers):
    rows = [("007", "Bold Lathe", "games")]
    plain = invite(log, new=pd.DataFrame(rows, columns=["product", "title", "category"]))
    pd.testing.assert_frame_equal(invite(log, new=pd.DataFrame(rows, columns=headers)), plain)
    with pytest.raises(EarlyrevError, match=r"no title or category column.*Bezeichnung"):
        invite(log, new=pd.DataFrame(rows, columns=["SKU", "Bezeichnung", "Warengruppe"]))


def test_new_products_need_no_ids(log):
    lists = invite(log, new=pd.DataFrame({"title": ["Bold Lathe", "Wild Kettle"]}), k=1)
    assert list(lists["product"]) == ["Bold Lathe", "Wild Kettle"]


def test_scouts_trees_find_a_rule_that_no_weighted_sum_can(tiny_log):
    # Only users whose last review is exactly seven days old write. Each day brings a product.
    rows = [(f"u{day % 7}-{n}", f"p{day}", day) for day in range(120) for n in range(6)]
    idle = [(f"w{day}-{n}", f"q{day}-{n}", day) for day in range(120) for n in range(6)]
    rng = np.random.default_rng(0)
    busy = [(f"b{u}", f"r{day}-{u}", day) for day in range(120) for u in rng.choice(42, 6, False)]
    log = tiny_log(rows + idle + busy)
    with_trees, without = (model.fit(as_it_stands(log)) for model in (Scout(), Scout(trees=0)))
    users, due = np.arange(len(log.users)), log.users.str.startswith(f"u{120 % 7}-")
    launch = Launch("", "", log.window[1] + 1)
    chances = [softmax(model.score(launch, users))[due].sum() for model in (with_trees, without)]
    assert chances[0] > chances[1] + 0.1


@pytest.fixture
def films(tiny_log):
    """Sci-Fi is the first genre of no film. The user "fan" has reviewed both that have it."""
    genres = ["Action|Sci-Fi", "Drama|Sci-Fi", "Action", "Drama|Sci-Fi Noir"]
    products = pd.DataFrame({"product": list("pqrs"), "genres": genres})
    rows = [("fan", "p", 0), ("fan", "q", 1), ("other", "r", 0), ("other", "s", 1), ("x", "p", 2)]
    return tiny_log(rows, products)


@pytest.mark.parametrize(("label", "counts"), [("Sci-Fi", [1, 0, 0]), ("Action", [1, 1, 0])])
def test_a_past_product_counts_in_full_only_under_its_main_label(films, label, counts):
    launch = Launch("", label, films.window[1])
    signals = pd.DataFrame(signals_of(films, launch, np.arange(3)), columns=NAMES)
    assert signals["category inf"].tolist() == counts


@pytest.mark.parametrize("model", ["scout", "tfidf"])
def test_any_label_can_be_the_new_products_category(films, model):
    assert "Try 'Sci-Fi'" in invite(films, category="SCIFI", model=model).attrs["notes"][0]
    listed = invite(films, category="sci-fi", model=model).set_index("user")
    assert listed.loc["fan", "score"] > listed.loc["other", "score"]
    assert "2 in Sci-Fi" in listed.loc["fan", "reason"]
    assert "Sci-Fi" not in listed.loc["other", "reason"]


@pytest.mark.parametrize(
    ("new", "alike", "unlike"),
    [
        ("不锈钢电热水壶", "家用电热水壶大容量", "儿童羊毛围巾"),
        ("ステンレス電気ケトル", "電気ケトル1L", "ウールのマフラー"),
        ("กาต้มน้ำไฟฟ้า", "กาต้มน้ำสแตนเลส", "พรมขนแกะ"),
        ("बिजली की केतली", "केतली", "काली बाल्टी"),
    ],
)
def test_titles_match_in_any_script(tiny_log, new, alike, unlike):
    products = pd.DataFrame({"product": ["p", "q"], "title": [alike, unlike], "category": "Home"})
    log = tiny_log([("a", "p", 0), ("b", "q", 0)], products)
    listed = invite(log, new, model="tfidf").set_index("user")
    assert listed.loc["a", "score"] > listed.loc["b", "score"] == 0
    assert alike in listed.loc["a", "reason"]
    assert "shares" not in listed.loc["b", "reason"]


def test_only_runs_without_spaces_are_cut_into_pairs():
    assert tokens("Léon's Чайник 1️⃣ 전기 주전자") == ("léon", "s", "чайник", "1", "전기", "주전자")
    assert tokens("USB充电器、壶") == ("usb", "充电", "电器", "壶")


@pytest.fixture(scope="module")
def raw():
    return simulate(12_000, shape="sparse", text=False)


@pytest.mark.parametrize("model", [Scout(), Scout(trees=0), Scout(without=("category",))])
@pytest.mark.parametrize("k", [1, 100])
def test_scouts_shortcut_gives_the_list_of_scoring_everyone(raw, model, k, monkeypatch):
    monkeypatch.setattr(scout, "SHORTLIST", 200)
    monkeypatch.setattr(catalogue, "COMMON", 20)
    ranker, known = fitted(model, as_it_stands(raw)), np.arange(len(raw.users))
    described = [*raw.products[["title", "category"]].to_numpy()[:12], ("", ""), ("Bold", "None")]
    for at, (title, category) in enumerate(described):
        launch = Launch(title, category, raw.window[1] + 1, (category,), reviewers=(7,) * (at == 0))
        assert len(ranker.shortlist(launch, k)) < len(known) / 3
        everyone = ranker.score(launch, known)
        everyone[list(launch.reviewers)] = -np.inf
        users, scores = leaders(ranker, launch, known, k)
        assert np.array_equal(users, known[everyone >= np.sort(everyone)[-k]])
        assert np.array_equal(scores, everyone[users])


def test_the_launch_protocol_names_every_sample_and_can_do_without(raw, monkeypatch):
    settings = LaunchSettings(models=("nr", "merm"))
    whole = LaunchStudy(raw, settings)
    assert whole.samples == []
    monkeypatch.setattr(LaunchStudy, "MOST_SCORES", 1)
    monkeypatch.setattr(LaunchStudy, "FEWEST_LAUNCHES", 8)
    monkeypatch.setattr(cuts, "MOST_PAIRS", 999)
    monkeypatch.setattr(doc2vec, "MOST_TITLES", 50)
    sampled = LaunchStudy(raw, settings)
    assert sampled.windows["launches"].max() == 8 < whole.windows["launches"].max()
    assert [("seeded sample" in line) for line in sampled.samples] == [True] * 3
    assert LaunchStudy(raw, replace(settings, sampled=False)).samples == sampled.samples[-1:]
    both = (study.compare(["nr", "ner"]).series("nr") for study in (sampled, whole))
    assert (next(both) - next(both)).abs().max() == 0
