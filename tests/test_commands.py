"""The commands' names, fields, streams and exit codes."""

import csv
import json
import subprocess
import sys

import pytest

from core.datasets import open_dataset
from core.datasets.catalogue import DOWNLOADS
from core.files.folders import PROJECT


def test_chain(kindof):
    status, [row], _ = kindof("chain", "dogs", "--json")
    assert (status, row["term"]) == (0, "dogs")
    assert row["senses"][0].keys() >= {"id", "lemmas", "definition", "paths"}
    assert "dog → canine → carnivore" in kindof("chain", "dog")[1]


def test_chain_loads_no_heavy_library(kindof):
    kindof("chain", "dog")
    script = "import sys, core.cli; core.cli.main(['chain', 'dog']); "
    script += "print({'torch', 'numpy', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT, text=True).endswith("set()\n")


def test_a_batch_gives_a_row_for_each_input_in_order(kindof, toy, write):
    terms = write("terms.txt", "kind1\nkimd1\nkind1\n")
    for command, field, more in (
        ("neighbours", "neighbours", []),
        ("predict", "hypernyms", ["--model", "nn", "--train", toy["true"]]),
    ):
        status, rows, notes = kindof(
            command, "kind2", "--terms", terms, "-k", 3, "--space", toy["space"], *more, "--json"
        )
        assert [(row["term"], len(row[field])) for row in rows] == [
            ("kind2", 3),
            ("kind1", 3),
            ("kimd1", 0),
            ("kind1", 3),
        ]
        assert (status, "kind1" in rows[2]["note"], "3 rows read" in notes) == (0, True, True)


def test_predict(kindof):
    _, [row], _ = kindof(
        "predict", "kombucha", "--definition", "a fizzy drink made from fermented tea", "-k", 3, "--json"
    )
    assert (row["seen_in_training"], row["known"], len(row["hypernyms"])) == (False, [], 3)
    assert row["hypernyms"][0].keys() >= {"term", "score", "id", "definition", "path"}
    assert "beverage" in row["hypernyms"][0]["path"]


def test_classify_keeps_the_users_columns(kindof, write, tmp_path):
    pairs = write("a.csv", "score,child,parent,comment\n1,dog,animal,=1+1\n0,dog,furniture,\n")
    _, rows, _ = kindof("classify", pairs, "--json")
    fields = ["hyponym", "hypernym", "model", "score", "is_hypernym", "unsure", "known"]
    assert [list(row) for row in rows] == [fields] * 2
    assert kindof("classify", pairs, "--out", tmp_path / "out.csv")[:2] == (0, "")
    first, second = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (first["score"], first["comment"], float(first["score 2"])) == ("1", "'=1+1", rows[0]["score"])
    assert (first["is_hypernym"], second["is_hypernym"]) == ("True", "False")


def test_evaluate(kindof, toy):
    _, rows, _ = kindof(
        "evaluate", toy["true"], "--model", "offset", "--model", "nn", "--space", toy["space"], "--json"
    )
    assert [(row["model"], row["split"]) for row in rows] == [
        (m, s) for m in ("offset", "nn") for s in ("train", "dev", "test")
    ]
    assert rows[0].keys() >= {
        "task",
        "model",
        "space",
        "split",
        "n",
        "coverage",
        "metrics",
        "intervals",
        "controls",
    }
    assert rows[0]["metrics"].keys() == {"hit@1", "hit@10", "mrr"} | {
        f"{p}p@{k}" for p in ("", "paper_") for k in (1, 10, 40)
    }


def test_a_benchmark_is_found_in_the_data_folder_and_a_download_is_checked(
    kindof, toy, write, tmp_path, monkeypatch
):
    pairs = open_dataset(toy["labelled"]).pairs
    content = json.dumps(list(zip(pairs.hyponyms, pairs.hypernyms, pairs.labels, strict=True)))
    monkeypatch.setenv("KINDOF_DATA", str(tmp_path))
    monkeypatch.setitem(
        DOWNLOADS, "weeds-bless", ("bless.json", write("other.json", content).as_uri(), "0" * 64)
    )
    command = (
        "evaluate",
        "weeds-bless",
        "--model",
        "svm",
        "--space",
        toy["space"],
        "--split",
        "kfold",
        "--json",
    )
    status, _, message = kindof(*command)
    assert (status, f"Save the original as {tmp_path}/bless.json" in message) == (1, True)
    write("bless.json", content)
    assert kindof(*command)[1][0]["n"] == 720


def test_reproduce_sets_our_figures_beside_the_published_ones(kindof, write):
    words = sorted(open_dataset("wordnet-monosemous").pairs[:3000].words)
    space = write(
        "noise.txt", "".join(f"{word} {len(word)} {at % 7} {at % 11}\n" for at, word in enumerate(words))
    )
    _, rows, _ = kindof("reproduce", "--table", 3, "--space", space, "--json")
    assert [row["published"].get("paper_p@40") for row in rows] == [None, 0.0947, 0.2923, 0.3123]
    assert all(0 < row["coverage"] < 0.1 and "paper_p@40" in row["metrics"] for row in rows)


def test_grow(kindof, shop, write, tmp_path):
    terms = write("terms.txt", "Blueberries\nApples\nqzxv")
    assert kindof("grow", shop, "--terms", terms, "--out", tmp_path / "grown.txt")[0] == 0
    assert (tmp_path / "grown.txt").read_text() == shop.read_text() + "Groceries > Fruit > Blueberries\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict"], "Give a term"),
        (["predict", "dog", "-k", 0], "k must be"),
        (["predict", "dog", "--model", "mlp1"], "is no predictor"),
        (["predict", "dog", "cat", "--definition", "a pet"], "one term"),
        (["predict", "x" * 301], "300 characters"),
        (["predict", " "], "empty"),
        (["predict", "dog", "--out", "a.pdf"], "must end in"),
        (["predict", "dog", "--out", "nowhere/a.csv"], "folder does not exist"),
        (["classify", "a.csv", "--out", "a.csv"], "would be overwritten"),
        (["classify", "missing.csv"], "missing.csv: cannot be read"),
        (["classify", "."], "cannot be read"),
        (["neighbours", "dog", "--space", "glove"], "is no space"),
        (["neighbours", "dog", "--space", "missing/vectors.txt"], "cannot be read"),
        (["evaluate", "bless"], "neither a file nor a task"),
        (["app", "--port", 99999], "Cannot listen"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(kindof, arguments, message):
    status, out, err = kindof(*arguments)
    assert (status, out) == (2, "")
    assert message in err
