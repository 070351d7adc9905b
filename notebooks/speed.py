# %% [markdown]
# # Speed and memory
#
# **How long will your log take?** A raw download is harder than its size suggests: most users write once, and every
# product has a title of its own. So the large logs here have that shape. Each figure is one run, from the start of the process to its exit,
# with numba's cache filled.

# %% tags=["prose"]
import pandas as pd

from earlyrev import results
from earlyrev.report import page

SOURCE = "Simulated logs unless one is named, recorded timings"
machine = results.machine()
page.say(
    f"The machine had {machine['cores']} cores ({page.plain(machine['processor'])}) and {machine['memory_gb']} GB of memory, with Python {machine['python']}."
)

# %% [markdown]
# ## The longest waits
#
# The log of 142.8 million reviews has the size of Bai et al.'s Amazon data, with 21 million users and 9 million titled products, and no
# review text. It goes from a Parquet file to Table 4 in one command, with the paper's thresholds and the
# default rankers, which are its nine, two controls and our three:
#
# ```console
# $ earlyrev simulate --shape sparse --reviews 142800000 --users 21000000 --products 9000000 --weeks 940 --out big
# $ earlyrev evaluate reviewers big --min-reviews 10 --min-evaluated 50
# ```

# %% tags=["prose"]
now, then = (results.benchmark(name).set_index(["job", "log"]) for name in ("targets", "released"))
seconds, peak = now["seconds"], now["peak_gb"]
inspect, one = seconds["inspect", "3M"], seconds["invite, 1 new", "3M"]
AIMS = {
    ("forecast", "3M"): ("twice inspect", 2 * inspect, None),
    ("evaluate ranks", "3M"): ("5 times inspect", 5 * inspect, None),
    ("invite, 1,000 new", "3M"): ("3 times one", 3 * one, None),
    ("launch protocol", "yelpzip"): ("30 s", 30, None),
    ("launch protocol", "3M"): ("3 min", 180, None),
    ("evaluate reviewers", "10M"): ("3 GB", None, 3),
    ("book --data", "3M"): ("10 min", 600, None),
    ("evaluate reviewers", "142.8M"): ("20 min, 16 GB", 1200, 16),
}
missed = [
    " on ".join(job)
    for job, (_, time, memory) in AIMS.items()
    if seconds[job] > (time or seconds[job]) or peak[job] > (memory or peak[job])
]
before = then["seconds"].map("{:,.0f}".format)
before = before.mask(then["stopped"] == "time", "over " + before).mask(
    then["stopped"] == "memory", "out of memory"
)
page.table(
    pd.DataFrame({"seconds": seconds, "peak (GB)": peak}).assign(
        aim=[AIMS.get(job, [""])[0] for job in now.index],
        **{"0.1.0 (s)": before, "0.1.0 (GB)": then["peak_gb"]},
    ),
    data=SOURCE,
    digits=1,
    caption="Each command beside version 0.1.0 (commit 6c2f40d), which we stopped where it says over. `invite` is timed without its backtest. Other jobs shared the cores during the largest log's runs, part of `make results`, and 0.1.0's runs, mostly at low priority.",
)
recording = results.benchmark("recording")["seconds"].sum() / 60
missed += ["make results"] * bool(recording > 45)
page.say(f"""`make results` takes {recording:.0f} minutes for all seven logs and the simulator's checks, against an aim of 45.
{"Short of its aim: " + page.listing(missed) + "." if missed else "Every aim is met."}""")

# %% [markdown]
# ### What is exact, and what is sampled
#
# Two shortcuts change no result beyond rounding, and a test compares Scout's with scoring everyone. The learned rankers keep parameters only for users who are in a pair. And Scout
# scores all users once for a day, and a category's reviewers once for a category. For one product it then scores only the best of those, and the
# reviewers of products with a like title or label. That rests on three rules of the model. A word in more than 1,000 titles makes no two products alike. Nor does a further label
# that more than 1,000 products and a fiftieth of all carry. And the trees correct only the best 3,000 users.
#
# Three seeded samples do change results. The command names each one that it uses, and a study lists them in `samples`.
#
# | Sample | When | To do without |
# |---|---|---|
# | The titles that doc2vec learns from. The evaluated products' come first, and others are inferred. | over 15,000 titles | not possible |
# | The launches that are judged at a cut | launches times known users over 300 million, or 20 million in the second wave | `--no-sample` |
# | The past launches from which the launch protocol forms pairs | over a million pairs at a cut | `--no-sample` |
#
# ### Is the simulated shape real?

# %% tags=["prose"]
shapes = results.benchmark("shapes")
page.table(
    shapes,
    data="Two raw logs, and 600,000 simulated reviews",
    caption="Users in two real logs and in the simulator's two shapes. The last four columns are shares.",
)
page.say("""The sparse shape's users lie between those of steam and yelpzip. Its products average ten reviews, where those two logs' have over a hundred.
Its products' long lives were chosen so that the paper's filters leave about as many products as they did on Amazon.""")

# %% [markdown]
# ## Beside the peers
#
# Each pair ran one after the other on the same input. Where the answers should agree, a run fails if they do not.

# %% tags=["prose"]
races = results.benchmark("models")
both = pd.concat([races, *map(results.benchmark, ("reading", "inviting"))], ignore_index=True)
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
    caption="Our time beside each peer's. The last two rows are on the sparse log of 3 million reviews.",
)
size, short = races.iloc[0], both.loc[both["ratio"] < both["target"]]
page.say(f"""The rankers ran at the size of the paper's Amazon set after its filters: {size["products"]:,} products, {size["users"]:,} users, {size["pairs"]:,} pairs and 200 dimensions.
{"Short of its aim: " + page.listing(short["job"] + " (" + short["peer"] + ")") + "." if len(short) else "Every aim is met."}""")

# %% [markdown]
# {doc}`bai_4_merm` explains why a MERM epoch is cheap. Folds and cuts run side by side, each on one thread, so no result
# depends on the number of cores. {doc}`ours_forecast` times Tide beside Chronos-2.
#
# ## At ten times the size
#
# This log has another shape than the one that we tuned on: ten years, 300 category paths, brands, one product with a fiftieth of all
# reviews, and one user with up to 15,000.

# %% tags=["prose"]
growth = results.benchmark("growth")
waits = growth.query("reviews > 0").pivot_table("seconds", "job", "reviews", sort=False)
small, large = waits.columns
times = waits[large] / waits[small]
long = waits[large] >= 3
page.table(
    waits.rename(columns="{:,} reviews".format).assign(times=times)[long],
    data=SOURCE,
    digits=1,
    caption="Seconds for each command, and for each study's table that takes three or more. Tables share work, which is charged to the first. `--new` has 200 products.",
)
page.say(f"""The other {(~long).sum()} tables take {waits.loc[~long, large].sum():.0f} seconds together on the larger log. The steepest growth here is {times[long].max():.0f} times, for
{page.plain(times[long].idxmax())}. `earlyrev --help` answers in {growth["seconds"].iloc[0]:.2f} seconds.""")

# %% [markdown]
# ## Taking the figures again
#
# `make bench` takes them all, in about three hours, and is not part of the tests. It installs the peers, PyTorch among them, and
# downloads Chronos-2. `make bench ONLY=targets` runs one part. This page has `targets`, `released`, `recording`, `shapes`, `models`,
# `reading`, `inviting` and `growth`. The chapters on our models have `launch`, `wave` and `chronos`.
