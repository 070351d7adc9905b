# %% [markdown]
# # Why do the paper's tables look as they do?
#
# {cite:t}`bai2018` leave much unsaid, and {doc}`../decisions_bai` lists how we filled the gaps. **If a
# finding fails here, is that the paper's fault or ours?** This chapter tries every combination of the main
# readings, searches for one that brings Table 4 back, and maps where MERM does win.

# %%
import pandas as pd

from earlyrev import ReviewLog
from earlyrev.report import interval, page, plots
from earlyrev.results import published, recorded
from earlyrev.reviewers import early_gaps, label_stages

# %% [markdown]
# ## How a reading can flip a sign
#
# Take one product with two keen first reviewers, three disappointed buyers in its first week, and three
# fans who find it a year later.

# %%
days, stars = [0, 0, 2, 4, 6, 350, 360, 370], [5, 5, 2, 2, 2, 5, 5, 5]
time = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, unit="D")
one = ReviewLog.from_frame(
    pd.DataFrame({"user": list("abcdefgh"), "product": "kettle", "rating": stars, "time": time})
)

# %% [markdown]
# By rank, only the first day's two reviews are early, and they beat the rest by $5 - 3.5$ stars. By
# elapsed time the whole first week is early, and it trails the fans by $3.2 - 5$.

# %%
for cut in ("rank", "time"):
    print(
        f"by {cut}: {early_gaps(label_stages(one, cut))['rating', 'all reviews'].value:+.1f} stars"
    )

# %% [markdown]
# ## What early reviews are like
#
# Four questions are open in Section 4: how stages are cut, which products and which users count, and whether
# spammers go. In each figure a column is one combination of answers, and a filled mark has a 95% interval
# that leaves out zero.

# %%
curve = recorded("reviewers", "section4_curve")
FACTORS = ["stages", "products", "users", "spammers"]
signs = curve.assign(above=curve["low"] > 0, below=curve["high"] < 0)
rating = signs.query("outcome == 'rating'")
usual = rating.query("products == 'launched' and users == 'all' and spammers == 'removed'")
music = usual.query("log == 'amazon-music'").set_index("stages")["value"]

# %%
page.figure(
    plots.curve_of_readings,
    rating,
    factors=FACTORS,
    label="Early minus later stars",
    height=5,
    data=page.RECORDED,
    caption="Do early reviewers rate higher, under every combination of readings?",
    alt="Estimates for seven logs under 36 combinations. Those with stages cut by time lie lowest.",
)
by_cut = rating.groupby("stages")[["above", "below"]].mean()
page.say(f"""The stage cut matters. By rank, {by_cut.loc["by rank", "above"]:.0%} of the intervals lie above zero and {by_cut.loc["by rank", "below"]:.0%} below; by elapsed time,
{by_cut.loc["by time", "above"]:.0%} and {by_cut.loc["by time", "below"]:.0%}. On amazon-music the gap is {music["by rank"]:+.2f} stars by rank and {music["by time"]:+.2f} by time.""")

# %%
popular = signs[signs["outcome"].str.startswith("popularity")]
popular = popular.assign(measure=popular["outcome"].str.removeprefix("popularity "))
shares = signs.groupby("outcome", sort=False)[["above", "below"]].mean()

# %%
page.figure(
    plots.curve_of_readings,
    popular.query("log != 'steam'"),
    factors=["measure", *FACTORS],
    label="Percentile (0 to 1) a star",
    height=5,
    data=page.RECORDED,
    caption="Do high early ratings go with popularity, as a daily rate or as a count? Steam is off this scale, since nearly all of its early reviews recommend; the table includes it.",
    alt="Estimates for six logs under 72 combinations, on both sides of zero.",
)
page.table(
    shares.rename(columns="share {} zero".format),
    data=page.RECORDED,
    digits=2,
    caption="Where the intervals lie, over all logs and combinations. The paper has every effect above zero.",
)

# %% [markdown]
# ## Can any reading bring Table 4 back?
#
# In the paper's Amazon table NR is last, TrueSkill and SVMComp lead the baselines, and MERM is well ahead. One lead is that
# negatives can be drawn evenly **by user**, as we do, or **by review**, which makes them as busy as the reviewers and so takes away
# what counting earns. We cross that with the products kept, the threshold, the stage cut, the denominator of Eq. 4, and product
# vectors that have a component in common. Kendall's $\tau$ says how like the published order of nine methods ours is, averaged over the four
# top-k metrics. We explore on ciao and amazon-music, and keep amazon-toys for the test.

# %%
tried = recorded("reviewers", "table4_curve").astype({"threshold": str})
READINGS = ["negatives", "products", "threshold", "stages", "vectors", "hits"]
PHRASES = {
    "by user": "negatives by user",
    "by review": "negatives by review",
    "launched": "all launched products",
    "complete": "complete lifetimes",
    "10": "a threshold of 10 reviews",
    "30": "a threshold of 30 reviews",
    "by rank": "stages by rank",
    "by time": "stages by time",
    "own": "our product vectors",
    "shared": "vectors with a shared component",
    "actual": "hits over all early reviewers",
    "survivors": "hits over those who pass the filter",
}
explored = tried.query("log != 'amazon-toys'").groupby(READINGS)[["tau", "lead"]].mean()
tested = tried.query("log == 'amazon-toys'").set_index(READINGS).sort_index()
amazon = (
    published("bai_table4")
    .query("log == 'Amazon (paper)' and metric == 'OR@5'")
    .set_index("method")["value"]
)
printed = amazon["merm"] / amazon.drop("merm").max() - 1

# %%
page.figure(
    plots.curve_of_readings,
    tried.assign(value=tried["tau"], low=0.0, high=0.0),
    factors=READINGS,
    label="Kendall's tau with the paper",
    height=5,
    data=page.RECORDED,
    caption="Every reading tried: how like the published order ours is, where 1 is the same. These marks have no intervals.",
    alt="Kendall's tau for three logs under 64 combinations of readings. None is near 1.",
)
best = explored["tau"].idxmax()
words = page.listing(map(PHRASES.get, best))
by_draw = tried.groupby("negatives")[["tau", "nr_over_random"]].mean()
page.say(f"""The best reading on the two exploring logs has {words}. It reaches a $\\tau$ of {explored["tau"].max():.2f} there, and {tested.loc[best, "tau"]:.2f} on amazon-toys, whose mean over
all readings is {tested["tau"].mean():.2f}. Over all three logs, drawing by review takes NR from {by_draw.loc["by user", "nr_over_random"]:.1f} times Random's OR@5 to
{by_draw.loc["by review", "nr_over_random"]:.1f} times, and the mean $\\tau$ from {by_draw.loc["by user", "tau"]:.2f} to {by_draw.loc["by review", "tau"]:.2f}.""")

# %%
leads = tried.query("hits == 'actual'")  # Eq. 4 plays no part in OR@5
page.figure(
    plots.curve_of_readings,
    leads,
    factors=READINGS[:-1],
    label="MERM minus the best, OR@5",
    height=5,
    data=page.RECORDED,
    caption="Every reading tried: MERM's lead over the best baseline.",
    alt="MERM's lead in OR@5 for three logs under 32 combinations, mostly at or below zero.",
)
kindest = tested.loc[explored["lead"].idxmax()]
page.say(f"""The paper's MERM leads by {printed:.0%}. Of our {len(leads)} runs, it is clearly ahead in {(leads["low"] > 0).sum()} and clearly behind in {(leads["high"] < 0).sum()}, and it
reaches that lead in {(leads["lead"] >= printed).sum() or "none"}. The reading that is kindest to it on the exploring logs gives {explored["lead"].max():+.0%} there, and on amazon-toys
{kindest["lead"]:+.0%}: {interval(*kindest[["value", "low", "high"]])} in OR@5.""")
clean, gated = (
    leads.query("seen_low <= 0"),
    sum(run["seen_low"] > 0 for run in (tested.loc[best], kindest)),
)
page.say(f"""We took two readings to amazon-toys, and the control Seen beats Random there under {("neither", "one", "both")[gated]}, which weakens the test. It does so in {len(leads) - len(clean)} of the {len(leads)} runs. Of the {len(clean)} that pass the control, MERM
is clearly ahead in {(clean["low"] > 0).sum()} and clearly behind in {(clean["high"] < 0).sum()}.""")
top = leads.loc[leads["lead"].idxmax()]
page.say(f"""With hindsight, MERM's best run of all is on {top["log"]}, with {page.listing(top[READINGS[:-1]].map(PHRASES))}. It leads there by {top["lead"]:.0%}, or
{interval(*top[["value", "low", "high"]])}, though $\\tau$ is only {top["tau"]:.2f}. That is the best of {len(leads)}, so it is a lead to follow on other data and no finding.""")

# %% [markdown]
# ## Where MERM does win
#
# MERM's one advantage is that a user can be early for games and late for books. That needs such a **taste** to exist, and enough
# reviews a user to learn it. So we simulate marketplaces with more and more of both, and run the tuned Table 4 on each. To place
# the real logs, we measure taste in the same way everywhere: a user's places in two products' queues are correlated, and taste is
# how much higher that correlation is within a category than across two.

# %%
worlds = recorded("reviewers", "merm_map", "simulated").query("metric in ['OR@5', 'RCCP']")
sites = recorded("reviewers", "evaluation_set").query("scope == 'wide'").dropna(subset="taste")
wins = worlds.query("metric == 'RCCP' and gain_low > 0")

# %%
page.figure(
    plots.merm_map,
    worlds,
    sites=sites,
    by="metric",
    height=4,
    data="Simulated marketplaces, recorded results; the named marks are real logs",
    caption="MERM minus the best baseline, in points. A bold number has an interval that leaves out zero.",
    alt="Two grids of numbers over reviews a user and taste. On RCCP they turn positive towards the top, well above the real logs.",
)
page.say(f"""On RCCP, MERM is clearly the best in {len(wins)} of the {len(worlds) // 2} marketplaces, and the weakest taste among those is {wins["taste"].min():.2f}.
The real logs have tastes from {sites["taste"].min():z.2f} to {sites["taste"].max():.2f}; two have no categories to measure one by. On OR@5 it is clearly the best in
{len(worlds.query("metric == 'OR@5' and gain_low > 0")) or "none"}.""")

# %% [markdown]
# ## Limits
#
# - No reading can give us the paper's data. It spans all of Amazon's departments, where ours have one each, so its users' tastes may
#   well be stronger than any that we can measure.
# - The map's product vectors have no shared component, which handicaps MERM on RCCP. With one it may win at a weaker taste.
# - Our measure of taste sees only the one category, and MERM can also learn from titles.
# - The search covers the readings that we could think of. Within it, models keep the tuning that they got for their way of
#   drawing negatives.
#
# ## Takeaways
#
# - That early reviewers rate higher depends on how stages are cut.
# - Drawing negatives by review takes away about half of NR's lead over Random, but hardly brings our order nearer to the paper's.
#   No reading that we tried brings Table 4 back.
# - In simulation, MERM orders reviewers best where their earliness turns strongly with the category. Our logs are not such places.
#
# ## Exercises
#
# **1.** What does the kettle show under the third cut, a fitted bell curve?

# %% tags=["solution"]
print(
    "early reviews:",
    (label_stages(one, "normal")["stage"] == 0).sum(),
    "- no day lies a whole standard deviation before the mean",
)

# %% [markdown]
# **2.** Which of the four questions moves the rating gap most, on average over the rest and over the logs?

# %% tags=["solution"]
moves = {factor: rating.groupby(factor)["value"].mean() for factor in FACTORS}
print(max(moves, key=lambda factor: moves[factor].max() - moves[factor].min()))
