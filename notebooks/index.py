# %% [markdown]
# # Early reviews: do two papers replicate?
#
# {cite:t}`bai2018` claim that a product's first reviewers are kinder and more helpful than later ones,
# and that their model MERM can name them in advance. {cite:t}`li2010` claim that their model AffRank
# predicts next week's most reviewed products. We built both from the text and tested their claims on seven
# real logs, wherever a log allows it. **Some of what they describe replicates. Neither model's victory does.**

# %% tags=["prose"]
from earlyrev.report import outcome, page, plots, scorecard_with_overall
from earlyrev.results import conclusions, recorded, scorecard

count = conclusions()["verdict"].value_counts()
page.say(f"""Of {count.sum()} claims, {count["replicates"]} replicate, {count["does not replicate"]} do not, {count["depends on the site"]} depend on the site
and {count["open"]} stay open.""")
page.say(
    f"""1. **Early reviewers rate a little higher**, if "early" means the first 16% of the reviews. The claim {outcome("early_rating")}. That their reviews are more helpful {outcome("early_helpful")}."""
)
page.say(
    f"""2. **Counting early reviews beats counting all reviews**, as Bai et al. found. The claim {outcome("ner_beats_nr")}."""
)
best = scorecard().dropna(subset="estimate").query("claim.str.startswith('merm_best')")
sets = recorded("reviewers", "evaluation_set").query("scope == 'wide' and seen_low <= 0")
dense = sets.loc[sets["ANRU"] >= 13, "log"]
page.say(f"""3. **MERM does not beat its baselines.** That it names the first five reviewers best {outcome("merm_best_OR@5")}.
On {page.listing(dense)} it has 13 or more reviews a user to learn from, where the paper has 14 and 18. Over all five metrics it is the best in {(best["verdict"] == "holds").sum()} of {len(best)} tests, and by at most {best["estimate"].max():.3f}.""")
page.say(f"""4. **AffRank's skill comes from past ranks.** That they help it {outcome("history_helps")}. That it beats all three of its
baselines, one of which repeats last week's chart, {outcome("affrank_best")}.""")
leads = recorded("invite", "launch_leads").query("metric == 'Recall@100'")
closest = leads.loc[leads.groupby("log", sort=False)["value"].idxmin()]
scout = recorded("invite", "launch_scores").query("metric == 'Recall@100' and method == 'scout'")
page.say(f"""5. **Some early reviewers can be found.** A hundred invitations by Scout, our own model, reach {scout["value"].min():.0%} to {scout["value"].max():.0%} of a new
product's known early reviewers, by log. It is clearly ahead of its strongest rival on {(closest["low"] > 0).sum()} of {len(closest)} logs, and clearly behind on {(closest["high"] < 0).sum() or "none"}.""")
page.say(
    "Our logs are smaller than Bai et al.'s, and neither Blippr nor the Yelp Challenge data was available. A claim that fails here may still hold there."
)

# %% tags=["prose"]
page.figure(
    plots.claim_grid,
    scorecard_with_overall(),
    by="paper",
    apart=True,
    height=5.2,
    data=page.RECORDED,
    caption="Each claim on each log, and its overall verdict. A dagger marks one that is fragile: another reading of the paper turns it.",
    alt="A grid of claims by logs. Several descriptive claims hold on most logs. MERM beats every baseline in two cells, and AffRank in none.",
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
