# %% [markdown]
# # Affinity and its rank
#
# You have an advertising budget for next week and room for five films. Which five?
#
# Last week's chart is an obvious guide, but charts move. {cite:t}`li2010` set out to predict the
# next one. Before they build a model they ask how a chart moves, and that is this chapter's
# question too. We follow their Sections 1 and 2: count each product's new reviewers, rank the
# counts, and see which of the two is the tamer thing to predict.

# %%
import pandas as pd

import earlyrev
from earlyrev.affinity import Panel, RankSettings, RankStudy, affinity_rank, rank_changes
from earlyrev.replication import li_claims
from earlyrev.report import by_log, page, plots
from earlyrev.results import manifest, published, recorded, scorecard

# %% [markdown]
# ## Three films and two weeks
#
# Here is a review site small enough to count on your fingers. It opens on Monday 1 January, and we
# stop watching on Sunday the 14th.

# %%
ratings = pd.DataFrame(
    [
        ("u1", "Comet", 5, "2024-01-01"),
        ("u2", "Comet", 4, "2024-01-02"),
        ("u3", "Comet", 4, "2024-01-03"),
        ("u2", "Harbour", 3, "2024-01-04"),
        ("u3", "Harbour", 4, "2024-01-05"),
        ("u4", "Orchard", 5, "2024-01-06"),
        ("u1", "Comet", 3, "2024-01-09"),
        ("u4", "Harbour", 4, "2024-01-10"),
        ("u5", "Comet", 2, "2024-01-11"),
        ("u3", "Orchard", 5, "2024-01-12"),
        ("u5", "Orchard", 4, "2024-01-14"),
    ],
    columns=["user", "product", "rating", "time"],
)

# %%
page.figure(
    plots.communities,
    ratings,
    data=page.BY_HAND,
    height=1.8,
    caption="After the paper's Fig. 1. A line joins a user to each film that they rated.",
    alt="Five users along the bottom, joined by lines to three films along the top.",
)

# %% [markdown]
# The people joined to a film are its **community**, $\mathbf C_i$. You get in by rating the film,
# and you get in only once. (The paper's figure also has friendships between users. Its model never
# uses them.)
#
# A product's **affinity** in time slot $t$ is the number of people who joined in that slot:
#
# $$ a_i^t = |\mathbf C_i^t| - |\mathbf C_i^{t-1}| $$ (eq-affinity)
#
# A `Panel` cuts a log into slots, a week each unless you say otherwise, and does the counting.

# %%
tiny = Panel.from_log(earlyrev.ReviewLog.from_frame(ratings))
films = tiny.products["product"]
a = pd.DataFrame(tiny.counts.toarray(), films, ["week 1", "week 2"])

# %%
page.table(a, data=page.BY_HAND, caption="Affinity.")

# %% [markdown]
# Comet was rated twice in the second week, yet its affinity is one. User u1 only had a change of heart.
#
# Sort a week's affinities and you have the chart. A product's place in it is its **affinity rank**,
# $\rho_t(p_i)$, and the paper's Eq. 1 is the move from one week to the next:
#
# $$ \Delta\rho_t(p_i) = \rho_t(p_i) - \rho_{t-1}(p_i) $$ (eq-rank-change)

# %%
rho = pd.DataFrame({"week 1": affinity_rank(tiny, 0), "week 2": affinity_rank(tiny, 1)}, films)
rho["change"] = rho["week 2"] - rho["week 1"]

# %%
page.table(rho, data=page.BY_HAND, digits=1, caption="Affinity rank.")

# %% [markdown]
# Mind the sign: Orchard climbed, so its change is negative. Comet and Harbour tie for second and
# third, and share the average of the two places. The paper does not mention ties, but they will
# follow us through all four chapters.
#
# ## A site the size of Blippr
#
# The authors crawled Blippr, a site for short reviews of films, music, games and apps. We could not
# get their data. In its place we simulate a year of a marketplace of about the same size, whose
# products open with a spike, fade, and have one later burst. To use a log of your own, change this
# cell.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
study = RankStudy(log, RankSettings())

# %% tags=["prose"]
blippr = published("li_table1")
sizes = pd.concat([blippr, study.statistics.assign(log=log.name)], join="inner")
page.table(sizes, data=log, caption="The paper's Table 1, and under it our log.")
page.say(f"""Of the log's {len(log):,} reviews, {len(study.panel.reviews):,} are first ratings that
fall in one of its {study.panel.n_slots} whole slots. Here are the last two charts.""")

# %%
page.figure(
    plots.top_list,
    study.leaders,
    by="slot",
    data=log,
    height=2.1,
    caption="After the paper's Fig. 2. The top five of two slots in a row.",
    alt="Two bar charts of the five products with the most new ratings.",
)

# %% tags=["prose"]
earlier, later = (chart for _, chart in study.leaders.groupby("slot"))
page.say(f"""{page.plain(earlier["title"].iloc[0])} led the first with {earlier["affinity"].max()}
new ratings, and {page.plain(later["title"].iloc[0])} the second with {later["affinity"].max()}. Had
you advertised the first five, you would have had {later["title"].isin(earlier["title"]).sum()} of
the second five right.""")

# %% [markdown]
# ## How counts move, and how ranks move
#
# Now take every product and every pair of neighbouring weeks, and tally the changes:
# $\Delta a_i^t = a_i^t - a_i^{t-1}$ for affinity, and {eq}`eq-rank-change` for rank. We fold the
# negative changes over onto the positive ones, so that any lopsidedness shows as a gap between two
# colours. Both axes are logarithmic, which makes a power law a straight line.

# %%
page.figure(
    plots.change_sizes,
    study.changes,
    by="quantity",
    data=log,
    caption="After the paper's Fig. 3. How often each change occurs, with least-squares lines.",
    alt="Two log-log plots in which small changes are common and large ones rare.",
)

# %% tags=["prose"]
tails = study.change_tails.set_index(["quantity", "measure", "side"]).sort_index()
size = tails.loc["affinity", "mean size"]
gap = size.loc["difference"]
page.say(f"""On the left, the average rise in affinity is {size.value["positive"]:.1f} ratings and
the average fall {size.value["negative"]:.1f}. The difference is {gap.value:.1f} (95% interval
{gap.low:.1f} to {gap.high:.1f}). The paper says that affinity rises in spikes and falls smoothly,
and this log {"agrees" if gap.low > 0 else "disagrees" if gap.high < 0 else "cannot tell"}.""")

# %% [markdown]
# On the right, look at the slopes. (The heights can differ, since every debut pushes other products
# down.) The paper fits a power law to each side and finds nearly the same exponent twice: climbs and
# slips grow rare at the same rate. It does not say how it fits them, so we do it both of the usual
# ways.

# %% tags=["prose"]
stated = published("li_stated").set_index("name")["value"]
slopes = study.change_lines.query("quantity == 'rank'").set_index("side")["slope"]
exponents = tails.loc["rank", "exponent"]
comparison = pd.DataFrame(
    {
        "Blippr, published": [stated[f"exponent_{side}"] for side in slopes.index],
        "straight line": slopes,
        "maximum likelihood": exponents["value"].loc[slopes.index],
    }
)
page.table(comparison, data=log, digits=2, caption="Power-law exponents of the changes of rank.")
gap, heavy = exponents.loc["difference"], tails.loc["rank", "power over geometric"]
page.say(f"""By maximum likelihood, the two sides differ by {gap.value:.2f} ({gap.low:.2f} to
{gap.high:.2f}). A line can be drawn through any cloud, so we also ask whether a power law fits
better than a geometric law, whose tail is thin. It gains {heavy.value["negative"]:.2f} in
log-likelihood per change on the negative side and {heavy.value["positive"]:.2f} on the positive;
a gain above zero favours the heavy tail.""")

# %% [markdown]
# This is the argument for the paper's central choice. Counts lurch upwards and drift down, which
# suits a linear model badly. Ranks move evenly, and mostly by a little. So predict the rank itself.
# {doc}`li_4_backtest` puts that to the test.

# %% [markdown]
# ## On real logs
#
# Blippr is not available, so we cannot repeat the paper's measurements. We can make them on five
# other logs. From each we take the 75 most rated products, which matches the paper's size but is a
# choice made in hindsight. Three logs are too thin for a weekly chart, and get longer slots. The two
# from Amazon are 5-cores: users and products with under five reviews are missing, so affinity there
# counts regular reviewers only.

# %% tags=["prose"]
real = recorded("ranks", "statistics")
real["days a slot"] = [
    manifest("ranks", name)["studies"][0]["settings"]["slot_days"] for name in real["log"]
]
page.table(
    pd.concat([blippr.filter(real.columns).assign(log="Blippr, published"), real])[list(real)],
    data=page.RECORDED,
    digits=0,
    caption="The paper's Table 1 beside the five logs, each cut down to 75 products.",
)

# %%
changes = recorded("ranks", "changes")
page.figure(
    plots.change_sizes,
    changes.query("quantity == 'affinity'"),
    by="log",
    data=page.RECORDED,
    height=2.3,
    caption="After the paper's Fig. 3a. Changes of affinity.",
    alt="Five log-log plots of rises and falls in affinity, furthest apart on movietweetings.",
)

# %% tags=["prose"]
fits = recorded("ranks", "change_tails").set_index(["quantity", "measure", "side", "log"])
fits = fits.sort_index()
spike = fits.loc["affinity", "mean size", "difference"]["value"]
page.say(f"""The mean rise is larger than the mean fall on {(spike > 0).sum()} of the {len(spike)}
logs. The gap is {spike.max():.1f} ratings on {spike.idxmax()}, at most {spike.nlargest(2).iloc[1]:.2f}
elsewhere, and only {spike.min():.2f} on {spike.idxmin()}.""")

# %%
page.figure(
    plots.change_sizes,
    changes.query("quantity == 'rank'"),
    by="log",
    data=page.RECORDED,
    height=2.3,
    caption="After the paper's Fig. 3b. Changes of rank.",
    alt="Five log-log plots in which climbs and slips lie close together, and bend downwards.",
)

# %% tags=["prose"]
lines = recorded("ranks", "change_lines").query("quantity == 'rank'")
lines = lines.pivot(index="log", columns="side", values="slope").loc[real["log"]]
likeliest = fits.loc["rank", "exponent"]["value"].unstack("side")
heavier = fits.loc["rank", "power over geometric"]["value"].unstack("side")[list(lines)]
shown = lines.add_prefix("line, ").join(likeliest[list(lines)].add_prefix("likelihood, "))
shown.loc["Blippr, published", shown.columns[:2]] = [stated[f"exponent_{side}"] for side in lines]
page.table(shown, data=page.RECORDED, digits=2, caption="Exponents of the changes of rank.")
page.say(f"""The two sides' likeliest exponents are never more than
{likeliest["difference"].abs().max():.2f} apart. We call them symmetric if the whole interval of that
gap is within {li_claims.SYMMETRY_MARGIN}, a tenth of the paper's exponent. But the clouds bend, as a power law
would not. It fits both sides better than a geometric law on
{page.listing(heavier.index[(heavier > 0).all(axis=1)])}, and both sides worse on
{page.listing(heavier.index[(heavier < 0).all(axis=1)])}.""")
page.table(
    by_log(scorecard(), ["affinity_spikes", "rank_symmetric", "rank_heavy_tail"]),
    data=page.RECORDED,
    caption="The scorecard's verdicts, which allow for the number of claims tested on each log.",
)

# %% [markdown]
# ## Limits
#
# - We planted the simulated spikes, so finding them shows only that the measure works.
# - Among 75 products no rank can change by more than 74, which leaves little room for a tail.
# - A product's debut counts as a rise from zero. Leave it out, and you leave out the launch spike.
# - Products with no new rating all share one rank, which shifts whenever the number of busy products
#   does. In a large catalogue, most changes of rank are of that empty kind.
#
# ## Takeaways
#
# - Affinity counts first ratings in a slot. Affinity rank is the place in that slot's chart.
# - The paper predicts ranks because their changes are symmetric and those of counts are not.
# - Ties are the rule at the bottom of a chart, and any method has to say what it does with them.
#
# ## Exercises
#
# **1.** Take away the launch spikes and the bursts, so that every product rises and falls as a bell.
# Are rises still larger than falls?

# %% tags=["solution"]
bells = earlyrev.simulate(8_000, products=75, weeks=52, effects=earlyrev.Effects.only(), text=False)
fits = RankStudy(bells).change_tails.set_index(["quantity", "measure", "side"])
gap = fits.loc["affinity", "mean size", "difference"]
print(f"Mean rise less mean fall: {gap.value:.2f} ({gap.low:.2f} to {gap.high:.2f})")

# %% [markdown]
# **2.** What share of the moves in the chart are of three places or fewer? Does a monthly chart move
# more or less than a weekly one?

# %% tags=["solution"]
for days in (7, 28):
    moves = pd.concat(map(pd.Series, rank_changes(Panel.from_log(log, slot_days=days))))
    print(f"{days}-day slots: {(moves.abs() <= 3).mean():.0%} of moves are within three places")
