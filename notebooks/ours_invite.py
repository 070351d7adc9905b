# %% [markdown]
# # Whom should a seller invite?
#
# ```{note}
# This chapter is our own extension. Nothing in it is claimed by {cite:t}`bai2018`.
# ```
#
# The paper ends at a table. A seller has a product that launches tomorrow, a few thousand past
# customers and a hundred free samples. **Who should get them?** You will score that decision honestly,
# meet Scout, our model for it, and see where its gain comes from.

# %%
import numpy as np
import pandas as pd

from earlyrev import invite, simulate
from earlyrev.ours import LaunchSettings, LaunchStudy
from earlyrev.report import page, plots, with_intervals
from earlyrev.results import benchmark, recorded
from earlyrev.reviewers import BASELINES

# %% [markdown]
# ## The answer in three lines
#
# On your own reviews, replace `simulate()` with `read_log("reviews.csv")`. The command is
# `earlyrev invite reviews.csv --title "Golden Kettle" --category Kitchen`.

# %%
log = simulate(12_000, users=1200, products=400, text=False)
invited = invite(log, title="Golden Kettle", category="Kitchen", k=5)

# %%
page.table(
    invited[["rank", "user", "reason"]],
    data=log,
    caption="The first five users to invite. The reasons are facts from the log, and the same whichever model chose.",
)

# %% [markdown]
# ## Why recent beats many
#
# A veteran wrote ten reviews two years ago. A newcomer wrote two this month. NR invites the veteran.
# Let each review fade instead, with a half-life of $h$ days:
#
# $$ c_h(u) = \sum_{\text{reviews by } u} 2^{-\text{age}/h}. $$ (eq-decay)

# %%
ages = {"veteran": np.full(10, 720), "newcomer": np.array([0, 20])}
for user, age in ages.items():
    print(
        f"{user}: {len(age)} reviews, worth {(2 ** (-age / 80)).sum():.2f} with a half-life of 80 days"
    )

# %% [markdown]
# **Scout** keeps such counts at five half-lives, from five days to for ever, for seven kinds of past
# activity: all reviews, active days, early reviews, reviews near the front of a product's queue, all and
# front-of-queue reviews in the new product's category, and reviews of products with a like title. It asks which
# user, out of all of them, will be among the product's first reviewers:
#
# $$ \Pr(u \mid p) = \frac{e^{S(p, u)}}{\sum_{u'} e^{S(p, u')}}. $$ (eq-choice)
#
# A past product counts in full under its main category, and by $1/n$ under any other of its $n$ labels.
# $S$ is a weighted sum of the counts' logarithms, with a correction from forty small boosted trees. The
# weights come from replaying the log's own past launches, each as it looked *before* its first review.
# Unlike MERM, Scout therefore learns from the users who stayed away.
#
# ## A fair test
#
# The paper's folds train on the future, and choose among candidates of whom one in six is sure to write.
# Our **launch protocol** cuts the log at eight dates, from the day that 60% of its reviews had been written
# to the day that 95% had. At each cut a model learns from the past alone, and ranks every known user for each
# product that is launched before the next cut and goes on to get five reviews. **Recall@k** is the share of the
# product's early reviewers, among the known users, who are in the top $k$.

# %%
study = LaunchStudy(
    log, LaunchSettings(models=("random", "nr", "ner", "merm", "recent", "tfidf", "scout"))
)
live = study.scores.query("metric != 'Unknown'")
recall = live.query("metric == 'Recall@100'").set_index("method")["value"]

# %% tags=["learned"]
page.figure(
    plots.method_scores,
    live,
    by="metric",
    height=2.5,
    data=log,
    caption="The launch protocol, with 95% intervals.",
    alt="Two dot plots of seven methods, with Scout furthest to the right.",
)
page.say(f"""A hundred invitations reach {recall["scout"]:.0%} of the early reviewers with Scout, {recall["ner"]:.0%} with NER and {recall["merm"]:.0%} with MERM.
*Recent activity* and the *TF-IDF profile* of a user's titles and categories are two baselines that the paper lacks.""")

# %% [markdown]
# ## On real logs
#
# We developed Scout on the first 60% of each log but steam, with one set of defaults for all. Every cut
# below lies after that. amazon-music ends in 2006, where its titles do.

# %%
real = recorded("invite", "launch_scores")
at_100 = real.query("metric == 'Recall@100'")
value = at_100.pivot_table("value", "log", "method", sort=False)
best_of_paper = value[[*BASELINES, "merm"]].max(axis=1)
times = value["scout"] / best_of_paper
AIMED = ["amazon-music", "ciao"]

# %%
page.figure(
    plots.method_scores,
    at_100.query("method != 'seen'"),
    by="log",
    columns=3,
    height=3.2,
    data=page.RECORDED,
    caption="Recall@100 under the launch protocol, with 95% intervals.",
    alt="Seven dot plots of thirteen methods. Scout is far ahead on amazon-music and ciao, and among the best on the others.",
)
unknown = real.query("metric == 'Unknown'").groupby("log")["value"].first()
page.say(f"""Scout reaches from {value["scout"].min():.0%} on {value["scout"].idxmin()} to {value["scout"].max():.0%} on {value["scout"].idxmax()}. That is {times.min():.1f} to
{times.max():.1f} times the best of the paper's nine methods. On amazon-music and ciao we had aimed at 2.5, and fell short on {page.listing(times[AIMED].loc[lambda t: t < 2.5].index)}. By log, {unknown.min():.0%} to {unknown.max():.0%} of early reviewers had written nothing
before the cut. No model can invite those.""")
pairwise = value[["bt", "bc", "ts", "svmcomp", "merm"]].lt(value["random"], axis=0)
page.say(f"""The five methods that learn from pairs fall below Random in {pairwise.sum().sum()} of {pairwise.size} cases. They know who came first among a product's
reviewers, and nothing of who still writes.""")

# %%
leads = recorded("invite", "launch_leads").query("metric == 'Recall@100' and method != 'seen'")
closest = leads.loc[leads.groupby("log", sort=False)["value"].idxmin()]
lightfm = benchmark("lightfm").query("metric == 'Recall@100'")

# %%
page.table(
    with_intervals(closest, ["log", "method"]),
    data=page.RECORDED,
    caption="Scout minus its closest rival on each log, paired by product.",
)
behind = closest.loc[closest["high"] < 0, "log"]
page.say(f"""Scout is clearly ahead of every rival on {page.listing(closest.loc[closest["low"] > 0, "log"])}, and clearly behind one on
{page.listing(behind) if len(behind) else "no log"}.""")
page.table(
    with_intervals(lightfm.drop(columns="p"), "method", "log"),
    data=page.RECORDED,
    caption="Recall@100 of LightFM (WARP loss, title and category features) beside Scout, from `make bench`.",
)
lead = lightfm.query("method == 'scout'").set_index("log")["gain"]
page.say(f"""LightFM knows nothing of time, so we also trained it on the latest reviews alone. Scout minus the best of the three is
{lead["amazon-music"]:.2f} on amazon-music and {lead["ciao"]:.2f} on ciao.""")

# %% [markdown]
# ### Where the gain comes from

# %%
steps = recorded("invite", "ablation", tuple(AIMED)).query("metric == 'Recall@100'")
gain = steps.pivot_table("value", "step", "log", sort=False).diff()

# %%
page.figure(
    plots.method_scores,
    steps.rename(columns={"step": "method"}),
    by="log",
    height=2.4,
    data=page.RECORDED,
    caption="Scout, built up one piece at a time.",
    alt="Two dot plots in which recall climbs most at the steps that add timing and category.",
)
page.say(f"""Timing adds {gain.loc["with timing", "amazon-music"]:.2f} on amazon-music and {gain.loc["with timing", "ciao"]:.2f} on ciao, and the category
{gain.loc["with category", "amazon-music"]:.2f} and {gain.loc["with category", "ciao"]:.2f}. Past earliness, the paper's subject, adds {gain.loc["with earliness", "amazon-music"]:z.2f} and
{gain.loc["with earliness", "ciao"]:z.2f}. The title adds {gain.loc["with title", "amazon-music"]:z.2f}: an album's name seldom names its artist. We also tried spreading a category's appeal through
users who review the same products, and gained nothing.""")

# %% [markdown]
# ### On the paper's own protocol
#
# Here Scout is told each test product's launch day, and reads only reviews from before it. Its weights are
# learnt from the training folds. All methods run at their default settings.

# %%
whole = recorded("invite", "paper_whole_scores").assign(log="amazon-music to 2014")
paper = pd.concat([recorded("invite", "paper_scores"), whole]).query("metric == 'OR@5'")
overlap = paper.pivot_table("value", "log", "method", sort=False)
over_merm, over_baselines = (
    overlap["scout"] / overlap["merm"],
    overlap["scout"] / overlap[list(BASELINES)].max(axis=1),
)

# %%
page.table(
    with_intervals(
        paper.drop(columns="p").query(
            "method in ['nr', 'ner', 'merm', 'recent', 'tfidf', 'scout']"
        ),
        "method",
        "log",
    ),
    data=page.RECORDED,
    caption="OR@5 in the paper's five folds.",
)
page.table(
    pd.DataFrame({"times MERM": over_merm, "times the best baseline": over_baselines}),
    data=page.RECORDED,
    digits=2,
    caption="Scout's OR@5 over that of the paper's methods.",
)
strongest = overlap.drop(columns="scout").max(axis=1)
page.say(f"""Scout has the highest OR@5 on {(overlap["scout"] > strongest).sum()} of these {len(overlap)} sets. On amazon-toys, whose titles say much, the TF-IDF profile scores
{overlap.loc["amazon-toys", "tfidf"]:.2f} to Scout's {overlap.loc["amazon-toys", "scout"]:.2f}.""")
aimed = [*AIMED, "amazon-music to 2014"]
page.say(f"""On amazon-music and ciao we had aimed at twice MERM, and fell short on {page.listing(over_merm[aimed].loc[lambda t: t < 2].index)}.
We had also aimed at 1.5 times the best baseline, and fell short on {page.listing(over_baselines[aimed].loc[lambda t: t < 1.5].index)}.""")

# %% [markdown]
# ## Limits
#
# - Scout predicts who *will* review early without being asked. Whom an invitation would *persuade* is another
#   question, which only an experiment can answer.
# - It does not remove spammers, who are often early.
# - The Amazon logs are 5-cores, in which a user with few reviews so far is sure to write more. A model can
#   profit from that, and a live shop will not oblige.
# - The paper's protocol has no early and late part, so its figures include products that we developed on.
#
# ## Takeaways
#
# - Who is active now, in this category, matters far more than who was early once.
# - Train against the users who stayed away, and test from a cut in time.
# - Many early reviewers are newcomers, and beyond any list.
#
# ## Exercises
#
# **1.** From which half-life on does the veteran outrank the newcomer?

# %% tags=["solution"]
ahead = (
    h
    for h in range(1, 2000)
    if (2 ** (-ages["veteran"] / h)).sum() > (2 ** (-ages["newcomer"] / h)).sum()
)
print(next(ahead), "days")

# %% [markdown]
# **2.** Invite twenty users each for a game and for a garden tool, in one fit. What share do the lists have in common?

# %% tags=["solution", "learned"]
new = pd.DataFrame({"product": ["game", "tool"], "category": ["Games", "Garden"]})
shared = invite(log, new=new)["user"].duplicated().sum()
print("Less than half." if shared < 10 else "Half or more: the busiest users are on both.")
