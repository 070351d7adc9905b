# %% [markdown]
# # Early reviews: do two papers replicate?
#
# {cite:t}`bai2018` claim that a product's first reviewers are kinder and more helpful than later ones,
# and that their model MERM can name them in advance. {cite:t}`li2010` claim that their model AffRank
# predicts next week's most reviewed products. We built both from the text and tested their claims on seven
# real logs, wherever a log allows it. **Some of what they describe replicates. Neither model's victory does.**

# %% tags=["prose"]
from earlyrev.report import (
    interval,
    logs_where,
    outcome,
    over_logs,
    page,
    plots,
    scorecard_with_overall,
    strongest,
)
from earlyrev.results import benchmark, conclusions, recorded, scorecard

count = conclusions()["verdict"].value_counts()
page.say(f"""Of {count.sum()} claims, {count["replicates"]} replicate, {count["does not replicate"]} do not, {count["depends on the site"]} depend on the site
and {count["open"]} stay open. A verdict is *fragile* if another way to read the paper changes it.""")
page.say(f"""1. **Early reviewers rate a little higher**, if "early" means the first 16% of a product's reviews. This {outcome("early_rating")}.
The claim that their reviews are more helpful also {outcome("early_helpful")}.""")
page.say(
    f"""2. **A user's early reviews say more than all of their reviews** about who will be early next, as Bai et al. found. This {outcome("ner_beats_nr")}."""
)
best = scorecard().dropna(subset="estimate").query("claim.str.startswith('merm_best')")
sets = recorded("reviewers", "evaluation_set").query("scope == 'wide' and seen_low <= 0")
page.say(f"""3. **MERM's lead does not come back.** Over {len(sets)} logs and five metrics it beats every baseline in {(best["verdict"] == "holds").sum()} of {len(best)} tests, and then by at most
{best["estimate"].max():.3f}. On {(sets["ANRU"] >= 13).sum()} of those logs it has 13 or more reviews a user to learn from, where the paper has 14 and 18.""")
page.say(f"""4. **Nor does AffRank's.** It should beat three baselines, one of which repeats last week's chart, and that claim {outcome("affrank_best")}.
What does help it is a product's past ranks, on {len(logs_where("history_helps", "holds"))} logs.""")
best = strongest(benchmark("launch"))
page.say(f"""5. **Some early reviewers can be found.** Over seven logs, cut in time, a hundred invitations by Scout, our own model, have {interval(*over_logs(best, "ratio"), digits=2)} times the recall
of each log's strongest rival. It is clearly ahead on {(best["lead_low"] > 0).sum()} logs, and clearly behind on {(best["lead_high"] < 0).sum() or "none"}.""")
page.say(
    "We have only small parts of Bai et al.'s Amazon data, and neither their Yelp data nor that of Blippr, the site that Li et al. studied. A claim that fails here may still hold on the papers' data."
)

# %% tags=["prose"]
page.figure(
    plots.claim_grid,
    scorecard_with_overall(),
    by="paper",
    apart=True,
    height=5.2,
    data=page.RECORDED,
    caption="Each claim on each log, and its overall verdict. A dagger marks a fragile one.",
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
# | know what NER, RCCP or AR stand for | {doc}`bai_5_baselines`, {doc}`bai_6_evaluation` and {doc}`li_4_backtest` |
# | see how the verdicts were reached | {doc}`replication` |
# | choose whom to invite, or forecast next week | {doc}`ours_invite` or {doc}`ours_forecast` |
# | see both papers run on one real log | {doc}`case_reviewers` and {doc}`case_ranks` |
# | find an equation's code | {doc}`../map_bai` or {doc}`../map_li` |
# | use your own reviews | {doc}`../logs` and {doc}`../commands` |
