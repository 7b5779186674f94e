"""Placing terms in a user's taxonomy, auditing it, and reviewing the verdicts."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from kindof.core import audit, place, predict
from kindof.core.api import auditing
from kindof.core.api.reviewing import Choice, Review, add_batch, start_review
from kindof.core.api.uploads import add_upload
from kindof.core.datasets.user_files import open_tree
from kindof.core.evaluation.metrics import calibration_error
from kindof.core.files import export
from kindof.core.files.errors import InputError
from kindof.core.files.folders import cache_folder, remove, saved_folder
from kindof.core.files.saved import Shelf
from kindof.core.files.source import Source, open_source
from kindof.core.placement import cases, ranker
from kindof.core.placement.features import describe
from kindof.core.placement.index import TreeIndex
from kindof.core.placement.spellings import first_spellings
from kindof.core.placement.terms import Question
from kindof.core.runs.training import is_outdated
from kindof.core.spaces import open_space
from kindof.core.taxonomy import wordnet_nouns
from kindof.core.taxonomy.edit import subset

STORED = {"sibling": 0.85, "child": 0.88, "same": 1.0, "outside": 0.78}
PETS = """Pet Supplies > Dog Supplies > Dog Toys
Pet Supplies > Dog Supplies > Dog Treats
Pet Supplies > Dog Supplies > Dog Food
Pet Supplies > Cat Supplies > Cat Toys
Pet Supplies > Cat Supplies > Cat Litter
Pet Supplies > Cat Supplies > Cat Food
Pet Supplies > Pet Leashes
Pet Supplies > Pet Beds
Pet Supplies > Pet Collars & Harnesses
"""


def verdicts(rows):
    return [(row["verdict"], row["target"] and row["target"]["term"]) for row in rows]


def tree_of(file):
    return open_tree(open_source(file)).taxonomy


def test_each_term_gets_a_verdict(kindof, write):
    terms = (
        "Squeaky Dog Toys",
        "Pet Leash",
        "dog treets",
        "Cat Treats",
        "Tax Returns",
        "Acme rope dog toy, 2 pack",
    )
    _, rows, _ = kindof("place", write("pets.txt", PETS), *terms, "-k", 3, "--json")
    assert verdicts(rows) == [
        ("new", "Dog Toys"),
        ("same", "Pet Leashes"),
        ("same", "Dog Treats"),
        ("new", "Cat Supplies"),
        ("outside", None),
        ("new", "Dog Toys"),
    ]
    path = ["Pet Supplies", "Dog Supplies", "Dog Toys"]
    assert rows[0]["target"] == {"term": "Dog Toys", "id": " > ".join(path), "path": path}
    assert all(len(row["parents"]) == len(row["matches"]) == 3 and row["model"] for row in rows)


@pytest.mark.full
def test_the_sample_shop_takes_terms_under_leaves_and_beside_them(shop):
    rows = place(shop, ["Green Apples", "Blueberries", "Woks", "Couches"])
    assert verdicts(rows) == [("new", "Apples"), ("new", "Fruit"), ("new", "Cookware"), ("same", "Sofas")]


def test_a_name_with_a_further_modifier_is_a_kind_of_that_concept(write):
    rows = place(write("pets.txt", PETS), ["Dry Cat Food", "Retractable Pet Leashes"], model="rerank")
    assert verdicts(rows) == [("new", "Cat Food"), ("new", "Pet Leashes")]


def test_a_verdict_does_not_depend_on_its_batch(shop):
    assert place(shop, "Kale") == place(shop, ["Berets", "Kale", "Dish Soap"])[1:2]


def test_a_concepts_descendants_are_never_its_parents(shop):
    placed, predicted = (
        place(shop, "fruits", k=50)[0]["parents"],
        predict("fruits", k=50, train=shop)[0]["hypernyms"],
    )
    assert placed
    assert predicted[0]["term"] == "Groceries"
    assert not any("Fruit" in parent["path"] for parent in placed + predicted)


def test_predict_on_a_taxonomy_uses_the_same_ranker(shop):
    placed, predicted = (
        place(shop, "Green Apples")[0]["parents"],
        predict("Green Apples", k=5, train=shop)[0]["hypernyms"],
    )
    assert [(one["id"], one["score"]) for one in placed] == [(one["id"], one["score"]) for one in predicted]


def test_one_taxonomy_is_mapped_onto_another_and_products_are_tagged(kindof, shop, write, tmp_path):
    other = write(
        "other.txt", "Kitchen > Saucepan\nKitchen > Cast Iron Frying Pans\nMusic > Electric Guitars"
    )
    kindof("place", shop, "--terms", other, "--out", tmp_path / "map.csv")
    rows = {row["source id"]: row for row in csv.DictReader((tmp_path / "map.csv").read_text().splitlines())}
    assert len(rows) == 5
    assert [rows[id][name] for id in ("Kitchen > Saucepan",) for name in ("verdict", "target")] == [
        "same",
        "Home > Cookware > Saucepans",
    ]
    assert rows["Music > Electric Guitars"]["target"] == "Leisure > Musical Instruments > Guitars"
    products = write("products.csv", "Title,Category\nRed wool beanie,A > B\nTwo-person tent,A > C\n")
    assert verdicts(place(shop, products)) == [("new", "Beanies"), ("new", "Tents")]


def test_grow_adds_only_what_is_new_and_two_spellings_once(kindof, shop, write, tmp_path):
    terms = write("terms.txt", "Grene Apples\nGreen Apples\ngreen apple\nApple\nqzxv\nKids > 5")
    assert kindof("grow", shop, "--terms", terms, "--out", tmp_path / "grown.txt")[0] == 0
    assert (
        tmp_path / "grown.txt"
    ).read_text() == shop.read_text() + "Groceries > Fruit > Apples > Green Apples\n"


@pytest.mark.full
def test_what_place_writes_grow_applies(kindof, shop, tmp_path):
    kindof("place", shop, "Blueberries", "Mortgages", "sofa", "--out", tmp_path / "a.xlsx")
    kindof("grow", shop, "--decisions", tmp_path / "a.xlsx", "--out", tmp_path / "grown.txt")
    assert (tmp_path / "grown.txt").read_text() == shop.read_text() + "Groceries > Fruit > Blueberries\n"


def test_real_words_that_differ_by_a_letter_are_not_one():
    assert first_spellings(["Car Beds", "Cat Beds", "cat bedz", "C", "C++", "cat-bed"]) == [0, 1, 1, 3, 4, 1]


def test_audit_finds_a_misfiled_concept_and_a_duplicate(shop, write):
    found = audit(
        write("shop.txt", shop.read_text() + "Home > Tools > Raspberries\nHome > Cookware > Frying Pan\n")
    )
    assert found["doubtful"][0]["term"] == "Raspberries"
    assert {found["duplicates"][0][name].split(" > ")[-1] for name in ("path", "same as")} == {
        "Frying Pan",
        "Frying Pans",
    }
    assert found["cases"].keys() == cases.KINDS.keys()
    assert found["metrics"]["hit@1"] > 0.6


@pytest.mark.full
def test_the_shipped_weights_keep_their_scores(shop):
    found = {kind: scores["right"] for kind, scores in audit(shop)["cases"].items()}
    assert found == pytest.approx(STORED, abs=0.04)


def test_scores_are_honest_on_a_small_tree(shop, write):
    small = write("small.txt", "\n".join(shop.read_text().splitlines()[1:31]))
    results = auditing.trial(str(small), "minilm", True, "rerank").results
    assert calibration_error(*np.array([(one.score, one.right) for one in results], float).T) < 0.15


@pytest.mark.full
def test_a_tree_that_copies_wordnet_is_tried_without_its_entries(shop, write):
    nouns = wordnet_nouns()
    copy = write(
        "copy.txt",
        "\n".join(" > ".join(nouns.path(c)[-4:]) for c in nouns.descendants(nouns.find("footwear")[:1])),
    )
    assert auditing.copies_wordnet(tree_of(copy))
    assert not auditing.copies_wordnet(tree_of(shop))


def test_a_hidden_concept_leaves_no_trace_of_its_place(shop, write):
    def features(parent):
        taxonomy = tree_of(write("shop.txt", f"{shop.read_text()}{parent} > Kiwis\n"))
        [found] = describe(
            TreeIndex(taxonomy, open_space("minilm")), [Question("Kiwis", "", [len(taxonomy) - 1])]
        )
        return dict(zip(found.concepts.tolist(), found.features.round(4).tolist(), strict=True))

    assert features("Groceries > Fruit") == features("Groceries > Fruit > Apples") == features("Home > Tools")


def test_the_ranker_learns_from_any_taxonomy(shop, monkeypatch):
    monkeypatch.setattr(ranker, "MEMBERS", 1)
    monkeypatch.setattr(ranker.SETTINGS, "epochs", 25)
    whole = tree_of(shop)

    def asked(roots):
        part = subset(whole, [c for c in range(len(whole)) if whole.path(c)[0] in roots])
        made = cases.simulated(part, ["Mortgages", "Volcanoes", "Algebra", "Tractors"], 50)
        found = describe(TreeIndex(part, open_space("minilm")), [case.question for case in made])
        return [(case, described, 1.0) for case, described in zip(made, found, strict=True)]

    weights = ranker.learn(asked(["Groceries", "Home"]))
    judged = [
        auditing.judged(case, ranker.rank(weights, found))
        for case, found, _ in asked(["Clothing", "Leisure"])
    ]
    assert np.mean([one.right for one in judged]) > 0.7


@pytest.fixture
def review(shop):
    """Gives a function that adds a batch to one review of the sample shop."""
    shelf = Shelf("0" * 32)
    started = start_review(
        shelf, add_upload(shelf, "taxonomy", open_source(shop)).reference, "minilm", True, "rerank"
    )

    def with_terms(*terms):
        batch = add_upload(shelf, "terms", Source("new.txt", "\n".join(terms).encode()))
        return Review(add_batch(started.item.reference, batch.reference))

    yield with_terms
    remove(shelf.folder)


def added(review):
    return Review(review.item.reference).growth().file().decode().splitlines()[92:]


def test_two_tabs_keep_both_decisions_and_undo_restores_the_earlier_one(review):
    one, other = review("Figs", "Woks"), review("Figs")
    one.decide({0: Choice("new", "Groceries > Fruit")})
    other.decide({1: Choice("new", "Home > Cookware", "Steel Woks")})
    undo = one.decide({0: Choice("outside")})
    assert added(one) == ["Home > Cookware > Steel Woks"]
    one.decide(undo)
    assert added(one) == ["Groceries > Fruit > Figs", "Home > Cookware > Steel Woks"]


def test_an_accepted_term_is_suggested_as_a_parent_in_its_batch_and_the_next(review):
    first = review("Horse Supplies", "Horse Saddles")
    first.decide({0: Choice("new", "Leisure")})
    second = review("Horse Supplies", "Horse Blankets")
    assert [row["term"] for row in second.rows] == ["Horse Supplies", "Horse Saddles", "Horse Blankets"]
    assert second.suggestion(1, "Horse Saddles")["target"]["id"] == second.rows[2]["target"]["id"] == "row:0"
    second.decide({1: Choice("new", "row:0")})
    with pytest.raises(InputError, match="cannot go under itself"):
        second.decide({0: Choice("new", "row:1")})
    assert added(second) == ["Leisure > Horse Supplies", "Leisure > Horse Supplies > Horse Saddles"]
    second.decide({0: Choice("outside")})
    assert (added(second), Review(second.item.reference).open_rows()) == ([], [1, 2])


def test_decisions_are_downloaded_and_uploaded_again(review):
    made = {
        0: Choice("new", "row:1"),
        1: Choice("new", "Leisure", "Riding"),
        2: Choice("same", "Home > Furniture > Sofas"),
    }
    review("Saddles", "Horse Stuff", "Settees").decide(made)
    decided = review("Saddles")
    table = Source(
        "a.csv",
        export.records_to_bytes(
            ",", [*decided.records(decided.stored), {"term": "Moon", "verdict": "outside"}]
        ),
    )
    decided.decide(dict.fromkeys(made))
    review("Saddles").take_decisions(table)
    assert review("Saddles").decisions == made | {3: Choice("outside")}


def test_the_confident_ones_hold_each_spelling_once(review):
    sure = review("Green Apples", "green apple", "qzxv vv").sure(0.3)
    assert sure == {
        0: Choice("new", "Groceries > Fruit > Apples"),
        1: Choice("same", "row:0"),
        2: Choice("outside"),
    }


def test_work_saved_in_format_1_opens_whole(tmp_path, monkeypatch):
    (tmp_path / "cache").symlink_to(cache_folder())
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    shutil.copytree(Path(__file__).parent / "format_1", saved_folder())
    assert (len(Shelf().items()), Shelf().damaged()) == (5, [])
    [item], [run], [pairs] = (Shelf().items(kind) for kind in ("review", "run", "pairs"))
    review = Review(item.reference)
    assert review.decisions == {0: Choice("new", "#fruit"), 1: Choice("outside")}
    assert review.sure(0) == {2: Choice("new", "#bread")}
    review.decide({2: Choice("new", "#bread")})
    grown = tree_of(Source("a.ttl", Review(item.reference).growth().file()))
    assert [grown.path(grown.find(term)[0])[1] for term in ("Figs", "Baguettes")] == ["Fruit", "Bread"]
    assert tree_of(pairs.reference).ids[:2] == ["dog", "animal"]
    assert not is_outdated(run)
