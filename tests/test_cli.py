"""The commands, run as a user runs them."""

import csv
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from earlyrev.cli.commands import cli
from earlyrev.cli.messages import with_flags
from earlyrev.cli.output import print_table
from earlyrev.logs.simulator import Marketplace


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    Marketplace(4000, users=200, products=150, weeks=60, text=False).write(folder)
    return folder


def test_help_imports_no_heavy_library():
    code = "import sys, earlyrev.cli; print({'pandas', 'numpy', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_simulate_writes_what_inspect_reads_and_overwrites_nothing(run, tmp_path):
    run("simulate", "--reviews", 1234, "--out", tmp_path)
    facts = json.loads(run("inspect", tmp_path, "--output", "json"))
    assert facts["reviews"] == facts["steps"][0]["reviews"] == 1234
    assert "without spammers" in run("inspect", tmp_path)
    assert "exists" in run("simulate", "--out", tmp_path, status=1)


@pytest.mark.parametrize(
    ("task", "models", "metric"),
    [("reviewers", ["ner", "merm"], "OR@5"), ("ranks", ["ar", "affrank"], "NDCG@10")],
)
def test_evaluate_gives_the_same_scores_in_every_form(run, shop, task, models, metric):
    command = ["evaluate", task, shop, "--model", models[0], "--model", models[1].upper()]
    rows = json.loads(run(*command, "--output", "json"))
    assert [row["method"] for row in rows if row["metric"] == metric] == models
    assert all(row["low"] < row["value"] < row["high"] for row in rows)
    from_csv = csv.DictReader(io.StringIO(run(*command, "--output", "csv")))
    assert [float(row["value"]) for row in from_csv] == [row["value"] for row in rows]
    assert f"{rows[0]['value']:.3f} [{rows[0]['low']:.3f}" in run(*command)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["reviewers", "--min-evaluated", 900], "--min-evaluated"),
        (["reviewers", "--model", "oracle"], "merm"),
        (["ranks", "--slot-days", 91], "--slot-days"),
        (["ranks", "--model", "oracle"], "affrank"),
    ],
)
def test_a_refusal_names_the_fix(run, shop, arguments, words):
    assert words in run("evaluate", arguments[0], shop, *arguments[1:], status=1)


def test_text_stays_text_in_a_terminal_a_spreadsheet_and_json(capsys):
    titles = ["=1+1", "\x1b[2Jgone", "-7x"]
    shown = {}
    for output in ("table", "csv", "json"):
        print_table(pd.DataFrame({"title": titles, "move": [-1, 0, 2]}), output)
        shown[output] = capsys.readouterr().out
    assert "\x1b" not in shown["table"]
    assert "'=1+1,-1\n" in shown["csv"]
    assert [row["title"] for row in json.loads(shown["json"])] == titles


def test_invite_reads_a_file_of_new_products(run, shop, tmp_path):
    (tmp_path / "new.csv").write_text("product,title,category\n007,Wild Kettle,Kitchen\n8,,\n")
    rows = json.loads(
        run("invite", shop, "--new", tmp_path / "new.csv", "-k", 2, "--output", "json")
    )
    assert [(row["product"], row["rank"]) for row in rows] == [
        ("007", 1),
        ("007", 2),
        ("8", 1),
        ("8", 2),
    ]
    assert rows[0]["user"] in run("invite", shop, "--title", "Wild Kettle", "--category", "Kitchen")


def test_the_launch_protocol_gives_recall_and_refuses_the_papers_options(run, shop):
    command = ["evaluate", "reviewers", shop, "--protocol", "launch", "--model", "recent"]
    rows = json.loads(run(*command, "--output", "json"))
    assert [row["metric"] for row in rows] == ["Recall@20", "Recall@100", "Unknown"]
    assert "--protocol paper" in run(*command, "--tune", status=2)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(run, tmp_path, encoding):
    path = tmp_path / "export.csv"
    path.write_text("user;product;rating;date\nZoé;p;4;2020-01-13\nZoë;p;5;2020-01-14\n", encoding)
    assert "--encoding" in run("inspect", path, status=1)
    assert (
        json.loads(run("inspect", path, "--encoding", encoding, "--output", "json"))["users"] == 2
    )
    assert "--encoding" in run("inspect", path, "--encoding", "unheard", status=1)


@pytest.mark.parametrize(
    ("python", "terminal"),
    [
        ("Try `complete_only=False`.", "Try --all-lifetimes."),
        ("`backtest_slots`, `models` or `k`", "--slots, --model or -k"),
        ('`columns="user=Kunde Nr"`', "--columns 'user=Kunde Nr'"),
        ("a title with `backticks`", "a title with `backticks`"),
    ],
)
def test_a_message_names_the_flag(python, terminal):
    assert with_flags(python, cli) == terminal


@pytest.mark.parametrize("output", ["table", "csv"])
def test_redirected_output_is_utf8_whatever_the_locale(tmp_path, output):
    rows = "".join(f"u{day},東京,5,2024-01-{day:02}\n" for day in range(1, 15))
    (tmp_path / "é東.csv").write_text("user,product,rating,time\n" + rows, "utf-8")
    command = ["forecast", tmp_path / "é東.csv", "--model", "lazyrank", "--output", output]
    done = subprocess.run(
        [sys.executable, "-m", "earlyrev", *command],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "東京" in done.stdout.decode()
    assert "é東" in done.stderr.decode()
