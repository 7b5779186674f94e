import pytest

from kindof.core import chain, senses
from kindof.core.api import lookup
from kindof.core.api.lookup import relation, relatives
from kindof.core.datasets import open_dataset
from kindof.core.taxonomy import wordnet, wordnet_nouns
from kindof.core.taxonomy.edit import detach, without
from kindof.core.taxonomy.wordnet import slurs

pytestmark = pytest.mark.full


def labels(concepts):
    return {wordnet().label(concept) for concept in concepts}


def test_the_snapshot_is_whole():
    assert (len(wordnet_nouns()), len(wordnet_nouns().senses), wordnet().pos.count("v")) == (
        82_115,
        117_798,
        13_767,
    )
    assert len(open_dataset("wordnet-pairs").pairs) == 256_866


def test_a_chain_has_every_path_to_the_root():
    dog = chain("dogs")["senses"][0]
    assert (dog["id"], dog["lemma"], dog["lemmas"][:2]) == ("dog.n.01", "dog", ["dog", "domestic dog"])
    assert [(path[1], path[-1]) for path in dog["paths"]] == [
        ("canine.n.02", "entity.n.01"),
        ("domestic_animal.n.01", "entity.n.01"),
    ]


@pytest.mark.parametrize(
    ("form", "id"),
    [
        *((form, "ice_cream.n.01") for form in ("Ice Cream", "ice_cream", "ice creams")),
        ("geese", "goose.n.01"),
        ("sung", "sing.v.01"),
        ("banks", "bank.n.01"),
        ("attorneys general", "attorney_general.n.01"),
    ],
)
def test_inflected_forms_are_found(form, id):
    assert id in [sense["id"] for sense in chain(form)["senses"][:2]]


def test_a_word_that_only_looks_inflected_is_not():
    assert {sense["lemma"] for word in ("boss", "gas") for sense in chain(word)["senses"]} == {"boss", "gas"}


def test_an_instance_has_a_full_chain():
    [portugal] = chain("Portugal")["senses"]
    assert portugal["instance"]
    assert portugal["paths"][0][-1] == "entity.n.01"


def test_an_unknown_word_gets_close_spellings():
    found = chain("elephnat")
    assert found["senses"] == []
    assert "Close spellings: elephant" in found["note"]


@pytest.mark.parametrize(
    ("word", "other", "expected"),
    [
        ("dog", "canine", "direct"),
        ("dog", "animal", "ancestor"),
        ("dog", "wolf", "sibling"),
        ("dog", "poodle", "hyponym"),
        ("car", "automobile", "synonym"),
        ("hot", "cold", "antonym"),
        ("dog", "leash", "other"),
    ],
)
def test_relations(word, other, expected):
    assert relation(wordnet(), wordnet().find(word), wordnet().find(other)) == expected


def test_relatives_and_the_lowest_common_hypernym():
    tree = relatives(wordnet(), wordnet().position["tree.n.01"])
    assert "trunk" in labels(tree["parts"])
    assert "forest" in labels(tree["member of"])
    assert "shrub" in labels(tree["sister terms"])
    assert labels([wordnet().lowest_common(wordnet().find("lion")[:1], wordnet().find("wolf")[:1])]) == {
        "carnivore"
    }


@pytest.mark.parametrize(
    ("sentence", "id"),
    [
        ("the bank of the river", "bank.n.01"),
        ("the bank accepts deposits and lends money", "depository_financial_institution.n.01"),
    ],
)
def test_a_sentence_picks_the_sense(sentence, id):
    assert senses("bank", sentence)[0]["id"] == id


def test_a_detached_word_loses_its_edges_and_gloss_but_its_synonyms_stay():
    hidden = detach(wordnet_nouns(), {"dog", "dalmatian", "puppy"})
    dog, puppy = hidden.position["dog.n.01"], hidden.position["puppy.n.01"]
    assert "dog" not in hidden.senses
    assert (hidden.names[dog][0], hidden.definitions[dog], len(hidden.parents[dog])) == (
        "domestic dog",
        "",
        2,
    )
    assert (hidden.parents[puppy], hidden.definitions[puppy]) == ([], "")


def test_a_removed_word_is_nowhere_and_its_children_move_up():
    hidden = without(wordnet_nouns(), {"carnivore", "dog"})
    assert not {"carnivore", "dog"} & {name for names in hidden.names for name in names}
    assert hidden.path(hidden.position["canine.n.02"])[-2] == "placental"


def test_only_a_word_with_no_other_sense_counts_as_a_slur():
    marked = (wordnet().label(wordnet().position[id]) for id in sorted(slurs()))
    assert sum(map(lookup.is_slur, marked)) > 20
    assert not any(map(lookup.is_slur, ["cracker", "dog", "oat milk"]))
