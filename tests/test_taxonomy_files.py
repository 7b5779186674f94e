"""Every form of taxonomy reads as the same tree, and is written back in its own form."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from kindof.core import grow
from kindof.core.api.decisions import Decision, apply_decisions
from kindof.core.datasets.user_files import open_tree
from kindof.core.files import export
from kindof.core.files.errors import InputError
from kindof.core.files.source import Source
from kindof.core.placement.names import analyse
from tests.test_published_forms import CASES, OTHERS, TOOLS

PATHS = ["Food", "Food > Fruit", "Food > Fruit > Apples", "Food > Fruit > Figs, Dried", "Food > Bread"]
PATHS += ["Food > Bread > Crêpes"]
IDS = [["07", "", "Food"], ["08", "07", "Fruit"], ["09", "08", "Apples"], ["10", "08", "Figs, Dried"]]
IDS += [["11", "07", "Bread"], ["12", "11", "Crêpes"]]
LEVELS = [path.split(" > ") for path in PATHS]
OUTLINE = [[""] * (len(names) - 1) + names[-1:] for names in LEVELS]
SKOS = (
    "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <http://example.org/> .\n"
    + "".join(
        f'x:c{id} skos:prefLabel "{name}"@en, "autre"@fr{f"; skos:broader x:c{parent}" if parent else ""} .\n'
        for id, parent, name in IDS
    )
)
FORMS = {
    "paths.txt": "\n".join(PATHS).encode(),
    "leaves only.txt": "\n".join(path for path in PATHS if path.count(">") == 2).encode("utf-16"),
    "tight.txt": "\r\n".join(PATHS).replace(" > ", ">").encode("cp1252"),
    "numbered.txt": (
        "# Version 1\n" + "\n".join(f"{at} - {path}" for at, path in enumerate(PATHS, 5))
    ).encode(),
    "paths.csv": export.to_bytes(",", ["id", "path"], list(enumerate(PATHS, 1))),
    "one column.csv": export.to_bytes(",", None, [[path] for path in PATHS]),
    "one column.xlsx": export.to_bytes("xlsx", ["Category"], [[path] for path in PATHS]),
    "levels.csv": export.to_bytes(";", ["Our shop"], [["Level 1", "Level 2", "Level 3"], *LEVELS]),
    "outline.xlsx": export.to_bytes("xlsx", ["L1", "L2", "L3"], OUTLINE),
    "bare levels.tsv": export.to_bytes("\t", None, LEVELS),
    "ids.csv": export.to_bytes(",", ["id", "parent_id", "name"], IDS[::-1]),
    "ids.json": json.dumps(
        [{"id": id, "parent_id": parent or None, "name": name} for id, parent, name in IDS]
    ).encode(),
    "pairs.tsv": export.to_bytes("\t", ["child", "parent"], [names[:-3:-1] for names in LEVELS[1:]]),
    "skos.ttl": SKOS.encode(),
}


def tree_of(name, data):
    return open_tree(Source(name, data)).taxonomy


def paths_of(taxonomy):
    return {" > ".join(taxonomy.path(concept)): taxonomy.ids[concept] for concept in range(len(taxonomy))}


@pytest.mark.parametrize("name", FORMS)
def test_a_grown_taxonomy_keeps_its_form_ids_and_spelling(name, write):
    before = paths_of(tree_of(name, FORMS[name]))
    assert sorted(before) == sorted(PATHS)
    placed = [("=Kiwis, Gold", before["Food > Fruit"]), ("Cox", before["Food > Fruit > Apples"], "an apple")]
    grown = grow(write(name, FORMS[name]), [*placed, placed[0], ("apples", before["Food > Fruit"])])
    after = paths_of(tree_of(name, grown))
    assert open_tree(Source(name, grown)).reading.form == open_tree(Source(name, FORMS[name])).reading.form
    assert after.items() >= before.items()
    assert after.keys() - before.keys() == {"Food > Fruit > =Kiwis, Gold", "Food > Fruit > Apples > Cox"}
    assert len(set(after.values())) == len(after)


EVERY = FORMS | {name: text.encode() for name, text in OTHERS.items()}
EVERY |= {name: (CASES / name).read_bytes() for name in [*TOOLS, "workbook.xlsx", "levels-upwards.csv"]}
TERMS = some.text("ab é,;:\"'\\=+-@|<>#!{/&1", min_size=1, max_size=7).map(
    lambda text: " ".join(f"{text} zz".split())
)


@pytest.mark.parametrize("name", EVERY)
@settings(max_examples=15)
@given(
    some.lists(
        some.tuples(TERMS, some.integers(0, 1000)),
        min_size=1,
        max_size=3,
        unique_by=lambda new: analyse(new[0]).spelling,
    )
)
def test_after_growing_only_the_additions_differ(name, additions):
    tree = open_tree(Source(name, EVERY[name]))
    before = paths_of(tree.taxonomy)
    targets, decisions, expected = dict(before), [], set(before)
    for term, choice in additions:
        path = sorted(targets)[choice % len(targets)]
        decisions.append(Decision(term, "new", targets[path], f"a {term}"))
        if not tree.obstacle(term):
            targets[f"{path} > {term}"] = term
            expected.add(f"{path} > {term}")
    grown = apply_decisions(tree, decisions).file()
    after = paths_of(tree_of(name, grown))
    assert after.keys() == expected
    assert after.items() >= before.items()
    assert len(set(after.values())) == len(after)
    if not tree.source.is_workbook:
        remaining = iter(grown)
        assert all(byte in remaining for byte in EVERY[name]), "every byte stays, in order"


def test_two_nodes_may_share_a_name():
    taxonomy = tree_of("a.txt", b"Cats > Toys\nDogs > Toys")
    assert [taxonomy.path(concept) for concept in taxonomy.find("toys")] == [
        ["Cats", "Toys"],
        ["Dogs", "Toys"],
    ]


def test_a_cycle_is_named_and_every_traversal_ends():
    taxonomy = tree_of("a.csv", b"egg,hen\nhen,chick\nchick,egg\nyolk,egg")
    [yolk] = taxonomy.find("yolk")
    assert taxonomy.path(yolk) == ["chick", "hen", "egg", "yolk"]
    assert len(taxonomy.ancestors([yolk])) == 3
    assert "egg → hen → chick → egg" in taxonomy.cycle_note(range(4))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,parent_id,name\n1,,Food\n2,9,Fruit", "line 3: no row has the parent's id, 9"),
        ("a.csv", "id,parent_id,name\n1,,Food\n1,,Fruit", "line 3: the id 1 already has another name"),
        ("a.csv", "id,parent_id,name\n1,,Food\n2,,Fruit", "no concept has a parent"),
        ("a.csv", "id,parent_id\n1,\n2,1", "needs a column of names"),
        ("a.txt", "A > B\nA >  > C", "line 2: a level of this path is empty"),
        ("a.csv", "level 1,level 2,level 3\nA,,C", "line 2: a level is empty"),
        ("a.ttl", "this is not turtle", "not valid RDF"),
        ("a.rdf", '<!DOCTYPE r [<!ENTITY a "&b;&b;">]><r/>', "entities"),
    ],
)
def test_a_bad_taxonomy_names_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        tree_of(name, content.encode())


PIECES = some.sampled_from(
    [*'\n\n\t,"#>', " > ", " - ", "id,parent_id,name\n", "l1,l2\n", "path", "1", "2", "a", "b"]
)


@given(some.lists(PIECES, max_size=20).map("".join), some.sampled_from(["csv", "txt"]))
def test_any_text_gives_a_tree_or_our_own_error(text, suffix):
    with contextlib.suppress(InputError):
        taxonomy = tree_of(f"a.{suffix}", text.encode())
        assert all(all(taxonomy.path(concept)) for concept in range(len(taxonomy)))
