"""What Explore and Offsets choose to show, for words that were not rehearsed."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from kindof.core import analogy, chain, offsets
from kindof.core.api import lookup
from kindof.core.api.senses import likeliest_first
from kindof.core.evaluation.reports import kept_epoch
from kindof.core.figures.labels import LETTER, LINE, MARKER, place_labels
from kindof.core.spaces import open_space
from kindof.core.taxonomy import wordnet


def parents(words, **options):
    return [arrow.hypernym for arrow in offsets(words, "ladders", number=1, **options).layout.arrows]


@pytest.mark.full
def test_each_word_is_drawn_in_the_sense_that_fits_the_others_unless_another_is_chosen():
    assert parents("tiger, crane") == ["big cat", "wading bird"]
    assert parents("crane, bulldozer")[0] == "lifting device"
    assert parents("tiger, crane", senses={"crane": "crane.n.04"})[1] == "lifting device"


@pytest.mark.full
def test_a_family_has_familiar_members():
    assert set(offsets("fruit").to_frame().hyponym) >= {"apple", "pear", "grape"}


@pytest.mark.full
def test_a_word_that_wordnet_lacks_is_predicted_and_an_adjective_is_mentioned():
    drawn = offsets("dog, smartphone, happy, gamer", "ladders", number=2)
    assert [arrow.hyponym for arrow in drawn.layout.arrows if arrow.level == 1] == [
        "dog",
        "smartphone",
        "gamer",
    ]
    assert "“smartphone” is not in WordNet; its hypernym" in drawn.notes[0]
    assert "“happy” is only an adjective" in drawn.notes[1]


def test_a_plots_data_is_what_is_shown():
    drawn = offsets("dog, cat", "ladders", number=1)
    assert [row["term"] for row in drawn.word_lines(2, "branch", ["dog"])] == ["cat", "feline"]
    assert list(drawn.lines(2, "branch", ["dog"])[0]) == [
        "hyponym",
        "hypernym",
        "branch",
        "level",
        "PC1",
        "PC2",
    ]


@given(some.integers(1, 40), some.integers(0, 1000))
def test_up_to_forty_labels_all_find_room(count, seed):
    draw = np.random.default_rng(seed)
    points = draw.uniform((80, 60), (420, 270), (3, 2))[draw.integers(3, size=count)] + draw.normal(
        0, 15, (count, 2)
    )
    texts = ["x" * length for length in draw.integers(3, 14, count)]
    shifts = place_labels(points, texts, [False] * count, (500, 330), roomy=True)
    assert len(shifts) == count
    middles = points + [shifts[at] for at in range(count)]
    halves = np.array([(len(text) * LETTER, LINE) for text in texts]) / 2
    assert (np.abs(middles[:, None] - middles) < halves[:, None] + halves).all(axis=2).sum() == count
    assert not (np.abs(middles[:, None] - points) < halves[:, None] + MARKER).all(axis=2).any()
    assert ((middles >= halves) & (middles + halves <= (500, 330))).all()


@pytest.mark.parametrize(
    ("first", "second", "holds", "sense", "top"),
    [
        ("whale", "fish", False, "whale.n.02", "vertebrate.n.01"),
        ("dog", "food", True, "frank.n.02", "food.n.02"),
        ("rose", "flower", False, "rose.n.01", "vascular_plant.n.01"),
        ("poodle", "animal", True, "poodle.n.01", "animal.n.01"),
    ],
)
@pytest.mark.full
def test_wordnet_links_two_words_in_their_usual_senses(first, second, holds, sense, top):
    link = lookup.link_between(wordnet(), first, second)
    assert (link.holds, wordnet().ids[link.paths[0][0]], wordnet().ids[link.paths[0][-1]]) == (
        holds,
        sense,
        top,
    )


@pytest.mark.full
def test_accents_and_infinitives_are_found_and_a_missing_noun_is_noticed():
    assert chain("café")["senses"][0]["id"] == "cafe.n.01"
    assert [sense["id"] for sense in chain("to whisper")["senses"]] == ["whisper.v.01"]
    lacking = [
        word
        for word in ("podcast", "gamer", "dog", "to whisper", "whispered")
        if lookup.lacks_noun(wordnet(), word)
    ]
    assert lacking == ["podcast", "gamer"]
    assert not lookup.lacks_noun(wordnet(), "podcast", "they podcast every week")


@pytest.mark.parametrize("word", ["Lisbon", "Einstein", "dog", "water", "wine", "Paris"])
@pytest.mark.full
def test_a_chain_with_several_parents_keeps_its_names_whole(word):
    concept = wordnet().find(word)[0]
    drawn = lookup.chain_svg(wordnet(), concept, word, False, lambda word, sense: "")
    assert not any("…" in text for text in re.findall(r"<text[^>]*>([^<]*)", drawn))
    assert all(wordnet().label(parent) in drawn for parent in wordnet().parents[concept])


def test_an_analogy_passes_over_look_alikes():
    assert not any("dog" in answer["term"].split() for answer in analogy("oak", "tree", "dog", 10)["answers"])


def test_the_kept_epoch_has_the_lowest_dev_loss():
    assert kept_epoch([{"epoch": at, "dev loss": loss} for at, loss in enumerate([3, 1, 2], 1)])["epoch"] == 2
    assert kept_epoch([{"epoch": 1, "loss": 1}, {"epoch": 2, "loss": 2}])["epoch"] == 2


@pytest.mark.parametrize(
    ("word", "parent"), [("chess", "board game"), ("tiger", "big cat"), ("fox", "canine")]
)
@pytest.mark.full
def test_a_word_opens_in_its_usual_sense(word, parent):
    open_space("minilm")
    assert wordnet().path(next(iter(likeliest_first(wordnet(), word, ""))))[-2] == parent


def test_the_chains_figure_has_the_names_and_edges_that_the_page_draws():
    svg = lookup.chain_svg(wordnet(), wordnet().position["dog.n.01"], "dogs", False, lambda word, sense: "")
    *edges, names = chain("dogs").figure().data
    assert list(names.text) == re.findall(r"<text[^>]*>([^<]*)", svg)
    assert (names.text[0], len(edges)) == ("dog", svg.count("<line"))


def test_offsets_draws_a_list_of_pairs():
    drawn = offsets([("robin", "bird"), ("oak", "tree"), ("<b>", "tree")])
    assert set(drawn.to_frame().hyponym) == {"robin", "oak", "<b>"}
    assert "&lt;b&gt;" in [label.text for label in drawn.figure().layout.annotations]
