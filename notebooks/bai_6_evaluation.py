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
from earlyrev.report import page, plots, tally, with_intervals
from earlyrev.results import published, recorded, scorecard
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
# top $k$ (Eq. 4). The **ratio of correct comparison pairs** looks at the order of the real reviewers (Eq. 5).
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
# a user 1 for having any training review; if it beat Random by much, our way of drawing negatives would
# be giving the answer away.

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
by_share = study.training_sweep.query("metric in ['OR@5', 'RCCP']")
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
    alt="Two line charts of nine methods. RCCP rises with more training data, most steeply for MERM; OR@5 hardly moves.",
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
# Four of our logs leave enough products to evaluate; amazon-music ends in 2006 here, where its titles
# do. Ciao has categories but no titles, and YelpZip neither. All are far smaller than the paper's.

# %%
sizes = pd.concat([published("bai_table3"), recorded("reviewers", "evaluation_set")])
real, verdicts = recorded("reviewers", "scores"), scorecard()
beside = pd.concat(
    [published("bai_table4").assign(low=np.nan, high=np.nan), real.query("method != 'seen'")]
)
on = real.set_index(["log", "method", "metric"])["value"]

# %%
page.table(
    sizes,
    data=f"{page.RECORDED}, beside the paper's Table 3",
    digits=0,
    caption="The evaluation sets.",
)
page.figure(
    plots.method_scores,
    beside.query("metric == 'OR@5'"),
    by="log",
    columns=2,
    height=2.5,
    data=f"{page.RECORDED}, beside the paper's Table 4",
    caption="OR@5, with every learned method tuned on its training folds.",
    alt="Six dot plots. MERM is clearly first in the paper's two and is not clearly first on any real log.",
)
page.say(f"""In the paper MERM stands alone. Here it scores {on["amazon-music", "merm", "OR@5"]:.3f} on amazon-music against NER's
{on["amazon-music", "ner", "OR@5"]:.3f}, and {on["ciao", "merm", "OR@5"]:.3f} on ciao against {on["ciao", "ner", "OR@5"]:.3f}. Over the five metrics, the claim that it beats every baseline
{tally(verdicts, [f"merm_best_{metric}" for metric in real["metric"].unique()])}. On movietweetings the control Seen scores
{on["movietweetings", "seen", "OR@5"]:.3f} against Random's {on["movietweetings", "random", "OR@5"]:.3f}, so no method there does more than know who has a history.""")

# %%
page.figure(
    plots.method_scores,
    beside.query("metric == 'RCCP'"),
    by="log",
    columns=2,
    height=2.5,
    data=f"{page.RECORDED}, beside the paper's Table 4",
    caption="RCCP, with every learned method tuned on its training folds.",
    alt="Six dot plots. On amazon-music and ciao the methods that learn from pairs are well above one half, as in the paper.",
)
page.say(f"""RCCP looks more like the paper's: the methods that learn from pairs lead the counts. But MERM is not ahead of them, with
{on["ciao", "merm", "RCCP"]:.3f} on ciao against TrueSkill's {on["ciao", "ts", "RCCP"]:.3f}.""")

# %% [markdown]
# ### Why MERM loses
#
# We changed one thing at a time. The last three variants, and the probe that knows only a user's era,
# are experiments of ours and not the paper's methods.

# %%
probes = recorded("reviewers", "merm_diagnosis", ("amazon-music", "ciao")).query(
    "metric in ['OR@5', 'RCCP']"
)
ciao = probes.query("log == 'ciao'").set_index(["method", "metric"])["value"]

# %%
page.figure(
    plots.method_scores,
    probes,
    by=["log", "metric"],
    columns=2,
    height=2.5,
    data=page.RECORDED,
    caption="MERM with one change at a time, beside NER and untuned Bradley-Terry.",
    alt="Four dot plots. Training with negatives lifts MERM's OR@5 to NER's or above and lowers its RCCP. A user's era alone has the highest RCCP.",
)
page.say(f"""**It never learns who reviews at all.** Let sampled non-reviewers lose to every reviewer in training, and MERM's OR@5 on ciao goes from
{ciao["MERM from zero", "OR@5"]:.3f} to {ciao["from zero, with negatives", "OR@5"]:.3f}, past NER's {ciao["ner", "OR@5"]:.3f}.""")
page.say(f"""**The order of reviewers is mostly the calendar.** A user who was active in 2001 precedes one who was active in 2009 on any product.
Ranking by a user's mean review date alone gives an RCCP of {ciao["user's era alone", "RCCP"]:.3f}, more than any method of the paper. That is one number a user,
and MERM has to learn it again for each category: with no titles or categories its RCCP *rises*, from {ciao["MERM from zero", "RCCP"]:.3f} to
{ciao["from zero, no titles", "RCCP"]:.3f}.""")

# %% [markdown]
# ### The two sweeps

# %%
real_shares, real_sizes = (
    recorded("reviewers", name, ("amazon-music", "ciao")).query("metric == 'OR@5'")
    for name in ("training_sweep", "dimension_sweep")
)

# %%
page.figure(
    plots.sweep,
    real_shares,
    along="share",
    by="log",
    height=3.3,
    data=page.RECORDED,
    caption="Fig. 11(a) at the default settings.",
    alt="OR@5 against training share on two logs. NER is on top from 40% on, and on ciao several player ratings fall as data grows.",
)
page.figure(
    plots.sweep,
    real_sizes,
    along="dimensions",
    by="log",
    data=page.RECORDED,
    caption="Fig. 11(b) at the default settings.",
    alt="OR@5 against dimensions on two logs. MERM rises up to 200 and then stays level; Blade-Chest is flat.",
)
page.say(f"""That more data helps {tally(verdicts, ["more_data"])}. That 200 dimensions is best, or within 0.01 of the best,
{tally(verdicts, ["best_200"])}. MERM gains up to 200 and is level beyond it, with no peak.""")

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
