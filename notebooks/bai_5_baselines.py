# %% [markdown]
# # Eight ways to rank users without a title
#
# **Would it not be enough to invite the people who were early before?** MERM is only worth its
# trouble if it beats ideas like that one.
#
# Section 6.3 of {cite:t}`bai2018` lines up eight of them: four that count and four that rate players
# from their games. You will work several by hand, see how well each recovers a planted order, and add
# one of your own.

# %%
import numpy as np
import pandas as pd
import trueskill

from earlyrev.logs import Marketplace
from earlyrev.report import details, outcome, page
from earlyrev.results import recorded
from earlyrev.reviewers import (
    BASELINES,
    RANKERS,
    Launch,
    OneNumber,
    ReviewerStudy,
    log_strengths,
    play,
)

# %% [markdown]
# ## Counting
#
# **NR** is a user's number of reviews and **NER** the number that were early. **PER** is their ratio
# (the paper's Eq. 6):
#
# $$ PER(u) = NER(u) / NR(u). $$ (eq-per)
#
# One early review out of one gives a perfect ratio on no evidence. **SPER** pulls the ratio towards
# the average, as if everyone had $\rho$ more reviews, where $\rho$ is the mean of NR (Eq. 7):
#
# $$ SPER(u) = \frac{NR(u)}{NR(u) + \rho}\,PER(u) + \frac{\rho}{NR(u) + \rho}\,PER_{avg}. $$ (eq-sper)

# %%
users = pd.DataFrame(
    {"NR": [1, 10, 40, 9], "NER": [1, 7, 8, 0]},
    pd.Index(["newcomer", "scout", "regular", "latecomer"], name="user"),
)
users["PER"], rho = users["NER"] / users["NR"], users["NR"].mean()
users["SPER"] = (users["NR"] * users["PER"] + rho * users["PER"].mean()) / (users["NR"] + rho)

# %%
page.table(users, data=page.BY_HAND, digits=2, caption="Four users under the four counts.")
page.say(
    f"""NR and NER put the {users["NER"].idxmax()} first, PER the {users["PER"].idxmax()} and SPER the {users["SPER"].idxmax()}."""
)

# %% [markdown]
# ## Rating players
#
# Counts ignore whom a user beat. The other four methods learn from the same pairs as MERM.
#
# **TrueSkill** {cite:p}`herbrich2006` holds a normal belief $N(\mu, \sigma^2)$ about each player. A game
# moves both means, further if its result was a surprise, and narrows both beliefs. Here are two
# newcomers after one game, by the `trueskill` package and then by our compiled copy of its update.

# %%
winner, loser = trueskill.rate_1vs1(trueskill.Rating(), trueskill.Rating())
print(f"package: winner {winner.mu:.3f}, loser {loser.mu:.3f}, sigma {winner.sigma:.3f}")

# %%
mu, sigma = play(winners=np.array([0]), losers=np.array([1]), players=2)
print(f"ours:    winner {mu[0]:.3f}, loser {mu[1]:.3f}, sigma {sigma[0]:.3f}")

# %% [markdown]
# We rank by the cautious estimate $\mu - 3\sigma$. Microsoft allows the TrueSkill system to be used in
# non-commercial projects only.
#
# **Bradley-Terry** {cite:p}`bradley1952` gives each player a strength $\gamma$, with
#
# $$ \Pr(u \succ u') = \frac{\gamma_u}{\gamma_u + \gamma_{u'}}. $$ (eq-bt)
#
# If one player wins three games of four, the likeliest ratio of strengths is three to one. A weak
# prior tempers that, and keeps a player who never lost from becoming infinitely strong.

# %%
for prior in (1e-6, 1.0):
    gamma = np.exp(log_strengths(np.array([0, 0, 0, 1]), np.array([1, 1, 1, 0]), 2, prior))
    print(f"prior {prior:g}: ratio {gamma[0] / gamma[1]:.2f}")

# %% [markdown]
# **SVMComp** {cite:p}`liu2011` writes a game as a row with $+1$ for the winner and $-1$ for the loser,
# and fits a linear support vector machine. A user's weight is the score.
#
# **Blade-Chest** {cite:p}`chen2016` gives each player a blade $b$ to attack with and a chest $c$ to
# defend. Whoever has a blade nearer to the other's chest has the edge:
#
# $$ M_{ij} = |b_j - c_i|^2 - |b_i - c_j|^2 + \gamma_i - \gamma_j, \qquad \Pr(i \succ j) = \frac{1}{1 + e^{-M_{ij}}}. $$ (eq-bc)
#
# That allows circles, as in rock, paper, scissors, so there may be no single order. We score a
# candidate by the mean chance of beating the other candidates.
#
# ## Which recovers the planted order?
#
# Every simulated user has a hidden eagerness. A good ranker should order users much as it does.

# %%
market = Marketplace(16_000, products=640, text=False)
log = market.log()
study = ReviewerStudy(log)

# %%
known = np.flatnonzero(study.evaluated.log.count("user"))
fitted = {name: ranker.fit(study.evaluated) for name, ranker in RANKERS.choose(BASELINES).items()}
scores = pd.DataFrame(
    {name: ranker.score(Launch("", "", 0), known) for name, ranker in fitted.items()}, known
)

# %%
agreement = scores.corrwith(market.truth(log)["eagerness"], method="spearman")

# %% tags=["learned"]
page.table(
    agreement.rename_axis("method").to_frame("rank correlation"),
    data=log,
    digits=2,
    caption="How well each baseline's order of users agrees with their planted eagerness.",
)
page.say(f"""NR gets {agreement["nr"]:z.2f}, next to nothing, since being busy and being eager were drawn apart. The player ratings use every
review's place in its race and not only whether it was early, which is why Bradley-Terry's {agreement["bt"]:.2f}
is above SPER's {agreement["sper"]:.2f}.""")

# %% [markdown]
# ## On real logs
#
# The paper makes five claims about its baselines. We judge each on the mean of its five metrics,
# which the next chapter defines, and on the logs whose evaluation sets can test a ranker.

# %%
order = ["nr_worst", "ner_beats_nr", "sper_beats_per", "bc_beats_bt", "ts_svm_lead"]
usable = recorded("reviewers", "evaluation_set").query("scope == 'wide' and seen_low <= 0")["log"]
real = recorded("reviewers", "scores", tuple(usable)).query("method in @BASELINES")
place = real.pivot_table("value", ["metric", "log"], "method").rank(axis=1, ascending=False)["nr"]

# %%
page.say(f"""That NR is the worst {outcome("nr_worst")}. That NER beats NR {outcome("ner_beats_nr")}. That smoothing helps
{outcome("sper_beats_per")}. That Blade-Chest beats Bradley-Terry {outcome("bc_beats_bt")}. That TrueSkill and SVMComp lead {outcome("ts_svm_lead")}.""")
page.say(f"""The mean hides a split. Of the eight, NR's median place over the logs is {place["RCCP"].median():.0f} on RCCP, which looks only at reviewers,
and {place["OR@10"].median():.0f} on OR@10, where it pays to know who writes at all.""")
page.table(
    details(order),
    data=page.RECORDED,
    caption="The verdicts on the baselines. Where a claim makes several comparisons, the effect is that of the weakest.",
)

# %% [markdown]
# ## Limits
#
# - None of the eight looks at the product, so each invites the same people to everything.
# - The pairs of one product are far from independent games. The player ratings treat them as such,
#   and are too sure of themselves.
#
# ## Takeaways
#
# - Counts reward being busy, ratios reward being early, and smoothing guards a ratio against luck.
# - Player ratings recover who is eager better than counts do.
# - Knowing who is eager is half of the task. The next chapter adds users who never review the product.
#
# ## Exercises
#
# **1.** Write a ranker that scores users by their mean stage, earliest first, and cross-validate it beside SPER.


# %% tags=["solution"]
class MeanStage(OneNumber):
    def strengths(self, train):
        return -np.nan_to_num(train.log.mean("user", train.log["stage"]), nan=1)


result = study.compare({"mean stage": MeanStage(), "sper": "sper"})
for method in result.methods:
    print(f"{method}: {result.mean(method, 'RCCP').value:.3f} of pairs in order")

# %% [markdown]
# **2.** In TrueSkill, does it matter whether a player wins and then loses, or loses and then wins?

# %% tags=["solution"]
for label, order in (("win, lose", [0, 1]), ("lose, win", [1, 0])):
    mu, _ = play(np.array(order), np.array(order[::-1]), 2)
    print(f"{label}: mu = {mu[0]:.2f}")
