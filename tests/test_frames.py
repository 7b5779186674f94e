"""What Python callers pass in place of files."""

import json
import pickle
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some

from kindof.core import InputError, classify, evaluate, grow, inspect, neighbours, place, predict, with_layout
from kindof.core.datasets.lists import read_pairs
from kindof.core.files.source import open_source


def test_a_dataframe_gives_what_its_file_gives(toy):
    frame = pd.read_csv(toy["labelled"], sep=None, engine="python", header=None)
    options = {"model": "svm", "space": toy["space"]}
    assert classify(frame, train=frame, **options) == classify(
        toy["labelled"], train=toy["labelled"], **options
    )
    [one], [other] = (evaluate(task, "svm", toy["space"], splits="test") for task in (frame, toy["labelled"]))
    assert one["metrics"] == other["metrics"]


def test_a_dataframe_is_read_by_its_columns_and_keeps_its_rows():
    frame = pd.DataFrame({"hypernym": ["bird", None], "hyponym": ["robin", "oak"]})
    first, second = classify(frame, "rerank")
    assert (first["hyponym"], first["is_hypernym"], second["score"]) == ("robin", True, None)
    turned = with_layout(frame, columns={"hyponym": 1, "hypernym": 2})
    assert classify(turned, "rerank")[0]["hyponym"] == "bird"


def test_terms_and_a_taxonomy_may_be_dataframes():
    tree = pd.DataFrame({"path": ["Food > Fruit > Apples", "Food > Fruit > Pears", "Food > Bread > Rolls"]})
    terms = pd.DataFrame({"term": ["pear"], "price": [3]})
    assert place(tree, terms, model="rerank")[0]["target"]["term"] == "Pears"
    assert predict(terms["term"], model="rerank", train=tree)[0]["known"] == ["Fruit"]


def test_one_bare_pair_is_a_pair():
    assert classify(("robin", "bird"), "rerank") == classify(np.array([["robin", "bird"]]), "rerank")


@pytest.mark.parametrize(
    "pairs", [["dog", "cat", "owl"], [("dog",)], [("dog", float("nan"))], [{"a": 1, "b": 2}]]
)
def test_what_is_no_list_of_pairs_is_refused(pairs):
    with pytest.raises(InputError):
        classify(pairs, "rerank")


def test_a_missing_value_is_no_term():
    with pytest.raises(InputError, match="not nan"):
        neighbours(pd.Series(["dog", None]))


@pytest.mark.parametrize(
    "near_miss", [{"dog": "animal", "oak": "tree"}, 7, None, b"dog,animal", pd.Series(["robin", "oak"])]
)
def test_what_is_no_table_is_refused(near_miss):
    with pytest.raises(InputError):
        classify(near_miss, "rerank")


def test_a_files_name_is_not_taken_for_a_term(write):
    with pytest.raises(InputError, match="Give Path"):
        neighbours(str(write("terms.csv", "dog")))


@pytest.mark.parametrize(
    "table",
    [
        ["Food > Fruit", "Food > Fruit > Figs"],
        pd.Series(["Food > Fruit", "Food > Fruit > Figs"]),
        [("Fruit", "Food"), ("Figs", "Fruit")],
        np.array([("Fruit", "Food"), ("Figs", "Fruit")]),
        [{"parent": "Food", "child": "Fruit"}, {"parent": "Fruit", "child": "Figs"}],
        pd.DataFrame({"child": ["Fruit", "Figs"], "parent": ["Food", "Fruit"]}).set_index("child"),
        pd.DataFrame({"id": [1, 2, 3], "name": ["Food", "Fruit", "Figs"], "parent_id": [None, 1, 2]}),
    ],
)
def test_every_kind_of_table_gives_the_same_tree(table):
    found = inspect(table, "taxonomy")
    assert (found.concepts, found.edges, found.roots) == (3, 2, ["Food"])


WORDS = some.text("ab,;|\"'=#\t é", min_size=1, max_size=6).map(lambda text: f"w{text}w")


@given(some.lists(some.tuples(WORDS, WORDS), min_size=1, max_size=5))
def test_a_dataframes_cells_are_read_as_they_are(rows):
    pairs = read_pairs(open_source(pd.DataFrame(rows, columns=["hyponym", "hypernym"])))[0]
    assert [tuple(map(str.split, pair)) for pair in pairs] == [tuple(map(str.split, row)) for row in rows]


def test_a_space_may_be_an_array_keyed_vectors_or_a_function(toy):
    frame = pd.read_csv(toy["space"], sep=" ", header=None, index_col=0)
    words, vectors = list(frame.index), frame.to_numpy()
    spaces = [
        (words, vectors),
        frame,
        dict(zip(words, vectors, strict=True)),
        lambda texts: frame.reindex(texts),
    ]
    if find_spec("gensim"):
        from gensim.models import KeyedVectors

        spaces.append(KeyedVectors.load_word2vec_format(toy["space"], no_header=True))
    expected, *others = (
        predict(["thing3x1", "unheard"], k=2, model="offset", space=space, train=toy["true"])
        for space in [toy["space"], *spaces]
    )
    assert expected[0].hypernyms[0].term == "kind3"
    for found in others:
        assert (found[0].hypernyms, found[1].hypernyms) == (expected[0].hypernyms, [])


def test_a_function_whose_vectors_change_is_asked_again():
    table = {"a": [1, 0], "b": [1, 1], "c": [0, 1], "d": [-1, 1]}

    def embed(texts):
        return [table[text] for text in texts]

    def nearest():
        return predict("a", k=1, model="nn", space=embed, train=[("a", "b"), ("c", "d")])[0].hypernyms[0].term

    assert nearest() == "b"
    table["d"] = [9, 1]
    assert nearest() == "d"


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ((["a", "b"], np.ones((3, 2))), "2 words need as many rows"),
        ((["a", "b"], [[1, 2], [np.nan, 1]]), "“b” holds NaN"),
        (np.ones((3, 2)), "A space must be"),
        (lambda texts: [1.0] * len(texts), "need as many rows"),
    ],
)
def test_what_is_no_space_is_refused(space, message):
    with pytest.raises(InputError, match=message):
        neighbours("a", space=space)


def test_results_are_json_with_attributes_and_a_table(toy):
    rows = neighbours(["kind1", "<i>"], k=2, space=toy["space"])
    assert json.loads(json.dumps(rows)) == rows == pickle.loads(pickle.dumps(rows))
    assert (rows[0].neighbours[0].term, rows[0].note) == (rows[0]["neighbours"][0]["term"], None)
    assert rows.to_frame()["term"].tolist() == ["kind1", "kind1", "<i>"]
    assert len(rows[:1].to_frame()) == 2
    assert "&lt;i&gt;" in rows._repr_html_()
    with pytest.raises(AttributeError, match="only term, neighbours"):
        _ = rows[0].neighbors


@pytest.mark.full
def test_grow_takes_terms_or_what_place_gave(shop):
    grown = grow(shop, terms=pd.Series(["Green Apples", "Mortgages"]), model="rerank")
    assert grown.to_frame()["outcome"].tolist() == ["added", "left out"]
    assert grown == grow(shop, place(shop, ["Green Apples", "Mortgages"], model="rerank"))
    assert grown == shop.read_bytes() + b"Groceries > Fruit > Apples > Green Apples\n"
