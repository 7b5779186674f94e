"""What `best` promises, with the real language model; and the scores that the shipped weights must keep."""

import json
from pathlib import Path

import numpy as np
import pytest

from kindof.core import classify, predict
from kindof.core.api.preparing import DEFAULT_RUNS
from kindof.core.models import language
from kindof.core.models.best.everyday import everyday_queries
from kindof.core.models.language import source
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import SHIPPED, plan, train
from kindof.core.taxonomy import wordnet
from kindof.core.taxonomy.wordnet import slurs

pytestmark = pytest.mark.full

STORED = json.loads(Path(__file__).with_name("stored_scores.json").read_text("utf-8"))


@pytest.mark.parametrize("spec", [spec for spec in DEFAULT_RUNS if spec.model != "nn"], ids=repr)
def test_the_default_weights_are_shipped(spec):
    assert (SHIPPED / plan(spec).key).is_dir(), "train them again with benchmarks/ship_weights.py"


# Another processor rounds otherwise, and that may change a word of a model-written definition.
@pytest.mark.parametrize(("model", "tolerance"), [("rerank", 0.01), ("best", 0.04)])
def test_the_shipped_weights_give_the_stored_scores(model, tolerance):
    terms, pairs = STORED[model]["terms"], STORED[model]["pairs"]
    rows = predict([(term, definition) for term, definition, _, _ in terms], k=15, model=model)
    gaps = [
        {answer["id"]: answer["score"] for answer in row["hypernyms"]}.get(id, 0) - score
        for row, (_, _, id, score) in zip(rows, terms, strict=True)
    ]
    assert np.quantile(np.abs(gaps), 0.75) < tolerance
    scores = [row["score"] for row in classify([(x, h) for x, h, _ in pairs], model)]
    assert np.mean(np.abs(np.subtract(scores, [score for *_, score in pairs]))) < tolerance


def test_everyday_words_that_it_has_not_learned_from_land_in_their_branch():
    branches = {
        "bratwurst roll": "food",
        "tteokbokki": "food",
        "dachshund puppy": "animal",
        "hulu": "abstraction",
        "taekkyeon": "activity",
        "nyckelharpa": "artifact",
        "ibuprofen gel": "drug",
        "crampons": "artifact",
        "americano": "beverage",
        "bossa nova": "abstraction",
    }
    learned = {one.query.term for one in everyday_queries(train(Spec("predictor")).model.index)}
    assert not learned & branches.keys()
    rows = predict(list(branches))
    assert sum(branches[row["term"]] in row["hypernyms"][0]["path"] for row in rows) >= 7


def test_a_definition_is_written_only_where_none_is_given(kindof):
    written, given = predict(["udon", ("udon", "a breed of dog")])
    assert (written["model"], "noodle" in written["gloss"], "gloss" in given) == ("best", True, False)
    assert ("food" in written["hypernyms"][0]["path"], "dog" in given["hypernyms"][0]["path"]) == (True, True)
    assert f"model-written definition: {written['gloss']}" in kindof("predict", "udon")[1]


def test_an_answer_depends_neither_on_its_batch_nor_on_what_is_remembered():
    pair = "wombat", "marsupial"
    [alone], [judged] = predict("smart kettle"), classify([pair])
    source.loaded()._remembered.clear()
    together = predict(["dog", "smart kettle", "smart fridge", ("podcast", "a radio show")])[1]
    assert (alone["gloss"], [a["id"] for a in alone["hypernyms"]]) == (
        together["gloss"],
        [a["id"] for a in together["hypernyms"]],
    )
    assert np.allclose(*([a["score"] for a in row["hypernyms"]] for row in (alone, together)), atol=2e-4)
    assert classify([("wombat", "rodent"), pair])[1]["score"] == pytest.approx(judged["score"], abs=2e-4)


def test_near_misses_are_told_from_hypernyms():
    true = [("otter", "mammal"), ("trout", "fish"), ("cello", "instrument"), ("nurse", "healthcare worker")]
    false = [
        ("otter", "reptile"),
        ("trout", "mammal"),
        ("cello", "orchestra"),
        ("wheel", "car"),
    ]
    assert [row["is_hypernym"] for row in classify(true + false)] == [True] * 4 + [False] * 4
    assert (language.agreement(true) > language.agreement(false)).all()


def test_a_hypernym_need_not_have_hyponyms_in_wordnet():
    lacking = [
        ("nurse", "healthcare worker"),
        ("laptop", "electronic gadget"),
        ("kettle", "kitchen equipment"),
        ("strawberry", "summer fruit"),
        ("sparrow", "garden bird"),
        ("violin", "orchestral instrument"),
    ]
    leaves = [
        ("gaming laptop", "laptop"),
        ("electric skateboard", "skateboard"),
        ("mushroom risotto", "risotto"),
    ]
    swapped = [(x, y) for x, _ in lacking for _, y in lacking if (x, y) not in lacking]

    def accepted(pairs):
        return np.mean([row["is_hypernym"] for row in classify(pairs)])

    assert accepted(lacking) > 0.6
    assert accepted(leaves) == 1
    assert accepted(swapped) < 0.2
    assert accepted([(y, x) for x, y in lacking + leaves]) < 0.25


def test_the_classifier_is_unsure_between_yes_and_no():
    rows = classify(SHIPPED.parent / "samples" / "pairs.csv", "rerank")
    assert [row["unsure"] for row in rows] == [0.3 < row["score"] < 0.7 for row in rows]
    assert 0 < sum(row["unsure"] for row in rows) < len(rows) / 2


@pytest.mark.parametrize(
    ("term", "sense"),
    [("gaming mouse", "mouse.n.04"), ("desert mouse", "mouse.n.01"), ("cricket bat", "bat.n.05")],
)
def test_the_rest_of_a_phrase_picks_the_sense_of_its_head(term, sense):
    assert sense in [answer["id"] for answer in predict(term)[0]["hypernyms"]]


def test_gibberish_is_unsure():
    assert [row["unsure"] for row in predict(["xqzvtpk", "asdkjhasd", "oat milk"])] == [True, True, False]


def test_a_slur_is_never_suggested():
    taxonomy = wordnet()
    marked = [taxonomy.label(taxonomy.position[id]) for id in sorted(slurs())[::8]]
    rows = predict([(f"young {word}", f"a {word}") for word in marked], k=100)
    assert not slurs() & {answer["id"] for row in rows for answer in row["hypernyms"]}
