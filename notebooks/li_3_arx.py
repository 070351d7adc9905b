# %% [markdown]
# # A regression for next week's rank
#
# We have three clues to where a product will stand next week: where it has stood lately, how far its
# curve is from its category's leader's, and what its last few days of ratings were like. How much
# should each count, and how far back is it worth looking?
#
# Section 3 of {cite:t}`li2010` answers the first question with least squares and the second with
# Akaike's final prediction error. We do both by hand on six numbers, and then build AffRank.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

import earlyrev
from earlyrev.affinity import RankSettings, RankStudy, Regressors, arx, next_scores, top_list
from earlyrev.replication import FAILS, HOLDS, li_claims
from earlyrev.report import details, logs_where, outcome, page, plots
from earlyrev.results import recorded

# %% [markdown]
# ## One film, sliding down the chart
#
# The model is called ARX: **a**uto**r**egressive, because a series $y$ is predicted from its own last
# $g$ values, with e**x**ogenous inputs, because $s$ other features $b$ from the last $h$ slots come in
# too. It is the paper's Eq. 2:
#
# $$
# y_t = \varepsilon_t + \sum_{i=1}^{g} \varphi_i\, y_{t-i}
#     + \sum_{j=1}^{s} \sum_{i=1}^{h} w_{i,j}\, b_{t-i,j}
# $$ (eq-arx)
#
# Start with the smallest case: $g = 1$ and no features. A film's ranks over six weeks make five
# pairs of "last week" and "this week", and one weight has a formula that you can do on paper.

# %%
y = np.array([2, 3, 3, 5, 6, 8])
last, this = y[:-1], y[1:]
phi = (last @ this) / (last @ last)
print(f"phi = {phi:.2f}, so next week's rank should be about {phi * y[-1]:.1f}")

# %% [markdown]
# Would two lags be better? They are sure to *fit* better, since the second weight could always be
# zero. The **final prediction error** {cite:p}`akaike1974` charges for that freedom. With $N$ rows,
# $d$ weights and a sum of squared residuals RSS,
#
# $$ \mathrm{FPE} = \frac{\mathrm{RSS}}{N} \cdot \frac{N + d}{N - d} $$ (eq-fpe)
#
# Two lags leave us four rows, so to be fair we give both models the same four.

# %%
lags = np.column_stack([y[1:-1], y[:-2]])
for g in (1, 2):
    rss = np.linalg.lstsq(lags[:, :g], y[2:])[1][0]
    print(f"g = {g}: RSS = {rss:.2f}, FPE = {arx.fpe(rss, n=4, d=g):.2f}")

# %% [markdown]
# The lower FPE wins. With so few rows the charge is steep: a second weight has to cut the residuals
# almost in half to pay its way. Here it does.
#
# ## The rows that AffRank learns from
#
# Back to the marketplace. The default settings are the paper's: $g = 5$, $h = 1$, and the latest ten
# weeks to learn from.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
study = RankStudy(log, RankSettings())
panel, settings = study.panel, study.settings

# %% [markdown]
# To forecast a week, each product gets one row. It holds five past ranks, the evolution distance, and
# the mean rating on each of the last four days, which is the paper's $\delta$ from 0 to 3. These are
# the rows for the week after the log ends.

# %%
inputs = pd.DataFrame(Regressors("rank", settings).columns(panel, panel.n_slots))
leading = inputs.nsmallest(4, ("rank", 1))

# %% tags=["prose"]
names = [f"rank {lag} back" if series == "rank" else series for series, lag in leading]
names = pd.Index([name.replace("rating ", "rating, δ = ") for name in names], name="input")
shown = pd.DataFrame(leading.to_numpy().T, names, panel.titles(leading.index))
page.table(shown, data=log, digits=2, caption="The inputs of the four best-ranked products.")

# %% [markdown]
# A distance of zero marks a category's leader. Equal ratings on neighbouring days often mean that
# nobody rated the product, and the last mean was carried forward. A product too young to have a
# rank five weeks back gets the rank that went with no ratings in that week.
#
# That is ten weights, and ten weeks give a product only ten rows. A model for each product would
# just memorise them, so we pool all products into one regression. Every series is first scaled to run
# from 0 to 1, as in the paper, and least squares finds the weights. The tests check them against
# statsmodels {cite:p}`seabold2010`.

# %%
rows = arx.training_rows(panel, Regressors("rank", settings))
fit = rows.fit()

# %% tags=["prose"]
weights = pd.Series(fit.weights.values(), names, name="weight")
page.table(weights.to_frame(), data=log, digits=2, caption="AffRank's weights.")
ranks_only = rows.fit([term for term in fit.weights if term[0] == "rank"])
page.say(f"""From {rows.n:,} rows, the model gives the last rank a weight of {weights.iloc[0]:.2f}, and
all its past ranks together {weights.iloc[: settings.g].sum():.2f}. It is close to a weighted average
of recent ranks. Distance and ratings take {1 - fit.rss / ranks_only.rss:.1%} off the squared error
that ranks alone would leave.""")

# %% [markdown]
# ## How far back to look
#
# The authors tried a range of orders, and FPE chose $g = 5$ and $h = 1$. We can run the same search.
# Every cell is fitted to the same rows, and the column $h = 0$ is the model with no features.

# %%
page.figure(
    plots.fpe_heat_map,
    study.fpe,
    data=log,
    height=3.3,
    caption="FPE for each pair of orders, in percent above the least.",
    alt="A heat map of eight orders of rank by four orders of features, with two cells outlined.",
)

# %% tags=["prose"]
fpe = study.fpe.set_index(["g", "h"])["fpe"]
excess = fpe / fpe.min() - 1
page.say(f"""The least FPE, {fpe.min():.4f}, is at $g = {fpe.idxmin()[0]}$ and $h = {fpe.idxmin()[1]}$.
The paper's orders are {excess[5, 1]:.1%} above it, and the simplest model {excess[1, 0]:.1%}. Of the
{len(fpe)} cells, {(excess < 0.03).sum()} lie within 3% of the best, so the winner's exact place means
little. We keep the paper's orders.""")

# %% [markdown]
# ## A forecast
#
# Apply the weights to the newest rows and sort the results. A forecaster returns one score for each
# product, and the highest score is its pick for first place.

# %%
scores = next_scores("affrank", panel, settings)
chart = top_list(panel, scores, k=5)

# %% tags=["prose"]
chart["last rank"] = inputs["rank", 1]
page.table(
    chart.drop(columns="rank"),
    data=log,
    digits=1,
    caption=f"AffRank's top five for the slot from {panel.date(panel.n_slots)}.",
)
champion = leading.index[0]
page.say(f"""The last slot's leader, {page.plain(panel.titles(leading.index)[0])}, is put in place
{(scores > scores[champion]).sum() + 1}. For the week before, the model was given a rank of
{inputs["rank", 2][champion]:g}.""")

# %% [markdown]
# Is it any good? That takes weeks whose outcome we know, and {doc}`li_4_backtest` has them.

# %% [markdown]
# ## On real logs
#
# Blippr is not available, so here is the same search on the last ten slots of each real log of
# {doc}`li_1_affinity`, with 75 products each.

# %%
grids = recorded("ranks", "fpe")
page.figure(
    plots.fpe_heat_map,
    grids,
    by="log",
    columns=4,
    data=page.RECORDED,
    caption="FPE for each pair of orders, in percent above the least.",
    alt="A heat map for each log. In none is the least FPE at the paper's orders.",
)

# %% tags=["prose"]
best = grids.loc[grids.groupby("log", sort=False)["fpe"].idxmin()].set_index("log")
above = grids.query("g == 5 and h == 1").set_index("log")["fpe"] / best["fpe"] - 1
page.say(f"""FPE picks the paper's orders on {(above == 0).sum()} of the {len(best)} logs. Its choice
of $g$ runs from {best["g"].min()} to {best["g"].max()}, and the paper's orders are {above.min():.1%} to
{above.max():.1%} above the least. One window is a small sample, so the scorecard repeats the search on
all windows that do not overlap, and asks only that no other pair be more than
{li_claims.BEST_MARGIN:.0%} better. That claim {outcome("fpe_orders")}. The paper's orders pass on
{page.listing(logs_where("fpe_orders", HOLDS))}, and are beaten on
{page.listing(logs_where("fpe_orders", FAILS))}.""")
page.table(
    details(["fpe_orders"]),
    data=page.RECORDED,
    caption="The room left to the tolerance in each log's least convincing comparison, with 95% intervals.",
)

# %% [markdown]
# The weights of the last fit suggest why one order may not suit every site.

# %% tags=["prose"]
fitted = recorded("ranks", "weights").pivot(index="log", columns=["series", "lag"], values="weight")
past = fitted.loc[best.index, "rank"]
page.table(
    past.add_suffix(" back"),
    data=page.RECORDED,
    digits=2,
    caption="AffRank's weights on the five past ranks. The paper does not print its own.",
)
page.say(f"""On {past[1].idxmax()} the last rank has a weight of {past[1].max():.2f}, and the four older
ones together {past.loc[past[1].idxmax(), 2:].sum():.2f}. On {past[1].idxmin()} it has only
{past[1].min():.2f}: the model spreads its weight to average away noise, which a longer memory helps it
to do.""")

# %% [markdown]
# ## Limits
#
# - Least squares minds a miss from 60th to 65th place as much as one from 1st to 6th. Most rows come
#   from the bottom of the chart, so the bottom sets the weights.
# - {eq}`eq-arx` has no constant. A feature that is nearly constant can stand in for one, and lower the
#   FPE without knowing anything.
# - FPE treats rows as independent. Tied products in one week move together, so it charges too little
#   for a weight and leans towards large orders.
#
# ## Takeaways
#
# - AffRank is one linear regression for all products, fitted afresh every week.
# - FPE is the mean squared error with a charge for each weight. Compare it only on identical rows.
# - A low FPE means a good fit to the whole chart, which is not the same as a good top ten.
#
# ## Exercises
#
# **1.** Leave out each of the three features in turn. Which one does the fit miss most?

# %% tags=["solution"]
for left_out in settings.features:
    others = tuple(feature for feature in settings.features if feature != left_out)
    without = arx.training_rows(panel, Regressors("rank", replace(settings, features=others))).fit()
    print(f"Without {left_out}: FPE changes by {without.fpe / fit.fpe - 1:+.1%}")

# %% [markdown]
# **2.** Is FPE's choice stable? Repeat the search as it would have run 5, 10 and 15 weeks earlier.

# %% tags=["solution"]
for weeks in (5, 10, 15):
    grid = arx.fpe_grid(panel.before(panel.n_slots - weeks), settings)
    g, h = grid.set_index(["g", "h"])["fpe"].idxmin()
    print(f"{weeks} weeks earlier: g = {g}, h = {h}")
