# %% [markdown]
# # Does it replicate?
#
# **Which of the two papers' claims survive on data that their authors never saw?** This page gives the
# verdicts, and then the logs, the rule and a check of that rule.
#
# A claim *replicates* if it holds on two logs or more and fails on at most one. *To the letter* is the verdict under the paper's own filters, where
# our *wide* scope keeps more data. A *reading* is one way to fill a gap in a paper. The baselines are explained in {doc}`bai_5_baselines`
# and {doc}`li_4_backtest`, and OR, Hit and RCCP in {doc}`bai_6_evaluation`.

# %% tags=["prose"]
import pandas as pd

from earlyrev.replication import PAPERS, UNCLEAR, claim_list, verdict
from earlyrev.report import described, details, page, plots
from earlyrev.results import LOGS, cells, conclusions, manifest, recorded, scorecard

claims, tested = described(conclusions()), scorecard().dropna(subset="estimate")
count = claims["verdict"].value_counts()
page.say(f"""Of {len(claims)} claims, {count.get("replicates", 0)} replicate, {count.get("does not replicate", 0)} do not, {count.get("depends on the site", 0)} depend on the site and
{count.get("open", 0)} are open. Another scope or reading turns {claims["fragile"].sum()} of those verdicts, which makes them *fragile*. They rest on {len(tested)} tests of a claim on a log, of which
{(tested["verdict"] == UNCLEAR).mean():.0%} are inconclusive.""")
for paper, own in claims.groupby("paper", sort=False):
    shown = {
        "text": "claim",
        "verdict": "verdict",
        "to_the_letter": "to the letter",
        "turned_by": "what changes the verdict",
    }
    page.table(
        own[list(shown)].replace(": ", " → ", regex=True).rename(columns=shown),
        data=page.RECORDED,
        caption=f"{paper}: the overall verdicts.",
    )

# %% tags=["prose"]
MAIN = [
    "early_rating",
    "rating_popularity",
    "merm_best_OR@5",
    "merm_best_RCCP",
    "ar_beats_lazy",
    "affrank_best",
]
usual = cells().query("scope == 'wide' and reading == 'our readings'").dropna(subset="estimate")
pooled = conclusions().dropna(subset="estimate").assign(log="summary")
page.figure(
    plots.forest,
    described(pd.concat([usual, pooled])).query("claim in @MAIN"),
    by="text",
    columns=2,
    height=2.2,
    data=page.RECORDED,
    caption="Six claims, with 95% intervals. A dot holds, a cross does not, and a ring is inconclusive. The diamond is a random-effects summary with Hartung and Knapp's interval, and decides nothing.",
    alt="Six forest plots. Early ratings are higher on nearly every log. The leads of MERM and AffRank lie mostly below zero.",
)

# %% [markdown]
# ## The logs
#
# The papers' own data was not available to us. We have neither that of Blippr, Li et al.'s site, nor Bai et al.'s Yelp Challenge
# data, and our three Amazon logs are small parts of the 142.8 million reviews that Bai et al. start from.
# A claim that fails here may still be true there.

# %% tags=["prose"]
sizes = pd.DataFrame(
    {log: manifest("reviewers", log)["studies"][0]["log"] for log in LOGS}
).T.infer_objects()
years = sizes.pop("first").str[:4] + "-" + sizes.pop("last").str[2:4]
page.table(
    sizes.assign(years=years).rename_axis("log"),
    data=page.RECORDED,
    caption="The seven logs, as read.",
)

# %% [markdown]
# - **amazon-music**, **amazon-toys** and **amazon-instruments** {cite:p}`mcauley2015,he2016` are 5-cores: only users and products with five
#   reviews are in them. Toys has titles and categories, and instruments has votes and text. Music has categories, titles up to 2006, and votes and text for a tenth.
# - **ciao** {cite:p}`tang2012` has categories, and is too sparse for weekly charts.
# - **yelpzip** {cite:p}`rayana2015` has the labels of Yelp's filter, and no titles, categories or votes.
# - **movietweetings** {cite:p}`dooms2013` has titles and genres. It is the nearest to Blippr, and only eight months long.
# - **steam** (Valve's reviews, as collected by woctezuma) has counts of votes, lengths, titles and genres. A rating is 0 or 1. Its games were
#   chosen in hindsight, and are mostly small and well rated.
#
# Most may not be passed on, so the project holds only aggregates of them ({doc}`../results`).
#
# Every claim is judged in two **scopes**. *To the letter* uses the paper's own filters and sizes, which leave little of
# our logs. *Wide* keeps as much as the claim allows, and gives the verdict. The decisions pages for
# {doc}`Bai et al. <../decisions_bai>` and {doc}`Li et al. <../decisions_li>` define both.
#
# ## The rule
#
# On one log, a claim is an estimate that should be above zero, with a plain 95% interval from resampling products, users or runs
# of slots. Each claim has a **margin**, the smallest effect that would matter. A claim with several parts, such as "MERM beats every
# baseline", is judged by its weakest.
#
# | The interval | Verdict |
# |---|---|
# | lies above zero | holds; *smaller than published* if it also lies below the paper's effect |
# | lies below zero | does not hold: *reversed* |
# | includes zero, and lies below the margin | does not hold: *negligible* |
# | includes zero and the margin | inconclusive |

# %%
for low, high in ((0.01, 0.03), (-0.02, 0.04), (-0.02, 0.09)):
    print(f"[{low}, {high}]:", verdict(low, high, margin=0.05, published=0.1))

# %% [markdown]
# A claim **replicates** if it holds on two logs or more and fails on at most one, and **does not replicate** if the reverse is true.
# With two or more of each it **depends on the site**, and otherwise it is **open**. It is **fragile** if the other scope, or one change of reading, turns it to another of the first three;
# being left open does not count. Each claim is the paper's own hypothesis and needs two logs, so we make no correction for their number.
#
# This rule and its margins came after our first results on five of the logs, and after rough trials on all seven. They were fixed before
# the record on this page was computed, but they are no preregistration.
#
# ## Does the rule work?
#
# On simulated marketplaces we know the answer. For each kind of claim we plant a strong effect, a faint one, and none.
# A blank means that we found no such marketplace. Here and there one claim stands for its family, such as NER against NR for the baselines.

# %% tags=["prose"]
runs = described(
    pd.concat(recorded(part, "error_rates", "simulated") for part in ("reviewers", "ranks"))
)
runs["margins"] = runs["effect"] / runs["margin"]
absent, strong, faint = (
    runs[runs["world"] == world].set_index("text") for world in ("absent", "strong", "faint")
)
check = {
    "absent: holds": absent["holds"],
    "strong: holds": strong["holds"],
    "faint effect ÷ margin": faint["margins"],
    "faint: holds": faint["holds"],
    "faint: negligible": faint["negligible"],
}
page.table(
    pd.DataFrame(check).loc[runs["text"].unique()].rename_axis("claim"),
    data="Simulated marketplaces, recorded results",
    digits=2,
    caption=f"The share of runs with each verdict, and the faint effect's mean size. There are {absent['runs'].min()} or more runs without an effect, and {strong['runs'].min()} or more with each.",
)
real = runs.query("world != 'absent' and margins >= 1")
page.say(f"""A strong effect is found in {strong["holds"].mean():.0%} of runs on average, and in at least {strong["holds"].min():.0%}. An absent one is found in {absent["holds"].mean():.1%} on average and
at most {absent["holds"].max():.0%}, where the interval promises 2.5%: trust "{absent["holds"].idxmax()}" the least. An effect that is at least its margin is called negligible in {real["negligible"].mean():.1%} of runs, and at most {real["negligible"].max():.0%}.""")

# %% [markdown]
# ## Every cell
#
# `data/results/claims.csv` holds these rows, and the reason wherever a claim cannot be tested. Learned methods are tuned throughout,
# the papers' own and their rivals alike.

# %% tags=["prose"]
for paper, own in PAPERS.items():
    page.table(
        details(claim.name for claim in own),
        data=page.RECORDED,
        caption=f"{paper}: the effect in the wide scope, and the verdict in both.",
    )
margins = claim_list().assign(margin=lambda t: t["margin"].map("{:.2g}".format) + ": " + t["why"])
page.table(
    margins[["text", "measured", "margin"]].rename(columns={"text": "claim"}),
    data="None; these are definitions",
    caption="What each effect measures, and its margin.",
)

# %% [markdown]
# ## Limits
#
# - "Does not hold" covers both a reversed effect and one too small to matter. Inconclusive is not false.
# - The weakest of many parts is likely to be one that had bad luck, so a claim with many parts fails a little too readily.
# - A small set can pass the control Seen for lack of power. To the letter, movietweetings and yelpzip do so, with under a hundred products
#   and little more than one review a user.
# - The intervals cover the luck of which products and weeks we have. They do not cover the luck of
#   training, or of which logs happen to be public. Three of the seven are from Amazon.
#
# ## Takeaways
#
# - One rule, written in code, gives every verdict in this book.
# - A verdict is only as good as the reading behind it: see {doc}`bai_7_readings` and {doc}`li_5_readings`.
#
# ## Exercises
#
# **1.** How many of the tested cells would be inconclusive if we had no margins?

# %% tags=["solution"]
print(((tested["low"] <= 0) & (tested["high"] >= 0)).sum(), "of", len(tested))

# %% [markdown]
# **2.** On which log could the most claims be decided, one way or the other?

# %% tags=["solution"]
decided = tested.query("verdict != @UNCLEAR")["log"].value_counts()
print(f"{decided.idxmax()}, with {decided.max()}")
