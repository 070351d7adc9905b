# %% [markdown]
# # What will be on top next week?
#
# ```{note}
# This chapter is our own extension. Nothing in it is claimed by {cite:t}`li2010`.
# ```
#
# AffRank gives an order, and on a large catalogue a poor one. Whoever plans a shop's front page wants more.
# **Which ten products will lead next week, with how many reviews, and how sure is that?** You will meet a
# baseline that the paper lacks, and Tide, our count model, and check both against what then happened.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

from earlyrev import forecast, simulate
from earlyrev.affinity import PAPER_MODELS, Panel, RankSettings, RankStudy, next_scores
from earlyrev.ours import Outlook, Tide
from earlyrev.report import forecast_for_people, interval, over_logs, page, plots, with_intervals
from earlyrev.results import benchmark, recorded

# %% [markdown]
# ## The answer in three lines
#
# On your own reviews, replace `simulate()` with `read_log("reviews.csv")`. The command is
# `earlyrev forecast reviews.csv`. The week begins on the day after the log ends.

# %%
log = simulate(20_000, products=300, weeks=60, text=False)
top = forecast(log, k=5)

# %% tags=["learned"]
page.table(
    forecast_for_people(top),
    data=log,
    caption="Next week's top five. The chance is that of being among them, and the move is from last week's rank. It is blank after a large tie.",
)
page.say(" ".join(top.attrs["notes"]))

# %% [markdown]
# ## Why days beat weeks
#
# Two films each got fourteen ratings last week. One is fading and the other catching on, and LazyRank calls it
# a tie. Weigh each day's count $n_d$ by its age $d$ instead, with a half-life of $h$ days:
#
# $$ \hat a = 7 \, \frac{\sum_d 2^{-d/h} \, n_d}{\sum_d 2^{-d/h}}. $$ (eq-weighted-count)

# %%
days = {"fading": [5, 4, 2, 1, 1, 1, 0], "catching on": [0, 0, 1, 2, 3, 4, 4]}
age = np.arange(7)[::-1]
for film, counts in days.items():
    print(f"{film}: {7 * np.average(counts, weights=2 ** (-age / 3)):.1f} ratings expected")

# %% [markdown]
# That is our baseline, the **weighted count** (`ewma`). Of seven half-lives, from a day to a year and a half, it
# takes the one that would have ranked the log's last 52 slots best.
#
# **Tide** uses all seven at once, since a short one is quick and a long one is steady. It measures each rate $r_h$
# against the site's whole traffic since the product's first rating, which takes out weekdays, holidays and growth.
# Then it fits a negative-binomial regression to the log's own last 52 slots:
#
# $$ \log \mathrm{E}[a_i^t] = c_t + \sum_h w_h \log r_{ih} + v \cdot x_i. $$ (eq-tide)
#
# The predictors $x_i$ say how lately a product was launched, and how much of its history is recent. Each slot has its own constant $c_t$, so a
# busy week teaches nothing about who leads. A penalty holds the weights near a fixed mix of the rates. Only the 200 products
# that lead on a first guess, a mean of their weighted counts, are fitted. The long tail of ties that swamps
# AffRank ({doc}`li_5_readings`) never enters.
#
# Intervals and chances work for every model, the paper's included. We replay the model's last 26 lists, and fit a
# negative binomial to how their counts turned out. Then we play next week 4,000 times, with outsiders doing what
# outsiders did in those weeks. Here is a forecast of the log's last week, made without it.

# %%
panel, settings = Panel.from_log(log), RankSettings()
last = panel.n_slots - 1
listed = Outlook(Tide(), settings, k=10).table(panel.before(last))
listed["count"] = panel.affinity(last)[listed.index]

# %% tags=["learned"]
page.figure(
    plots.forecast_and_outcome,
    listed,
    height=3.2,
    data=log,
    caption="Tide's top ten for one week, and the outcome.",
    alt="Ten products with an interval each, and a dot for the count that each then got.",
)
inside = listed["count"].between(listed["low"], listed["high"]).sum()
page.say(f"Of the ten counts, {inside} fell inside their intervals. Over many weeks, eight should.")

# %% [markdown]
# ## On real logs
#
# Every model ranks the whole catalogue, with one set of defaults for all logs. We forecast the last 52 weeks, or the
# last 26 longer slots of a thin log, or as many as a short log allows. A score moves with the week's first day, so we
# average over all seven. Tide's penalty was chosen on the slots before these (`recording.forecasts.development`). Its first design
# may have been influenced by the test slots, and we dropped predictors of bursts and of raters after seeing that they earned nothing here.

# %%
real = recorded("forecast", "scores")

# %%
page.figure(
    plots.method_scores,
    real,
    by="log",
    height=2.1,
    data=page.RECORDED,
    caption="NDCG@10 on the whole catalogue, with 95% intervals. Slots are 91 days on amazon-music and amazon-instruments, 28 on ciao and amazon-toys, and 7 on the others.",
    alt="Seven dot plots of six methods. Tide and the weighted count are at or near the front of each.",
)
page.say("The intervals are wide because weeks differ. Pairing by week is sharper.")

# %%
leads = recorded("forecast", "leads")
of_paper = leads[leads["method"].isin(PAPER_MODELS)]
closest = of_paper.loc[of_paper.groupby("log", sort=False)["value"].idxmin()]
rivals = leads.loc[[*closest.index, *leads.index[leads["method"] == "ewma"]]].sort_index()

# %%
page.table(
    with_intervals(rivals.assign(metric="Tide's lead in NDCG@10"), ["log", "method"], digits=4),
    data=page.RECORDED,
    caption="Tide minus the best of the paper's four methods, and minus the weighted count, paired by slot.",
)
over_count = leads.query("method == 'ewma'")
mean_lead = over_logs(over_count.assign(lead=over_count["value"]), "lead")
page.say(f"""Tide is clearly ahead of all four of the paper's methods on {page.listing(closest.loc[closest["low"] > 0, "log"])}, and of the weighted count on
{page.listing(over_count.loc[over_count["low"] > 0, "log"])}. It is clearly behind a rival in {(leads["high"] < 0).sum() or "none"} of the {len(leads)} comparisons.
Over the seven logs it leads the weighted count by {interval(*mean_lead)}. We aimed at 0.015, and {"reached" if mean_lead[0] >= 0.015 else "missed"} it.
So most of the gain over the paper is there for the price of a weighted count.""")

# %% tags=["prose"]
weekly = recorded("forecast", "weekly_leads").query("method == 'ewma'")
gains = [f"{interval(row.value, row.low, row.high)} on {row.log}" for row in weekly.itertuples()]
page.say(
    f"If the thin logs are forecast week by week, as the command does, Tide's lead over the weighted count is {', '.join(gains)}."
)

# %% [markdown]
# ### Beside a pretrained forecaster
#
# Chronos-2 is a neural network that was trained on a great many series. We give it the recent counts of the 40 products that
# Tide's first guess puts on top, by day or by sevenths of a longer slot, and take the mean of its forecast. Slots begin on Mondays here. We did not tune it.

# %%
race = benchmark("chronos")
theirs, tide = (race[race["method"] == name].set_index("log") for name in ("chronos-2", "tide"))
page.table(
    pd.DataFrame(
        {
            "Tide": tide["value"],
            "Chronos-2": theirs["value"],
            "Tide's lead": [
                interval(*row) for row in theirs[["lead", "lead_low", "lead_high"]].to_numpy()
            ],
            "times faster": (theirs["seconds"] / tide["seconds"]).round().astype(int),
        }
    ),
    data=page.RECORDED,
    caption="NDCG@10, and the time of the whole backtest on two cores.",
)
page.say(f"""Tide leads by {interval(*over_logs(theirs, "lead"))} on average. It is clearly ahead on {page.listing(theirs.index[theirs["lead_low"] > 0])},
and clearly behind on {page.listing(theirs.index[theirs["lead_high"] < 0])}. The weighted count alone leads Chronos-2 by
{race.query("method == 'ewma'")["value"].mean() - theirs["value"].mean():.3f}.""")

# %% [markdown]
# ### Where the gain comes from

# %%
steps = recorded("forecast", "ablation")
gain = steps.pivot_table("gain", "step", "log", sort=False)

# %%
page.table(
    steps.pivot_table("value", "step", "log", sort=False),
    data=page.RECORDED,
    caption="NDCG@10 as Tide is built up. Each row adds one piece to the row above.",
)
traffic, signals = gain.loc["traffic since launch"], gain.loc["launch"]
page.say(f"""Measuring rates since launch adds {traffic["ciao"]:.2f} on ciao and {traffic["amazon-music"]:.2f} on amazon-music, and costs {-traffic["amazon-instruments"]:.2f} on amazon-instruments.
Learning the weights adds {gain.loc["learnt weights", "movietweetings"]:.2f} on movietweetings, where a film's life is short. The predictors of a launch add
{signals["amazon-instruments"]:.2f} on amazon-instruments, which does not make up that loss, and from {signals.min():.3f} to {signals.drop("amazon-instruments").max():.3f} elsewhere.""")

# %% [markdown]
# We tried two more ideas on slots that end before these begin, and left both out. Blending Tide with the weighted count
# was worse on each of the four logs tried. Boosted trees on top of Tide gained or lost on the weekly logs with a trifling change of settings.
#
# ### Do the intervals and chances come true?

# %%
covered = recorded("forecast", "coverage").query("method == 'tide'")
bands = recorded("forecast", "calibration")

# %%
page.table(
    with_intervals(covered.assign(metric="share inside the 80% interval"), "log"),
    data=page.RECORDED,
    caption="How often a listed product's count fell inside Tide's interval.",
)
page.figure(
    plots.calibration,
    bands.query("listed >= 30"),
    width=5,
    height=3.6,
    data=page.RECORDED,
    caption="Tide's stated chances against the outcomes, in five bands. Bands of fewer than 30 products are left out.",
    alt="One line for each log, each rising close to the diagonal.",
)
error = np.average((bands["value"] - bands["chance"]).abs(), weights=bands["listed"])
page.say(f"""The intervals hold {covered["value"].min():.0%} to {covered["value"].max():.0%} of the counts; we had aimed at 75% to 90%, and missed that on {page.listing(covered.loc[~covered["value"].between(0.75, 0.9), "log"])}. Whole numbers cannot hit 80% exactly where
counts are small. A band's stated chance is off by {100 * error:.0f} percentage points on average.""")

# %% [markdown]
# ## Limits
#
# - No model here can list a product that has never been reviewed, and a launch often goes straight to the top. Such
#   products are left out of the scores and the chances. `forecast` says how often one has made your log's top ten.
# - Tide reads only the log. A release date or a sale that you know of is worth more than any of its predictors.
# - The Amazon logs are 5-cores, in which a product with few reviews so far is sure to get more.
#
# ## Takeaways
#
# - Forecast counts and sort them. Ranks throw away the size of a lead.
# - A weighted count with a well-chosen half-life is hard to beat.
# - A list is more useful with its uncertainty, and the model's own past lists can supply that.
#
# ## Exercises
#
# **1.** As the half-life grows, what happens to the two films' forecasts, and which of the paper's methods do you get?

# %% tags=["solution"]
for h in (1, 7, 1000):
    fading, rising = (7 * np.average(n, weights=2 ** (-age / h)) for n in days.values())
    print(f"half-life {h}: {fading:.1f} and {rising:.1f}")
print("Both approach last week's total, which is LazyRank.")

# %% [markdown]
# **2.** Does the mean of Tide and the weighted count beat either on the simulated log? Backtest the last 20 weeks.


# %% tags=["solution", "learned"]
def blend(past, settings):
    return next_scores("tide", past, settings) + next_scores("ewma", past, settings)


result = RankStudy(log, replace(settings, backtest_slots=20)).compare(["tide", "ewma", blend])
for method in result.methods:
    print(f"{method}: {result.mean(method).value:.2f}")
