# %% [markdown]
# # Cleaning, spam and first counts
#
# Someone who is paid to praise a product has every reason to be first. **How do we keep such people
# out of a study of early reviewers, and who is left once they are gone?**
#
# This chapter covers Section 3 of {cite:t}`bai2018`. You will score users on three signs of spam,
# check the scores against spammers that we planted, and count how often the rest come early.

# %%
import pandas as pd
from sklearn.metrics import roc_auc_score

from earlyrev import Effects, ReviewLog, simulate
from earlyrev.logs import Marketplace
from earlyrev.report import details, interval, outcome, page, plots
from earlyrev.results import recorded
from earlyrev.reviewers import (
    SPAM_SHARE,
    ReviewerSettings,
    ReviewerStudy,
    drop_duplicates,
    spam_scores,
)

# %% [markdown]
# ## Three signs of a spammer
#
# The paper borrows three scores from {cite:t}`lim2010` and averages them:
#
# $$ S(u) = \tfrac13 S_{ED}(u) + \tfrac13 S_{RT}(u) + \tfrac13 S_{TS}(u). $$ (eq-spam)
#
# It names the scores without defining them. The definitions here are our reading, and we have not
# checked them against Lim et al.'s text.
#
# - **Early deviation (ED)**: how far the user's ratings lie from each product's mean, on a scale
#   from 0 to 1. The $k$-th review of a product has the weight $k^{-1.5}$.
# - **Review text (RT)**: how alike the user's own reviews are, as a mean TF-IDF cosine.
# - **Time-based (TS)**: how many of the user's reviews came in bursts: three top ratings, or two low
#   ones, on one day. As we recall it, Lim et al. look within a brand. So do we where a log names brands,
#   and elsewhere within a category, which counts more honest buyers as spammers.
#
# Take three products. A booster gives each five stars on its first day, in nearly the same words.
# Two buyers follow with two stars each.

# %%
tiny = pd.DataFrame(
    {
        "user": ["booster"] * 3 + ["buyer 1"] * 3 + ["buyer 2"] * 3,
        "product": list("ABC") * 3,
        "rating": [5] * 3 + [2] * 6,
    }
)
tiny["time"] = ["2024-01-01"] * 3 + [f"2024-01-{day}" for day in range(10, 16)]
tiny["text"] = ["amazing superb buy", "amazing superb deal", "amazing superb buy deal"] + [
    "lid leaks",
    "cord frays",
    "handle wobbles",
] * 2

# %% [markdown]
# Every product averages three stars. The booster is two stars off, which is half of the scale, so
# $S_{ED} = 0.5$. The buyers are a quarter off. The booster alone has a burst of top ratings and
# nobody has a burst of low ones, so $S_{TS} = (1 + 0)/2$.

# %%
example = ReviewLog.from_frame(tiny)
by_hand = spam_scores(example).set_axis(example.users.rename("user"))

# %%
page.table(by_hand, data=page.BY_HAND, digits=2, caption="The three scores and their mean.")

# %% [markdown]
# ## Do the scores find planted spammers?
#
# The simulator lets a few users post runs of extreme ratings from a script. We keep hold of the
# marketplace, so that we can ask it who they are.

# %%
market = Marketplace()
log = market.log()
print(log)

# %%
scores = spam_scores(drop_duplicates(log)).join(market.truth(log)["is_spammer"])
auc = {name: roc_auc_score(scores["is_spammer"], scores[name]) for name in ("ED", "RT", "TS", "S")}

# %%
page.figure(
    plots.spam_scores,
    scores.melt("is_spammer", ["ED", "RT", "TS"], "sign", "score"),
    by="sign",
    data=log,
    caption="Each score among planted spammers and among genuine users.",
    alt="Three pairs of histograms. In each, genuine users are bunched at low scores and spammers lie to the right.",
)
page.say(f"""A spammer outscores a genuine user with probability {auc["ED"]:.2f} on ED, {auc["RT"]:.2f} on RT,
{auc["TS"]:.2f} on TS and {auc["S"]:.2f} on their mean. That shows the code at work and no more:
these spammers were built to leave exactly these traces.""")

# %% [markdown]
# ## The whole funnel
#
# A `ReviewerStudy` runs the paper's steps in order and keeps each result. Duplicates go first, then
# users and products with fewer than five reviews, then the spammers. The paper reports removing 4.65%
# of Amazon's users but gives no threshold, so that share is an input here and not a finding.

# %%
study = ReviewerStudy(log)

# %%
page.table(
    study.funnel,
    data=log,
    caption="What survives each step. The last is the stricter filter of Section 6.",
)

# %% [markdown]
# ## How often does a user come early?
#
# On log scales a power law is a straight line. The paper sees one, and reports that about 70% of
# Amazon's users and 85% of Yelp's were early ten times or fewer.

# %%
counts = study.early_counts
at_most_ten = counts["users"][counts["early_reviews"] <= 10].sum() / counts["users"].sum()

# %%
page.figure(
    plots.early_counts,
    counts,
    data=log,
    caption="Users by their number of early reviews, as in the paper's Fig. 3.",
    alt="A log-log scatter plot that falls from hundreds of users with one early review to single users with dozens.",
)
page.say(f"""Here {at_most_ten:.0%} of users were early ten times or fewer, and the keenest
{counts["early_reviews"].max()} times. The line bends, as it should: the planted activity is log-normal,
which looks much like a power law and is not one.""")

# %% [markdown]
# The paper next asks whether some categories draw keener early reviewers than others.

# %%
bins = study.category_bins
repeat = 1 - bins.groupby("category")["share"].first()

# %%
page.figure(
    plots.category_bins,
    bins,
    data=log,
    caption="Each category's early reviewers by how often they were early there, as in the paper's Figs. 4 and 5.",
    alt="Stacked bars for six categories, which differ in the share of users with more than one early review.",
)
page.say(f"""The share beyond the first bin runs from {repeat.min():.0%} in {page.plain(repeat.idxmin())} to
{repeat.max():.0%} in {page.plain(repeat.idxmax())}. The paper reads such differences as enthusiasm for new things.
We planted no such thing: our categories differ in *size*, and more products give more chances to be early.""")

# %% [markdown]
# ## On real logs
#
# YelpZip records which reviews Yelp's own filter hid. That is a proxy for spam and not the truth, but
# it lets us try the score on people whom we did not invent. The log has no text, so there is no RT.

# %%
labels = recorded("reviewers", "spam_labels").set_index("score")
combined = labels.loc["S"]

# %%
page.say(f"""Among {combined["users"]:,} active users, {combined["filtered"]:.1%} had most of their reviews filtered. Such a user outscores
another with probability {interval(*combined[["value", "low", "high"]], digits=2)}, where 0.5 is a coin: {labels.loc["ED", "value"]:.2f} on ED and
{labels.loc["TS", "value"]:.2f} on TS. Of the users whom the paper's rule removes, {combined["filtered_if_removed"]:.1%} are filtered ones.
So the score is better than chance, and most of those it removes are users whom Yelp let stand.""")

# %%
real_counts = recorded("reviewers", "early_counts")
users = real_counts.groupby("log")["users"].sum()
few = real_counts.query("early_reviews <= 10").groupby("log")["users"].sum() / users

# %%
page.figure(
    plots.early_counts,
    real_counts,
    by="log",
    height=2.4,
    data=page.RECORDED,
    caption="Fig. 3 on the real logs.",
    alt="Seven log-log scatter plots, each falling from many users with one early review to a few with many.",
)
page.say(f"""At least {few.min():.1%} of users were early ten times or fewer, against the paper's 70% and 85%: our logs have far fewer products
to be early for. That the tail is heavier than a geometric one {outcome("early_heavy_tail")}.""")

# %%
page.figure(
    plots.category_bins,
    recorded("reviewers", "category_bins", ("amazon-music", "ciao")),
    by="log",
    height=4.2,
    data=page.RECORDED,
    caption="Figs. 4 and 5 on two of the logs with categories.",
    alt="Stacked bars by category. The share of repeat early reviewers differs widely between categories in both logs.",
)
page.say(
    f"That categories differ {outcome('early_by_category')}. As in the simulator, their sizes may be the reason."
)
page.table(
    details(["early_heavy_tail", "early_by_category"]),
    data=page.RECORDED,
    caption="The verdicts on Section 3.2.",
)

# %% [markdown]
# ## Limits
#
# - ED punishes an early reviewer who disagrees with the crowd, honest or not. Removing such users
#   can shape the finding that early reviewers rate higher.
# - The same share of users is removed from every log, however many spammers it has.
# - The activity filter is one pass. A user can end with fewer than five reviews once small products
#   are gone, as happens in the paper's Table 3.
#
# ## Takeaways
#
# - The spam score is the mean of three simple signs, and a log without text has only two.
# - Most users are seldom early and a few are early very often.
# - A difference between categories need not be a difference between their buyers.
#
# ## Exercises
#
# **1.** Of the users that the default share removes, how many are really spammers?

# %% tags=["solution"]
removed = scores.nlargest(round(SPAM_SHARE * len(scores)), "S")
print(
    f"{removed['is_spammer'].sum()} of {len(removed)} removed; {scores['is_spammer'].sum()} planted"
)

# %% [markdown]
# **2.** Switch off every planted effect. How often is the keenest user early now?

# %% tags=["solution"]
flat = ReviewerStudy(simulate(effects=Effects.only(), text=False), ReviewerSettings(spam_share=0))
print(flat.early_counts["early_reviews"].max(), "times")
