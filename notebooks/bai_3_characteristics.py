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

from earlyrev import Effects, simulate
from earlyrev.report import details, page, plots, tally, with_intervals
from earlyrev.results import published, recorded, scorecard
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
# Four reviews from day 10 to day 17, both included, make $4/8 = 0.5$ a day.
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
# All five logs have ratings. Only the two from Amazon have votes and text, and of amazon-music only a
# tenth. Both are 5-cores, from which light users are already gone, so early means early among those
# who remain.

# %%
real, verdicts = recorded("reviewers", "stage_means"), scorecard()
real_gaps = recorded("reviewers", "early_gaps")

# %%
page.figure(
    plots.stage_means,
    real.query("measure == 'rating'"),
    by="log",
    height=2.3,
    data=page.RECORDED,
    caption="Fig. 6 on five real logs. MovieTweetings rates from 0 to 10.",
    alt="Five panels of mean rating by stage. In most the early stage is above the majority.",
)
stars = real_gaps.query("measure == 'rating' and comparison == 'all reviews'").set_index("log")[
    "value"
]
page.say(f"""That early reviewers rate higher {tally(verdicts, ["early_rating"])}. The gap is small: {stars["amazon-music"]:.2f} stars on
amazon-music and {stars["ciao"]:.2f} on ciao.""")

# %%
paper = (
    published("bai_table2").eval("low = value - 1.96 * error").eval("high = value + 1.96 * error")
)
helpful = pd.concat([paper.assign(log="Amazon (paper)"), real]).query("measure == 'helpfulness'")
gap = real_gaps.query("measure == 'helpfulness'").set_index(["log", "comparison"])["value"]

# %%
page.figure(
    plots.stage_means,
    helpful,
    by="log",
    data=f"{page.RECORDED}, beside the paper's Table 2",
    caption="Helpfulness by stage.",
    alt="Three panels. Early reviews are the most helpful in the paper and on amazon-instruments, but not on amazon-music.",
)
page.say(f"""The two logs disagree. Early minus later helpfulness is {gap["amazon-instruments", "all reviews"]:+.2f} on amazon-instruments and
{gap["amazon-music", "all reviews"]:+.2f} on amazon-music, and neither is sure once we allow for testing many claims. Time on display does not explain
either: among reviews of the same month the gaps are {gap["amazon-instruments", "same month"]:+.2f} and {gap["amazon-music", "same month"]:+.2f}.""")

# %%
lengths = recorded("reviewers", "length_quantiles")
words = real_gaps.query("measure == 'length'").set_index(["log", "comparison"])["value"]

# %%
page.figure(
    plots.length_boxes,
    lengths,
    by="log",
    data=page.RECORDED,
    caption="Fig. 8 on the two logs with text.",
    alt="Box plots of review length by stage for two logs. The boxes overlap almost entirely.",
)
page.say(f"""Early reviews differ from later ones by {words["amazon-instruments", "all reviews"]:+.0f} words on amazon-instruments and
{words["amazon-music", "all reviews"]:+.0f} on amazon-music. Among reviews of the same month it is {words["amazon-instruments", "same month"]:+.0f}
and {words["amazon-music", "same month"]:+.0f}: neither log shows early reviewers writing longer.""")

# %%
page.figure(
    plots.popularity_by_rating,
    recorded("reviewers", "popularity_by_rating").query("category == @ALL"),
    by="log",
    height=2.3,
    data=page.RECORDED,
    caption="Fig. 9 on five real logs, over all categories.",
    alt="Five panels of popularity by early rating, with wide intervals and no common upward trend.",
)
page.figure(
    plots.popularity_by_helpfulness,
    recorded("reviewers", "popularity_by_helpfulness").query("category == @ALL"),
    by="log",
    data=page.RECORDED,
    caption="Fig. 10 on the two logs with votes. Few products have a negative early review with votes.",
    alt="Two panels of popularity by helpfulness, with few points and wide intervals.",
)
page.say(f"""The paper's upward trend is not there: the claim {tally(verdicts, ["rating_popularity"])}. The two logs with votes
have too few complete lifetimes to say anything of Fig. 10.""")

# %%
page.table(
    details(
        verdicts,
        [
            "early_rating",
            "early_helpful",
            "early_length",
            "rating_popularity",
            "helpful_praise",
            "helpful_complaint",
        ],
    ),
    data=page.RECORDED,
    caption="The verdicts on Section 4.",
)

# %% [markdown]
# ## Limits
#
# - None of this is causal. In the simulator a product's *quality* raises both its early ratings and
#   its pace. Faking the ratings would change nothing, and Fig. 9 would look the same.
# - Popularity is a rate, so a product whose two majority reviews share a day scores 2. Bin means are
#   at the mercy of such products, which is why we test on percentiles.
# - The paper's text and its caption give different edges for the rating bins. We follow the caption.
#
# ## Takeaways
#
# - The paper's comparisons find each planted effect.
# - Counts of votes favour old reviews. Compare shares, or reviews of the same age.
# - Early ratings can foretell popularity without causing it.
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
