# %% [markdown]
# # Early reviews: do two papers replicate?
#
# {cite:t}`bai2018` claim that a product's first reviewers are kinder and more helpful than later ones,
# and that their model MERM can name them in advance. {cite:t}`li2010` claim that their model AffRank
# predicts next week's most reviewed products. We built both from the text and tried every claim on five
# real logs. **Some of what they describe holds. Neither model is clearly the best on any log.**

# %% tags=["prose"]
from earlyrev.report import described, page, plots, tally
from earlyrev.results import recorded, scorecard

verdicts = scorecard()
page.figure(
    plots.claim_grid,
    described(verdicts),
    by="paper",
    apart=True,
    height=4.7,
    data=page.RECORDED,
    caption="Each claim on each log.",
    alt="A grid of claims by logs. Some descriptive claims hold on the larger logs. The claims that MERM and AffRank beat every baseline hold on none.",
)

# %% tags=["prose"]
bai = (
    recorded("reviewers", "scores")
    .query("log == 'ciao' and metric == 'OR@5'")
    .set_index("method")["value"]
)
li = (
    recorded("ranks", "whole_scores")
    .query("log == 'movietweetings' and metric == 'NDCG@10'")
    .set_index("method")["value"]
)
ours = (
    recorded("invite", "launch_scores")
    .query("log == 'ciao' and metric == 'Recall@100'")
    .set_index("method")
)
page.say(
    f"""1. **Early reviewers do rate a little higher**: the claim {tally(verdicts, ["early_rating"])}."""
)
page.say(
    f"""2. **High early ratings do not foretell popularity** among the products that the paper studies: that claim {tally(verdicts, ["rating_popularity"])}."""
)
page.say(
    f"""3. **MERM never clearly beats its baselines**, on any log or metric, and on ciao it names {bai["merm"]:.0%} of the first five reviewers where counting past early reviews names {bai["ner"]:.0%}."""
)
page.say(
    f"""4. **Nor does AffRank beat all of its baselines**, and on MovieTweetings' whole catalogue it scores {li["affrank"]:.2f} where repeating last week's chart scores {li["lazyrank"]:.2f}."""
)
page.say(
    f"""5. **Early reviewers can be found**: on ciao a hundred invitations from our own model reach {ours.loc["scout", "value"]:.0%} of a new product's known early reviewers, against {ours.loc[ours.loc["scout", "against"], "value"]:.0%} for the best of the paper's methods."""
)
page.say(
    "Our logs are smaller than Bai et al.'s, and neither Blippr nor the Yelp Challenge data was available. A claim that fails here may still hold there."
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
# | choose whom to invite, or forecast next week | {doc}`ours_invite` or {doc}`ours_forecast` |
# | see both papers run on one real log | {doc}`case_reviewers` and {doc}`case_ranks` |
# | find an equation's code | {doc}`../map_bai` or {doc}`../map_li` |
# | use your own reviews | {doc}`../logs` and {doc}`../commands` |
