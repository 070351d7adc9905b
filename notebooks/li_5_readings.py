# %% [markdown]
# # How far the answers depend on our readings
#
# {cite:t}`li2010` do not say how wide their band is, what a young product's past ranks are, or on
# which day a week begins. We had to choose, and we also chose which 75 products to keep. Did AffRank
# lose because of us?
#
# Here we change our choices, first one at a time and then all together. Then we turn the question
# round, and look for the kind of site on which the paper's figure would be true.

# %%
from dataclasses import replace

import pandas as pd

import earlyrev
from earlyrev.affinity import Panel, RankSettings
from earlyrev.replication import li_claims, li_experiments, li_map, li_scopes
from earlyrev.report import described, finding, interval, page, plots
from earlyrev.results import LOGS, conclusions, published, recorded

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
# Harbour wins. Nobody rated anything differently. That is why the wide scope averages all seven days.
#
# ## One reading at a time
#
# A reading is a field of the scope or of its settings. To use a log of your own, change this cell.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
wide = li_scopes.wide(log, RankSettings(top=75))
untuned = replace(wide, tuned=False)

# %% tags=["prose"]
page.say(f"""On this simulated log, the claim that AR beats LazyRank {finding("ar_beats_lazy", untuned)}
when AR is as published. When it is tuned, the claim {finding("ar_beats_lazy", wide)}.""")

# %% [markdown]
# We did the same on the real logs of {doc}`li_1_affinity`: debuts counted, nothing tuned, a band of
# radius 0 or 16, more products or fewer, the other padding for FPE, and the later half of the slots.
# A claim is *fragile* if one such change, or the other scope, turns its overall verdict.

# %% tags=["prose"]
overall = described(conclusions())
overall = overall[overall["claim"].isin([claim.name for claim in li_claims.CLAIMS])]
page.table(
    overall[["text", "verdict", "turned_by"]].set_axis(["claim", "verdict", "turned by"], axis=1),
    data=page.RECORDED,
    caption="Each claim's overall verdict, and every single change that turns it.",
)
firm = (
    overall[~overall["fragile"]]
    .groupby("verdict")["text"]
    .agg(lambda t: page.listing("“" + t + "”"))
)
page.say(f"""Of the {len(overall)} claims, {overall["fragile"].sum()} are fragile. These replicate, and
no change turns them: {firm["replicates"]}. These do not, and no change rescues them:
{firm["does not replicate"]}.""")

# %% [markdown]
# ## All readings together
#
# Perhaps the authors' choices differ from ours in several ways at once. So we cross them all: three
# catalogues, three bands, two paddings, three training windows and two orders. Nothing is tuned, slots
# begin on Monday, and both methods of a contest get the same settings. If some mixture gave the
# paper's result, its marks would stand above the line.

# %%
tried = recorded("ranks", "combinations")
lazy = tried.query("method == 'affrank' and rival == 'lazyrank'")
counts = tried.query("method == 'affrank' and rival == 'affvaluerank'")

# %%
page.figure(
    plots.curve_of_readings,
    lazy,
    factors=li_experiments.FACTORS,
    label="AffRank less LazyRank",
    data=page.RECORDED,
    height=5.6,
    caption="AffRank minus LazyRank in mean NDCG, under every combination. A mark is filled if its 95% interval leaves out zero.",
    alt="Marks that climb from far below zero with 300 products to about zero. Only yelpzip has filled marks above it.",
)

# %%
page.figure(
    plots.curve_of_readings,
    counts,
    factors=li_experiments.FACTORS,
    label="AffRank less AffValueRank",
    data=page.RECORDED,
    height=5.6,
    caption="The same, for ranks against counts.",
    alt="Marks that climb from far below zero to about zero, with no filled mark above it.",
)

# %% tags=["prose"]
name = {method: plots.method_style(method)[0] for method in (*tried["method"], "lazyrank")}
contest = tried["method"].map(name) + " less " + tried["rival"].map(name)
sides = tried.assign(contest=contest, above=tried["low"] > 0, below=tried["high"] < 0)
page.table(
    sides.groupby("contest", sort=False).agg(
        intervals=("above", "size"),
        **{f"{side} zero": (side, "sum") for side in ("above", "below")},
    ),
    data=page.RECORDED,
    caption="All logs and combinations. They share their data, so these are not separate tests.",
)
case = ["log", *li_experiments.FACTORS]
steps = tried.pivot(index=case, columns=["method", "rival"], values="value")
in_order = (steps[list(li_experiments.STEPS)] > 0).all(axis=1)
page.say(f"""AffRank is clearly ahead of LazyRank only on {page.listing(lazy.query("low > 0")["log"].unique())},
and of AffValueRank in {(counts["low"] > 0).sum()} of the {len(counts)} cases. The four means fall in the
paper's order in {in_order.sum()} of them, where a shuffle of four methods would give about
{len(in_order) / 24:.0f}. None of our readings brings the paper's figure back.""")

# %% [markdown]
# ## Where AffRank does win
#
# If the readings do not explain the figure, the site may. Three things about a chart can be measured
# without running any forecaster:
#
# - its **size**, the number of products;
# - its **churn**, how far the products' true shares of the ratings move from one slot to the next,
#   from 0 for not at all to 1 for entirely;
# - its **noise**, the relative error that chance gives a typical count: 0.1 at 100 ratings a slot, and
#   0.5 at four.
#
# We drew marketplaces from the simulator, unchanged, with launches or with bells, with few reviews or
# many, and in slots of one day to two weeks. Then we ran the tuned backtest on each, and put the real
# logs on the same map.

# %%
charts = recorded("ranks", "map", ("simulated", *LOGS))
against_lazy = charts.query("rival == 'lazyrank'")
page.figure(
    plots.win_map,
    against_lazy.assign(size=against_lazy["products"].astype(str) + " products"),
    by="size",
    data="Simulated marketplaces and real logs, recorded results",
    height=3.4,
    caption="""AffRank against LazyRank, by the side of zero that its 95% interval is on. Small marks
    are simulated. Large ones are the real logs, by their initials, such as AM for amazon-music.""",
    alt="Three maps of churn against noise. AffRank is ahead only at high noise and modest churn, and mostly behind with 300 products.",
)

# %% tags=["prose"]
blippr = published("li_table1").iloc[0]
drawn = charts.query("log == 'simulated'")
won, lost = (drawn.query(f"rival == 'lazyrank' and {side}") for side in ("low > 0", "high < 0"))
each = drawn.query("rival == 'lazyrank'")["products"].value_counts()
losses = page.listing(
    f"{n} with {size} products" for size, n in lost.groupby("products").size().items()
)
real = against_lazy.query("log != 'simulated' and products == 75").set_index("log")
ahead, behind = real.query("low > 0"), real.query("high < 0")
page.say(f"""AffRank is clearly ahead of LazyRank in {len(won)} of the {each.sum()} simulated
marketplaces, of which chance would give about {each.sum() / 40:.0f} if the two were equal. All have a
noise of {won["noise"].min():.2f} or more and a churn of at most {won["churn"].max():.2f}. Its clear
losses grow with the chart: of {each.max()} marketplaces at each size, {losses}.""")
page.say(f"""The real losses fit that picture, and the one real win is at its edge. At 75 products AffRank is ahead on
{page.listing(ahead.index)}, with a churn of {ahead["churn"].max():.2f} and a noise of
{ahead["noise"].max():.2f}. It is behind on {page.listing(behind.index)}, where churn is
{behind["churn"].min():.2f} or more and noise at most {behind["noise"].max():.2f}: last week's counts are
accurate there, and older ones are out of date. Blippr had {blippr["ratings"]:,} ratings of
{blippr["products"]} products in all, and the same three products led both weeks that we can see. It may
well have been a calm and noisy chart.""")
wins = drawn.query("low > 0")["rival"].value_counts()
page.say(f"""That would account for the bottom of the paper's order, but not for its top. AffRank is
clearly ahead of AffValueRank in {wins["affvaluerank"]} of the marketplaces, none with more than
{drawn.query("rival == 'affvaluerank' and low > 0")["products"].max()} products. It is clearly ahead of AR in
{wins.get("ar", "none")}, and behind it in {len(drawn.query("rival == 'ar' and high < 0"))}. We have found no
site, real or simulated, that gives the whole of the paper's figure.""")

# %% [markdown]
# ## Limits
#
# - We could not measure Blippr's churn. All that we know of it is two weeks of its top ten.
# - The simulator has no product that stays popular for years, and in none of its worlds did we find
#   the distance or the rating to help clearly. A site where they do would be kinder to AffRank.
# - The real logs' places are averages over years in which their traffic grew many times over.
# - The paper leaves its algorithms to a report that we did not have. A reading that we did not think
#   of is not on the curve.
#
# ## Takeaways
#
# - Changes of rank are symmetric, as the paper says, and rank history matters. Their heavy tail depends on the site.
# - No mixture of our readings puts AffRank clearly above AffValueRank on any recorded log.
# - AffRank's few wins over last week's chart are on calm charts with noisy counts, and even there it usually
#   does not win clearly. What wins is the averaging of past ranks, which AR does without the features.
#
# ## Exercises
#
# **1.** Which reading moves AffRank's lead over LazyRank most, on average over the logs and the other
# readings?

# %% tags=["solution"]
for factor in li_experiments.FACTORS:
    means = lazy.groupby(factor)["value"].mean()
    print(
        f"{factor}: from {means.min():+.3f} at {means.idxmin()} to {means.max():+.3f} at {means.idxmax()}"
    )

# %% [markdown]
# **2.** Put the log of this chapter on the map. Does AffRank do there what its neighbours suggest?

# %% tags=["solution"]
row = li_map.place(wide).iloc[0]
print(f"Churn {row.churn:.2f}, noise {row.noise:.2f}")
print(f"AffRank less LazyRank: {interval(row.value, row.low, row.high)}")
