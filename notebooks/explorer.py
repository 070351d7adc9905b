# %% [markdown]
# # Explore the results
#
# **Does the winner change with the log, or with the metric?** Choose both, and see. Every view comes
# from the recorded results, and its bars are 95% intervals.

# %% tags=["prose"]
from earlyrev.report import page, plots
from earlyrev.results import recorded


def leader(view):
    first, second = (row for _, row in view.nlargest(2, "value").iterrows())
    return (
        f"On {first['log']}, the highest {first['metric']} is {first['value']:.3f}, by {plots.method_style(first['method'])[0]}. "
        f"Next is {plots.method_style(second['method'])[0]}, with {second['value']:.3f}."
    )


choices = {"by": ["log", "metric"], "reading": leader, "data": page.RECORDED, "width": 5.5}

# %% [markdown]
# ## Who reviews early?

# %% tags=["prose"]
page.chooser(
    plots.method_scores,
    recorded("reviewers", "scores"),
    height=3,
    caption="Bai et al.'s Table 4 in the wide scope, with learned methods tuned. The dotted line is Random. Where Seen is clearly above it, the set cannot test a ranker.",
    **choices,
)

# %% [markdown]
# ## What leads next week?

# %% tags=["prose"]
page.chooser(
    plots.method_scores,
    recorded("ranks", "scores"),
    height=1.9,
    caption="Li et al.'s Fig. 5, on the 75 most rated products, with the regressions tuned.",
    **choices,
)

# %% [markdown]
# Overlapping bars do not mean that two methods are level: all methods find the same products and weeks
# hard, so their paired difference is known better than either score. {doc}`replication` has those.
