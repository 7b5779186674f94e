"""What Python callers pass in place of files."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, classify, evaluate, neighbours, place, predict, with_layout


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
