# %% [markdown]
# # Case study: early reviewers
#
# **What does the whole of {cite:t}`bai2018` say about one real log?** This page computes every table
# and figure of the paper on it. Each sentence that reports a result is computed too, and a section
# that the log cannot support says so.

# %%
from earlyrev.report import case, finding, interval, page, plots, with_intervals
from earlyrev.reviewers import pull

# %%
log = case.case_log()
study, predicting = case.reviewer_studies(log)
settings = predicting.settings

# %%
page.say(f"""{page.plain(log)}. This is the wide scope: every user counts, and
{"every product that was launched inside the window" if study.settings.launched_only else "every product, since too few were launched inside the window"}.""")
page.table(
    study.funnel.query("~step.str.startswith('evaluated')"),
    data=log,
    caption="What survives each step of Sections 2 and 3.1.",
)
if "helpful_yes" in log and 1 not in log["helpful_yes"] and 2 in log["helpful_yes"]:
    page.say(
        "No review has exactly one helpful vote. Amazon's 2018 files print none below 2, and a single vote then counts as none."
    )

# %% [markdown]
# ## How often users come early

# %%
with page.section():
    counts = study.early_counts
    page.figure(
        plots.early_counts,
        counts,
        data=log,
        caption="Users by their number of early reviews (Fig. 3).",
        alt="A log-log scatter plot of users against their number of early reviews.",
    )
    often = counts["users"][counts["early_reviews"] > 10].sum()
    page.say(
        f"Of {counts['users'].sum():,} users, {often:,} came early more than ten times. The most by one user is {counts['early_reviews'].max():,}."
    )

# %%
with page.section():
    bins = study.category_bins
    beyond = 1 - bins.groupby("category")["share"].first()
    page.figure(
        plots.category_bins,
        bins,
        height=2 + 0.13 * len(beyond),
        data=log,
        caption="Early reviewers by category (Figs. 4 and 5).",
        alt="A stacked bar for each category, split by how many early reviews its early reviewers wrote.",
    )
    page.say(
        f"The share beyond the first bin runs from {beyond.min():.0%} in {page.plain(beyond.idxmin())} to {beyond.max():.0%} in {page.plain(beyond.idxmax())}."
    )

# %% [markdown]
# ## What early reviews are like

# %%
with page.section():
    means = study.stage_means
    page.figure(
        plots.stage_means,
        means.query("measure in ['rating', 'helpfulness']"),
        by="measure",
        data=log,
        caption="Means by stage, with 95% intervals (Figs. 6 and 7).",
        alt="The mean in each of the three stages, with its interval.",
    )
    gap = study.early_gaps.query("measure == 'rating'").set_index("comparison")
    page.say(f"""An early rating minus a later one is {interval(*gap.loc["all reviews", ["value", "low", "high"]], digits=2)} over all reviews,
    and {interval(*gap.loc["same product", ["value", "low", "high"]], digits=2)} within a product.""")
    page.table(
        with_intervals(means, "measure", "stage", digits=2),
        data=log,
        caption="Every measure that the log has, by stage (Table 2).",
    )

# %%
with page.section():
    lengths = study.length_quantiles
    page.figure(
        plots.length_boxes,
        lengths,
        data=log,
        caption="Review length by stage (Fig. 8).",
        alt="A box plot of words a review for each stage.",
    )
    page.say(
        f"The median length is {page.listing(f'{row.median:.0f} words ({row.stage})' for row in lengths.itertuples())}."
    )

# %% [markdown]
# ## Early reviews and popularity

# %%
with page.section():
    page.figure(
        plots.popularity_by_rating,
        study.popularity_by_rating,
        by="category",
        height=2.3,
        data=log,
        caption="Daily popularity by early rating (Fig. 9).",
        alt="Mean reviews a day in four bins of the early rating, for the largest categories.",
    )
    star = pull(study.popularity, "early_rating")
    page.say(
        f"One more early star goes with a change of {interval(*(100 * x for x in star.row().values()), digits=1)} percentiles of popularity."
    )

# %%
with page.section():
    table = study.popularity_by_helpfulness
    page.figure(
        plots.popularity_by_helpfulness,
        table,
        by="category",
        height=2.3,
        data=log,
        caption="Daily popularity by the helpfulness of early reviews (Fig. 10).",
        alt="Mean reviews a day where positive or negative early reviews were of low or high helpfulness.",
    )
    for tone in table["tone"].unique():
        change = interval(*(100 * x for x in pull(study.popularity, tone).row().values()), digits=1)
        page.say(
            f"One unit more helpfulness in {tone} early reviews goes with a change of {change or 'an unknown number of'} percentiles."
        )

# %% [markdown]
# ## Predicting early reviewers

# %%
with page.section():
    page.table(
        predicting.evaluation_set, data=log, digits=0, caption="The evaluation set (Table 3)."
    )
    page.say(f"""A user or product needs {settings.min_evaluated} reviews to be evaluated, which comes nearest to the paper's 14 to 18 reviews a user. In Table 4
    and both sweeps, the learned methods {"are tuned on their training folds" if settings.tune else "run as published, since the set is too large to tune"}.""")
    for sentence in predicting.samples:
        page.say(sentence)

# %% tags=["learned"]
with page.section():
    scores = predicting.scores
    page.figure(
        plots.method_scores,
        scores.query("metric in ['OR@5', 'RCCP']"),
        by="metric",
        height=3.3,
        data=log,
        caption="Two metrics of Table 4, with 95% intervals. The dotted line is Random.",
        alt="A dot plot of every method's OR@5 and RCCP.",
    )
    for metric in ("OR@5", "RCCP"):
        page.say(
            f"That MERM beats every baseline on {metric} {finding(f'merm_best_{metric}', predicting)}."
        )
    page.table(
        with_intervals(scores),
        data=log,
        caption="Table 4. A star marks a gain over the best baseline with p < 0.01, paired by product.",
    )

# %% tags=["learned"]
with page.section():
    for along, table, part in (
        ("share", predicting.training_sweep, "a"),
        ("dimensions", predicting.dimension_sweep, "b"),
    ):
        shown = table.query("metric in ['OR@5', 'RCCP'] and method != 'seen'")
        page.figure(
            plots.sweep,
            shown,
            along=along,
            by="metric",
            height=3.3,
            data=log,
            caption=f"Fig. 11({part}). Bands are 95% intervals.",
            alt=f"Each method's OR@5 and RCCP in the sweep of Fig. 11({part}).",
        )
        merm = shown.query("method == 'merm' and metric == 'RCCP'")["value"]
        page.say(
            f"From left to right, MERM's RCCP is {page.listing(f'{value:.2f}' for value in merm)}."
        )

# %% tags=["prose"]
case.keep_reviewers(study, predicting)
