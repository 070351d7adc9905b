# %% [markdown]
# # MERM: a race for every product
#
# A product goes on sale tomorrow. It has a title and a category, and no reviews at all. **Who will
# review it first?**
#
# Section 5 of {cite:t}`bai2018` treats each product as a race between its reviewers and learns from
# who beat whom. You will make the pairs, turn titles into vectors, take one gradient step by hand and
# watch the margin-based embedding ranking model (MERM) train.

# %%
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from earlyrev import simulate
from earlyrev.report import page, plots
from earlyrev.results import recorded
from earlyrev.reviewers import MERM, ReviewerStudy

# %% [markdown]
# ## One step by hand
#
# Users and products are vectors in one space, and a user's score for a product is their inner
# product (the paper's Eq. 1):
#
# $$ S(p, u) = v_p^\top v_u. $$ (eq-merm-score)
#
# Write $u \succ_p u'$ if $u$ reviewed $p$ on an earlier day than $u'$. The winner should lead by a
# margin $m = 0.1$, and every pair that falls short costs the shortfall (Eq. 2):
#
# $$ \ell(\mathcal T) = \sum_{u \succ_p u' \in \mathcal T} \big[m + S(p, u') - S(p, u)\big]_+ . $$ (eq-merm-loss)
#
# In two dimensions, here is a pair that the model has the wrong way round.

# %%
v_p, v_winner, v_loser = np.array([1.0, 1.0]), np.array([0.2, 0.1]), np.array([0.1, 0.4])
print(f"loss {max(0, 0.1 + v_p @ v_loser - v_p @ v_winner):.2f}")

# %% [markdown]
# The gradient is $-v_p$ for the winner and $+v_p$ for the loser. So a step of size $\lambda$ moves the
# winner towards the product and the loser away from it. The product stays where it is.

# %%
rate = 0.05
v_winner, v_loser = v_winner + rate * v_p, v_loser - rate * v_p
print(f"loss {max(0, 0.1 + v_p @ v_loser - v_p @ v_winner):.2f}")

# %% [markdown]
# Each score moved by $\lambda |v_p|^2 = 0.1$. Algorithm 1 is this step, repeated over the pairs.
#
# ## The pairs

# %%
log = simulate(16_000, products=640, text=False)
study = ReviewerStudy(log)
train, test = next(study.folds.splits())

# %% [markdown]
# A product with $n$ reviewers has about $n^2/2$ pairs. The paper keeps all that set an early reviewer
# against a later one, since those are the ones we care about, and samples the others. We draw about
# as many of those again.

# %%
early = train.log["stage"] == 0
across = early[train.pairs.winner] & ~early[train.pairs.loser]
print(
    f"{len(train.products)} training products, {len(across):,} pairs, {across.mean():.0%} early against later"
)

# %% [markdown]
# ## A vector for a product without reviews
#
# $v_p$ cannot be learnt from reviews that do not exist yet, so it comes from the title. Doc2vec
# {cite:p}`le2014` predicts each word from the mean of its neighbours' vectors and a vector for the
# whole text. The paper's **labelled doc2vec** adds one for the category, and so models
#
# $$ \Pr(w_i \mid w_{i-c} \ldots w_{i+c},\ t_p,\ c_p). $$ (eq-doc2vec)
#
# The title's and the category's vectors have $L$ numbers each. Joined, they are $v_p$.

# %%
encode = train.titles.encoder(dimensions=200)
vectors = np.array(
    [encode(title, category) for title, category in log.products[["title", "category"]].to_numpy()]
)
flat = log.products.assign(
    **dict(zip("xy", PCA(2, random_state=0).fit_transform(vectors).T, strict=True))
)

# %% tags=["learned", "prose"]
page.figure(
    plots.title_map,
    flat,
    data=log,
    caption="Product vectors, flattened to their first two principal components.",
    alt="A scatter plot in which the products of each of six categories form a cluster.",
)
same = flat["category"].to_numpy()[:, None] == flat["category"].to_numpy()
cosine = vectors @ vectors.T / 2
page.say(f"""Products gather by category. The mean cosine is {cosine[same].mean():.2f} within a category and
{cosine[~same].mean():z.2f} between two, so what a user learns on one product carries over mostly to its own kind.""")

# %% [markdown]
# ## Training
#
# User vectors start as uniform draws scaled to unit length. Algorithm 1 runs "until convergence";
# we hold out some training products, stop when their pairs no longer improve, and then train for that
# many epochs on all of them.

# %%
merm = MERM().fit(train)
curve = merm.curve.melt(["epoch", "part"], var_name="measure")

# %% tags=["learned", "prose"]
page.figure(
    plots.training_curve,
    curve,
    by="measure",
    data=log,
    caption="MERM at work: the loss of Eq. 2 and the share of pairs in the right order.",
    alt="Two line charts. Training loss falls steadily while held-out loss levels off; accuracy rises on both, further on training products.",
)
best = merm.curve.groupby("part")["correct"].agg(["first", "max"])
page.say(f"""On held-out products the share of pairs in order rises from {best.loc["held out", "first"]:.2f} to
{best.loc["held out", "max"]:.2f} and then stalls. On training products it goes on rising: with 200 numbers for
each user, the model can learn single races by heart.""")

# %% [markdown]
# ### Why an epoch is quick
#
# The step by hand shows a short cut. All pairs of one product move their users along the same $v_p$,
# and every such move changes a score by $\lambda |v_p|^2$. So we score the product's $n$ reviewers
# once, run its pair updates on those $n$ *numbers*, and at the end write $n$ vectors back. The result
# is that of pair-by-pair SGD in the same order, at a cost of $O(nd + \text{pairs})$ in place of
# $O(\text{pairs} \times d)$. The tests hold the two against each other.
#
# ## Ranking the users for a new product
#
# Here is a product that MERM has not seen. We score its real reviewers, and ask where it puts the
# early ones.

# %%
contest = max(test, key=lambda contest: len(contest.days))
score = pd.Series(merm.score(contest.launch, contest.candidates[contest.reviewers]))
percentile = score.rank(pct=True).groupby(contest.early).mean()

# %% tags=["learned"]
page.say(f"""*{page.plain(contest.launch.title)}* has {len(score)} reviewers. On a scale from 0 (last) to 1 (first), MERM puts the
early ones at {percentile[True]:.1f} on average and the others at {percentile[False]:.1f}.""")

# %% [markdown]
# ## On real logs
#
# Algorithm 1 starts every user at a random vector of unit length. A user with a handful of reviews
# never trains that noise away. Here is MERM as published, then started near zero, and then with rate
# and start tuned inside each training fold.

# %%
starts = recorded("reviewers", "merm_diagnosis").query(
    "metric == 'OR@5' and method in ['MERM as published', 'from zero', 'merm']"
)
overlap = starts.pivot_table("value", "method", "log", sort=False).rename({"merm": "tuned"})
overlap = overlap.loc[["MERM as published", "from zero", "tuned"]]

# %%
page.table(
    overlap,
    data=page.RECORDED,
    caption="MERM's OR@5, the share of the first five reviewers that it names. The next chapters explain the test.",
)
gain = overlap.loc["from zero"] - overlap.loc["MERM as published"]
page.say(f"""A start near zero changes OR@5 by {gain.min():+.3f} to {gain.max():+.3f}. To be fair to MERM, Table 4, both sweeps and every verdict
on the real logs use the tuned version, and the untuned one appears only as "MERM as published".""")

# %% [markdown]
# ## Limits
#
# - Both users of a pair reviewed the product. MERM learns who is *earlier*, and never who reviews at all.
# - The pairs carry no dates, so a user who left years ago is scored like one who wrote yesterday.
# - We visit the products in random order and take each one's pairs together. Algorithm 1 draws every
#   pair at random. The loss is the same, but the path to its minimum is not.
#
# ## Takeaways
#
# - MERM is a hinge loss on score differences, with frozen product vectors from titles and categories.
# - Because the score depends on the product, a user can be early for games and late for books.
# - It overfits readily, so when to stop matters.
#
# ## Exercises
#
# **1.** How many more steps of size 0.05 does the pair worked by hand need before its loss is zero?

# %% tags=["solution"]
shortfall = 0.1 + v_p @ v_loser - v_p @ v_winner
print(int(np.ceil(shortfall / (2 * rate * v_p @ v_p))), "more step")

# %% [markdown]
# **2.** A start of unit length is noise that training has to undo. Does a start near zero do better
# on held-out pairs?

# %% tags=["solution", "learned"]
for length in (1.0, 0.01):
    held_out = MERM(start_length=length).fit(train).curve.query("part == 'held out'")
    print(f"start length {length}: {held_out['correct'].max():.2f} of pairs in order")
