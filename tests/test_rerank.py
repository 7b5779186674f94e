"""What `rerank` promises: of its parts, of its training, and of the shipped weights."""

from dataclasses import replace

import numpy as np
import pytest

from kindof.core import classify, predict
from kindof.core.datasets import Pairs
from kindof.core.datasets.dataset import taxonomy_of
from kindof.core.datasets.lists import Query
from kindof.core.models import create
from kindof.core.models.network import sigmoid
from kindof.core.models.rerank import lexical
from kindof.core.models.rerank.describe import describe
from kindof.core.models.rerank.index import TaxonomyIndex
from kindof.core.models.rerank.pair_features import entries
from kindof.core.models.rerank.rank import calibration
from kindof.core.models.rerank.retrieve import retrieve
from kindof.core.models.rerank.training_pairs import training_pairs
from kindof.core.models.rerank.training_queries import FAIR, _true_heads, training_queries
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import train
from kindof.core.spaces import Index, open_space
from kindof.core.taxonomy import wordnet
from kindof.core.taxonomy.forms import stem
from kindof.core.taxonomy.wordnet import slurs
from tests.miniatures import Data, lexicon, tiny_language_model, tiny_llama  # noqa: F401

PLURALS = (
    "smoothie:smoothies tomato:tomatoes knife:knives shelf:shelves glove:gloves olive:olives shoe:shoes "
    "berry:berries box:boxes quiche:quiches glass:glasses virus:viruses house:houses bus:buses menu:menus "
    "pie:pies lens:lenses chairwoman:chairwomen mouse:mice"
)


def answers(term, definition="", k=10):
    return predict(term, definition, k, "rerank")[0]["hypernyms"]


@pytest.mark.parametrize(("singular", "plural"), [pair.split(":") for pair in PLURALS.split()])
def test_a_plural_finds_its_singular(singular, plural):
    tree = taxonomy_of("tree", Pairs.from_rows([(singular, "thing")]))
    assert stem(singular) == stem(plural)
    assert tree.find(plural.title()) == tree.find(singular) != []


def test_other_words_keep_apart():
    words = "plan plane cave cafe leaf leave safe save ramen raman bos boss to toe".split()
    assert len(set(map(stem, words))) == len(words)


@pytest.mark.parametrize(
    ("definition", "genus"),
    [
        ("a sport played on a court", "sport"),
        ("a type of Italian bread", "bread"),
        ("(music) any of various small drums with snares", "drum"),
        ("A konimeter is a device for measuring dust", "device"),
        ("a feeling of joy", "feeling"),
    ],
)
def test_the_genus_is_the_head_of_the_first_phrase(definition, genus):
    assert lexical.noun_phrases(definition)[0][-1] == genus


@pytest.mark.usefixtures("tiny_language_model")
@pytest.mark.full
def test_every_part_trains_on_a_miniature_wordnet():
    data = Data(lexicon(), open_space("minilm"))
    predictor = create("predictor", "rerank").fit(data)
    classifier = create("classifier", "rerank").fit(data, base=predictor)
    queries = [Query("bar stool"), Query("zurna", "a woodwind with a double reed"), Query("blood lime")]
    pairs = Pairs.from_rows(
        [("wolf", "carnivore"), ("plum", "fruit"), ("wolf", "fruit"), ("plum", "furniture")]
    )
    for model in (predictor, create("predictor", "best").fit(data, base=predictor)):
        branches = [set(data.taxonomy.path(first.concept)) for [first] in model.rank(queries, 1)]
        assert [{"furniture", "wind instrument", "edible fruit"} & branch for branch in branches] == [
            {"furniture"},
            {"wind instrument"},
            {"edible fruit"},
        ]
    for model in (classifier, create("classifier", "best").fit(data, base=classifier)):
        scores = model.score(pairs)
        assert scores[:2].min() > scores[2:].max()


@pytest.mark.full
def test_training_shows_that_an_ending_can_lie():
    index = train(Spec("predictor", "rerank")).model.index

    def fair(term):
        return {index.labels[head] for head in _true_heads(index, term, index.parents[index.own(term)[0]])}

    assert (fair("englishwoman"), fair("buttercup"), fair("sea horse")) == ({"woman"}, set(), set())
    asked = training_queries(index, 500, seed=0)
    assert any(FAIR in query.labels.values() for query in asked)
    renamed = [query for query in asked if query.query.definition and not index.own(query.query.term)]
    assert len(renamed) > 10
    pairs = training_pairs(index.taxonomy, 500, seed=0)
    assert sum(x.endswith(f" {h}") for x, h in pairs[pairs.labels == 0]) > 10


def seen_by_the_ranker(taxonomy, query, allowed=None):
    index = TaxonomyIndex(taxonomy, open_space("minilm"), allowed)
    [found] = retrieve(index, [query], exact=False)
    names = [taxonomy.ids[c] if c < len(taxonomy) else index.labels[c] for c in found.candidates]
    return dict(zip(names, describe(index, found), strict=True))


def misfiled(taxonomy, term):
    own, table = taxonomy.find(term), [taxonomy.position["table.n.02"]]
    return replace(
        taxonomy, parents=[table if c in own else above for c, above in enumerate(taxonomy.parents)]
    )


def assert_same(one, other):
    assert one.keys() == other.keys()
    for candidate, features in one.items():
        assert features == pytest.approx(other[candidate], abs=1e-3)


@pytest.mark.parametrize("term", ["wolf", "feline", "bass"])
@pytest.mark.full
def test_where_a_term_is_filed_changes_nothing_that_the_ranker_sees(term):
    whole = lexicon()
    moved = replace(misfiled(whole, term), fingerprint=f"{term} moved")
    for query in (Query(term), Query(term, whole.definitions[whole.find(term)[0]])):
        assert_same(seen_by_the_ranker(whole, query), seen_by_the_ranker(moved, query))


@pytest.mark.parametrize("term", ["heron", "dog"])
def test_the_shipped_models_answer_alike_wherever_wordnet_files_a_term(term):
    run, classifier = train(Spec("predictor", "rerank")), train(Spec("classifier", "rerank")).model
    # The fingerprint stays, because what is cached holds no edges.
    data = Data(misfiled(run.taxonomy, term), run.space)
    moved = create("predictor", "rerank").fit(data, run.model.weights)
    [usual], [changed] = run.model.rank([Query(term)], 10), moved.rank([Query(term)], 10)
    assert [answer.concept for answer in usual] == [answer.concept for answer in changed]
    assert [answer.score for answer in usual] == pytest.approx([answer.score for answer in changed], abs=1e-4)
    pairs = Pairs.of([term] * 2, ["animal", "furniture"])
    scores = create("classifier", "rerank").fit(data, classifier.weights, moved).score(pairs)
    assert (scores > 0.5).tolist() == (classifier.score(pairs) > 0.5).tolist() == [True, False]


def test_a_parent_with_no_other_edge_looks_like_one_that_the_taxonomy_lacks():
    others = [
        (f"{kind} {thing}", thing) for thing in ("dog", "cat", "bird") for kind in ("wild", "pet", "big")
    ]
    allowed = ["dog", "cat", "bird", "reptile", "lizard"]
    trees = (taxonomy_of("tree", Pairs.from_rows([*others, ("gecko", up)])) for up in ("lizard", "reptile"))
    one, other = (seen_by_the_ranker(tree, Query("gecko"), allowed) for tree in trees)
    assert one["lizard"] == pytest.approx(other["lizard"], abs=1e-3)


def test_a_terms_own_edge_is_hidden_in_a_users_taxonomy(write, shop):
    wrong = write("shop.txt", shop.read_text() + "Home > Tools > Raspberries\n")
    rows = predict(["raspberries", "raspberry"], model="rerank", train=wrong)
    assert (rows[0]["known"], rows[0]["seen_in_training"]) == (["Tools"], False)
    assert [row["hypernyms"][0]["path"] for row in rows] == [["Groceries", "Fruit"]] * 2


def test_a_new_term_is_placed_with_its_evidence():
    [row] = predict("oat milk", model="rerank")
    first = row["hypernyms"][0]
    assert (row["model"], row["seen_in_training"], row["known"], first["term"]) == (
        "rerank",
        False,
        [],
        "milk",
    )
    assert (first["path"][0], first["path"][-1], first["evidence"]["in_term"]) == ("entity", "milk", "milk")


@pytest.mark.full
def test_a_typed_terms_neighbours_come_from_annoy(monkeypatch):
    asked, ask = [], Index._ask
    monkeypatch.setattr(Index, "_ask", lambda index, *rest: asked.append(len(index)) or ask(index, *rest))
    answers("oat milk")
    assert asked[-1] > 100_000


def test_senses_are_kept_apart_and_a_definition_picks_one():
    assert {"fish", "musical instrument"} <= {
        name for answer in answers("bass", k=20) for name in answer["path"]
    }
    assert {"fish", "seafood"} & set(answers("bass", "a spiny fish of lakes and rivers")[0]["path"])
    assert "musician" in answers("bass", "a singer with a very low voice")[0]["path"]


@pytest.mark.parametrize(
    ("term", "definition", "branch"),
    [
        ("lounge lizard skin", "a fabric with a glossy finish", "fabric"),
        ("desk jockey horse", "a chair with a saddle-shaped seat", "furniture"),
        ("sea potato cake", "a sea urchin that burrows in sand", "animal"),
    ],
)
@pytest.mark.full
def test_a_definition_outranks_an_ending(term, definition, branch):
    assert branch in answers(term, definition)[0]["path"]


@pytest.mark.full
def test_a_slur_is_never_suggested():
    taxonomy = wordnet()
    marked = [taxonomy.label(taxonomy.position[id]) for id in sorted(slurs())]
    assert len(marked) > 40
    rows = predict([(f"young {word}", f"a {word}") for word in marked], k=64, model="rerank")
    assert not slurs() & {answer["id"] for row in rows for answer in row["hypernyms"]}


def test_gibberish_is_unsure():
    rows = predict(["xqzvtpk", "asdkjhasd", "oat milk"], model="rerank")
    assert [row["unsure"] for row in rows] == [True, True, False]


def test_the_classifier_reads_both_words_and_says_what_wordnet_knows():
    pairs = [
        ("robin", "bird"),
        ("oat milk", "food"),
        ("bird", "robin"),
        ("robin", "furniture"),
    ]
    rows = classify(pairs, "rerank")
    assert [row["is_hypernym"] for row in rows] == [True, True, False, False]
    assert [row["known"] for row in rows] == [True, None, False, False]


def test_a_long_list_scores_the_same_in_blocks(monkeypatch):
    pairs = [("robin", "bird"), ("oak", "tree"), ("oak", "bird"), ("wheel", "car"), ("car", "vehicle")]
    whole = [row["score"] for row in classify(pairs, "rerank")]
    monkeypatch.setattr("kindof.core.models.rerank.classifier.BLOCK", 2)
    assert [row["score"] for row in classify(pairs, "rerank")] == pytest.approx(whole, abs=1e-3)


@pytest.mark.full
def test_wordnets_entries_tell_the_direction_of_nouns_and_of_verbs():
    pairs = [("poodle", "dog"), ("whisper", "speak"), ("dog", "poodle"), ("speak", "whisper"), ("dog", "qzx")]
    found = entries(wordnet(), pairs)
    assert [entry.wordnet_ancestor > 0 for entry in found] == [True, True, False, False, False]
    assert [entry.wordnet_descendant > 0 for entry in found] == [False, False, True, True, False]


@pytest.mark.parametrize(("slope", "behind", "shift"), [(1, 0, 0), (0.5, 0.5, -1), (2, 0.2, 1)])
def test_calibration_finds_the_rule_behind_the_outcomes(slope, behind, shift):
    draw = np.random.default_rng(0)
    logits = draw.normal(-2, 2, (10_000, 20))
    behind_first = logits - logits.max(axis=1, keepdims=True)
    labels = draw.random(logits.shape) < sigmoid(slope * logits + behind * behind_first + shift)
    assert calibration(logits, labels, np.ones_like(labels)) == pytest.approx([slope, behind, shift], abs=0.1)
    assert calibration(logits[:0], labels[:0], labels[:0]).tolist() == [1, 0, 0]
