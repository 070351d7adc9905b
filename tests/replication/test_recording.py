"""`make results` and `make check-results`, on a made-up log in the place of a real one."""

import json
import shutil

import pandas as pd
import pytest

from earlyrev import EarlyrevError, simulate
from earlyrev.affinity import Panel, RankSettings
from earlyrev.affinity.backtest import target_slots
from earlyrev.csv_files import read_table
from earlyrev.ours import ForecastStudy, LaunchStudy
from earlyrev.paths import RESULTS
from earlyrev.replication import li_scopes
from earlyrev.replication.recording import forecasts
from earlyrev.replication.recording.check import differences
from earlyrev.replication.recording.real_logs import REAL_LOGS, RealLog
from earlyrev.replication.recording.run import run
from earlyrev.reviewers import ReviewerStudy

LOG = simulate(1500, users=70, products=70, weeks=24)


@pytest.fixture
def record(tmp_path, monkeypatch):
    LOG.save(tmp_path / "raw" / "shop")
    monkeypatch.setitem(REAL_LOGS, "shop", RealLog("shop", "reviews.parquet", "products.parquet"))
    return lambda part, check=False, log="shop": list(
        run(tmp_path / "raw", [log], [part], check, tmp_path)
    )


@pytest.mark.parametrize(
    ("part", "table", "study", "method"),
    [
        ("reviewers", "letter_scores", ReviewerStudy(LOG), "ner"),
        ("ranks", "scores", li_scopes.wide(LOG, RankSettings(top=75)), "ar"),
        ("invite", "launch_scores", LaunchStudy(LOG), "scout"),
        ("forecast", "scores", ForecastStudy(LOG, RankSettings(models=["tide"])), "tide"),
    ],
)
def test_a_part_records_what_its_study_gives(record, tmp_path, part, table, study, method):
    assert record(part) == [f"Recorded shop: {part}"]
    stored = read_table(tmp_path / "shop" / f"{part}_{table}.csv").query("method == @method")
    expected = study.scores.query("method == @method")
    assert list(stored["value"]) == pytest.approx(list(expected["value"]), rel=1e-5)
    manifest = json.loads((tmp_path / "shop" / f"{part}.json").read_text())
    assert manifest["studies"][0]["log"]["reviews"] == 1500
    cells = pd.concat(read_table(path).stack() for path in (tmp_path / "shop").glob("*.csv"))
    assert not cells.isin([*LOG.users, *LOG.products["product"]]).any()


def test_a_check_writes_nothing_and_misses_no_table(record, tmp_path):
    record("ranks")
    assert record("ranks", check=True) == ["Recomputed shop: ranks"]
    (tmp_path / "shop" / "ranks_fpe.csv").rename(tmp_path / "shop" / "ranks_old.csv")
    with pytest.raises(EarlyrevError, match=r"(?s)fpe.csv is not recorded.*old.csv is no longer"):
        record("ranks", check=True)
    assert not (tmp_path / "shop" / "ranks_fpe.csv").exists()
    assert record("ranks", log="ciao")[0].startswith("Skipped ciao")


@pytest.fixture
def changed(tmp_path):
    """The faults that the check finds in amazon-music's record after a change to one table."""

    def check(name, change):
        shutil.copytree(RESULTS / "amazon-music", tmp_path, dirs_exist_ok=True)
        path = tmp_path / f"reviewers_{name}.csv"
        change(read_table(path)).to_csv(path, index=False)
        return " ".join(differences(tmp_path, RESULTS / "amazon-music", "reviewers"))

    return check


def test_drift_is_measured_in_each_figures_own_error(changed):
    assert changed("scores", lambda t: t.eval("value = value + (high - low) / 20")) == ""
    assert "value differs" in changed(
        "scores", lambda t: t.eval("value = value + (high - low) / 4")
    )
    assert "value differs" in changed("stage_means", lambda t: t.eval("value = value + 0.005"))
    assert "a verdict differs" in changed("effects", lambda t: t.eval("value = value + 0.019"))


def test_words_are_compared_too(changed, tmp_path):
    assert "against differs" in changed("scores", lambda t: t.assign(against="per"))
    for folder, value in (("a", 1.95), ("b", 1.97)):
        (tmp_path / folder).mkdir()
        row = {
            "claim": "c",
            "value": value,
            "error": 1,
            "freedom": 1e9,
            "margin": 1,
            "published": 2,
            "note": "",
        }
        pd.DataFrame([row]).to_csv(tmp_path / folder / "reviewers_effects.csv", index=False)
    found = differences(tmp_path / "a", tmp_path / "b", "reviewers")
    assert found == ["reviewers_effects.csv: a verdict differs"]


@pytest.mark.parametrize("weeks", [30, 90])
def test_forecasters_are_developed_before_every_recorded_slot(weeks):
    log = simulate(3000, weeks=weeks, text=False)
    end, settings = forecasts.development(log).window[1], forecasts.settings_for(log.name)
    for panel in (Panel.from_log(log, 7, weekday) for weekday in range(7)):
        assert 0 < panel.start + 7 * target_slots(panel, settings)[0] - end <= 21
