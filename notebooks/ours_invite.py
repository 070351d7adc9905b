# %% [markdown]
# # Whom should a seller invite?
#
# ```{note}
# This chapter is our own extension. Nothing in it is claimed by {cite:t}`bai2018`.
# ```
#
# The paper ends at a table. A seller has a product that launches tomorrow, a few thousand past
# customers and a hundred free samples. **Who should get them, and who next, once the first reviews are in?**
# You will score both decisions honestly, meet Scout, our model for them, and see what a list can yield.

# %%
import numpy as np
import pandas as pd

from earlyrev import simulate
from earlyrev.ours import Inviter, LaunchSettings, LaunchStudy
from earlyrev.report import interval, over_logs, page, plots, strongest, with_intervals
from earlyrev.results import benchmark, recorded
from earlyrev.reviewers import BASELINES

# %% [markdown]
# ## The answer in three lines
#
# On your own reviews, replace `simulate()` with `read_log("reviews.csv")`. The command is
# `earlyrev invite reviews.csv --title "Golden Kettle" --category Kitchen`.

# %%
log = simulate(12_000, users=1200, products=400, text=False)
inviter = Inviter(log)
invited = inviter.invite(title="Golden Kettle", category="Kitchen", k=5)

# %% tags=["learned"]
page.table(
    invited[["rank", "user", "reason"]],
    data=log,
    caption="The first five users to invite. After each one's activity come the facts that raised the score, the weightiest first.",
)

# %% [markdown]
# ## How Scout works
#
# A veteran wrote ten reviews two years ago. A newcomer wrote two this month. NR, the paper's count of reviews, invites the veteran.
# Let each review fade instead, with a half-life of $h$ days:
#
# $$ c_h(u) = \sum_{\text{reviews by } u} w \, 2^{-\text{age}/h}. $$ (eq-decay)

# %%
ages = {"veteran": np.full(10, 720), "newcomer": np.array([0, 20])}
for user, age in ages.items():
    print(
        f"{user}: {len(age)} reviews, worth {(2 ** (-age / 80)).sum():.2f} with a half-life of 80 days"
    )

# %% [markdown]
# **Scout** keeps such counts at five half-lives, from five days to for ever, and for six choices of the weight $w$:
#
# | Count | A review's weight |
# |---|---|
# | reviews | 1 |
# | active days | 1 for the user's first review of a day |
# | earliness | 1 over its place among the product's reviews |
# | category | 1 in the new product's main category, or $1/n$ if that is another of the old product's $n$ labels |
# | labels | how many rare genres or path levels the two products share |
# | title | how many rare words they share; a brand is one more word |
#
# It asks which user, out of all of them, will be among the product's first reviewers:
#
# $$ \Pr(u \mid p) = \frac{e^{S(p, u)}}{\sum_{u'} e^{S(p, u')}}. $$ (eq-choice)
#
# $S$ is a weighted sum of the counts' logarithms, and forty small boosted trees correct it for the best 3,000 users. The
# weights come from replaying the log's own past launches, each as it looked *before* its first review, beside users who
# might well have written: the busiest, the latest, and the reviewers of like products.
# Unlike MERM, Scout therefore learns from the users who stayed away.
#
# ## A fair test
#
# The paper's folds train on the future, and choose among candidates of whom one in six is sure to write.
# Our **launch protocol** cuts the log at eight dates, from the day that 60% of its reviews had been written
# to the day that 95% had. At each cut a model learns from the past alone, and ranks every known user for each
# product that is launched before the next cut and goes on to get five reviews. **Recall@k** is the share of the
# product's early reviewers, among the known users, who are in the top $k$; a product with none is left out. Products of one cut share a
# model and a season, so the intervals resample cuts. An interval for a mean over logs covers the noise in those logs, and says nothing of other sites.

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
*Recent activity* and the *TF-IDF profile* of a user's titles and labels are two baselines that the paper lacks.""")

# %% [markdown]
# ## At launch, on seven real logs
#
# Scout has one set of defaults for all logs, chosen on the first 60% of each (`development(log)`). Its rivals are recent activity, the
# TF-IDF profile with fading reviews, and LightFM, an established recommender. They see the same titles, brands and labels,
# and each runs both untuned and tuned for each log on that same first part. The strongest is then picked in hindsight.
# LightFM has 32 components and at most 25 epochs, so a larger one might do better. Every cut lies after the first 60%, but we knew an earlier Scout's scores on these cuts.
# amazon-music ends in 2006, where its titles do.

# %% tags=["prose"]
at_launch, in_wave = benchmark("launch"), benchmark("wave")
NAMES = {"tfidf": "TF-IDF profile", "recent": "Recent activity", "neighbours": "Item neighbours"}


def against(rows):
    return pd.DataFrame(
        {
            "log": rows["log"],
            "products": rows["products"],
            "Scout": rows["value"] + rows["lead"],
            "strongest rival": rows["method"].replace(NAMES, regex=True),
            "its recall": rows["value"],
            "ratio": rows["ratio"].map("{:.2f}".format),
            "Scout's lead": [
                interval(*row) for row in rows[["lead", "lead_low", "lead_high"]].to_numpy()
            ],
        }
    )


def standing(rows):
    ahead, behind = (
        rows.loc[sure, "log"] for sure in (rows["lead_low"] > 0, rows["lead_high"] < 0)
    )
    lower = rows.loc[rows["lead"] < 0, "log"]
    return f"""It is clearly ahead on {page.listing(ahead)}, and clearly behind on {page.listing(behind)}.
    {f"Its recall is the lower one on {page.listing(lower)}." if len(lower) else "Its recall is the higher one on every log."}"""


def aim(value, target):
    return f"We aimed at {target}, and {'reached' if value >= target else 'missed'} it."


# %%
best = strongest(at_launch)
page.table(
    against(best),
    data=page.RECORDED,
    caption="Recall@100 at launch: Scout, and each log's strongest rival.",
)
ratio, thinnest = over_logs(best, "ratio"), best.loc[best["products"].idxmin()]
page.say(f"""As a geometric mean over the logs, Scout has {interval(*ratio, digits=2)} times the strongest rival's recall.
{aim(ratio[0], 1.3)} {standing(best)} Without {thinnest["log"]}, which has only {thinnest["products"]} products, the mean is
{over_logs(best.drop(thinnest.name), "ratio")[0]:.2f}.""")

# %%
at_100 = recorded("invite", "launch_scores").query(
    "metric == 'Recall@100' and method not in ['seen', 'tfidf', 'recent']"
)
page.figure(
    plots.method_scores,
    at_100,
    by="log",
    columns=3,
    height=3,
    data=page.RECORDED,
    caption="Recall@100 of the paper's methods at their defaults, with 95% intervals. Where a cut has over a million pairs, those that learn from pairs get a seeded sample of its launches.",
    alt="Seven dot plots of eleven methods. The paper's counts come after Scout, and its learned methods lie near zero.",
)
value = at_100.pivot_table("value", "log", "method", sort=False)
pairwise = value[["bt", "bc", "ts", "svmcomp", "merm"]].lt(value["random"], axis=0)
page.say(f"""The five methods that learn from pairs fall below Random in {pairwise.sum().sum()} of {pairwise.size} cases. They know who came first among a product's
reviewers, and nothing of who still writes.""")

# %% [markdown]
# ### What a list yields
#
# A recall is a share of few people. `earlyrev invite` prints these figures from your own log, and `inviter.expect()` returns them.

# %%
yields = recorded("invite", "yields")
hundred = yields.query("k == 100").set_index("log")
page.table(
    yields.pivot_table("found", "log", "k", sort=False)
    .add_prefix("in the first ")
    .join(
        hundred[["nobody", "newcomers"]]
        .map("{:.0%}".format)
        .rename(columns={"nobody": "launches with none in 100"})
    ),
    data=page.RECORDED,
    digits=2,
    caption="Early reviewers on Scout's list, on average for a product that gets five reviews. Newcomers are the early reviewers who had written nothing by the cut.",
)
page.say(
    f"""A hundred invitations hold from {hundred["found"].min():.1f} early reviewers on {hundred["found"].idxmin()} to {hundred["found"].max():.1f} on {hundred["found"].idxmax()}."""
)

# %% [markdown]
# ### Where the gain comes from

# %%
steps = recorded("invite", "ablation").query("metric == 'Recall@100'")
built = steps.pivot_table("value", "step", "log", sort=False)
times = np.exp(np.log(built).diff().mean(axis=1))
page.table(
    built.assign(**{"times the row above": times}),
    data=page.RECORDED,
    caption="Recall@100 as Scout is built up. The last column is a geometric mean. amazon-instruments and yelpzip describe no product, and ciao only by one category.",
)
page.say(f"""The largest step is the one {times.idxmax()}, and the smallest the one {times.idxmin()}. The steps have no intervals here, and small ones may be noise.
On the development parts, a count of the paper's own early reviews, the time since a user's first and last review, and a category's share of the site added nothing, so Scout has none of them.""")

# %% [markdown]
# ## The second wave
#
# The first reviewers say who comes next. Perhaps they live near the restaurant, or collect the same toys. So for a product that has
# reviews, Scout fits a second model with two more counts. A *walk* goes from its reviewers to the other products that they
# reviewed, and a *far walk* on through those products' reviewers to theirs. Those who have written are left out.
# The command is `earlyrev invite reviews.csv --product ID`.

# %%
young = log.products["product"][log.count("product") == 3].iloc[0]
second = inviter.invite(product=young, k=3)

# %% tags=["learned"]
page.table(
    second[["rank", "user", "reason"]], data=log, caption="Whom to invite after three reviews."
)

# %% [markdown]
# The **wave protocol** has the same cuts and launches, of which more now have a known user to find. On the day after a product's third review, a model must find its
# next ten known reviewers. It learns at the cut, and then reads the log up to that day. The rivals, tuned as before, are recent
# activity, the TF-IDF profile, item-to-item neighbours, and the ALS of the library implicit. ALS keeps its product factors from the cut,
# and on the day folds in the product's reviewers and the authors of the latest thousand reviews. The profile's word weights
# come from the whole log, a small look ahead in its favour. ALS mostly chose the largest of its eight settings, so a larger model might do better.

# %%
best = strongest(in_wave)
page.table(
    against(best),
    data=page.RECORDED,
    caption="Recall@100 in the second wave: Scout, and each log's strongest rival.",
)
page.say(
    f"""Scout has {interval(*over_logs(best, "ratio"), digits=2)} times the strongest rival's recall. {standing(best)}"""
)
collaborative = in_wave[in_wave["method"].isin(["neighbours", "ALS"])]
page.say(
    f"""We aimed to be ahead of tuned neighbours and ALS on every log. Scout is ahead in {(collaborative["lead"] > 0).sum()} of those {len(collaborative)} comparisons, and beyond noise in {(collaborative["lead_low"] > 0).sum()}."""
)
blind = in_wave.query("method == 'scout at launch'")
ratio = over_logs(blind, "ratio")
page.say(f"""Against its own model for launches, given the same day's facts but not who wrote, it has {interval(*ratio, digits=2)} times the recall, from
{blind["ratio"].min():.2f} on {blind.loc[blind["ratio"].idxmin(), "log"]} to {blind["ratio"].max():.2f} on {blind.loc[blind["ratio"].idxmax(), "log"]}. Without that log it is
{over_logs(blind.drop(blind["ratio"].idxmax()), "ratio")[0]:.2f}. {aim(ratio[0], 2)}""")

# %% [markdown]
# ## On the paper's own protocol
#
# Here Scout is told each test product's launch day, and reads only reviews from before it. All methods run at their
# defaults, at which the TF-IDF profile also reads later reviews of other products. These folds have no early and late part, so they include products that we developed on.
# amazon-instruments is too thin for them. On yelpzip, which describes no product, the profile is a plain count of reviews.

# %%
paper = recorded("invite", "paper_scores").query("metric == 'OR@5'")
overlap = paper.pivot_table("value", "log", "method", sort=False)
leads = recorded("invite", "paper_leads").query("metric == 'OR@5'")
closest = leads.loc[leads.groupby("log", sort=False)["value"].idxmin()]
page.table(
    with_intervals(closest.assign(metric="Scout's lead"), ["log", "method"]).assign(
        **{
            "Scout": overlap["scout"].to_numpy(),
            "the paper's best": overlap[[*BASELINES, "merm"]].max(axis=1).to_numpy(),
        }
    ),
    data=page.RECORDED,
    caption="OR@5 in the paper's five folds, with its own filters, against each log's strongest other method.",
)
page.say(
    f"""Scout is clearly ahead on {page.listing(closest.loc[closest["low"] > 0, "log"])}, and clearly behind on {page.listing(closest.loc[closest["high"] < 0, "log"])}.
It scores below the paper's best method on {page.listing(overlap.index[overlap["scout"] < overlap[[*BASELINES, "merm"]].max(axis=1)])}."""
)

# %% [markdown]
# ## Limits
#
# - Scout predicts who *will* review early without being asked. Whom an invitation would *persuade* is another
#   question, which only an experiment can answer.
# - It does not remove spammers, who are often early.
# - The Amazon logs are 5-cores, in which a user with few reviews so far is sure to write more. A model can
#   profit from that, and a live shop will not oblige.
# - A product's title and labels are those of the download, which may be later than its launch.
#
# ## Takeaways
#
# - Being active now, coming early and knowing like products each help. No one of them is enough.
# - Train against the users who stayed away, and test from a cut in time.
# - A list of a hundred holds a few early reviewers at best. Many early reviewers are newcomers, whom no list can hold.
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
# **2.** Invite twenty users each for a game and for a garden tool. Is anybody on both lists? Then allow each user one invitation.

# %% tags=["solution", "learned"]
new = pd.DataFrame({"product": ["game", "tool"], "category": ["Games", "Garden"]})
for limit in (None, 1):
    twice = inviter.invite(new=new, max_per_user=limit)["user"].duplicated().any()
    print(f"max_per_user={limit}: {'somebody' if twice else 'nobody'} is on both.")
