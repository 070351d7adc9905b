# %% [markdown]
# # Speed and memory
#
# `make bench` takes every figure on this page, in about three quarters of an hour. `make bench ONLY=models` runs one
# part: `models`, `reading`, `scale`, `skew`, `commands`, `chapters` or `lightfm`. It is not part of the tests.
# The figures of `models`, `skew`, `commands` and `chapters` are from commit 6c2f40d, whose reader checks less and whose case study is untuned.

# %% tags=["prose"]
import pandas as pd

from earlyrev import results
from earlyrev.report import page

SOURCE = "Simulated logs unless one is named, recorded timings"
races, reading, scale, skew, commands, chapters = (
    results.benchmark(name)
    for name in ("models", "reading", "scale", "skew", "commands", "chapters")
)
machine = results.machine()
page.say(
    f"The machine had {machine['cores']} cores ({page.plain(machine['processor'])}) and {machine['memory_gb']} GB of memory, with Python {machine['python']}."
)

# %% [markdown]
# ## Beside the peers
#
# Each pair ran one after the other on the same input, and a run fails if their answers disagree. Compiling is
# not counted, since it happens once and is cached. Whole commands and reads are timed from the start of the
# process to its exit.

# %% tags=["prose"]
both = pd.concat([races, reading], ignore_index=True)
both["ratio"] = both["peer_s"] / both["ours_s"]
shown = {
    "job": "job",
    "peer": "peer",
    "peer_s": "peer (s)",
    "ours_s": "ours (s)",
    "ratio": "times faster",
    "target": "aim",
    "check": "check",
}
numbers = ["peer_s", "ours_s", "ratio", "target"]
rounded = both.assign(**both[numbers].map(lambda x: f"{float(f'{x:.3g}'):,g}", na_action="ignore"))
page.table(
    rounded[list(shown)].rename(columns=shown),
    data=SOURCE,
    caption="Our time beside each peer's. For DTW the aim is at most a fifth on top of the C routine.",
)
size, short = races.iloc[0], both.loc[both["ratio"] < both["target"], "job"]
page.say(f"""The rankers ran at the size of the paper's Amazon set: {size["products"]:,} products, {size["users"]:,} users, {size["pairs"]:,} pairs and 200 dimensions.
{"Short of its aim: " + page.listing(short) + "." if len(short) else "Every aim is met."}""")

# %% [markdown]
# {doc}`bai_4_merm` explains why a MERM epoch is cheap. Blade-Chest takes its pairs a product at a time too, so
# that their vectors stay in the processor's cache. Folds run side by side, each on one thread, so no result
# depends on the number of cores.
#
# ## Up to the paper's 142.8 million reviews
#
# The same code that serves a small log takes a Parquet file through cleaning, spam scores, lifetimes, stages
# and Sections 3.2 and 4. Users and products grow in step, to 21 million and 9.4 million. There is no text.

# %% tags=["prose"]
scale["each"] = scale["seconds"] / scale["reviews"] * 1e6
shown = {
    "reviews": "reviews",
    "read_s": "read (s)",
    "prepare_s": "clean and stage (s)",
    "section4_s": "Section 4 (s)",
    "seconds": "in all (s)",
    "each": "seconds a million",
    "peak_gb": "peak (GB)",
}
page.table(
    scale[list(shown)].rename(columns=shown),
    data=SOURCE,
    digits=1,
    caption="Time and peak memory as the log grows.",
)
full = scale.iloc[-1]
page.say(f"""The full size takes {full["seconds"] / 60:.1f} minutes and {full["peak_gb"]:.1f} GB, against aims of 15 minutes and 16 GB. A million reviews cost
between {scale["each"].min():.1f} and {scale["each"].max():.1f} seconds at every size.""")

# %% [markdown]
# ## One huge product, or one huge user
#
# A product with $n$ reviewers has $n^2/2$ pairs, which would swamp everything else. We cap its pairs, count RCCP with
# a tree, and give Blade-Chest a fixed number of opponents.

# %% tags=["prose"]
shown = {
    "added": "added to 100,000 reviews",
    "reviews": "its reviews",
    "section4_s": "to Section 4 (s)",
    "table4_s": "Table 4 (s)",
    "peak_gb": "peak (GB)",
}
page.table(
    skew.rename(columns=shown),
    data=SOURCE,
    digits=1,
    caption="Both commands, with the activity filters off for Table 4.",
)
growth = skew.groupby("added")["table4_s"].agg(lambda seconds: seconds.iloc[-1] / seconds.iloc[0])
page.say(f"""Four times the reviews make Table 4 take {growth["one product"]:.1f} times as long for the product, and {growth["one user"]:.1f} times for the user.
A quadratic cost would approach sixteen.""")

# %% [markdown]
# ## Commands and chapters

# %% tags=["prose"]
waits = commands.query("log != 'none'").pivot_table("seconds", "command", "log", sort=False)
page.table(
    waits,
    data=SOURCE,
    digits=1,
    caption="Seconds for each command at its defaults. yelpzip has 608,598 reviews, and its backtest covers 52 weeks of all 5,044 products.",
)
slowest = chapters.loc[chapters["seconds"].idxmax()]
page.say(f"""`earlyrev --help` answers in {commands["seconds"].iloc[0]:.2f} seconds. The other {len(chapters)} chapters take {chapters["seconds"].sum():.0f} seconds one after another;
the slowest is {page.plain(slowest["chapter"])}, with {slowest["seconds"]:.0f}. `make book` runs them side by side.""")
