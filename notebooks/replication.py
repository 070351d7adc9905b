# %% [markdown]
# # Does it replicate?
#
# **Which of the two papers' claims survive on data that their authors never saw?** This page gives the
# logs, the rule that turns an estimate into a verdict, a check of that rule, and the numbers behind the
# scorecard on the opening page.

# %%
import pandas as pd

from earlyrev.replication import PAPERS, claim_list, judge
from earlyrev.report import details, page
from earlyrev.results import LOGS, manifest, recorded, scorecard

# %% [markdown]
# ## The logs
#
# The papers' own data was not available to us. We have neither Blippr nor the Yelp Challenge
# data, and our two Amazon logs are small parts of the 142.8 million reviews that Bai et al. start from.
# A claim that fails here may still be true there.

# %%
sizes = pd.DataFrame(
    {log: manifest("reviewers", log)["studies"][0]["log"] for log in LOGS}
).T.infer_objects()

# %%
page.table(sizes.rename_axis("log"), data=page.RECORDED, caption="The five logs, as read.")

# %% [markdown]
# | Log | Published by | Has | Bear in mind |
# |---|---|---|---|
# | amazon-music | {cite:t}`mcauley2015,he2016` | titles up to 2006, categories; votes and text for a tenth | A 5-core: light users are already gone. |
# | amazon-instruments | the same | votes, text | A small 5-core. |
# | ciao | {cite:t}`tang2012` | categories | Too sparse for weeks; we use 28-day slots. |
# | yelpzip | {cite:t}`rayana2015` | Yelp's filter labels | No titles, categories or votes. |
# | movietweetings | {cite:t}`dooms2013` | titles, genres | The nearest to Blippr, and only eight months long. |
#
# Most may not be passed on, so the project holds only aggregates of them. `make results` writes those
# from the raw files ({doc}`../results`).
#
# ## The rule
#
# Each claim becomes an estimate that should be above zero, with an interval from resampling products,
# users or blocks of weeks. The claim **holds** if the interval lies above zero, **does not hold** if it
# lies below, and is otherwise **inconclusive**.
#
# With thirty claims to a log, a few would pass by luck. So intervals are widened by Holm's method: the
# strongest of $m$ claims is tested at the level $0.05/m$, the next at $0.05/(m-1)$, and so on until one is
# undecided. Take three claims, each with a standard error of 1.

# %%
three = pd.DataFrame({"claim": ["strong", "reversed", "weak"], "value": [3.0, -2.3, 1.5]})
worked = judge(three.assign(error=1.0, freedom=float("inf"), parts=1, note=""))

# %%
page.table(
    worked.drop(columns="note"),
    data=page.BY_HAND,
    digits=2,
    caption="Holm's steps: the half-widths are 2.39, 2.24 and 1.96.",
)

# %% [markdown]
# Some claims have several parts, as "MERM beats every baseline" has. Such a claim is judged by its
# weakest part. All parts must pass for it to hold, while any one can refute it, so a refutation has to
# clear a level that is divided among the parts. "Best" and "symmetric" come with a margin that is fixed
# in the code.
#
# ## Does the rule work?
#
# On simulated marketplaces we know the answer. We plant one effect at a time and count how often the
# rule finds it; then we plant nothing and count how often it says "holds" all the same. Here each claim
# is judged alone, with no help from Holm, so it may do that 2.5% of the time.

# %%
runs = pd.concat(
    [recorded(part, "error_rates", ("simulated",)) for part in ("reviewers", "ranks")]
).merge(claim_list())
null, planted = (part.set_index("text") for _, part in runs.groupby(runs["planted"] != "nothing"))
check = pd.DataFrame(
    {
        "planted": planted["planted"],
        "found": planted["holds"],
        "falsely found": null["holds"],
        "runs without": null["runs"],
    }
)

# %%
page.table(
    check.loc[planted.index].rename_axis("claim"),
    data="Simulated marketplaces, recorded results",
    caption="The share of runs in which each claim is said to hold, with its effect and with none.",
)
page.say(f"""With its effect planted, a claim is found in {planted["holds"].mean():.0%} of runs on average and at least {planted["holds"].min():.0%}. With nothing planted it is
found in {null["holds"].mean():.1%} on average and at most {null["holds"].max():.1%}.""")

# %% [markdown]
# ## Every verdict
#
# The file `data/results/claims.csv` holds these rows, and the reason wherever a claim cannot be tested.
# Bai et al.'s learned methods are tuned on their training folds. Li et al.'s claims are judged at that
# paper's size, on the 75 most rated products.

# %%
for paper, claims in PAPERS.items():
    page.table(
        details(scorecard(), [claim.name for claim in claims]),
        data=page.RECORDED,
        caption=f"{paper}: the effect, with its interval after Holm's correction.",
    )

# %%
page.table(
    claim_list()[["text", "measured"]].rename(columns={"text": "claim"}),
    data="None; these are definitions",
    caption="What each effect measures.",
)

# %% [markdown]
# ## Limits
#
# - Inconclusive is not false. On the small logs it mostly means that there is too little data.
# - The intervals cover the luck of which products and weeks we have. They do not cover the luck of
#   training, or of which logs happen to be public.
#
# ## Takeaways
#
# - One rule, written in code, judges every claim on every log.
# - A verdict is only as good as the reading behind it: see {doc}`bai_7_readings` and {doc}`li_5_readings`.
#
# ## Exercises
#
# **1.** Add seven claims with no effect to the three above. Which verdicts change?

# %% tags=["solution"]
ten = pd.concat([three, pd.DataFrame({"claim": list("abcdefg"), "value": 0.1})], ignore_index=True)
for row in (
    judge(ten.assign(error=1.0, freedom=float("inf"), parts=1, note="")).head(3).itertuples()
):
    print(f"{row.claim}: {row.verdict}")

# %% [markdown]
# **2.** On which log could the most claims be decided, one way or the other?

# %% tags=["solution"]
decided = scorecard().query("verdict in ['holds', 'does not hold']")["log"].value_counts()
print(f"{decided.idxmax()}, with {decided.max()}")
