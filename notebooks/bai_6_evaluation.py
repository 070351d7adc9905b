# %% [markdown]
# # Does MERM win?
#
# In Table 4 of {cite:t}`bai2018`, MERM is best on every metric and on both data sets. **What do those
# metrics measure, and what does it take to win on them?**
#
# This chapter covers Sections 6 to 8. You will score one ranking by hand, run the paper's
# cross-validation with paired tests, and repeat both sweeps of its Fig. 11.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

from earlyrev import Effects, simulate
from earlyrev.report import details, interval, logs_where, outcome, page, plots, with_intervals
from earlyrev.results import cells, published, recorded, scorecard
from earlyrev.reviewers import ReviewerSettings, ReviewerStudy, correct_pairs, hit, in_top, overlap

# %% [markdown]
# ## Three metrics by hand
#
# Four users reviewed a product on four successive days, and the first two were early. A fifth
# candidate never reviewed it. Some method has scored them all.

# %%
scores = np.array([9.0, 2.0, 7.0, 1.0, 8.0])
days, early = np.array([1, 2, 3, 4]), np.array([True, True, False, False])

# %% [markdown]
# The **overlap ratio** compares the method's top $k$, $\mathcal L^{(k)}$, with the first $k$ reviewers,
# $\mathcal G^{(k)}$ (Eq. 3). The **hit ratio** is the share of the $N_p^{(E)}$ early reviewers who are in the
# top $k$ (Eq. 4); those too quiet to be candidates count as missed. The **ratio of correct comparison pairs** looks at the order of the real reviewers (Eq. 5).
#
# $$ OR@k = \frac{|\mathcal L^{(k)} \cap \mathcal G^{(k)}|}{k}, \qquad Hit@k = \frac{\sum_{i=1}^{k} \mathbb I(p, u_i)}{N_p^{(E)}}, \qquad RCCP = \frac{\text{correct pairs}}{\text{test pairs}}. $$ (eq-metrics)
#
# The top three are users 1, 5 and 3. Two of them are among the first three reviewers, and one of the
# two early reviewers is there. Of the six pairs of reviewers, only user 2 against user 3 is wrong.

# %%
shortlist = in_top(scores, k=3)[:4]
correct, pairs = correct_pairs(scores[:4], days)
print(
    f"OR@3 {overlap(shortlist, days, 3):.2f}, Hit@3 {hit(shortlist, early):.2f}, RCCP {correct / pairs:.2f}"
)

# %% [markdown]
# Note that the fifth candidate cost a place in the top three and did RCCP no harm. OR and Hit ask
# *who reviews, and early*. RCCP asks only *who of the reviewers comes first*.
#
# ## The protocol

# %%
log = simulate(16_000, products=640, text=False)
study = ReviewerStudy(log)

# %%
page.table(
    study.evaluation_set,
    data=log,
    digits=0,
    caption="The evaluation set, as in the paper's Table 3. ANRU and ANRP are the average reviews a user and a product.",
)

# %% [markdown]
# Products are dealt into five folds, and each fold is predicted from the other four. A test product's
# candidates are its reviewers and five times as many *negatives*: users who reviewed something else
# in its category.
#
# We add two controls to the paper's nine methods. **Random** shows what chance earns. **Seen** scores
# a user 1 for having any training review; where its interval lies above Random's score, the
# negatives give the answer away, and the set cannot test a ranker.

# %%
table = study.scores
value = table.set_index(["method", "metric"])["value"]

# %% tags=["learned"]
page.figure(
    plots.method_scores,
    table.query("metric in ['OR@5', 'RCCP']"),
    by="metric",
    height=3.3,
    data=log,
    caption="Two metrics of Table 4, with 95% intervals. The dotted line is Random.",
    alt="Two dot plots of eleven methods. On OR@5 the counts of reviews do well; on RCCP the player ratings and MERM do.",
)
page.say(f"""The two panels tell different stories. On RCCP, MERM scores {value["merm", "RCCP"]:.2f} and NER {value["ner", "RCCP"]:.2f}.
On OR@5, MERM scores {value["merm", "OR@5"]:.2f} and NER {value["ner", "OR@5"]:.2f}, against Random's {value["random", "OR@5"]:.2f}.
NER knows who is busy, and busy users are likelier to be reviewers than negatives. MERM has never seen a negative.""")

# %% tags=["learned"]
page.table(
    with_intervals(table),
    data=log,
    caption="Table 4 in full. A star marks a gain over the best baseline with p < 0.01, paired by product.",
)
page.table(
    with_intervals(table.query("method == 'merm'"), value="gain"),
    data=log,
    caption="MERM minus the best of the eight baselines on each metric.",
)

# %% [markdown]
# ## More data, more dimensions
#
# Fig. 11(a) keeps the test folds and trains on a growing share of the other products.

# %%
by_share = study.training_sweep.query("metric in ['OR@5', 'RCCP'] and method != 'seen'")
merm = by_share.query("method == 'merm' and metric == 'RCCP'")["value"]

# %% tags=["learned"]
page.figure(
    plots.sweep,
    by_share,
    along="share",
    by="metric",
    height=3.4,
    data=log,
    caption="Scores against the amount of training data, as in the paper's Fig. 11(a). The band is MERM's 95% interval.",
    alt="Two line charts of ten methods. RCCP rises with more training data, most steeply for MERM; OR@5 hardly moves.",
)
page.say(
    f"MERM's RCCP goes from {merm.iloc[0]:.2f} with a fifth of the training products to {merm.iloc[-1]:.2f} with all of them."
)

# %% [markdown]
# Fig. 11(b) varies the length $2L$ of the vectors. The paper finds 200 best.

# %%
by_size = study.dimension_sweep.query("metric in ['OR@5', 'RCCP']")
merm = by_size.query("method == 'merm' and metric == 'RCCP'")["value"]

# %% tags=["learned"]
page.figure(
    plots.sweep,
    by_size,
    along="dimensions",
    by="metric",
    data=log,
    caption="Scores against the number of dimensions, with 95% intervals, as in the paper's Fig. 11(b).",
    alt="Two line charts in which MERM and Blade-Chest change little from 50 to 400 dimensions.",
)
page.say(f"""MERM's RCCP stays between {merm.min():.2f} and {merm.max():.2f}. The planted taste has only six dimensions,
one for each category, so any of these sizes has room for it.""")

# %% [markdown]
# ## Where the paper stands
#
# Section 7 places the work among three fields. Earlier searches for early adopters relied on a social
# network, which a shop does not have. Ratings from comparisons, the source of the baselines, ignore
# what the contest is about. Learnt representations of text supply that missing piece. Section 8 leaves
# the review text, the social network and a trial with real sellers for later.

# %% [markdown]
# ## On real logs
#
# The paper's sets have 14 and 18 reviews a user. To the letter, ours have far fewer, so the wide scope takes for
# each log the threshold that comes nearest, by sizes alone. amazon-music ends in 2006 here, where its titles do.
# MERM has titles on the two larger Amazon logs, movietweetings and steam; only categories on ciao; and neither on the rest.

# %%
sizes = pd.concat([published("bai_table3"), recorded("reviewers", "evaluation_set")]).dropna(
    subset="pairs"
)
sizes = sizes.astype(dict.fromkeys(["threshold", "products", "users"], "Int64"))
sizes["Seen - Random"] = [
    interval(*row) for row in sizes[["seen", "seen_low", "seen_high"]].to_numpy()
]
wide = sizes.query("scope == 'wide'").set_index("log")
usable = list(wide.index[wide["seen_low"] <= 0])
real = recorded("reviewers", "scores", usable)
beside = pd.concat(
    [published("bai_table4").assign(low=np.nan, high=np.nan), real.query("method != 'seen'")]
)
printed = 2 * scorecard().query("claim == 'merm_best_OR@5'")["margin"].iloc[0]
merm = real.query("method == 'merm'").set_index(["metric", "log"])

# %%
page.table(
    sizes[["log", "scope", "threshold", "products", "users", "ANRU", "ANRP", "Seen - Random"]],
    data=f"{page.RECORDED}, beside the paper's Table 3",
    digits=1,
    caption="The evaluation sets, with the control's gain in the mean of the five metrics.",
)
dense = wide.loc[usable].query("ANRU >= 13").index
page.say(f"""In the wide scope, {page.listing(dense)} have 13 or more reviews a user with Seen at chance. Seen beats Random on
{page.listing(wide.index[wide["seen_low"] > 0])}, so we give no verdict there.""")

# %%
page.figure(
    plots.method_scores,
    beside.query("metric == 'OR@5'"),
    by="log",
    columns=2,
    height=2.2,
    data=f"{page.RECORDED}, beside the paper's Table 4",
    caption="OR@5, with every learned method tuned on its training folds for the top-k metrics.",
    alt="Dot plots of OR@5 for each set. MERM is clearly first in the paper's two.",
)
first_five = merm.loc["OR@5"]
page.say(f"""In the paper MERM stands alone. Here its OR@5 minus the best baseline's runs from {first_five["gain"].min():+.3f} on {first_five["gain"].idxmin()} to
{first_five["gain"].max():+.3f} on {first_five["gain"].idxmax()}, where the paper has {printed:+.3f}. The claim {outcome("merm_best_OR@5")}.
On OR@10 it is clearly the best on {page.listing(logs_where("merm_best_OR@10", "holds"))}, by less than the paper prints.""")

# %%
page.figure(
    plots.method_scores,
    beside.query("metric == 'RCCP'"),
    by="log",
    columns=2,
    height=2.2,
    data=f"{page.RECORDED}, beside the paper's Table 4",
    caption="RCCP, with every learned method tuned on its training folds for RCCP.",
    alt="Dot plots of RCCP for each set. NR is the lowest of the nine methods in each.",
)
page.say(f"""On RCCP, NR is last and SVMComp is at or near the top of the baselines, as in the paper's Amazon table. That MERM leads them all
{outcome("merm_best_RCCP")}. That it beats TrueSkill and SVMComp, the paper's best baselines, on the mean of the five metrics {outcome("merm_beats_ts_svm")}.""")
behind = (
    cells().query("claim == 'merm_best_RCCP' and scope == 'wide'").set_index(["reading", "log"])
)
ours, shared = (
    behind.loc[name].dropna(subset="estimate") for name in ("our readings", "a shared component")
)
page.say(f"""Much of the gap in RCCP comes from our product vectors, which have little in common across categories. Give them one component in common, and the median gap
goes from {ours["estimate"].median():.3f} to {shared["estimate"].median():.3f}. Either way MERM is clearly the best only on {page.listing(ours.index[(ours["low"] > 0) | (shared["low"] > 0)])}, and by {ours["estimate"].max():.4f}.
That log has no titles or categories, so MERM learns one number a user there, like its rivals.""")
page.table(
    details(["merm_beats_ts_svm", "merm_best_OR@5", "merm_best_OR@10", "merm_best_RCCP"]),
    data=page.RECORDED,
    caption="Four of the verdicts on MERM. Each effect is that of the weakest comparison.",
)

# %% [markdown]
# ### Why MERM loses
#
# We changed one thing at a time in an untuned MERM whose users start near zero ("from zero" in the figure). The last two variants, and the probe that knows only a
# user's era, are experiments of ours and not the paper's methods.

# %%
AMAZON = ("amazon-music", "amazon-toys")
probes = recorded("reviewers", "merm_diagnosis", AMAZON).query("metric in ['OR@5', 'RCCP']")
music, toys = (part.set_index(["method", "metric"])["value"] for _, part in probes.groupby("log"))

# %%
page.figure(
    plots.method_scores,
    probes,
    by=["log", "metric"],
    columns=2,
    height=2.5,
    data=page.RECORDED,
    caption="NER, Bradley-Terry and MERM from Table 4, and under them the probes.",
    alt="Four dot plots. Training with negatives lifts MERM's OR@5 and lowers its RCCP. Without titles its RCCP is near Bradley-Terry's.",
)
page.say(f"""**It never learns who reviews at all.** Let sampled non-reviewers lose to every reviewer in training, and MERM's OR@5 goes from
{music["from zero", "OR@5"]:.3f} to {music["from zero, with negatives", "OR@5"]:.3f} on amazon-music, where NER has {music["ner", "OR@5"]:.3f}. On amazon-toys, where MERM is already
level with NER, it goes from {toys["from zero", "OR@5"]:.3f} to {toys["from zero, with negatives", "OR@5"]:.3f}.""")
page.say(f"""**One number a user orders reviewers well, and MERM has to learn it again for each kind of product.** With no titles or categories, its RCCP goes from
{music["from zero", "RCCP"]:.3f} to {music["from zero, no titles", "RCCP"]:.3f} on amazon-music, and from {toys["from zero", "RCCP"]:.3f} to {toys["from zero, no titles", "RCCP"]:.3f} on amazon-toys.
That number can be mere calendar, since a user who was active in 2001 precedes one who was active in 2006 on any product. A user's mean review date alone scores
{music["user's era alone", "RCCP"]:.3f} on amazon-music, against Bradley-Terry's {music["bt", "RCCP"]:.3f}. On amazon-toys it explains less: {toys["user's era alone", "RCCP"]:.3f} against {toys["bt", "RCCP"]:.3f}.""")

# %% [markdown]
# ### The two sweeps
#
# Each fold keeps the settings that it chose for Table 4, so all three show one MERM. Those settings were chosen
# with all the training products and 200 dimensions, which may favour that point a little.

# %%
real_shares, real_sizes = (
    recorded("reviewers", name, AMAZON).query("metric == 'OR@5'")
    for name in ("training_sweep", "dimension_sweep")
)

# %%
page.figure(
    plots.sweep,
    real_shares.query("method != 'seen'"),
    along="share",
    by="log",
    height=3.3,
    data=page.RECORDED,
    caption="Fig. 11(a). The band is MERM's 95% interval.",
    alt="OR@5 against training share on two logs, for ten methods.",
)
page.figure(
    plots.sweep,
    real_sizes,
    along="dimensions",
    by="log",
    data=page.RECORDED,
    caption="Fig. 11(b), with 95% intervals.",
    alt="OR@5 against dimensions on two logs. MERM and Blade-Chest change little.",
)
by_size = (
    recorded("reviewers", "dimension_sweep", "amazon-toys")
    .query("method == 'merm' and metric == 'RCCP'")
    .set_index("dimensions")["value"]
)
spread = real_sizes.query("method == 'merm'").groupby("log")["value"].agg(np.ptp).max()
page.say(f"""That more data helps {outcome("more_data")}. That MERM leads at every size {outcome("merm_every_size")}. That no other number of dimensions
is 0.01 better than 200 {outcome("best_200")}. That is no peak: from 50 to 400 dimensions, MERM's OR@5 here moves by at most {spread:.3f}.
On amazon-toys its RCCP is {by_size[50]:.2f} at 50 dimensions and {by_size[200]:.2f} at 200, so the verdict needs that tolerance.""")

# %% [markdown]
# ## Limits
#
# - Folds by product let a method learn from products launched *after* the one it is tested on.
# - A seller has no list of candidates of whom one in six is sure to write a review.
# - The simulator plants a taste by category, which is what MERM is built to find. How the methods
#   place here follows from the sizes that we planted, and says nothing of real shops.
#
# ## Takeaways
#
# - RCCP rewards knowing the order of reviewers. OR and Hit also reward knowing who reviews at all.
# - Read every score against Random's. With six candidates to a reviewer, chance earns a good deal.
# - Pair the comparison by product, since all methods find the same products hard.
#
# ## Exercises
#
# **1.** A product has 20 reviewers and 100 negatives. What OR@5 does a random order earn on average?

# %% tags=["solution"]
all_tied = in_top(np.zeros(120), 5)[:20]
print(f"{overlap(all_tied, np.arange(20), 5):.3f}, which is 5 / 120")

# %% [markdown]
# **2.** Set `eagerness=0`, so that only the taste by category is left. Does MERM now lead on RCCP?

# %% tags=["solution", "learned"]
plain = simulate(16_000, products=640, text=False, effects=replace(Effects(), eagerness=0))
result = ReviewerStudy(plain, ReviewerSettings(models=("bt", "merm"))).comparison
print(f"MERM minus Bradley-Terry: {result.difference('merm', 'bt', 'RCCP').value:+.3f}")
