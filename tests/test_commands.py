"""The commands' names, fields, streams and exit codes."""

import csv
import json
import subprocess
import sys
from datetime import datetime

import openpyxl
import pytest

from kindof.core.datasets import open_dataset
from kindof.core.datasets.published import ADDRESSES
from kindof.core.files.folders import PROJECT


def test_chain(kindof):
    status, [row], _ = kindof("chain", "dogs", "--json")
    assert (status, row["term"]) == (0, "dogs")
    assert row["senses"][0].keys() >= {"id", "lemmas", "definition", "paths"}
    assert "dog → canine → carnivore" in kindof("chain", "dog")[1]


def test_chain_loads_no_heavy_library(kindof):
    kindof("chain", "dog")
    script = "import sys; from kindof.core import cli; cli.main(['chain', 'dog']); "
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


def test_a_scored_list_keeps_every_row_and_its_types(kindof, toy, write, tmp_path):
    book, day = openpyxl.Workbook(), datetime(2026, 5, 1)
    rows = [
        ("child", "parent", "n", "day", "code"),
        ("thing1x1", "kind1", 1.5, day, "007"),
        ("alone", None, 2, day, "-"),
    ]
    rows += [("thing1x1", "kind2", 3, day, True)]
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    options = "--model", "svm", "--space", toy["space"], "--train", toy["labelled"]
    _, scored, _ = kindof(
        "classify", tmp_path / "in.xlsx", *options, "--json", "--out", tmp_path / "out.xlsx"
    )
    assert [row["score"] is None for row in scored] == [False, True, False]
    written = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert [row[:5] for row in written] == rows
    assert written[2][-1] == "This row has no hypernym."
    kindof(
        "classify",
        write("in.csv", "child,parent,price,code\nkind1,kind2,1.50,007"),
        *options,
        "--out",
        tmp_path / "a.csv",
    )
    assert "kind1,kind2,1.50,007," in (tmp_path / "a.csv").read_text()


def test_intervals_are_two_numeric_columns(kindof, toy, tmp_path):
    kindof(
        "evaluate", toy["true"], "--model", "offset", "--space", toy["space"], "--out", tmp_path / "a.xlsx"
    )
    header, first, *_ = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    row = dict(zip(header, first, strict=True))
    assert row["mrr low"] <= row["mrr"] <= row["mrr high"]


def test_out_writes_through_a_link_and_keeps_the_mode(kindof, write, tmp_path):
    real, link = write("real.csv", "old"), tmp_path / "link.csv"
    real.chmod(0o640)
    link.symlink_to(real)
    assert kindof("chain", "dog", "--out", link)[0] == 0
    assert (link.is_symlink(), real.stat().st_mode & 0o777, "canine" in real.read_text()) == (
        True,
        0o640,
        True,
    )
    assert "would be overwritten" in kindof("classify", real, "--out", link)[2]


def test_pipes_serve_as_files_and_out_is_written_before_head_stops_reading(toy, tmp_path):
    line = f"""{sys.executable} -m kindof.core.cli predict --terms <(yes kind1 | head -3000) --model offset --json \
        --space <(cat {toy["space"]}) --train - --out {tmp_path}/a.csv < {toy["true"]} 2>&1 | head -c 1"""
    subprocess.run(["bash", "-c", line], cwd=PROJECT, check=True, capture_output=True)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 30_001


def test_inspect_prints_the_layout_and_takes_another(kindof, write):
    file = write("a.csv", "Export\nbroad,narrow,ok\nanimal,dog,2\ncar,wheel,1")
    assert "which means true" in kindof("inspect", file)[2]
    options = "--header-row", 2, "--column", "hyponym=narrow", "--column", "hypernym=1", "--true", 2
    _, [row], _ = kindof("inspect", file, *options, "--json")
    assert (row["kind"], row["roots"], row["labels"]) == ("pairs", ["animal"], {"2": "true", "1": "false"})
    assert row["columns"] == {"hyponym": "narrow", "hypernym": "broad", "label": "ok"}
    assert row["skipped"] == [{"line": 1, "reason": "a title", "text": "Export"}]
    assert "hyponym = narrow" in kindof("inspect", file, *options)[1]


def test_grow_applies_decisions_without_a_model(own_home, kindof, shop, write, tmp_path):
    rows = [
        "Hoof Picks,new,Horse Supplies",
        "Horse Supplies,new,Leisure",
        "Kids > 5,new,Leisure",
        "Dolls,new,Kids > 5",
    ]
    rows += ["Aples,same,Groceries > Fruit > Apples", "Moon,outside,"]
    decisions = write("decisions.csv", "\n".join(["term,verdict,target", *rows]))
    status, _, notes = kindof("grow", shop, "--decisions", decisions, "--out", tmp_path / "grown.txt")
    added = "Leisure > Horse Supplies\nLeisure > Horse Supplies > Hoof Picks\n"
    assert (status, (tmp_path / "grown.txt").read_text()) == (0, shop.read_text() + added)
    assert "“Kids > 5” is left out" in notes
    assert not own_home.exists()
    assert (
        "must end in .txt" in kindof("grow", shop, "--decisions", decisions, "--out", tmp_path / "a.xlsx")[2]
    )
    wrong = write("wrong.csv", "term,verdict,target\nA,new,Nowhere")
    assert (
        "line 2: no concept has the id"
        in kindof("grow", shop, "--decisions", wrong, "--out", tmp_path / "b.txt")[2]
    )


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
    monkeypatch.setitem(ADDRESSES, "weeds", tmp_path.as_uri())
    write("BLESS_ent-pairs.json", content)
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
    assert (status, f"Save the original as {tmp_path}/weeds/BLESS_ent" in message) == (1, True)
    (tmp_path / "weeds").mkdir()
    write("weeds/BLESS_ent-pairs.json", content)
    assert kindof(*command)[1][0]["n"] == 720


@pytest.mark.full
def test_reproduce_sets_our_figures_beside_the_published_ones(kindof, write):
    words = sorted(open_dataset("wordnet-monosemous").pairs[:3000].words)
    space = write(
        "noise.txt", "".join(f"{word} {len(word)} {at % 7} {at % 11}\n" for at, word in enumerate(words))
    )
    _, rows, _ = kindof("reproduce", "--table", 3, "--space", space, "--json")
    assert [row["published"].get("paper_p@40") for row in rows] == [None, 0.0947, 0.2923, 0.3123]
    assert all(0 < row["coverage"] < 0.1 and "paper_p@40" in row["metrics"] for row in rows)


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
        (["evaluate", "blessed"], "neither a file nor a task"),
        (["neighbours", "dog", "--space", "a.tsv", "--out", "a.tsv"], "would be overwritten"),
        (
            ["grow", "a.txt", "--terms", "b.txt", "--out", "c.txt", "--threshold", 50],
            "a probability from 0 to 1",
        ),
        (["grow", "a.txt", "--out", "c.txt"], "either --terms FILE or --decisions FILE"),
        (["evaluate", "sample-pairs", "--seed", -1], "--seed: it must be a whole number from 0"),
        (["predict", "dog", "--train", ""], "--train: it is empty"),
        (["embed", "glosses", "--out", "a.bin"], "word2vec text"),
        (["app", "--port", 99999], "Cannot listen"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(kindof, arguments, message):
    status, out, err = kindof(*arguments)
    assert (status, out) == (2, "")
    assert message in err
