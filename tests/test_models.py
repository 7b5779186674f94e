"""One contract for every model, and what `best` promises beyond it."""

import numpy as np
import pytest

from core import audit, classify, evaluate, predict
from core.api.evaluating import compare
from core.datasets import Pairs
from core.datasets.dataset import taxonomy_of
from core.datasets.lists import Query
from core.files.errors import InputError
from core.models import MODELS, create
from core.models.best.atlas import Atlas
from core.models.best.batch import Batch
from core.models.best.calibration import rescaling
from core.models.best.entries import entries
from core.models.best.exercises import HEAD_CREDIT, exercises
from core.models.best.ranker import stack
from core.models.best.signals import gather
from core.models.network import sigmoid
from core.runs import testing
from core.runs.lesson import Lesson
from core.runs.spec import Spec
from core.runs.training import SHIPPED, train
from core.spaces import open_space
from core.taxonomy import wordnet, wordnet_nouns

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
    assert outputs(create(kind, name).fit(run.lesson), kind) == loaded, "the same seed gives the same model"
    if kind == "classifier":
        assert all(0 <= score <= 1 for score in loaded)
    else:
        assert [len(answers) for answers in loaded] == [5, 5, 0]
        assert "thing1x1" not in [answer.term for answer in loaded[0]]
        assert [answer.score for answer in loaded[0]] == sorted(
            (answer.score for answer in loaded[0]), reverse=True
        )
    if name not in CONTROLS:
        [report] = testing.reports(spec, ["test"], controls=False)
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
    reports = evaluate(toy["labelled"], "mlp1", toy["space"])
    assert [report["split"] for report in reports] == ["kfold", "train", "dev", "test"]
    assert (reports[0]["n"], reports[0]["coverage"]) == (720, 1)
    # In the toy space hypernyms stand apart, so the second word gives the label away, and the controls show it.
    assert reports[0]["controls"]["hypernym-only"]["accuracy"] > 0.9
    assert reports[0]["controls"]["swapped"]["accuracy"] < 0.7


def test_runs_in_different_spaces_are_compared_on_the_same_items_and_answers(toy, write):
    with open(toy["space"]) as file:  # noqa: PTH123
        fewer = write("fewer.txt", "".join(line for line in file if not line.startswith("kind1")))
    specs = [
        spec_of(toy, "predictor", "offset").but(space=space).as_dict() for space in (toy["space"], str(fewer))
    ]
    one, other = compare(specs, "test").outcomes
    assert list(one.pairs) == list(other.pairs)
    assert 0 < len(one.pairs) < one.offered
    assert not any(answer.startswith("kind1") for answer in one.columns["answer"])


def test_a_held_out_word_is_hidden_from_all_that_a_model_may_look_up(toy, write):
    lesson = Lesson(Spec("predictor", holdout="test"), trained=None)
    hidden, whole = set(lesson.parts.test.hyponyms), lesson.dataset.taxonomy
    assert not hidden & (lesson.taxonomy.senses.keys() | set(lesson.train.hyponyms))
    assert not any(lesson.taxonomy.definitions[sense] for word in hidden for sense in whole.senses[word])
    background = Lesson(
        Spec("predictor", unseen=str(write("a.csv", "dog,animal,1\noak,car,0"))), trained=None
    )
    assert not {"dog", "animal", "oak", "car"} & {
        name.lower() for names in background.taxonomy.names for name in names
    }


def test_tiny_or_contradictory_lists_are_scored_but_say_what_training_lacks(write):
    path = write("a.csv", "dog,animal,1\ndog,animal,0\noak,tree,1")
    assert [row["is_hypernym"] for row in classify(path)] == [True] * 3
    with pytest.raises(InputError, match="needs at least 2 true and 2 false pairs"):
        classify(path, "mlp1", train=path)


@pytest.mark.parametrize("kind", MODELS)
def test_the_default_weights_are_shipped(kind):
    assert (SHIPPED / train(Spec(kind)).key).is_dir(), "train them again with benchmarks/ship_weights.py"


def test_best_places_new_terms_and_shows_why():
    [row] = predict("oat milk")
    first = row["hypernyms"][0]
    assert (row["seen_in_training"], row["known"], first["term"]) == (False, [], "milk")
    assert (first["path"][0], first["path"][-1], first["evidence"]["in_term"]) == ("entity", "milk", "milk")


def test_best_keeps_senses_apart_and_a_definition_picks_one():
    def above(**given):
        return [set(answer["path"]) for answer in predict("bass", **given)[0]["hypernyms"]]

    assert set().union(*above()) >= {"fish", "musician", "musical instrument"}
    assert {"fish", "seafood"} & above(definition="a spiny fish of lakes and rivers")[0]
    assert "musician" in above(definition="a singer with a very low voice")[0]


@pytest.mark.parametrize(
    ("term", "sense"),
    [("gaming mouse", "mouse.n.04"), ("desert mouse", "mouse.n.01"), ("printer driver", "driver.n.04")],
)
def test_the_rest_of_a_phrase_picks_the_sense_of_its_head(term, sense):
    assert sense in [answer["id"] for answer in predict(term)[0]["hypernyms"]]


def test_a_concept_gets_no_credit_for_a_word_that_it_shares_with_another():
    answers = [answer["id"] for answer in predict("e-bike", k=3)[0]["hypernyms"]]
    assert "bicycle.n.01" in answers  # One of its names is "wheel".
    assert "wheel.n.01" not in answers


def test_a_compounds_head_is_a_fair_answer_only_in_its_own_branch():
    nouns = wordnet_nouns()

    def credits(word):
        tasks = exercises(nouns, np.array(nouns.senses[word] * 20), 100, seed=0)
        asked = (task.credit for task in tasks if task.query.term == word)
        return {nouns.label(concept): value for credit in asked for concept, value in credit.items()}

    assert credits("englishwoman") == {"English person": 1, "woman": HEAD_CREDIT}
    assert list(credits("buttercup").values()) == [1]
    assert predict("trainwoman")[0]["hypernyms"][0]["term"] == "woman"


def test_wordnets_entries_tell_the_direction_of_nouns_and_of_verbs():
    pairs = [("poodle", "dog"), ("whisper", "speak"), ("dog", "poodle"), ("speak", "whisper"), ("dog", "qzx")]
    up, down = entries(wordnet(), Pairs.from_rows(pairs))[:, 9:11].T.tolist()
    assert (up, down) == ([1, 1, 0, 0, 0], [0, 0, 1, 1, 0])


def test_a_long_list_scores_the_same_in_blocks(monkeypatch):
    pairs = [("robin", "bird"), ("oak", "tree"), ("oak", "bird"), ("wheel", "car"), ("car", "vehicle")]
    whole = [row["score"] for row in classify(pairs)]
    monkeypatch.setattr("core.models.best.classifier.MOST_TERMS", 4)
    assert [row["score"] for row in classify(pairs)] == pytest.approx(whole, abs=1e-3)


def test_best_is_unsure_of_gibberish():
    assert [row["unsure"] for row in predict(["xqzvtpk", "asdkjhasd", "oat milk"])] == [True, True, False]


def test_an_answer_does_not_depend_on_its_batch():
    alone, [_, together, _] = predict("smart speaker")[0], predict(["dog", "smart speaker", "podcast"])
    assert [a["id"] for a in alone["hypernyms"]] == [a["id"] for a in together["hypernyms"]]
    assert np.allclose(*([a["score"] for a in row["hypernyms"]] for row in (alone, together)), atol=2e-4)


def test_a_terms_own_edge_is_hidden_from_best(write, shop):
    misfiled = write("shop.txt", shop.read_text() + "Home > Tools > Raspberries\n")
    [row] = predict("raspberries", train=misfiled)
    assert (row["known"], row["seen_in_training"], row["hypernyms"][0]["path"]) == (
        ["Tools"],
        True,
        ["Groceries", "Fruit"],
    )
    found = audit(misfiled)
    assert found["doubtful"][0]["term"] == "Raspberries"
    assert found["metrics"]["hit@1"] > 0.6


def signals_of_leaf(term, parent, others, allowed=None):
    """What the ranker is told of each candidate, when the term is filed under this parent."""
    atlas = Atlas(
        taxonomy_of("tree", Pairs.from_rows([*others, (term, parent)])), open_space("minilm"), allowed
    )
    found = gather(Batch(atlas, [Query(term)]), None, None, exact=True)
    values = stack(found, sorted(found.features))[0]
    return {atlas.labels[c]: values[at] for at, c in enumerate(found.concepts[0]) if found.filled[0, at]}


@pytest.mark.parametrize("parents", [("carnivore", "canine"), ("crocodile", "sea bass"), ("whale", "beetle")])
def test_where_a_term_is_filed_changes_nothing_that_the_ranker_sees(parents):
    nouns = wordnet_nouns()
    concepts = [c for c, steps in nouns.descendants(nouns.find("animal")[:1]).items() if 0 < steps <= 5]
    others = [(nouns.label(c), nouns.label(nouns.parents[c][0])) for c in concepts]
    others += [(parent, "animal") for parent in parents] + [(f"small {parent}", parent) for parent in parents]
    one, other = (signals_of_leaf("air fryer", parent, others) for parent in parents)
    assert one.keys() == other.keys()
    for candidate in one:
        assert one[candidate] == pytest.approx(other[candidate], abs=1e-3)


def test_a_parent_with_no_other_edge_looks_like_one_that_the_taxonomy_lacks():
    others = [
        (f"{kind} {thing}", thing) for thing in ("dog", "cat", "bird") for kind in ("wild", "pet", "big")
    ]
    allowed = ["dog", "cat", "bird", "reptile", "lizard"]
    one, other = (signals_of_leaf("gecko", parent, others, allowed) for parent in ("lizard", "reptile"))
    assert one["lizard"] == pytest.approx(other["lizard"], abs=1e-3)


@pytest.mark.parametrize("model", ["best", "offset"])
def test_answers_come_from_the_candidates_as_spelled_there(write, model):
    [row] = predict(
        "poodle", model=model, candidates=write("allowed.txt", "ANIMAL\nFurniture\nGadget Thing\nPoodle")
    )
    assert row["hypernyms"][0]["term"] == "ANIMAL"
    assert {answer["term"] for answer in row["hypernyms"]} <= {"ANIMAL", "Furniture", "Gadget Thing"}


def test_the_default_classifier_reads_both_words():
    pairs = [
        ("robin", "bird"),
        ("oat milk", "food"),
        ("bird", "robin"),
        ("robin", "furniture"),
        ("wheel", "car"),
    ]
    rows = classify(pairs)
    assert [row["is_hypernym"] for row in rows] == [True, True, False, False, False]
    assert [row["known"] for row in rows] == [True, False, False, False, False]


def test_a_hypernym_need_not_have_hyponyms_in_wordnet():
    true = [
        ("nurse", "healthcare worker"),  # WordNet lacks these hypernyms,
        ("laptop", "electronic gadget"),
        ("kettle", "kitchen equipment"),
        ("strawberry", "summer fruit"),
        ("sparrow", "garden bird"),
        ("violin", "orchestral instrument"),
        ("gaming laptop", "laptop"),  # and has nothing under these.
        ("blueberry smoothie", "smoothie"),
        ("electric skateboard", "skateboard"),
        ("mushroom risotto", "risotto"),
    ]
    swapped = [(x, y) for x, _ in true[:6] for _, y in true[:6] if (x, y) not in true]

    def accepted(pairs):
        return np.mean([row["is_hypernym"] for row in classify(pairs)])

    assert accepted(true[:6]) > 0.6
    assert accepted(true[6:]) == 1
    assert accepted(swapped) <= 0.1
    assert accepted([(y, x) for x, y in true]) <= 0.1


@pytest.mark.parametrize(("slope", "behind", "shift"), [(1, 0, 0), (0.5, 0.5, -1), (2, 0.2, 1)])
def test_calibration_finds_the_rule_behind_the_outcomes(slope, behind, shift):
    draw = np.random.default_rng(0)
    logits = draw.normal(-2, 2, (10_000, 20))
    behind_first = logits - logits.max(axis=1, keepdims=True)
    credit = draw.random(logits.shape) < sigmoid(slope * logits + behind * behind_first + shift)
    found = rescaling(logits, credit, np.ones_like(credit))
    assert found == pytest.approx([slope, behind, shift], abs=0.1)
    assert rescaling(logits[:0], credit[:0], credit[:0]).tolist() == [1, 0, 0]
