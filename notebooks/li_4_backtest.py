# %% [markdown]
# # Does AffRank beat last week's chart?
#
# The cheapest forecast of next week's chart is this week's. It needs no features and no fitting, and
# any model has to beat it to be worth running.
#
# In Section 4, {cite:t}`li2010` report that AffRank does, and beats two simpler regressions as well.
# Here we learn how they score a list, check the score on their own Table 2, and then replay most of
# a year, one week at a time.

# %%
from dataclasses import replace

import numpy as np

import earlyrev
from earlyrev.affinity import RankSettings, RankStudy
from earlyrev.affinity.ndcg import ndcg
from earlyrev.replication import li_claims
from earlyrev.report import by_log, page, plots
from earlyrev.results import published, recorded, scorecard

# %% [markdown]
# ## Scoring a list
#
# A good list has the right products, and has them early. Normalised discounted cumulative gain
# {cite:p}`jarvelin2002` rewards both. The product that you put in place $i$ earns its relevance,
# discounted by how far down you put it:
#
# $$ \mathrm{NDCG}@k = \frac{1}{Z} \sum_{i=1}^{k} \frac{rel_i}{\log_2(i + 1)} $$ (eq-ndcg)
#
# The paper sets a product's relevance to one over its true rank. $Z$ is what the perfect list would
# earn, so a perfect list scores 1. Suppose that you name the right top three, but swap the first two.

# %%
true_rank = np.array([2, 1, 3])
i = np.arange(1, 4)
Z = np.sum(1 / i / np.log2(i + 1))
print(f"By hand: {np.sum(1 / true_rank / np.log2(i + 1)) / Z:.3f}")

# %% [markdown]
# The package takes scores in place of a list, so that a method can call a tie. Tied products get the
# average over all the orders that they could be put in.

# %%
print(f"The same swap: {ndcg(true_rank, scores=[3, 2, 1], ks=[3])[0]:.3f}")
print(f"The first two tied: {ndcg(true_rank, scores=[3, 3, 1], ks=[3])[0]:.3f}")

# %% [markdown]
# ## The paper's own week
#
# Four methods compete:
#
# | Method | Predicts | From |
# |---|---|---|
# | LazyRank | the rank | last week's rank, unchanged |
# | AR | the rank | five past ranks |
# | AffValueRank | the affinity, which is then ranked | five past affinities, distance and ratings |
# | AffRank | the rank | five past ranks, distance and ratings |
#
# The paper prints their lists for one week of 2009, which is enough for us to score them.

# %% tags=["prose"]
blippr = published("li_table2").set_index("place")
label = {name: plots.method_style(name)[0] for name in blippr}
page.table(
    blippr.rename(columns=label),
    data=page.PUBLISHED,
    caption="The paper's Table 2: Blippr's top ten in week 13 of 2009, and four forecasts of it.",
)

# %%
for method in blippr.columns.drop("actual"):
    place = {title: place for place, title in blippr[method].items()}
    scores = [-place.get(title, 11) for title in blippr["actual"]]
    print(f"{label[method]:>12}: NDCG@5 = {ndcg(blippr.index, scores, ks=[5])[0]:.4f}")

# %% tags=["prose"]
earned = 1 / np.arange(1, 6) / np.log2(np.arange(2, 7))
page.say(f"""AffRank alone names all ten products, yet at $k = 5$ the methods can hardly be told apart.
First place is worth {earned[0] / earned.sum():.0%} of the score and the first three
{earned[:3].sum() / earned.sum():.0%}, and everybody got those right. A high NDCG may only mean a calm
chart. What counts is the gain over LazyRank in the same week.""")

# %% [markdown]
# ## Replaying a year
#
# In a backtest we stand at the start of a week, hand each method the log up to that moment, and score
# its list against what happened. Then we step forward a week and fit everything again.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
study = RankStudy(log, RankSettings())

# %%
page.figure(
    plots.scores_over_time,
    study.slot_scores,
    data=log,
    caption="NDCG@10 in each slot of the backtest.",
    alt="Four jagged lines, one for each method, that often rise and fall together.",
)

# %% tags=["prose"]
weekly = study.slot_scores.query("metric == 'NDCG@10'").pivot(
    index="slot", columns="method", values="value"
)
page.say(f"""Over {len(weekly)} slots, LazyRank scores anywhere from {weekly["lazyrank"].min():.2f} to
{weekly["lazyrank"].max():.2f}. AffRank is ahead of it in {(weekly["affrank"] > weekly["lazyrank"]).sum()}
of them. One week, then, proves little. The paper's Fig. 5 gives a score for each length of list, and
here is ours, averaged over the weeks.""")

# %%
page.figure(
    plots.ndcg_by_k,
    study.scores,
    data=log,
    caption="After the paper's Fig. 5. Mean NDCG for lists of 5 to 25 products.",
    alt="Four lines of mean NDCG against the length of the list.",
)

# %% tags=["prose"]
at_ten = study.scores.query("metric == 'NDCG@10'").set_index("method")
order = at_ten["value"].sort_values(ascending=False)
page.say(f"""At $k = 10$ the order is
{page.listing(f"{label[name]} ({value:.3f})" for name, value in order.items())}. On Blippr, the paper
has AffRank first at every $k$, then AffValueRank, AR and LazyRank.""")

# %% [markdown]
# Are those gaps more than noise? We subtract LazyRank's score week by week, which cancels some of the
# luck of the week. For the intervals we resample runs of a few weeks, since neighbouring weeks share
# their hits.

# %%
page.figure(
    plots.gain_by_k,
    study.scores,
    data=log,
    height=2.6,
    caption="The gain over LazyRank, with 95% intervals. Above the line is better.",
    alt="Points with intervals for three methods at five lengths of list, against a line at zero.",
)

# %% tags=["prose"]
gains = at_ten.drop("lazyrank").itertuples()
page.say(
    f"""At $k = 10$ the gain is {
        page.listing(
            f"{row.gain:z.3f} for {label[row.Index]} ({row.gain_low:z.3f} to {row.gain_high:z.3f})"
            for row in gains
        )
    }."""
)

# %% [markdown]
# ## Where the methods part
#
# Our own Table 2 shows what each method makes of the last week. The number after a title is the rank
# that the product really got, among those already known when the week began.

# %% tags=["prose"]
ten = study.top_ten.assign(entry=lambda t: t["title"] + t["true_rank"].map(" ({:g})".format))
lists = ten.pivot(index="place", columns="method", values="entry")[list(label)]
page.table(lists.rename(columns=label), data=log, caption="After the paper's Table 2.")

# %% [markdown]
# Think of a product that opened at number one last week. LazyRank leaves it there. AR and AffRank
# average that first place with four weeks at the bottom of the chart, from before it existed, and
# push it down the list. AffValueRank averages too, but a share of a huge count is still a large
# count. Ranks throw away the size of a lead, which is just what keeps a hit on top.
#
# If that is the trouble, it should ease when a young product's missing weeks are filled with its
# first rank. The paper does not say which it does.

# %%
kinder = RankStudy(log, replace(study.settings, padding="first"))

# %% tags=["prose"]
padded = kinder.scores.query("metric == 'NDCG@10'").set_index("method")["value"]
page.say(f"""AffRank's NDCG@10 goes from {order["affrank"]:.3f} to {padded["affrank"]:.3f}, and AR's
from {order["ar"]:.3f} to {padded["ar"]:.3f}. LazyRank has no lags to fill, and stays at
{padded["lazyrank"]:.3f}.""")

# %% [markdown]
# ## The paper's conclusions
#
# The paper ends on its three findings about features, which the earlier chapters measured, and on
# three comparisons between methods. Each comparison is a paired difference that should be above zero.

# %% tags=["prose"]
claims = {
    ("ar", "lazyrank"): "Several past ranks beat one",
    ("affvaluerank", "ar"): "The extra features help",
    ("affrank", "affvaluerank"): "Ranks are easier to predict than counts",
}
pairs = (
    study.contrasts.query("metric == 'NDCG@10'").set_index(["method", "rival"]).loc[list(claims)]
)
found = pairs[["value", "low", "high"]].reset_index(drop=True)
found.insert(
    0, "claim", [f"{text} ({label[a]} over {label[b]})" for (a, b), text in claims.items()]
)
found["here"] = np.select(
    [pairs["low"] > 0, pairs["high"] < 0], ["holds", "does not hold"], "inconclusive"
)
page.table(found, data=log, caption="Differences in NDCG@10, with 95% intervals.")

# %% [markdown]
# The second comparison changes two things at once: it adds the features, and it swaps ranks for
# counts. AffRank against AR isolates the features, and is the first exercise.

# %% [markdown]
# ## On real logs
#
# Blippr is not available, so we replay the real logs of {doc}`li_1_affinity`: 75 products each, chosen
# in hindsight, over as many as 156 slots. The paper's Fig. 5 has AffRank on top at every $k$, then
# AffValueRank, AR and LazyRank.

# %%
real = recorded("ranks", "scores")
page.figure(
    plots.ndcg_by_k,
    real,
    by="log",
    data=page.RECORDED,
    height=2.3,
    caption="After the paper's Fig. 5. Mean NDCG for lists of 5 to 25 products.",
    alt="Five panels of four lines. AffRank's is clearly on top in none of them.",
)

# %% tags=["prose"]
means = real.groupby(["log", "method"], sort=False)["value"].mean().unstack()[list(label)[1:]]
means.insert(0, "slots", recorded("ranks", "slot_scores").groupby("log")["slot"].nunique())
winner = means.drop(columns="slots").idxmax(axis=1)
page.table(
    means.rename(columns=label), data=page.RECORDED, caption="NDCG, averaged over the five lengths."
)
margin = means["affrank"] - means[["lazyrank", "ar", "affvaluerank"]].max(axis=1)
page.say(f"""AffValueRank comes first on {(winner == "affvaluerank").sum()} of the {len(winner)} logs,
and AffRank on {(winner == "affrank").sum()}. AffRank is never more than {margin.max():.4f} ahead of its
best rival, and as much as {-margin.min():.2f} behind. The paired differences show which gaps to
believe.""")

# %%
page.figure(
    plots.gain_by_k,
    real,
    by="log",
    data=page.RECORDED,
    height=2.3,
    caption="The gain over LazyRank, with 95% intervals.",
    alt="Five panels of gains. All points are above zero on yelpzip; AR and AffRank lose on two logs.",
)

# %% tags=["prose"]
ours = real.query("method == 'affrank' and metric == 'NDCG@10'").set_index("log")
ahead, behind = ours.query("gain_low > 0")["gain"], ours.query("gain_high < 0")["gain"]
page.say(f"""At $k = 10$, AffRank's interval is above zero on {page.listing(ahead.index)}, where it gains
{ahead.max():.3f}, and below zero on {page.listing(behind.index)}, where it loses up to
{-behind.min():.3f}.""")
page.table(
    by_log(scorecard(), [claim.name for claim in li_claims.CLAIMS if "NDCG" in claim.estimate]),
    data=page.RECORDED,
    caption="The scorecard's verdicts, which allow for the number of claims tested on each log.",
)

# %% [markdown]
# ### Why AffRank loses
#
# There are three suspects, and we give each an experiment.
#
# - **The paper's settings suit only Blippr.** So tune them. For each slot we take whichever of eight
#   versions scored best in the slots before it: either padding, with a training window of 5, 10 or 20
#   slots or with orders chosen afresh by FPE.
# - **Young products have no past.** So fill their lags with their first rank, or leave products under
#   five slots old out of the chart.
# - **Ranks are the wrong scale for least squares.** It treats 1st to 2nd place as the same step as
#   60th to 61st, so the noisy bottom sets the weights, and any small term can reorder the top. So take
#   the logarithm of every rank, which spreads the top out, and change nothing else.

# %%
probes = recorded("ranks", "diagnosis")
page.figure(
    plots.readings,
    probes,
    row="probe",
    label="Mean NDCG less LazyRank's",
    data=page.RECORDED,
    height=4.2,
    caption="AffRank with one thing changed, and 95% intervals. Right of the line is better.",
    alt="Gains over LazyRank for six versions. With log ranks or counts, no log is clearly below zero.",
)

# %% tags=["prose"]
gain = probes.pivot(index="log", columns="probe", values="value")
film, music = gain.loc["movietweetings"], gain.loc["amazon-music"]
young = recorded("ranks", "young_hits").pivot(index="log", columns="method", values="share")
helped = probes.query("probe == 'log ranks' and change_low > 0")["log"]
page.say(f"""On amazon-music, youth is enough to explain the loss. Young products hold
{young.loc["amazon-music", "actual"]:.0%} of the true top five and {young.loc["amazon-music", "affrank"]:.0%}
of AffRank's. The gap to LazyRank goes from {music["as published"]:+.3f} to
{music["young lags: first rank"]:+.3f} with the other padding, and to {music["tuned on the past"]:+.3f}
with tuning. On movietweetings it is not enough: from {film["as published"]:+.3f}, tuning gives
{film["tuned on the past"]:+.3f} and dropping the young {film["no young products"]:+.3f}.""")
page.say(f"""The logarithm mends both, to {music["log ranks"]:+.3f} and {film["log ranks"]:+.3f}, and
improves on AffRank with an interval above zero on {len(helped)} of the {len(gain)} logs. That draws
level with LazyRank there, and no more. If the scale is the cause, a longer chart should make things
worse, since it has more bottom. Here is each log's whole catalogue, which needs no hindsight.""")

# %% tags=["prose"]
whole = recorded("ranks", "whole_scores").groupby(["log", "method"])["value"].mean().unstack()
whole = whole.loc[means.index, list(label)[1:]]
mended = recorded("ranks", "whole_diagnosis").pivot(index="log", columns="probe", values="value")
for probe in ("log ranks", "log ranks, first rank"):
    whole[probe] = whole["lazyrank"] + mended[probe]
sizes = recorded("ranks", "whole_statistics").set_index("log")[["products"]]
page.table(
    sizes.join(whole.rename(columns=label)),
    data=page.RECORDED,
    caption="NDCG on the whole catalogue, averaged over the five lengths.",
)
loss, left = -mended["as published"], -mended["log ranks, first rank"]
worst = left.idxmax()
page.say(f"""AffRank is now more than 0.1 behind LazyRank on {(loss > 0.1).sum()} of the {len(loss)}
logs. Log ranks alone take yelpzip from {whole.loc["yelpzip", "affrank"]:.2f} to
{whole.loc["yelpzip", "log ranks"]:.2f}. Where hits are young, the padding matters too, since a
missing lag is now a rank in the thousands. With both changed, AffRank is at most
{left.drop(worst).max():.2f} behind on every log but {worst}. There the gap shrinks from
{loss[worst]:.2f} to {left[worst]:.2f}, and our probes do not explain the rest.""")

# %% [markdown]
# ## Limits
#
# - None of these logs is Blippr. Its chart was led by Twitter and Gmail in both weeks that we can see,
#   and for steady favourites an average of past weeks makes good sense. We show where the method
#   carries over, and cannot say that the paper's own figures are wrong.
# - The Amazon logs are 5-cores in quarterly slots, with few ratings a slot and wide intervals.
# - Log ranks are our probe, judged on the same slots as the rest. They explain a loss, and are not
#   the paper's method.
# - A product cannot be listed before its first rating, so its debut is left out of the true chart too.
# - The paper gives no intervals, and does not say which weeks its Fig. 5 covers.
#
# ## Takeaways
#
# - NDCG with a relevance of one over the rank is mostly about the top three places.
# - Always run the lazy forecast, and compare week by week.
# - Least squares on ranks fits the long bottom of a chart, and NDCG looks only at its top. The longer
#   the chart, the more that costs.
#
# ## Exercises
#
# **1.** What do distance and ratings add to the ranks alone?

# %% tags=["solution"]
added = study.contrasts.query("method == 'affrank' and rival == 'ar'")
for row in added.itertuples():
    print(f"{row.metric}: {row.value:+.3f} ({row.low:+.3f} to {row.high:+.3f})")

# %% [markdown]
# **2.** Add a method of your own: rank products by their ratings in the last three days. A forecaster
# gets only the past, and returns a score for each product in it.


# %% tags=["solution"]
def three_days(past, settings):
    counts, _ = past.daily(np.arange(past.n_products))
    return counts[:, -3:].sum(axis=1)


row = study.compare(three_days).table().iloc[1]
print(
    f"{row.metric}: {row.value:.3f}, {row.gain:+.3f} against {label[row.against]}, the best of the four"
)

# %% [markdown]
# **3.** Start the week on each of the seven days. How much does LazyRank's score depend on it?

# %% tags=["solution"]
for weekday, name in enumerate(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]):
    row = RankStudy(log, RankSettings(first_weekday=weekday, models=("lazyrank",))).scores.iloc[1]
    print(f"{name}: {row.metric} = {row.value:.3f}")
