# %% [markdown]
# # Case study: next slot's chart
#
# Can next week's most reviewed products be foreseen? This chapter runs every analysis of
# {cite:t}`li2010` on one log, in the paper's order. The sentences that report results are computed,
# so they follow the log if you change it. The methods are explained from {doc}`li_1_affinity` on.

# %%
import pandas as pd

from earlyrev.replication import effects, judge, li_claims, li_scopes
from earlyrev.report import case, described, effect, finding, in_words, page, plots
from earlyrev.results import published

# %% [markdown]
# ## The log, in slots
#
# A chart needs enough ratings to be more than a list of ties. `suited_to` starts from the paper's
# weeks and 75 products, and widens the catalogue and then the slot until a typical top ten has a few
# ratings in every place, or it runs out of choices.

# %%
log = case.case_log()
study = case.rank_study(log)
settings = study.settings
wide = li_scopes.wide(log, settings)
most_rated = wide.described

# %% tags=["prose"]
stated = published("li_stated").set_index("name")["value"]
label = {name: plots.method_style(name)[0] for name in ("actual", *settings.models)}
page.say(f"""For {page.plain(log.name)} it chose slots of **{settings.slot_days} days** and a catalogue
of at most **{settings.top} products**. They are the most rated of the whole log, which is a choice
made in hindsight. The model has the paper's orders, $g = {settings.g}$ and $h = {settings.h}$, and
learns from the latest {settings.training_slots} slots. The band's radius is {settings.radius} slots.
Every verdict is that of the scorecard's wide scope, in which changes, curves and delays are measured on
up to {wide.products} products, and the regressions are tuned.""")

# %%
with page.section():
    blippr = published("li_table1")
    sizes = pd.concat([blippr, study.statistics.assign(log=log.name)], join="inner")
    page.table(sizes, data=log, caption="The paper's Table 1, and under it this log's catalogue.")
    panel = study.panel
    page.say(f"""There are {panel.n_slots:,} whole slots from {panel.date(0)}, with
    {len(panel.reviews) / panel.n_slots:,.1f} first ratings in the average one.""")

# %%
with page.section():
    page.figure(
        plots.top_list,
        study.leaders,
        by="slot",
        data=log,
        height=2.1,
        caption="After Fig. 2. The top five of the last two slots.",
        alt="Two bar charts of the products with the most new ratings.",
    )
    earlier, later = (chart for _, chart in study.leaders.groupby("slot"))
    page.say(f"""The highest affinity was {earlier["affinity"].max():,} in the first and
    {later["affinity"].max():,} in the second. The two lists share
    {later["title"].isin(earlier["title"]).sum()} of their titles.""")

# %% [markdown]
# ## How counts and ranks move
#
# The paper finds that affinity rises in spikes and falls smoothly, while changes of rank are
# symmetric, with a long tail on each side.

# %%
with page.section():
    tails = most_rated.change_tails.set_index(["quantity", "measure", "side"]).sort_index()
    page.figure(
        plots.change_sizes,
        most_rated.changes,
        by="quantity",
        data=log,
        caption="After Fig. 3. How often each change occurs, with least-squares lines.",
        alt="Log-log plots of the sizes of changes in affinity and in rank.",
    )
    size = tails.loc["affinity", "mean size"]
    page.say(f"""With each debut as a rise from zero, the average rise in affinity is
    {size.value["positive"]:.2f} ratings and the average fall {size.value["negative"]:.2f}. Without
    debuts, the claim of spikes {finding("affinity_spikes", wide)}.""")
    power = tails.loc["rank", "exponent"]
    page.say(f"""The likeliest power laws for changes of rank have exponents of
    {power.value["negative"]:.2f} on the negative side and {power.value["positive"]:.2f} on the
    positive. The paper's are {stated["exponent_negative"]} and {stated["exponent_positive"]}. The claim
    of symmetry {finding("rank_symmetric", wide)}. Within each category it
    {finding("rank_symmetric_by_category", wide)}. The claim of a heavy tail
    {finding("rank_heavy_tail", wide)}.""")

# %% [markdown]
# ## Curves and categories
#
# Next, the paper finds that products of one category have similar lives, whatever the band.

# %%
with page.section():
    page.figure(
        plots.intensity_curves,
        most_rated.curves,
        data=log,
        height=3.3,
        caption="After Fig. 4a. The early lives of much-rated products.",
        alt="Curves of affinity intensity against the slots since each product's first rating.",
    )
    peaks = most_rated.curves.groupby("product")["intensity"].max()
    page.say(f"""The best slot shown holds from {peaks.min():.1%} to {peaks.max():.1%} of all of a
    product's ratings.""")

# %%
with page.section():
    sweep = most_rated.category_sweep
    page.figure(
        plots.category_sweep,
        sweep,
        data=log,
        height=2.5,
        caption="The mean distance of two products' curves, as the band widens.",
        alt="Two lines, for pairs within a category and pairs between categories.",
    )
    page.say(f"""Pairs within a category are closer at {(sweep["value"] > 0).sum()} of the {len(sweep)}
    radii. With the gap as a share of the distance between categories, the claim
    {finding("category_curves", wide)}.""")

# %% [markdown]
# ## Ratings and the crowd
#
# The paper's last finding about features is that the mean rating runs up to three days ahead of
# affinity.

# %%
with page.section():
    days = most_rated.rating_days
    page.figure(
        plots.rating_and_intensity,
        days,
        data=log,
        caption="After Fig. 4b. The most rated product, around its busiest day.",
        alt="Bars of daily affinity intensity, with dots for the daily mean rating.",
    )
    page.say(f"""{page.plain(days["title"].iloc[0])} was rated on {days["rating"].count()} of these
    {len(days)} days. The busiest brought {days["intensity"].max():.1%} of its ratings.""")

# %%
with page.section():
    page.figure(
        plots.lag_profile,
        most_rated.rating_lags,
        data=log,
        height=2.6,
        caption="The correlation of a day's mean rating with affinity some days later.",
        alt="Correlations with intervals at delays from minus seven to seven days.",
    )
    page.say(f"""We take the correlation one to three days after a rating, less that one to three days
    before. The claim that ratings lead {finding("rating_lead", wide)}.""")

# %% [markdown]
# ## The model's orders
#
# On Blippr, the final prediction error chose five past ranks and one past slot of features.

# %%
with page.section():
    page.figure(
        plots.fpe_heat_map,
        study.fpe,
        data=log,
        height=3.3,
        caption="FPE for each pair of orders, in percent above the least.",
        alt="A heat map of orders of rank by orders of features.",
    )
    fpe = study.fpe.set_index(["g", "h"])["fpe"]
    page.say(f"""On the last slots it chooses $g = {fpe.idxmin()[0]}$ and $h = {fpe.idxmin()[1]}$, with
    an FPE of {fpe.min():.4f} against {fpe[5, 1]:.4f} for the paper's orders. Over the whole log, the
    claim that no pair is more than {li_claims.BEST_MARGIN:.0%} better than the paper's
    {finding("fpe_orders", wide)}.""")

# %% [markdown]
# ## The backtest
#
# Each method now forecasts every slot from what came before, with the settings that had done best
# until then. Scores are averaged over the seven first weekdays. The paper ranks the methods
# AffRank, AffValueRank, AR, LazyRank.

# %%
with page.section():
    page.figure(
        plots.ndcg_by_k,
        wide.scores,
        data=log,
        caption="After Fig. 5. Mean NDCG for lists of 5 to 25 products.",
        alt="A line of mean NDCG against the length of the list for each method.",
    )
    at_ten = wide.scores.query("metric == 'NDCG@10'").sort_values("value", ascending=False)
    page.say(f"""Slots scored: {len(wide.comparison.wide)}. From the highest NDCG@10 down, the
    methods are {page.listing(f"{label[row.method]} ({row.value:.3f})" for row in at_ten.itertuples())}.""")
    page.figure(
        plots.gain_by_k,
        wide.scores,
        data=log,
        height=2.6,
        caption="The gain over LazyRank, with 95% intervals. Above the line is better.",
        alt="Points with intervals for each method and length of list, against a line at zero.",
    )
    shown = described(judge(effects(li_scopes.CONTESTS, wide)))
    shown = shown.assign(effect=shown.apply(effect, axis=1), verdict=shown.apply(in_words, axis=1))
    page.table(
        shown.assign(claim=shown["text"])[["claim", "effect", "verdict"]],
        data=log,
        caption="The paper's conclusions, as differences in NDCG with 95% intervals.",
    )

# %%
with page.section():
    ten = study.top_ten.assign(entry=lambda t: t["title"] + t["true_rank"].map(" ({:g})".format))
    lists = ten.pivot(index="place", columns="method", values="entry")[list(label)]
    page.table(
        lists.rename(columns=label),
        data=log,
        caption=f"""After Table 2. The slot from {ten["slot"].iloc[0]}, with the methods as published
        and each product's true rank. Products that tie share the average of their places.""",
    )

# %% tags=["prose"]
section_2 = ["changes", "change_lines", "change_tails", "curves", "category_sweep"]
case.keep(
    "ranks",
    most_rated,
    [*section_2, "rating_days", "rating_lags", "rating_lead"],
    statistics=lambda _: study.statistics,
    leaders=lambda _: study.leaders,
    fpe=lambda _: study.fpe,
    top_ten=lambda _: study.top_ten,
    scores=lambda _: wide.scores,
    effects=lambda _: effects(li_claims.CLAIMS, wide),
)

# %% [markdown]
# ## Limits
#
# - Each verdict has a plain 95% interval, and one log cannot show that a claim replicates.
#   {doc}`case_verdicts` gathers them.
# - Intervals that resample products take them to be independent. Where users rate many products at
#   one sitting, they are not, and those intervals are too narrow.
# - A product's life starts at its first rating in the log, which may be long after its launch.
# - With slots longer than a week, the last four days' ratings say little about the next slot.
# - Keeping only the most rated products spares the regressions a long tail of ties. To see how they
#   do on the whole catalogue, run `earlyrev evaluate ranks` on the log without `--top`.
