# %% [markdown]
# # Who counts as an early reviewer?
#
# A product's first few reviews are the only ones that its next buyers can read. {cite:t}`bai2018`
# ask who writes them, how those people differ from everybody else, and whether a seller could name
# them in advance. Before any of that, one question needs an answer: **how early is early?**
#
# This chapter covers Sections 1 and 2 of the paper. You will test whether a product's whole life
# lies inside a log, and cut that life into three stages.

# %%
import pandas as pd

import earlyrev
from earlyrev import ReviewLog
from earlyrev.report import page, plots
from earlyrev.results import recorded
from earlyrev.reviewers import STAGES, keep_complete, label_stages, position
from earlyrev.reviewers.lifetimes import lifetimes

# %% [markdown]
# ## What a review is
#
# The paper writes a review as $d = \langle u, p, r, s, n_Y, n_N \rangle$ (its Table 1). Each symbol
# is a column of a `ReviewLog`.
#
# | Symbol | Meaning | Column |
# |---|---|---|
# | $u$, $p$ | the user and the product | `user`, `product` |
# | $r$, $s$ | the rating and the day | `rating`, `day` |
# | $n_Y$, $n_Y + n_N$ | votes that found the review helpful, and all votes | `helpful_yes`, `helpful_total` |
# | $t_p$, $c_p$ | the product's title and category | `title`, `category` in `log.products` |
#
# Here is a shop with three products, watched for a hundred days.

# %%
days = {
    "kettle": [30, 32, 32, 37, 41, 46, 52, 64],
    "lamp": [0, 18, 35, 47],
    "rake": [55, 70, 88, 100],
}
rows = [(f"user {i}", product, day) for product in days for i, day in enumerate(days[product])]
frame = pd.DataFrame(rows, columns=["user", "product", "day"])

# %%
when = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["day"], unit="D")
shop = ReviewLog.from_frame(frame.drop(columns="day").assign(rating=4, time=when))

# %% [markdown]
# ## Did we see the whole life?
#
# The lamp has a review on the very first day. It may have been on sale for years, so its first
# review *in the log* need not be an early one. The rake has the same trouble at the other end.
#
# The paper's test compares three gaps. The leading gap $\Delta_L$ runs from the start of the window
# to the first review, the trailing gap $\Delta_T$ from the last review to its end, and $\Delta_M$ is
# the longest wait between two reviews. A lifetime is **complete** if
#
# $$ \Delta_L > \Delta_M \quad\text{and}\quad \Delta_T > \Delta_M. $$ (eq-complete)
#
# For the kettle, $\Delta_L = 30$, $\Delta_T = 100 - 64 = 36$ and $\Delta_M = 64 - 52 = 12$. It was
# never silent for as long as it was at either end, so we take it that nothing lies beyond them.

# %%
gaps = lifetimes(shop).join(shop.products["product"])

# %%
page.table(
    gaps[["product", "leading", "trailing", "longest", "complete"]],
    data=page.BY_HAND,
    caption="The three gaps, in days.",
)
page.figure(
    plots.timelines,
    shop.reviews[["product", "day"]]
    .join(gaps["complete"], on="product")
    .replace({"product": shop.products["product"].to_dict()}),
    window=shop.window,
    height=2.3,
    data=page.BY_HAND,
    caption="Complete and incomplete lifetimes, as in the paper's Fig. 1. Each mark is a review.",
    alt="Three timelines. The kettle's reviews lie well inside the window; the lamp's touch its start and the rake's its end.",
)
page.say(
    f"Only the {page.listing(gaps['product'][gaps['complete']])} passes: the other two touch an edge of the window."
)

# %% [markdown]
# ## Three stages
#
# {cite:t}`rogers1983` drew the adoption of anything new as a bell curve and cut it into five groups.
# The paper joins them into three: those more than a standard deviation ahead of the mean, those more
# than one behind it, and the majority between.

# %%
page.figure(
    plots.bell,
    None,
    height=2.4,
    data="None; this is the normal density",
    caption="Rogers' curve with the paper's three stages, as in its Fig. 2.",
    alt="A bell curve. The left 16% is marked early, the middle 68% majority and the right 16% laggard.",
)

# %% [markdown]
# The cuts fall at 16% and 84%. The paper does not say 16% *of what*. We take the share of the
# product's $N_p$ reviews that came on strictly earlier days,
#
# $$ q = \frac{\#\{\text{reviews of } p \text{ before day } s\}}{N_p}, $$ (eq-position)
#
# and call a review **early** if $q < 0.16$ and a **laggard** if $q \ge 0.84$. The kettle's second
# and third reviews share a day. Each has one of eight reviews before it, so both are early.

# %%
kettle = label_stages(keep_complete(shop))
worked = pd.DataFrame(
    {"day": days["kettle"], "q": position(kettle), "stage": [STAGES[s] for s in kettle["stage"]]}
)

# %%
page.table(worked, data=page.BY_HAND, caption="The kettle's reviews, with their stages.")

# %% [markdown]
# ## On a log
#
# The teaching chapters use a simulated marketplace, in which we know the truth because we planted
# it. To follow along on your own reviews, change this cell to `log = earlyrev.read_log("reviews.csv")`.

# %%
log = earlyrev.simulate()
print(log)

# %% [markdown]
# There are two other ways to read "16%": of the time between the first and last review, or of the
# area under a bell curve fitted to the review days. We can try all three.

# %%
complete = keep_complete(log)
stages = {cut: label_stages(complete, cut).reviews["stage"] for cut in ("rank", "time", "normal")}
shares = pd.DataFrame(
    {cut: stage.value_counts(normalize=True).sort_index() for cut, stage in stages.items()}
)

# %%
page.table(
    shares.rename(dict(enumerate(STAGES))).rename_axis("stage"),
    data=log,
    digits=2,
    caption="The share of reviews in each stage, under three ways of cutting.",
)
page.say(f"""{lifetimes(log)["complete"].mean():.0%} of the products have a complete lifetime. By rank,
{shares.loc[0, "rank"]:.0%} of their reviews are early; ties and small products push that above 16%.
By elapsed time it is {shares.loc[0, "time"]:.0%}, and by a fitted bell curve {shares.loc[0, "normal"]:.0%}.
The three would be alike only if reviews really arrived as a bell.""")

# %% [markdown]
# The paper's Table 2 gives a hint. Its standard errors fit a sixth of the reviews being early and
# most being of the majority, as in the cut by rank. That does not settle it, and the choice matters:
# {doc}`bai_7_readings` shows a finding that turns round with it.

# %% [markdown]
# ## On real logs
#
# Each chapter ends on results recorded from seven real logs, which {doc}`replication` introduces.
# The paper's filters leave little of them, so we judge its claims in two **scopes**. *To the letter*
# keeps active users and complete lifetimes. *Wide* keeps every user, and asks only the first half of
# {eq}`eq-complete`: the product was launched inside the window. A review that is early by the reviews
# so far stays early for good, though an unfinished product may yet gain more early ones.

# %%
letter, wide = (
    recorded("reviewers", name).pivot_table("reviews", "log", "step", sort=False)
    for name in ("funnel", "wide_funnel")
)
kept = pd.DataFrame(
    {"to the letter": letter["complete lifetimes"], "wide": wide["launched in the window"]}
)
kept = kept.div(letter["as read"], axis=0)

# %%
page.table(
    kept, data=page.RECORDED, caption="The share of each log's reviews that Section 4 is left with."
)
page.say(f"""To the letter, {kept["to the letter"].min():.1%} to {kept["to the letter"].max():.0%} of the reviews remain. Unlike the simulated products,
most real ones keep drawing the odd review for years, so the test cannot tell that they have ended. The wide scope keeps {kept["wide"].min():.0%} to {kept["wide"].max():.0%},
and is the one that the figures and the scorecard show.""")

# %% [markdown]
# ## Limits
#
# - A product that is still being reviewed when the log ends fails the test, however old it is. What
#   passes is largely what has died, so the paper's findings describe products that faded.
# - A stage is known only in hindsight, because $N_p$ counts reviews that have not been written yet.
#
# ## Takeaways
#
# - A lifetime is complete when both edge gaps are longer than any gap inside it.
# - Early means among the first 16% of a product's reviews. It is a fact about a user *and* a product.
# - Reviews of one day always share a stage, so nothing depends on the order of a file's rows.
#
# ## Exercises
#
# **1.** How many reviews must a product have, each on its own day, before one of them is a laggard?

# %% tags=["solution"]
print(next(n for n in range(1, 100) if (n - 1) / n >= 0.84), "reviews")

# %% [markdown]
# **2.** End the log a year sooner with `log.before(day)`. Does the share of complete lifetimes rise or fall?

# %% tags=["solution"]
for part in (log, log.before(log.window[1] - 364)):
    print(f"{lifetimes(part)['complete'].mean():.0%} complete in {part}")
