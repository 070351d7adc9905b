# %% [markdown]
# # What early reviewers are like
#
# **Are early reviews kinder, more useful and longer than later ones, and does a product's fate
# follow from them?** Section 4 of {cite:t}`bai2018` answers yes on every count.
#
# You will compute its Figs. 6 to 10 and Table 2, put intervals on them, and meet a comparison that
# finds an effect where there is none.

# %%
from dataclasses import replace

import pandas as pd

from earlyrev import Effects, replication, simulate
from earlyrev.report import details, effect, logs_where, outcome, page, plots, with_intervals
from earlyrev.results import cells, published, recorded, scorecard
from earlyrev.reviewers import ALL, ReviewerStudy, pull

# %% [markdown]
# ## One product by hand
#
# Seven reviews: two early, four of the majority and a laggard. A review's **helpfulness** is its
# share of yes votes, and a review without votes has none:
#
# $$ h = \frac{n_Y}{n_Y + n_N}. $$ (eq-helpfulness)

# %%
one = pd.DataFrame(
    {
        "stage": ["early"] * 2 + ["majority"] * 4 + ["laggard"],
        "day": [0, 1, 10, 11, 12, 17, 30],
        "rating": [5, 4, 4, 3, 4, 3, 3],
    }
)
one["h"] = pd.Series([9, 3, 1, 0, 2, 1, 0]) / pd.Series([10, 4, 2, 0, 3, 4, 1])
means = one.groupby("stage", sort=False)[["rating", "h"]].mean()

# %%
page.table(
    means, data=page.BY_HAND, digits=2, caption="The mean rating and helpfulness in each stage."
)

# %% [markdown]
# The early helpfulness is $(9/10 + 3/4)/2$. The log holds no sales, so the paper measures a
# product's **daily popularity** by the pace of its majority:
#
# $$ \text{popularity} = \frac{\text{majority reviews}}{\text{days from the first to the last of them}}. $$ (eq-popularity)
#
# Four reviews from day 10 to day 17, both included, make $4/8 = 0.5$ a day. One review alone would make
# a rate of 1, so on a log we ask for five. The plain count of majority reviews is our second measure.
#
# ## Ratings, votes and length

# %%
log = simulate()
study = ReviewerStudy(log)

# %%
by_stage = study.stage_means
mean = by_stage.set_index(["measure", "stage"])["value"]

# %%
page.figure(
    plots.stage_means,
    by_stage.query("measure in ['rating', 'helpfulness']"),
    by="measure",
    data=log,
    caption="Rating and helpfulness by stage, with 95% intervals, as in the paper's Figs. 6 and 7.",
    alt="Two panels of three points. In both, the early stage is higher than the majority and the laggards.",
)
page.say(f"""Early reviews average {mean["rating", "early"]:.2f} stars against the majority's {mean["rating", "majority"]:.2f},
and {mean["helpfulness", "early"]:.0%} of their votes say helpful against {mean["helpfulness", "majority"]:.0%}.
Both effects were planted. The intervals resample whole products, because the reviews of one product
are not independent of each other.""")

# %%
page.table(
    with_intervals(
        by_stage.query("measure in ['yes votes', 'no votes', 'helpfulness']"),
        "stage",
        "measure",
        digits=2,
    ),
    data=log,
    caption="Votes by stage, as in the paper's Table 2. Its normalised no votes are one minus helpfulness.",
)
page.figure(
    plots.length_boxes,
    study.length_quantiles,
    data=log,
    caption="Review length by stage, as in the paper's Fig. 8. Whiskers reach the 5th and 95th percentiles.",
    alt="Three box plots. The early box sits a little above the other two, and all overlap widely.",
)
page.say(f"""The median early review has {study.length_quantiles["median"][0]:.0f} words and the median majority review
{study.length_quantiles["median"][1]:.0f}. The boxes overlap widely, so length says little about any one review.""")

# %% [markdown]
# The paper ties these findings to two traits that {cite:t}`rogers1983` gives early adopters: they
# welcome change, and others follow their opinion.
#
# ## An effect that is not there
#
# An early review has been on display longer than a late one, and votes pile up with time. To see
# what that does, take the planted helpfulness away and count yes votes, as the paper must on Yelp.

# %%
no_effect = simulate(effects=replace(Effects(), early_helpfulness=0, early_rating=0), text=False)
votes = ReviewerStudy(no_effect).early_gaps.query("measure == 'yes votes'")

# %%
page.figure(
    plots.gaps,
    votes,
    data=no_effect,
    caption="Extra yes votes of an early review, when no extra helpfulness is planted.",
    alt="Three estimates. Overall and within a product the gap is above zero; within a month it is near zero.",
)
page.say(f"""Within a product, an early review collects {votes["value"].iloc[1]:.2f} more yes votes than a later one.
Against reviews written in the same month the gap is {votes["value"].iloc[2]:z.2f}. Comparing within a product
looks careful, yet it does nothing about age. A share of votes is safer than a count.""")

# %% [markdown]
# ## Do early reviews move popularity?
#
# The paper sorts products into four bins by their mean early rating, and looks at six categories.

# %%
by_rating = study.popularity_by_rating
overall = by_rating[by_rating["category"] == ALL].set_index("bin")["value"]

# %%
page.figure(
    plots.popularity_by_rating,
    by_rating[by_rating["category"] != ALL],
    by="category",
    height=2.3,
    data=log,
    caption="Daily popularity by early rating, as in the paper's Fig. 9. A bin with under five products has no interval.",
    alt="Six panels, one for each category. In most, popularity rises from the low rating bins to the high ones.",
)
page.say(f"""Over all categories, popularity goes from {overall.iloc[0]:.2f} reviews a day in the bin {page.plain(overall.index[0])} to
{overall.iloc[-1]:.2f} in {page.plain(overall.index[-1])}. Within a category, one more early star goes with a place
{100 * pull(study.popularity, "early_rating").value:.0f} percentiles higher.""")

# %% [markdown]
# A helpful review can cut either way: convincing praise should help a product and a convincing
# complaint should hurt it. So the paper looks at positive early reviews (four stars or more) apart
# from negative ones (two or fewer).

# %%
by_helpfulness = study.popularity_by_helpfulness
praise, complaint = (pull(study.popularity, tone).value for tone in ("positive", "negative"))

# %%
page.figure(
    plots.popularity_by_helpfulness,
    by_helpfulness[by_helpfulness["category"] != ALL],
    by="category",
    height=2.3,
    data=log,
    caption="Daily popularity by the helpfulness of early reviews, as in the paper's Fig. 10.",
    alt="Six panels. The line for positive reviews mostly rises with helpfulness and the line for negative reviews mostly falls.",
)
page.say(f"""Between early praise that no voter found helpful and praise that all did, popularity changes by {100 * praise:+.0f} percentiles.
For complaints the change is {100 * complaint:+.0f}. The paper explains this pattern as herding: later buyers follow the early ones.""")

# %% [markdown]
# ## On real logs
#
# All seven logs have ratings. Steam has counts of helpful votes and lengths, amazon-instruments has votes
# and text, and so has a tenth of amazon-music. The Amazon logs are 5-cores, from which light users are
# already gone, so early means early among those who remain.

# %%
real, real_gaps = recorded("reviewers", "stage_means"), recorded("reviewers", "early_gaps")
cell = scorecard().set_index(["claim", "log"])

# %%
page.figure(
    plots.stage_means,
    real.query("measure == 'rating'"),
    by="log",
    height=2.1,
    data=page.RECORDED,
    caption="Fig. 6 on the real logs. MovieTweetings rates from 0 to 10, and steam 0 or 1.",
    alt="Seven panels of mean rating by stage.",
)
held = cell.loc["early_rating"].query("verdict == 'holds'")["estimate"]
page.say(f"""That early reviewers rate higher {outcome("early_rating")}. Where it holds the gap is small, from {held.min():.2f} to
{held.max():.2f} stars.""")

# %%
paper = (
    published("bai_table2").eval("low = value - 1.96 * error").eval("high = value + 1.96 * error")
)
helpful = pd.concat([paper.assign(log="Amazon (paper)"), real]).query("measure == 'helpfulness'")

# %%
page.figure(
    plots.stage_means,
    helpful,
    by="log",
    columns=2,
    height=2.1,
    data=f"{page.RECORDED}, beside the paper's Table 2",
    caption="Helpfulness by stage: a share of votes, but on steam their number.",
    alt="Four panels. Early reviews are the most helpful in the paper, on amazon-instruments and on steam, but not on amazon-music.",
)
page.figure(
    plots.length_boxes,
    recorded("reviewers", "length_quantiles"),
    by="log",
    data=page.RECORDED,
    caption="Fig. 8 on the logs with lengths.",
    alt="Box plots of review length by stage for three logs. The boxes overlap widely.",
)
same_month = real_gaps.query(
    "measure in ['helpfulness', 'length'] and comparison != 'same product'"
)
page.table(
    with_intervals(same_month, ["measure", "log"], "comparison", digits=2),
    data=page.RECORDED,
    caption="Early minus later reviews: as the paper compares them, and among those written in the same month.",
)
longer = same_month.query("measure == 'length' and comparison == 'same month' and low > 0")
page.say(f"""That early reviews are more helpful {outcome("early_helpful")}, and that they are longer {outcome("early_length")}.
The dissenter is {page.listing(logs_where("early_length", "reversed"))}, where they are shorter. Time on display does not explain the votes on steam: the gap is there within a month too.
Length is less sure: within a month, early reviews are clearly longer only on {page.listing(longer["log"])}.""")

# %%
page.figure(
    plots.popularity_by_rating,
    recorded("reviewers", "popularity_by_rating").query("category == @ALL"),
    by="log",
    height=2.1,
    data=page.RECORDED,
    caption="Fig. 9 on the real logs. These bins pool the categories and are swayed by a few hits, so they can climb where the slope in the next table does not.",
    alt="Seven panels of daily popularity by early rating.",
)
both = cells().query("claim == 'rating_popularity' and scope == 'wide'")
both = both[both["reading"].isin(["our readings", "popularity as a count"])]
measures = both.assign(effect=both.apply(effect, axis=1)).pivot_table(
    "effect", "log", "reading", "first", sort=False
)
page.table(
    measures.set_axis(["daily rate", "count"], axis=1),
    data=page.RECORDED,
    caption="The gain in popularity percentile (0 to 1) for one early star, by two measures of popularity.",
)
rate, count = (part.query("verdict == 'holds'")["log"] for _, part in both.groupby("reading"))
page.say(f"""That high early ratings go with popularity {outcome("rating_popularity")}. By the paper's daily rate it holds on
{page.listing(rate)}; by the count, on {page.listing(count)}.""")

# %%
page.figure(
    plots.popularity_by_helpfulness,
    recorded("reviewers", "popularity_by_helpfulness").query("category == @ALL"),
    by="log",
    data=page.RECORDED,
    caption="Fig. 10 on the logs with votes.",
    alt="Three panels of popularity by helpfulness, for positive and for negative early reviews.",
)
praise_by_reading = (
    cells()
    .query("claim == 'helpful_praise'")
    .groupby(["scope", "reading"])["verdict"]
    .agg(replication.overall)
)
page.say(f"""That helpful praise goes with popularity {outcome("helpful_praise")}. That helpful complaints go against it
{outcome("helpful_complaint")}. Both verdicts are thin. Only three logs have votes, steam's are counts with no denominator, and the verdict on praise is open in {(praise_by_reading == "open").sum()} of
the {len(praise_by_reading)} scopes and readings that we tried.""")

# %% [markdown]
# The bins can suggest more than the verdict allows, as they do for praise on steam. The mean of many early reviews is likelier
# to clear the line between the bins than that of a few, and products with many are the popular ones. So the verdicts on Figs. 9 and 10 rest on a slope
# within each category, and not on the paper's bins.

# %%
section_4 = [
    "early_rating",
    "early_helpful",
    "early_length",
    "rating_popularity",
    "helpful_praise",
    "helpful_complaint",
]
page.table(
    details(section_4),
    data=page.RECORDED,
    caption="The verdicts on Section 4. The effect on ratings is the weaker of two, with spammers removed and kept.",
)

# %% [markdown]
# ## Limits
#
# - None of this is causal. In the simulator a product's *quality* raises both its early ratings and
#   its pace. Faking the ratings would change nothing, and Fig. 9 would look the same.
# - Popularity is a rate, and a product whose majority came in one week scores very high. Bin means are
#   at the mercy of such products, which is why we test on percentiles.
# - Steam's games were collected in hindsight, mostly small and well rated, so its popularity says little of
#   games at large.
# - The paper's text and its caption give different edges for the rating bins. We follow the caption.
#
# ## Takeaways
#
# - The paper's comparisons find each planted effect.
# - Counts of votes favour old reviews. Compare shares, or reviews of the same age.
# - In the simulator, early ratings foretell popularity without causing it. On the real logs, whether they
#   foretell it at all depends on the measure.
#
# ## Exercises
#
# **1.** The planted boost to an early rating is 0.3 stars. What does the within-product comparison
# find, and why is it less?

# %% tags=["solution"]
gap = study.early_gaps.set_index(["measure", "comparison"])["value"]["rating", "same product"]
print(
    f"{gap:.2f} stars: the scale stops at five, and some later reviews are boosted before a burst"
)

# %% [markdown]
# **2.** Set `herding=0`. Does the link between early rating and popularity survive?

# %% tags=["solution"]
calm = ReviewerStudy(simulate(effects=replace(Effects(), herding=0), text=False))
low, high = pull(calm.popularity, "early_rating").interval()
print(f"between {100 * low:+.0f} and {100 * high:+.0f} percentiles a star")
