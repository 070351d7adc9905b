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
from earlyrev.replication import FAILS, HOLDS, effects, judge, li_scopes
from earlyrev.report import described, details, effect, in_words, logs_where, outcome, page, plots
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
# its list against what happened. Then we step forward a week and fit everything again. For now the
# regressions are as published, with nothing tuned.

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
# luck of the week. For the intervals we resample runs of weeks, since neighbouring weeks share
# their hits. The longer the differences persist, the longer the runs.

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
# ## A fair contest
#
# A method should not lose by a choice that its authors left open, or made for another site. So for
# the verdicts we tune it. Each regression has twelve versions: either padding, a training window of 5,
# 10 or 20 slots, and two past values or five. In each slot it uses the version that has scored best
# in the slots before. AR and AffValueRank get the same care, and so does AffRank without each of its
# features. The wide scope also starts the week on each of the seven days, and averages them.

# %%
wide = li_scopes.wide(log, RankSettings(top=75))
found = judge(effects(li_scopes.CONTESTS, wide))

# %% tags=["prose"]
shown = described(found).assign(claim=lambda table: table["text"])
shown = shown.assign(effect=shown.apply(effect, axis=1), verdict=shown.apply(in_words, axis=1))
page.table(
    shown[["claim", "effect", "verdict"]],
    data=log,
    caption="The paper's conclusions, as differences in NDCG with 95% intervals.",
)

# %% [markdown]
# The paper credits the features with AffValueRank's lead over AR. That comparison changes two things
# at once: it adds the features, and it swaps ranks for counts. AffRank against AR isolates the features.
#
# ## On real logs
#
# Blippr is not available, so we replay every slot of the real logs of {doc}`li_1_affinity`, with the 75
# most rated products of each. They are chosen in hindsight, as steam's games were to begin with. The
# paper's Fig. 5 has AffRank on top at every $k$, then AffValueRank, AR and LazyRank.

# %%
real = recorded("ranks", "scores")
page.figure(
    plots.ndcg_by_k,
    real,
    by="log",
    columns=4,
    data=page.RECORDED,
    height=2.2,
    caption="After the paper's Fig. 5. Mean NDCG for lists of 5 to 25 products, all regressions tuned.",
    alt="A panel of four lines for each log. AffRank's is on top in none of them.",
)

# %% tags=["prose"]
means = real.groupby(["log", "method"], sort=False)["value"].mean().unstack()[list(label)[1:]]
page.table(
    means.rename(columns=label), data=page.RECORDED, caption="NDCG, averaged over the five lengths."
)
behind = means.drop(columns="affrank").max(axis=1) - means["affrank"]
page.say(f"""AffRank has the highest mean on {(behind < 0).sum()} of the {len(means)} logs, and is from
{behind.min():.3f} to {behind.max():.3f} behind the best of its rivals. The paired differences show
which gaps to believe.""")

# %%
page.figure(
    plots.gain_by_k,
    real,
    by="log",
    columns=4,
    data=page.RECORDED,
    height=2.2,
    caption="The gain over LazyRank, with 95% intervals.",
    alt="A panel of gains for each log. All are above zero on yelpzip and below it on steam.",
)

# %% tags=["prose"]
page.say(f"""The paper's main claim, that AffRank beats all three at every $k$,
{outcome("affrank_best")}. Take its order one step at a time. The claim that AR beats LazyRank
{outcome("ar_beats_lazy")}: averaging pays on {page.listing(logs_where("ar_beats_lazy", HOLDS))}, and
costs on {page.listing(logs_where("ar_beats_lazy", FAILS))}. The claim that AffValueRank beats AR
{outcome("affvalue_beats_ar")}. The claim that ranks are easier to predict than counts, which would put AffRank
above AffValueRank, {outcome("ranks_beat_counts")}.""")
page.table(
    details(["affrank_best", "ar_beats_lazy", "affvalue_beats_ar", "ranks_beat_counts"]),
    data=page.RECORDED,
    caption="The wide scope's differences in NDCG with 95% intervals, and both scopes' verdicts.",
)

# %% [markdown]
# ### What the features are worth

# %% tags=["prose"]
history = scorecard().query("claim == 'history_helps' and verdict == @HOLDS")["estimate"]
page.say(f"""The claim that rank history helps {outcome("history_helps")}, and where it holds it is worth
{history.min():.2f} to {history.max():.2f} in NDCG. The claim that the distance helps
{outcome("distance_helps")}. The claim that the average rating helps {outcome("rating_helps")}, and on
{len(logs_where("rating_helps", "reversed"))} logs AffRank is clearly better without it. The claim that the two
together lift AffRank above AR {outcome("affrank_beats_ar")}.""")
page.table(
    details(["history_helps", "distance_helps", "rating_helps", "affrank_beats_ar"]),
    data=page.RECORDED,
    caption="The wide scope's differences in NDCG with 95% intervals, and both scopes' verdicts.",
)

# %% [markdown]
# ### Why AffRank loses
#
# There are three suspects, and we give each an experiment on AffRank as published.
#
# - **Young products have no past.** So fill their lags with their first rank.
# - **The paper's settings suit only Blippr.** So tune them, as above.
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
    height=4.4,
    caption="AffRank with one thing changed, and 95% intervals. Right of the line is better.",
    alt="Gains over LazyRank for five versions. With log ranks or counts, only steam is clearly below zero.",
)

# %% tags=["prose"]
gain = probes.pivot(index="log", columns="probe", values="value")
lost = probes.query("probe == 'as published' and high < 0")["log"]
padded = probes.query("probe == 'young lags: first rank' and change_low > 0")["log"]
logged = probes.query("probe == 'log ranks'")
film = gain.loc["movietweetings"]
page.say(f"""As published, AffRank is clearly behind LazyRank on {page.listing(lost)}. The other padding
wins back much of that on {page.listing(padded)}. On movietweetings neither it nor tuning helps: the gap
is {film["as published"]:+.3f} as published and {film["tuned on the past"]:+.3f} tuned, but
{film["log ranks"]:+.3f} with log ranks. The logarithm improves on AffRank, with an interval above zero,
on {(logged["change_low"] > 0).sum()} of the {len(logged)} logs. It is then ahead of LazyRank on
{page.listing(logged.query("low > 0")["log"])}, and still behind on
{page.listing(logged.query("high < 0")["log"])}.""")

# %% [markdown]
# If the scale is the cause, a longer chart should make things worse, since it has more bottom. Here is
# each log's whole catalogue. That is far beyond the 75 products for which the paper speaks, and it
# enters no verdict.

# %% tags=["prose"]
whole = recorded("ranks", "whole_scores").groupby(["log", "method"])["value"].mean().unstack()
whole = whole.loc[means.index, list(label)[1:]]
sizes = recorded("ranks", "whole_statistics").set_index("log")[["products"]]
page.table(
    sizes.join(whole.rename(columns=label)),
    data=page.RECORDED,
    caption="Mean NDCG on the whole catalogue, as published, over at most the last 52 slots.",
)
loss = whole[["affrank", "affvaluerank"]].rsub(whole["lazyrank"], axis=0)
page.say(f"""AffRank is now more than 0.1 behind LazyRank on {(loss["affrank"] > 0.1).sum()} of the
{len(loss)} logs. AffValueRank, the same regression on counts, is never more than
{loss["affvaluerank"].max():.2f} behind.""")

# %% [markdown]
# ## Limits
#
# - None of these logs is Blippr. Its chart was led by Twitter and Gmail in both weeks that we can see,
#   and for steady favourites an average of past weeks makes good sense. We show where the method
#   carries over, and cannot say that the paper's own figures are wrong.
# - The Amazon logs are 5-cores in slots of a month or a quarter, with few ratings a slot and wide
#   intervals.
# - In a log's first years few of its 75 products exist, and any method ranks a short chart well. That
#   pulls differences towards zero, so {doc}`li_5_readings` also scores the later half alone.
# - Log ranks are our probe, judged on the same slots as the rest. They explain a loss, and are not
#   the paper's method.
# - A product cannot be listed before its first rating, so its debut is left out of the true chart too.
# - The paper gives no intervals, and does not say which weeks its Fig. 5 covers.
#
# ## Takeaways
#
# - NDCG with a relevance of one over the rank is mostly about the top three places.
# - Always run the lazy forecast, and compare week by week.
# - Of AffRank's three features, rank history does nearly all the work.
# - AffRank usually falls further behind on a long chart. Least squares fits the chart's long bottom while NDCG
#   looks at its top, but on some logs the padding or the two features do much of the harm.
#
# ## Exercises
#
# **1.** As published, what do distance and ratings add to the ranks alone at each length of list?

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
