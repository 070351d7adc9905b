# %% [markdown]
# # Case study: the verdicts
#
# **Which claims of {cite:t}`bai2018` and {cite:t}`li2010` hold on this log?** The first column below is
# computed from it, in the wide scope. The other seven are the recorded real logs.
# {doc}`replication` gives the rule.

# %% tags=["prose"]
import pandas as pd

from earlyrev.replication import FAILS, HOLDS
from earlyrev.report import case, described, effect, in_words, page, plots
from earlyrev.results import scorecard

log = case.case_log()
page.say(f"{page.plain(log)}.")

# %% tags=["learned", "prose"]
own = case.judged(log)
page.figure(
    plots.claim_grid,
    described(pd.concat([own.assign(log="this log"), scorecard()])),
    by="paper",
    apart=True,
    height=5.4,
    data=f"{page.plain(log.name)}, run live; the others recorded",
    caption="Each claim on this log, beside seven others.",
    alt="A grid of claims by logs, with a mark for each verdict. The table below gives this log's column in words.",
)

# %% tags=["learned", "prose"]
texts = described(own).set_index("text")["verdict"]
for verdict, words in ((HOLDS, "These claims hold"), (FAILS, "These do not hold")):
    page.say(f"**{words}:** {page.plain('; '.join(texts.index[texts == verdict]) or 'none')}.")

# %% tags=["learned", "prose"]
cells = described(own).dropna(subset="estimate")
if len(cells):
    page.table(
        pd.DataFrame(
            {
                "claim": cells["text"],
                "verdict": cells.apply(in_words, axis=1),
                "effect": cells.apply(effect, axis=1),
            }
        ),
        data=log,
        caption="Every claim that could be tested, with its 95% interval.",
    )

# %% tags=["prose"]
untested = described(own).loc[lambda t: t["estimate"].isna()]
if len(untested):
    reasons = untested.groupby("note", sort=False)["text"].agg("; ".join).reset_index()
    page.table(
        reasons[["text", "note"]].set_axis(["claims", "why"], axis=1),
        data=log,
        caption="The claims that this log cannot test.",
    )

# %% [markdown]
# The analyses behind these verdicts are in {doc}`case_reviewers` and {doc}`case_ranks`, and our own models'
# results in {doc}`case_ours`. Where they advise a setting, it is one of a study's in Python
# ({doc}`../api`). {doc}`../case_tables` has every table as CSV.
