"""What is recorded of our own forecasters for each real log."""

from collections.abc import Iterator
from pathlib import Path

from earlyrev.affinity import PAPER_MODELS, RankSettings
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.forecasts.study import ForecastStudy
from earlyrev.replication.recording.job import Job, attributes
from earlyrev.replication.recording.ranks import SLOT_DAYS
from earlyrev.replication.recording.real_logs import RealLog

LONG_SLOTS = 26  # how many to forecast where slots are longer than a week


def settings_for(name: str) -> RankSettings:
    """All six forecasters, in a real log's usual slots."""
    return RankSettings(
        slot_days=SLOT_DAYS.get(name, 7),
        backtest_slots=LONG_SLOTS if name in SLOT_DAYS else 52,
        models=(*PAPER_MODELS, "ewma", "tide"),
    )


def development(log: ReviewLog) -> ReviewLog:
    """The part of a real log on which forecasters may be developed: before any recorded slot."""
    settings = settings_for(log.name)
    days = (settings.backtest_slots + 2) * settings.slot_days  # whatever the first weekday
    return log.before(
        max(log.window[1] - days, log.window[0] + settings.history_slots * settings.slot_days)
    )


def jobs(real: RealLog, raw: Path) -> Iterator[Job]:
    """All six forecasters in the log's usual slots. A thin log is also forecast week by week."""
    log, tables = real.read(raw), ["scores", "leads", "coverage"]
    settings = settings_for(real.name)
    yield Job(ForecastStudy(log, settings), attributes([*tables, "calibration", "ablation"]))
    if real.name in SLOT_DAYS:
        weekly = RankSettings(models=("lazyrank", "ewma", "tide"))
        yield Job(ForecastStudy(log, weekly), attributes(tables, "weekly_"))
