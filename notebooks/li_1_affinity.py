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
from earlyrev.affinity import Panel, RankSettings, affinity_rank, rank_changes
from earlyrev.replication import FAILS, HOLDS, li_claims, li_scopes
from earlyrev.report import details, finding, logs_where, outcome, page, plots
from earlyrev.results import cells, manifest, published, recorded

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
# follow us through all of these chapters.
#
# ## A site the size of Blippr
#
# The authors crawled Blippr, a site for short reviews of films, music, games and apps. We could not
# get their data. In its place we simulate a year of a marketplace of about the same size, whose
# products open with a spike, fade, and have one later burst. To use a log of your own, change this
# cell.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
wide = li_scopes.wide(log, RankSettings(top=75))  # what the claims are judged on
study = wide.described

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
letter = li_scopes.to_the_letter(wide)
page.say(f"""On the left, the average rise in affinity is {size.value["positive"]:.1f} ratings and
the average fall {size.value["negative"]:.1f}. The paper says that affinity rises in spikes and falls
smoothly, which we measure as the mean rise over the mean fall, less one. Here the claim
{finding("affinity_spikes", letter)}. But every debut has been counted as a rise from zero, and a
product that did not exist last week can hardly be said to have risen. Without debuts the claim
{finding("affinity_spikes", wide)}.""")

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
page.say(f"""We call the sides symmetric if their likeliest exponents are within
{li_claims.SYMMETRY_MARGIN} of each other, a tenth of the paper's exponent, and the effect is the room
that is left. Here symmetry {finding("rank_symmetric", wide)}. A line can be drawn through any cloud,
so we also ask whether a power law is likelier than a geometric law, whose tail is thin. The claim of
a heavy tail {finding("rank_heavy_tail", wide)}.""")

# %% [markdown]
# The paper's central choice rests on these pictures. If counts lurch upwards and drift down, they suit
# a linear model badly. If ranks move evenly, and mostly by a little, then predict the rank itself.
# {doc}`li_4_backtest` puts that to the test.

# %% [markdown]
# ## On real logs
#
# Blippr is not available, so we make the paper's measurements on other logs, in two scopes.
#
# - **To the letter:** each log's 75 most rated products, which is the paper's size, with debuts counted.
# - **Wide**, which the scorecard shows: the 300 most rated, and no debuts.
#
# Either way the products are chosen in hindsight, and so were steam's games when they were collected:
# they are mostly small and well rated. A log that is too thin for a weekly chart gets longer slots.
# The Amazon logs are 5-cores, so affinity there counts regular reviewers only.

# %% tags=["prose"]
real = recorded("ranks", "statistics")
real["days a slot"] = [
    manifest("ranks", name)["studies"][0]["settings"]["slot_days"] for name in real["log"]
]
page.table(
    pd.concat([blippr.filter(real.columns).assign(log="Blippr, published"), real])[list(real)],
    data=page.RECORDED,
    digits=0,
    caption="The paper's Table 1 beside the real logs, each cut down to 75 products.",
)

# %%
changes = recorded("ranks", "changes")
page.figure(
    plots.change_sizes,
    changes.query("quantity == 'affinity'"),
    by="log",
    columns=4,
    data=page.RECORDED,
    height=2.2,
    caption="After the paper's Fig. 3a. Changes of affinity among 300 products, debuts included.",
    alt="A log-log plot for each log, in which large rises and large falls are both rare.",
)

# %% tags=["prose"]
counted = cells().query("claim == 'affinity_spikes' and reading == 'debuts counted'")
page.say(f"""With debuts counted, rises are larger than falls on
{(counted["verdict"] == HOLDS).sum()} of the {len(counted)} logs, by {counted["estimate"].min():.0%} to
{counted["estimate"].max():.0%}. Without them the claim {outcome("affinity_spikes")}: it holds on
{page.listing(logs_where("affinity_spikes", HOLDS))}, and falls are the larger on
{page.listing(logs_where("affinity_spikes", "reversed"))}. So the finding rests largely on debuts.""")
page.table(
    details(["affinity_spikes"]), data=page.RECORDED, caption="Mean rise over mean fall, less one."
)

# %%
page.figure(
    plots.change_sizes,
    changes.query("quantity == 'rank'"),
    by="log",
    columns=4,
    data=page.RECORDED,
    height=2.2,
    caption="After the paper's Fig. 3b. Changes of rank among 300 products.",
    alt="A log-log plot for each log. Climbs and slips lie close together, and not on a straight line.",
)

# %% tags=["prose"]
fits = recorded("ranks", "change_tails").query("quantity == 'rank' and measure == 'exponent'")
sides = fits.query("side != 'difference'")["value"]
page.say(f"""The symmetry of changes of rank {outcome("rank_symmetric")}. The paper adds that it is
found within each category, and that too {outcome("rank_symmetric_by_category")}. The likeliest
exponents run from {sides.min():.2f} to {sides.max():.2f}, where the paper has about
{stated["exponent_negative"]:.1f}.""")
page.say(f"""The heavy tail {outcome("rank_heavy_tail")}. A power law is the likelier on both sides on
{page.listing(logs_where("rank_heavy_tail", HOLDS))}, and not on
{page.listing(logs_where("rank_heavy_tail", FAILS))}. The answer moves with the number of products, as
the last column shows. Neither law is a good description: where slots are thin, the clouds have a hump
of products that leave or join the tie at the bottom.""")
page.table(
    details(["rank_symmetric", "rank_symmetric_by_category", "rank_heavy_tail"]),
    data=page.RECORDED,
    caption="The wide scope's effects with 95% intervals, and the verdicts of both scopes.",
)

# %% [markdown]
# ## Limits
#
# - We planted the simulated spikes, so finding them shows only that the measure works.
# - Among 75 products no rank can change by more than 74, which leaves little room for a tail.
# - Neither reading of a debut is neutral. Counting it makes a spike of any launch. Leaving it out drops
#   a rise and keeps the falls that follow, which can tilt the measure either way: see the first exercise.
# - The intervals resample products, yet one product's climb is another's slip. On the simulator the
#   test of symmetry errs more often than its level allows: {doc}`replication` has the rates.
# - Products with no new rating all share one rank, which shifts whenever the number of busy products
#   does. In a large catalogue, most changes of rank are of that empty kind.
#
# ## Takeaways
#
# - Affinity counts first ratings in a slot. Affinity rank is the place in that slot's chart.
# - Changes of rank are symmetric on most logs, as the paper says.
# - Affinity rises in spikes if a launch counts as a rise. If not, it depends on the site.
# - Ties are the rule at the bottom of a chart, and any method has to say what it does with them.
#
# ## Exercises
#
# **1.** Take away the launch spikes and the bursts, so that every product rises and falls as a bell.
# Are rises still larger than falls?

# %% tags=["solution"]
bells = earlyrev.simulate(8_000, products=75, weeks=52, effects=earlyrev.Effects.only(), text=False)
calm = li_scopes.wide(bells, wide.settings)
page.say(f"""With debuts the claim {finding("affinity_spikes", li_scopes.to_the_letter(calm))}. Without
them it {finding("affinity_spikes", calm)}. A bell's first rise is one of its smallest, so leaving it
out lifts the mean of the rest.""")

# %% [markdown]
# **2.** What share of the moves in the chart are of three places or fewer? Does a monthly chart move
# more or less than a weekly one?

# %% tags=["solution"]
for days in (7, 28):
    moves = pd.concat(map(pd.Series, rank_changes(Panel.from_log(log, slot_days=days))))
    print(f"{days}-day slots: {(moves.abs() <= 3).mean():.0%} of moves are within three places")
