"""One contract for every model, and how runs are keyed, kept and tested."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from safetensors.numpy import save

from kindof.core import classify, evaluate, predict
from kindof.core.api.comparing import compare_runs
from kindof.core.api.evaluating import reports, setup_of
from kindof.core.datasets import Pairs
from kindof.core.datasets.lists import Query
from kindof.core.files.errors import InputError
from kindof.core.files.saved import Shelf
from kindof.core.models import MODELS, create
from kindof.core.runs.data import RunData
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import HISTORY, WEIGHTS, is_outdated, plan, train
from tests.miniatures import tiny_language_model, tiny_llama  # noqa: F401

pytestmark = pytest.mark.usefixtures("tiny_language_model")

CONTROLS = {"random", "constant", "nn", "majority"}
EVERY = [(kind, name) for kind in MODELS for name in MODELS[kind]]
OPTIONS = [
    ("classifier", "mlp1", {"input": "concatenation"}),
    ("classifier", "mlp2", {"units": 20}),
    ("classifier", "mlp1", {"l2": 0.01}),
    ("classifier", "mlp1", {"dropout": 0.3}),
    ("predictor", "ffnn2", {"width": 0.5}),
    ("predictor", "ffnn1-proto", {"prototype": "hypernyms"}),
    ("predictor", "ffnn1-proto", {"prototype_weight": 0.5}),
    ("predictor", "negsample", {"negatives": 2}),
    ("predictor", "negsample", {"margin": 0.1}),
]


def spec_of(toy, kind, name, **settings):
    data = toy["true" if kind == "predictor" else "labelled"]
    return Spec(kind, name, toy["space"], data, "test", settings, wordnet=False)


def outputs(model, kind):
    if kind == "classifier":
        return model.score(Pairs.from_rows([("thing1x1", "kind1"), ("thing1x1", "thing1x2")])).tolist()
    return model.rank([Query("thing1x1"), Query("kind2"), Query("unheard")], 5)


@pytest.mark.parametrize(("kind", "name"), EVERY)
def test_the_contract(toy, kind, name):
    spec = spec_of(toy, kind, name)
    run = train(spec)
    loaded = outputs(run.model, kind)
    assert outputs(create(kind, name).fit(run.data, base=run.model.base), kind) == loaded, (
        "the same seed gives the same model"
    )
    if kind == "classifier":
        assert all(0 <= score <= 1 for score in loaded)
    else:
        assert [len(answers) for answers in loaded] == [5, 5, 0]
        assert "thing1x1" not in [answer.term for answer in loaded[0]]
        assert [answer.score for answer in loaded[0]] == sorted(
            (answer.score for answer in loaded[0]), reverse=True
        )
    if name not in CONTROLS:
        [report] = reports(setup_of(spec), ["test"], controls=False)
        assert report["metrics"]["accuracy" if kind == "classifier" else "hit@10"] > 0.7


@pytest.mark.parametrize(("kind", "name", "settings"), OPTIONS)
def test_every_option_changes_the_model(toy, kind, name, settings):
    usual, changed = train(spec_of(toy, kind, name)), train(spec_of(toy, kind, name, **settings))
    assert outputs(usual.model, kind) != outputs(changed.model, kind)


def test_the_cache_key_follows_the_seed_and_the_contents(toy, write):
    spec = spec_of(toy, "predictor", "offset")
    keys = {train(spec).key, train(spec.but(seed=1)).key}
    for rows in ("thing1x1,kind1\nthing2x1,kind2", "thing1x1,kind1\nthing3x1,kind3"):
        keys.add(train(spec.but(data=str(write("pairs.csv", rows)), holdout="none")).key)
    assert len(keys) == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"width": 3}, "one of 0.5"), ({"epochs": "many"}, "a number from 1"), ({"size": 1}, "no setting")],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Spec("predictor", "ffnn1", settings=settings)


def test_a_classification_report_carries_its_controls(toy):
    found = evaluate(toy["labelled"], "mlp1", toy["space"])
    assert [report["split"] for report in found] == ["kfold", "train", "dev", "test"]
    assert (found[0]["n"], found[0]["coverage"]) == (720, 1)
    # In the toy space hypernyms stand apart, so the second word gives the label away, and the controls show it.
    assert found[0]["controls"]["hypernym-only"]["accuracy"] > 0.9
    assert found[0]["controls"]["swapped"]["accuracy"] < 0.7


def test_runs_in_different_spaces_are_compared_on_the_same_items_and_answers(toy, write):
    with open(toy["space"]) as file:  # noqa: PTH123
        fewer = write("fewer.txt", "".join(line for line in file if not line.startswith("kind1")))
    specs = [
        spec_of(toy, "predictor", "offset").but(space=space).as_dict() for space in (toy["space"], str(fewer))
    ]
    one, other = compare_runs(toy["true"], zip("ab", specs, strict=True), "test").outcomes.values()
    assert list(one.pairs) == list(other.pairs)
    assert 0 < len(one.pairs) < one.offered
    assert not any(answer.startswith("kind1") for answer in one.columns["answer"])


def test_a_held_out_word_is_hidden_from_all_that_a_model_may_look_up(toy, write):
    data = RunData(Spec("predictor", holdout="test"))
    hidden, whole = set(data.parts.test.hyponyms), data.dataset.taxonomy
    assert not hidden & (data.taxonomy.senses.keys() | set(data.train.hyponyms))
    assert not any(data.taxonomy.definitions[sense] for word in hidden for sense in whole.senses[word])
    background = RunData(Spec("predictor", unseen=str(write("a.csv", "dog,animal,1\noak,car,0"))))
    assert not {"dog", "animal", "oak", "car"} & {
        name.lower() for names in background.taxonomy.names for name in names
    }


def test_tiny_or_contradictory_lists_are_scored_but_say_what_training_lacks(write):
    path = write("a.csv", "dog,animal,1\ndog,animal,0\noak,tree,1")
    assert [row["is_hypernym"] for row in classify(path, "rerank")] == [True] * 3
    with pytest.raises(InputError, match="needs at least 2 true and 2 false pairs"):
        classify(path, "mlp1", train=path)


@pytest.mark.parametrize(
    ("changes", "message"), [({"seed": -1}, "0 or more"), ({"data": ""}, "empty"), ({"data": " "}, "empty")]
)
def test_a_negative_seed_and_empty_data_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Spec("predictor", **changes)


def test_an_empty_train_does_not_mean_wordnet(toy):
    for call in (partial(predict, "dog"), partial(classify, [("a", "b")]), partial(evaluate, toy["true"])):
        with pytest.raises(InputError, match="empty"):
            call(train="")


def test_a_key_follows_what_the_model_builds_on(toy, monkeypatch):
    specs = [spec_of(toy, kind, name) for kind, name in product(MODELS, ("rerank", "best"))]
    before, apart = [plan(spec).key for spec in specs], plan(spec_of(toy, "classifier", "svm")).key
    monkeypatch.setattr(MODELS["predictor"]["rerank"], "version", 99)
    assert not set(before) & {plan(spec).key for spec in specs}
    assert plan(spec_of(toy, "classifier", "svm")).key == apart


def test_weights_for_other_features_are_refused(toy, monkeypatch):
    run = train(spec_of(toy, "predictor", "rerank"))
    monkeypatch.setattr(type(run.model), "feature_names", run.model.feature_names[::-1])
    with pytest.raises(InputError, match="other features"):
        create("predictor", "rerank").fit(run.data, run.model.weights)


def test_a_damaged_saved_run_is_passed_over(toy, own_home):
    spec = spec_of(toy, "predictor", "offset")
    whole = save({"offset": np.zeros(12, np.float32)})
    Shelf().add("run", "cut short", {WEIGHTS: whole[:-8], HISTORY: b"[]"}, key=plan(spec).key)
    Shelf().add("run", "no history", {WEIGHTS: whole}, key=plan(spec).key)
    Shelf().add("run", "no key", {WEIGHTS: whole, HISTORY: b"[]"})
    assert train(spec).model.weights["offset"][-1] == pytest.approx(3, abs=0.1)


def test_a_run_saved_with_settings_that_best_has_lost_still_opens(toy, own_home):
    settings = {"epochs": 5, "head_epochs": 3, "without": "heads"}
    spec = spec_of(toy, "predictor", "best").as_dict() | {"settings": settings}
    assert Spec.saved(spec).settings == {"epochs": 5}
    assert is_outdated(Shelf().add("run", "old", key="50ed57ec655cb81e6dfedd9b", spec=spec))


@pytest.mark.parametrize("model", ["rerank", "offset"])
def test_answers_come_from_the_candidates_as_spelled_there(write, model):
    [row] = predict(
        "poodle", model=model, candidates=write("allowed.txt", "ANIMAL\nFurniture\nGadget Thing\nPoodle")
    )
    assert row["hypernyms"][0]["term"] == "ANIMAL"
    assert {answer["term"] for answer in row["hypernyms"]} <= {"ANIMAL", "Furniture", "Gadget Thing"}
