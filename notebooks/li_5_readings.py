# %% [markdown]
# # How far the answers depend on our readings
#
# {cite:t}`li2010` do not say how wide their band is, what a young product's past ranks are, or on
# which day a week begins. We had to choose, and we also chose which 75 products to keep. Did AffRank
# lose because of us?
#
# Here we change one choice at a time and run the backtest again. You will see which choices can turn
# a result round, and how to try one on a log of your own.

# %%
from dataclasses import replace

import pandas as pd

import earlyrev
from earlyrev.affinity import Panel, RankSettings, RankStudy
from earlyrev.replication import li_experiments
from earlyrev.report import page, plots
from earlyrev.results import recorded

# %% [markdown]
# ## One weekend, two charts
#
# Even the most innocent choice can matter. Comet is rated three times on each of a Saturday and a
# Sunday, and Harbour four times on the Wednesday before.

# %%
days = {"2024-01-10": ("Harbour", 4), "2024-01-13": ("Comet", 3), "2024-01-14": ("Comet", 3)}
days |= {"2024-01-07": ("Orchard", 1), "2024-01-21": ("Orchard", 1)}
rows = [(f"{day} {n}", film, 4, day) for day, (film, count) in days.items() for n in range(count)]
tiny = earlyrev.ReviewLog.from_frame(
    pd.DataFrame(rows, columns=["user", "product", "rating", "time"])
)

# %%
for name, weekday in (("Monday", 0), ("Sunday", 6)):
    panel = Panel.from_log(tiny, first_weekday=weekday)
    counts = dict(zip(panel.products["product"], panel.affinity(0), strict=False))
    print(f"The week from {name}: Comet {counts['Comet']}, Harbour {counts['Harbour']}")

# %% [markdown]
# A week from Monday holds the whole weekend, and Comet wins. A week from Sunday cuts it in two, and
# Harbour wins. Nobody rated anything differently.
#
# ## Changing one reading
#
# Each reading is a field of `RankSettings`. For each we take AffRank's lead over a rival in every
# slot $t$, averaged over the five lengths of list:
#
# $$
# G_t = \frac15 \sum_{k} \big( \mathrm{NDCG}@k_t^{\text{AffRank}} - \mathrm{NDCG}@k_t^{\text{rival}} \big)
# $$ (eq-lead)
#
# To use a log of your own, change this cell.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
settings = RankSettings(top=75)

# %%
live = pd.concat(
    li_experiments.gains(RankStudy(log, replace(settings, padding=padding)), f"{padding} padding")
    for padding in ("zero", "first")
).query("rival == 'lazyrank'")

# %% tags=["prose"]
page.table(
    live[["reading", "value", "low", "high"]],
    data=log,
    caption="AffRank's mean lead over LazyRank, with 95% intervals.",
)
page.say(f"""Filling a young product's lags with its first rank moves the lead from
{live["value"].iloc[0]:+.3f} to {live["value"].iloc[1]:+.3f}.""")

# %% [markdown]
# ## On real logs
#
# Blippr is not available, so these are the five logs of {doc}`li_1_affinity`. Our defaults are a
# radius of 4, the rank of no ratings for young lags, slots from Monday and 75 products. The paper has
# AffRank ahead of both rivals, which would put every mark to the right of the line.

# %%
table = recorded("ranks", "sensitivity")
lazy, ar = (table[table["rival"] == rival] for rival in ("lazyrank", "ar"))

# %%
page.figure(
    plots.readings,
    lazy,
    label="AffRank's mean NDCG less LazyRank's",
    data=page.RECORDED,
    height=5.6,
    caption="AffRank against LazyRank under each reading, with 95% intervals.",
    alt="Leads near zero under most readings, and far below it for 300 products or all of them.",
)

# %% tags=["prose"]
lead = lazy.pivot(index="reading", columns="log", values="value")
moved = (lead - lead.loc["our defaults"]).abs()
band, weekday = (moved.filter(like=word, axis=0).max(axis=None) for word in ("band", "slots"))
padding = moved.loc["young lags: first rank"]
whole, small = lead.loc["whole catalogue"], lead.loc["25 products"]
page.say(f"""The band moves the lead by at most {band:.3f}, and the first day by {weekday:.3f}. The
lags of young products move it by as much as {padding.max():.3f}, on {padding.idxmax()}. The size of the
catalogue matters most: with 25 products AffRank is within {small.abs().max():.3f} of LazyRank on every
log, and with all of them it is up to {-whole.min():.2f} behind.""")

# %% [markdown]
# The contest with AR asks a narrower question: do distance and ratings add anything to past ranks?

# %%
page.figure(
    plots.readings,
    ar,
    label="AffRank's mean NDCG less AR's",
    data=page.RECORDED,
    height=5.6,
    caption="AffRank against AR under each reading, with 95% intervals.",
    alt="Leads at or just below zero under most readings, and below it on the whole catalogue.",
)

# %% tags=["prose"]
wins = ar[ar["low"] > 0]
page.say(f"""Of these {len(ar)} intervals, {(ar["high"] < 0).sum()} lie below zero and {len(wins)} above
({page.listing(wins["log"] + " with " + wins["reading"])}). The largest lead under any reading is
{ar["value"].max():.3f}, and the largest loss {-ar["value"].min():.2f}.""")

# %% [markdown]
# ## Limits
#
# - We change one reading at a time. Some mixture of them may be kinder to AffRank; the tuning in
#   {doc}`li_4_backtest` tries a few.
# - These intervals make no allowance for their number, so expect one in forty above zero by chance.
#   The scorecard's do.
# - A new first day or catalogue changes the true charts too, so only leads can be compared.
# - Ciao's slots are 28 days long and those of the Amazon 5-cores 91, so their first day is a small
#   shift.
#
# ## Takeaways
#
# - The band, which looks like the most technical choice, matters least.
# - The lags of young products can decide the contest with LazyRank.
# - The size of the catalogue matters most. AffRank needs a short chart, such as the paper's.
#
# ## Exercises
#
# **1.** How much does LazyRank's own score move with the first day of the slot, on each real log?

# %% tags=["solution"]
starts = lazy[lazy["reading"].str.contains("defaults|slots from")]
for name, scores in starts.groupby("log", sort=False)["rival_score"]:
    print(f"{name}: {scores.min():.2f} to {scores.max():.2f}")

# %% [markdown]
# **2.** The paper fits to the latest ten slots. Try five and twenty on the simulated log. Why are
# the two results not quite comparable?

# %% tags=["solution"]
for window in (5, 20):
    study = RankStudy(log, replace(settings, training_slots=window))
    gain, slots = li_experiments.gains(study, "window").iloc[0], study.slot_scores["slot"].nunique()
    print(f"{window} slots: a lead of {gain.value:+.3f}, over a backtest of {slots} slots")
