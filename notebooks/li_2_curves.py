# %% [markdown]
# # The shape of a product's life
#
# A game sells out in a month; a cookery book sells quietly for years. If products of a kind live
# alike, then a product's resemblance to its neighbours may hint at what it does next. And if people
# read ratings before they buy, good ratings should come a little before a crowd.
#
# These two hunches give {cite:t}`li2010` the two features that they add to a product's past ranks.
# In this chapter we learn to measure the distance between two lives, and test each hunch on a log
# where we know the answer.

# %%
import numpy as np
import pandas as pd

import earlyrev
from earlyrev.affinity import RankSettings, RankStudy, warping
from earlyrev.replication import li_scopes
from earlyrev.report import details, finding, logs_where, outcome, page, plots
from earlyrev.results import recorded, scorecard

# %% [markdown]
# ## Two lives, a little out of step
#
# To compare a hit with a modest success, first take away their size. Divide each week's new
# reviewers $\mathbf U_i^t$ by the product's total, and you have its **affinity intensity**:
#
# $$ \alpha_i(t) = \frac{|\mathbf U_i^t|}{\sum_{\tau=1}^T |\mathbf U_i^\tau|} $$ (eq-intensity)
#
# Here are ten weeks of two films. One is ten times the size of the other, and peaks two weeks later.

# %%
small = np.array([1, 9, 5, 2, 1, 1, 1, 0, 0, 0])
large = np.array([10, 10, 10, 90, 50, 20, 10, 0, 0, 0])
alpha_1, alpha_2 = small / small.sum(), large / large.sum()

# %% [markdown]
# To the eye they have the same shape. Compare them week for week, though, and each one's peak meets
# the other's trough.
#
# **Dynamic time warping** (DTW) lets a week of one curve be matched with an earlier or later week of
# the other, as long as the matches keep their order. The cheapest way to reach the match $(i, j)$
# costs
#
# $$
# D(i, j) = \big(\alpha_1(i) - \alpha_2(j)\big)^2 + \min\{D(i-1, j),\ D(i, j-1),\ D(i-1, j-1)\},
# \qquad |i - j| \le w
# $$ (eq-dtw)
#
# and the distance is $\sqrt{D(T, T)}$. The limit $w$ is the radius of the band of
# {cite:t}`sakoe1978`. Without it, a peak in the first week could pass for a peak a year later. We
# run the recurrence on many curves in step, and take the paths from dtaidistance {cite:p}`meert2020`.

# %%
for w in range(4):
    print(f"radius {w}: distance {warping.distance(alpha_1, alpha_2, w):.3f}")

# %% [markdown]
# At radius 0 nothing may shift, and this is the ordinary Euclidean distance. Move the slider to see
# why it falls as the band widens. The path must run from corner to corner, and pays for every square
# that it crosses.

# %%
bands = pd.concat(warping.alignment(alpha_1, alpha_2, w).assign(radius=w) for w in range(4))


# %% tags=["prose"]
def cost_of_path(band):
    cost = band.query("on_path")["cost"].sum()
    return f"At radius {band['radius'].iloc[0]} the cheapest path pays {cost:.3f}, so the distance is its root, {cost**0.5:.3f}."


page.chooser(
    plots.band_and_path,
    bands,
    by=["radius"],
    reading=cost_of_path,
    width=4,
    height=3.8,
    data=page.BY_HAND,
    caption="Each square matches two weeks. Darker is dearer, and grey is outside the band.",
)

# %% [markdown]
# On the bare diagonal the path crosses the dark squares. With two weeks of slack it can set peak against peak.

# %% [markdown]
# ## Do products of a kind live alike?
#
# We return to the marketplace of {doc}`li_1_affinity`. Each of its categories fades at a pace of its
# own, so there is something to find.

# %%
log = earlyrev.simulate(8_000, products=75, users=2_200, weeks=52, text=False)
wide = li_scopes.wide(log, RankSettings(top=75))  # what the claims are judged on
study = wide.described

# %%
page.figure(
    plots.intensity_curves,
    study.curves,
    data=log,
    height=3.3,
    caption="After the paper's Fig. 4a. The most rated products of three categories.",
    alt="Five curves of affinity intensity against the weeks since each product's first rating.",
)

# %% tags=["prose"]
opening = study.curves.query("age < 4").groupby(["product", "title"])["intensity"].sum()
page.say(f"""{page.plain(opening.idxmax()[1])} gets {opening.max():.0%} of its ratings in its first
four slots, and {page.plain(opening.idxmin()[1])} only {opening.min():.0%}. But five curves can be
made to tell any story, so let us measure every pair.""")

# %% [markdown]
# The paper claims that curves are on average closer within a category than between two, whatever the
# band. To see whether a gap could be luck, we shuffle the category labels many times and count how
# often chance does as well.

# %%
page.figure(
    plots.category_sweep,
    study.category_sweep,
    data=log,
    height=2.5,
    caption="The mean distance of two products' curves, as the band widens.",
    alt="Two falling lines, for pairs within a category and pairs between categories.",
)

# %% tags=["prose"]
sweep = study.category_sweep
page.say(f"""Pairs within a category are closer at {(sweep["value"] > 0).sum()} of the {len(sweep)}
radii. At the least convincing one, {sweep["p"].max():.1%} of shuffles give a gap as large. With that
gap taken as a share of the distance between categories, the claim
{finding("category_curves", wide)}.""")

# %% [markdown]
# From this the paper makes a feature. A product's **affinity evolution distance**, $\phi_i^t$, is
# the distance from its curve to that of the best-ranked product of its category. In plain words: how
# unlike the current favourite has its life been so far?
#
# ## Do ratings run ahead of the crowd?
#
# The second feature is the mean of the ratings $\mathbf R_i^t$ that a product gets in a slot:
#
# $$ \bar{\mathbf R}_i^t = \frac{1}{|\mathbf R_i^t|} \sum_{r \in \mathbf R_i^t} r $$ (eq-average-rating)
#
# Here the paper counts in days. It shows one product, Gmail, whose rating peaks shortly before its
# affinity, and reports that the delay $\delta$ is mostly from 0 to 3 days. Our marketplace has such
# an effect too: two days before each burst comes a flurry of kinder reviews.

# %%
page.figure(
    plots.rating_and_intensity,
    study.rating_days,
    data=log,
    caption="After the paper's Fig. 4b. The most rated product, day by day.",
    alt="Bars of daily affinity intensity, under a jagged line of daily mean ratings.",
)

# %% tags=["prose"]
days = study.rating_days
page.say(f"""The busiest day brought {page.plain(days["title"].iloc[0])}
{days["intensity"].max():.1%} of its ratings. Around it, the daily mean jumps about between
{days["rating"].min():.1f} and {days["rating"].max():.1f}, as the mean of a few ratings will. With so
many peaks to choose from, one can usually be found just before the crowd.""")

# %% [markdown]
# So we use all the days and all the products. For each product, correlate a day's mean rating with
# the number of new ratings $\delta$ days later, and then average over products. Negative delays are
# the control, for a rating cannot draw last week's crowd. Daily means are noisy, so beside our log we
# put a marketplace with twenty times the reviews.

# %%
busy = RankStudy(earlyrev.simulate(160_000, products=75, weeks=52, text=False, users=160_000))
profiles = pd.concat(
    each.rating_lags.assign(size=f"{len(each.log):,} reviews") for each in (study, busy)
)

# %%
page.figure(
    plots.lag_profile,
    profiles,
    by="size",
    data=log,
    height=2.6,
    caption="The correlation of a day's mean rating with affinity some days later.",
    alt="Two panels of correlations by delay. In the busier marketplace they peak at zero and again from two days.",
)

# %% tags=["prose"]
clear = busy.rating_lags.set_index("delay")["value"]
share = study.rating_lags.query("0 <= delay <= 3")["share"].sum()
page.say(f"""The busy marketplace shows what we planted. The correlation is {clear[0]:.2f} at a delay of
zero, because the flurry of kind reviews is itself a small crowd. It drops to {clear[1]:.2f} on the quiet
day between, rises to {clear[2]:.2f} at two days, when the burst begins, and fades with the burst.""")
page.say(f"""At Blippr's size that shape is lost in noise, and only {share:.0%} of products peak in the
shaded range, where chance would put {4 / len(clear):.0%}. So the test pools delays. It leaves out zero,
which has no direction, and takes the correlation one to three days after a rating, less that one to
three days before. On our log, the claim that ratings lead {finding("rating_lead", wide)}.""")

# %% [markdown]
# ## On real logs
#
# Blippr is not available, and the paper gives no figure for either hunch beyond its examples. So we
# run the same two tests on the real logs of {doc}`li_1_affinity`. The figures show the wide
# scope, of up to 300 products. First, some real lives. A film's category is one of its genres.

# %%
films = recorded("ranks", "curves", ("movietweetings",))
page.figure(
    plots.intensity_curves,
    films,
    data=page.RECORDED,
    height=3.3,
    caption="After the paper's Fig. 4a. The most rated films of three genres in movietweetings.",
    alt="Five films' curves of affinity intensity, with sharp peaks at different ages.",
)

# %% tags=["prose"]
peaks = films.loc[films.groupby("title")["intensity"].idxmax()]
page.say(f"""Their busiest weeks come from {peaks["age"].min()} to {peaks["age"].max()} weeks after
the first rating, and hold {peaks["intensity"].min():.0%} to {peaks["intensity"].max():.0%} of a film's
ratings. Where a log has categories, we can measure every pair.""")

# %%
sweeps = recorded("ranks", "category_sweep")
page.figure(
    plots.category_sweep,
    sweeps,
    by="log",
    data=page.RECORDED,
    height=2.6,
    caption="The mean distance of two products' curves. The paper has within below between.",
    alt="A pair of falling lines for each log with categories. The two are always close.",
)

# %% tags=["prose"]
curves = scorecard().query("claim == 'category_curves'").dropna(subset="estimate")
page.say(f"""The claim {outcome("category_curves")}. It needs a gap at every radius, and at each log's
least convincing one the gap is from {curves["estimate"].min():+.0%} to {curves["estimate"].max():+.0%}
of the distance between categories. On {page.listing(logs_where("category_curves", "reversed"))}, curves
are further apart within a category. On {page.listing(logs_where("category_curves", "inconclusive"))}
the interval is too wide to say.""")

# %%
page.figure(
    plots.lag_profile,
    recorded("ranks", "rating_lags"),
    by="log",
    data=page.RECORDED,
    columns=4,
    height=2.2,
    caption="The correlation of a day's mean rating with affinity some days later.",
    alt="A panel of small correlations for each log, much the same before a rating as after it.",
)

# %% tags=["prose"]
leads = scorecard().query("claim == 'rating_lead'").set_index("log")
none = leads.loc[logs_where("rating_lead", "negligible")]
page.say(f"""The claim that ratings lead {outcome("rating_lead")}. This is more than a failure to find
it: on {len(none)} logs the interval rules out a lead above {none["high"].max():.3f}. The Amazon logs are
the weakest test, since a 5-core has lost the reviews of light users and its daily counts are small.""")
page.table(
    details(["category_curves", "rating_lead"]),
    data=page.RECORDED,
    caption="The wide scope's effects with 95% intervals, and the verdicts of both scopes.",
)

# %% [markdown]
# ## Limits
#
# - A young product has not lived all of its curve. We fill the rest with zeros, so distance reflects
#   age as well as shape. {doc}`../decisions_li` gives the reason.
# - A mean rating exists only on a day with a rating. On a thin log the lag cannot be measured at all.
# - A lead is not a cause. Whatever pleases today's reviewers may also bring tomorrow's.
#
# ## Takeaways
#
# - Intensity takes away a product's size, and DTW forgives small shifts in time.
# - One well-chosen example is not a test. Shuffled labels and negative delays give each hunch a way
#   to fail.
# - Both tests find what we plant. On most real logs any lead of ratings is too small to matter, and
#   the likeness within a category is neither shown nor ruled out.
#
# ## Exercises
#
# **1.** Give all categories one pace and switch off the rating lead. Do the two tests still find
# something?

# %% tags=["solution"]
neither = earlyrev.Effects(category_pace=0, rating_lead=0)
null = earlyrev.simulate(8_000, products=75, weeks=52, effects=neither, text=False)
null = li_scopes.wide(null, wide.settings)
page.say(f"""The claim about categories {finding("category_curves", null)}. The claim that ratings lead
{finding("rating_lead", null)}.""")

# %% [markdown]
# **2.** Write {eq}`eq-dtw` as two loops, and check it against the package on the two films.

# %% tags=["solution"]
w, T = 1, len(alpha_1)
D = np.full((T + 1, T + 1), np.inf)
D[0, 0] = 0
for i in range(1, T + 1):
    for j in range(max(1, i - w), min(T, i + w) + 1):
        cheapest = min(D[i - 1, j], D[i, j - 1], D[i - 1, j - 1])
        D[i, j] = (alpha_1[i - 1] - alpha_2[j - 1]) ** 2 + cheapest
print(f"By hand {np.sqrt(D[T, T]):.4f}, by the package {warping.distance(alpha_1, alpha_2, w):.4f}")
