# %% [markdown]
# # Case study: our two models
#
# **Do Scout and Tide beat the papers' methods on this log?** Both are our own extensions, explained in
# {doc}`ours_invite` and {doc}`ours_forecast`. They run here with the defaults that they have everywhere.

# %%
from dataclasses import replace

from earlyrev import forecast
from earlyrev.affinity import FORECASTERS, RankStudy
from earlyrev.ours import LaunchStudy
from earlyrev.report import case, forecast_for_people, interval, page, plots, with_intervals

# %%
log = case.case_log()
launch = LaunchStudy(log)
settings = replace(RankStudy.suited_to(log).settings, top=None, models=FORECASTERS.names())
ranks = RankStudy(log, settings)

# %% [markdown]
# ## Whom to invite
#
# The log is cut at several dates. At each, every method ranks all known users for the products that are
# launched next. This page names no user; `earlyrev invite` does.

# %% tags=["learned"]
with page.section():
    recalls = launch.scores.query("metric != 'Unknown'")
    page.figure(
        plots.method_scores,
        recalls,
        by="metric",
        height=3.6,
        data=log,
        caption="The launch protocol, with 95% intervals.",
        alt="A dot plot of each method's recall among its first 20 and first 100 invitations.",
    )
    scout = launch.comparison.table().query("method == 'scout' and metric == 'Recall@100'").iloc[0]
    page.say(f"""Over {launch.windows["launches"].sum():,} launches, a hundred invitations by Scout reach {scout["value"]:.0%} of the known early reviewers,
    out of {launch.windows["known"].max():,} known users at most. Its gain over the strongest other method, {plots.method_style(scout["against"])[0]}, is
    {interval(scout["gain"], scout["gain_low"], scout["gain_high"])}. {launch.unknown_share.value:.0%} of early reviewers were unknown at the cut.""")
    for sentence in launch.samples:
        page.say(sentence)

# %% [markdown]
# ## What will be on top
#
# Unlike the previous page, this backtest ranks the whole catalogue.

# %% tags=["learned"]
with page.section():
    page.table(
        with_intervals(ranks.scores.drop(columns="p").query("metric in ['NDCG@5', 'NDCG@10']")),
        data=log,
        caption=f"The backtest in slots of {settings.slot_days} days, with 95% intervals.",
    )
    tide = ranks.scores.query("method == 'tide' and metric == 'NDCG@10'").iloc[0]
    page.say(
        f"{plots.method_style('tide')[0]} minus LazyRank is {interval(tide['gain'], tide['gain_low'], tide['gain_high'])} in NDCG@10."
    )

# %% tags=["learned"]
with page.section():
    top = forecast(log, slot_days=settings.slot_days)
    page.table(
        forecast_for_people(top),
        data=log,
        caption="Tide's top ten for the slot that begins the day after the log ends.",
    )
    page.say(" ".join(["It runs from {first} to {last}.".format(**top.attrs), *top.attrs["notes"]]))

# %% tags=["prose"]
case.keep("invite", launch)
case.keep(
    "forecast", ranks, ["scores"], top_ten=lambda _: forecast(log, slot_days=settings.slot_days)
)
