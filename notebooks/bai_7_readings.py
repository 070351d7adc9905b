# %% [markdown]
# # Would another reading change the answers?
#
# {cite:t}`bai2018` leave much unsaid, and {doc}`../decisions_bai` lists how we filled the gaps. **If a
# finding fails here, is that the paper's fault or ours?** This chapter changes our readings one at a
# time, on the real logs, and shows which answers move.

# %%
import pandas as pd

from earlyrev import ReviewLog
from earlyrev.report import page, plots
from earlyrev.results import recorded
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
# The intervals on this page are plain 95% intervals, without the scorecard's allowance for testing
# many claims.

# %%
section4 = recorded("reviewers", "section4_sensitivity")
effect = section4.set_index(["claim", "log", "reading"])["value"]

# %%
page.figure(
    plots.readings,
    section4.query("claim == 'early_rating'"),
    label="Early minus later rating",
    height=3.6,
    data=page.RECORDED,
    caption="Do early reviewers rate higher? MovieTweetings rates from 0 to 10.",
    alt="Estimates for five logs under five readings. Most are above zero, but under stages by elapsed time those of amazon-music and movietweetings fall below it.",
)
music = effect["early_rating"]["amazon-music"]
page.say(f"""The stage cut matters. On amazon-music the gap is {music["our defaults"]:+.2f} stars by rank and {music["stages by elapsed time"]:+.2f} by elapsed time.
Spam removal adds a little ({music["spammers kept"]:+.2f} with the spammers kept), because it drops harsh early reviewers. Without the lifetime test
the gap is {music["no lifetime test"]:+.2f}.""")

# %%
names = {"early_helpful": "helpfulness", "early_length": "words a review"}
text = section4[section4["claim"].isin(list(names))].replace({"claim": names})

# %%
page.figure(
    plots.readings,
    text,
    by="claim",
    label="Early minus later",
    data=page.RECORDED,
    caption="Are early reviews more helpful, and longer?",
    alt="Two panels. Under every reading the estimate for amazon-instruments is above zero and that for amazon-music below it.",
)
page.say(f"""No reading makes the two Amazon logs agree. Dropping the lifetime test brings in many more products and sharpens the disagreement:
{effect["early_helpful", "amazon-instruments", "no lifetime test"]:+.3f} in helpfulness for instruments, {effect["early_helpful", "amazon-music", "no lifetime test"]:+.3f} for music.""")

# %%
pull = section4.query("claim == 'rating_popularity'")
clear = pull[pull["low"] > 0]

# %%
page.figure(
    plots.readings,
    pull,
    label="Gain in popularity percentile (0 to 1) for one early star",
    height=3.6,
    data=page.RECORDED,
    caption="Do high early ratings go with popularity?",
    alt="Estimates for five logs under five readings, most of them near or below zero.",
)
page.say(f"""The interval lies above zero in {len(clear)} of {len(pull)} cases: {page.listing(clear["log"] + " with " + clear["reading"])}. The lifetime test keeps
products that died, and so may hide a link between good early ratings and lasting success.""")

# %% [markdown]
# ## Does any reading let MERM win?
#
# Here MERM runs at its default settings against the best of NR, NER, SPER and Bradley-Terry. Three more
# readings concern MERM alone: its start, one constant vector for all products, and a doc2vec that has not
# seen the test products' titles.

# %%
table4 = recorded(
    "reviewers", "table4_sensitivity", ("amazon-music", "ciao", "yelpzip", "movietweetings")
)
shown = table4.query("metric in ['OR@5', 'RCCP']")

# %%
page.figure(
    plots.readings,
    shown,
    by="metric",
    label="MERM minus the best rival",
    height=4.6,
    data=page.RECORDED,
    caption="MERM's lead under eight readings.",
    alt="Two panels of estimates, nearly all at or below zero.",
)
page.say(f"""Across all five metrics, MERM is clearly ahead in {(table4["low"] > 0).sum()} of {len(table4)} cases and clearly behind in {(table4["high"] < 0).sum()}.
A start near zero narrows the gap on OR@5, and giving up the titles closes it on RCCP.""")

# %% [markdown]
# ## Limits
#
# - One change at a time misses readings that matter only together.
# - No reading can give us the paper's data. Its Amazon set has many times more products, and more
#   reviews for each user, which is what a model with 200 numbers a user needs.
#
# ## Takeaways
#
# - That early reviewers rate higher depends on cutting stages by rank or by a bell curve.
# - The lifetime test is no neutral filter: it changes which products the findings are about.
# - MERM's loss does not come from any one of our readings.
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
# **2.** Which reading moves the rating gap furthest from our default, averaged over the logs?

# %% tags=["solution"]
gaps = effect["early_rating"].unstack()
print(gaps.sub(gaps["our defaults"], axis=0).abs().mean().idxmax())
