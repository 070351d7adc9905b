# %% [markdown]
# # Early reviews: do two papers replicate?
#
# {cite:t}`bai2018` claim that a product's first reviewers are kinder and more helpful than later ones,
# and that their model MERM can name them in advance. {cite:t}`li2010` claim that their model AffRank
# predicts next week's most reviewed products. We built both from the text and tried every claim on five
# real logs.

# %% tags=["prose"]
from earlyrev.report import page
from earlyrev.report.plots.verdicts import scorecard as draw
from earlyrev.report.scorecard import described
from earlyrev.results import scorecard

verdicts = scorecard()
merm = [claim for claim in verdicts["claim"].unique() if claim.startswith("merm_best")]
page.figure(
    draw,
    described(verdicts),
    by="paper",
    height=5,
    data=page.RECORDED,
    caption="Each claim on each log.",
    alt="A grid of claims by logs. Some descriptive claims hold on the larger logs. The claims that MERM and AffRank beat every baseline hold on none.",
)

# %% [markdown]
# ## How to read this book
#
# Each paper has a part, with chapters in the paper's order. A chapter works a tiny case by hand, runs
# the method on a simulated marketplace where the truth is known, and ends on the real logs. Every
# caption says which data it shows, and whether it ran live or was recorded.
#
# | If you want to | Go to |
# |---|---|
# | learn the methods | {doc}`bai_1_lifetimes` or {doc}`li_1_affinity` |
# | see how the verdicts were reached | {doc}`replication` |
# | see both papers run on one real log | {doc}`case_reviewers` and {doc}`case_ranks` |
# | find an equation's code | {doc}`../map_bai` or {doc}`../map_li` |
# | use your own reviews | {doc}`../logs` and {doc}`../commands` |
