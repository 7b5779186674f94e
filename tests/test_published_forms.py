"""Files as their owners publish them: each of tests/cases with its right result, and more in the same manner."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
import rdflib
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table

from kindof.core import grow, inspect, with_layout
from kindof.core.datasets.lists import read_pairs, read_terms
from kindof.core.datasets.user_files import open_tree
from kindof.core.files.errors import InputError
from kindof.core.files.source import Source, open_source

CASES = Path(__file__).parent / "cases"
TOOLS = """uri-ids.txt subtype-of.csv code-description-parent.csv prefix-codes.tsv code-tier-name.tsv ids-and-tiers.tsv
two-row-header.tsv skos-xl.ttl skos-rdfs-label.ttl skos-comments.ttl skos-relative-ids.ttl typed-ids.json
plain-line-ends.csv nested.json table-under-a-key.json terms.obo owl-classes.ttl outline.txt""".split()


def tree(file):
    return open_tree(open_source(file)).taxonomy


def paths(file):
    taxonomy = tree(file)
    return {" > ".join(taxonomy.path(concept)): taxonomy.ids[concept] for concept in range(len(taxonomy))}


def grown(file, parent="Tools > Saws", term="Fret saws"):
    source = open_source(file)
    return Source(source.name, grow(source, [(term, paths(source)[parent])]), source.layout)


def added(file, *where):
    data, before = grown(file, *where).data, open_source(file).data
    assert data.startswith(before)
    return data[len(before) :].decode()


def pairs(file):
    read, _ = read_pairs(open_source(file))
    return [(*pair, None if label != label else label) for pair, label in zip(read, read.labels, strict=True)]


@pytest.mark.parametrize("name", TOOLS)
def test_every_form_gives_the_same_tree_and_takes_an_addition(name):
    found = inspect(CASES / name)
    assert (found["kind"], found["concepts"], found["edges"], found["roots"]) == (
        "taxonomy",
        17,
        15,
        ["Pots", "Tools"],
    )
    before, after = paths(CASES / name), paths(grown(CASES / name))
    assert before.keys() == paths(CASES / "outline.txt").keys()
    assert after.pop("Tools > Saws > Fret saws") not in before.values()
    assert after == before


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("uri-ids.txt", "gid://demo/Node/hw-1-1-4   : Tools > Saws > Fret saws\n"),
        ("ids-and-tiers.tsv", "18\t2\tFret saws\tTools\tSaws\tFret saws\r\n"),
        ("code-description-parent.csv", "I,010104,Fret saws,0101,6\n"),
        ("code-tier-name.tsv", "S1-1-4\tTier 3\tFret saws\n"),
        ("prefix-codes.tsv", "18\t9114\tFret saws\n"),
        ("plain-line-ends.csv", "18,2,Fret saws,\n"),
        ("skos-comments.ttl", ':c18 a skos:Concept ; skos:broader :c2 ; skos:prefLabel "Fret saws"@en .\n'),
        (
            "skos-relative-ids.ttl",
            '<#c18> a skos:Concept ; skos:broader <#c2> ; skos:prefLabel "Fret saws"@en .\n',
        ),
    ],
)
def test_a_grown_file_is_the_same_bytes_and_a_line_like_the_others(name, line):
    assert added(CASES / name) == line


def test_grown_json_keeps_its_types():
    *old, new = json.loads(grown(CASES / "typed-ids.json").data)
    assert old == json.loads((CASES / "typed-ids.json").read_bytes())
    assert new == {"id": 18, "parent_id": 2, "name": "Fret saws", "active": True, "tags": []}


def test_a_grown_workbook_changes_in_one_sheet_only():
    found = inspect(CASES / "workbook.xlsx")
    assert (found["concepts"], found["roots"]) == (7, ["Tools"])
    files = CASES / "workbook.xlsx", io.BytesIO(grown(CASES / "workbook.xlsx").data)
    before, after = map(zipfile.ZipFile, files)
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]
    old, new = (
        [[(cell.value, cell.number_format) for cell in row] for row in openpyxl.load_workbook(file).active]
        for file in files
    )
    assert new[:-1] == old
    assert [value for value, _ in new[-1][:3]] == [8, 2, "Fret saws"]


def book(rows, change=lambda sheet: None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    change(workbook.active)
    workbook.save(data := io.BytesIO())
    return Source("a.xlsx", data.getvalue())


def test_a_workbook_keeps_its_chart_and_its_table_takes_in_the_new_row():
    def decorate(sheet):
        sheet.add_table(Table(displayName="Tree", ref="A1:C3"))
        chart = BarChart()
        chart.add_data(Reference(sheet, 1, 2, 1, 3))
        sheet.add_chart(chart)
        sheet["C9"].style = "Good"

    source = book([["id", "parent", "name"], [1, None, "Tools"], [2, 1, "Saws"]], decorate)
    data = io.BytesIO(grown(source, term="=Fret saws").data)
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(data).namelist()
    sheet = openpyxl.load_workbook(data).active
    assert (sheet.tables["Tree"].ref, sheet["C4"].value, sheet["C4"].data_type) == (
        "A1:C4",
        "=Fret saws",
        "s",
    )


def test_formulas_without_values_are_not_taken_for_empty_cells():
    rows = [["id", "parent_id", "name"], [1, None, "Tools"], [2, 1, "Saws"], [3, "=A3", "Hacksaws"]]
    with pytest.raises(InputError, match=r"line 4: “parent_id” holds formulas that were never calculated"):
        tree(book(rows))


def test_a_retired_concept_stays_in_the_file_and_is_never_a_parent():
    found = paths(CASES / "skos-deprecated.ttl")
    assert "Tools > Hacksaws" in found
    assert "https://example.org/c/c2" not in found.values()
    with pytest.raises(InputError, match="is retired"):
        grow(CASES / "skos-deprecated.ttl", [("Fret saws", "https://example.org/c/c2")])


def test_pairs_with_spaces_between_them_can_be_read_again():
    taxonomy = tree(grown(CASES / "space-separated.txt", "tool > saw", "Fret saws, fine"))
    assert taxonomy.path(taxonomy.find("Fret saws, fine")[0])[:2] == ["tool", "saw"]


@pytest.mark.parametrize(
    ("name", "concepts", "roots"),
    [
        ("third-level-unnamed.csv", 14, ["Drinks", "Food"]),
        ("unknown-level-names.csv", 14, ["Drinks", "Food"]),
        ("levels-upwards.csv", 11, ["Food", "Home"]),
        ("rating-is-no-label.csv", 7, ["Food"]),
    ],
)
def test_levels_are_found_by_their_values(name, concepts, roots):
    found = inspect(CASES / name)
    assert (found["concepts"], found["edges"], found["roots"]) == (concepts, concepts - len(roots), roots)
    assert added(CASES / name, "Food > Fruit", "Figs").count(",") == 2
    assert "Food > Fruit > Apples > Cox" in paths(grown(CASES / name, "Food > Fruit > Apples", "Cox"))


@pytest.mark.parametrize(
    ("name", "kind", "message"),
    [
        ("numbers-only.taxo", None, "every term that would be a hyponym is a number"),
        ("unknown-form.txt", None, "The forms that are read: paths"),
        ("unknown-form.txt", "taxonomy", "The forms that are read: paths"),
        ("outline-with-bars.txt", None, "The forms that are read"),
        ("products-with-categories.csv", None, "two trees.*--column path=5"),
        ("lists-of-answers.txt", "pairs", "the rows differ in width"),
        ("labels-1-and-2.csv", "pairs", "which means true"),
    ],
)
def test_what_is_ambiguous_or_implausible_is_refused_with_the_cause(name, kind, message):
    with pytest.raises(InputError, match=message):
        inspect(CASES / name, kind)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("own-parent.csv", "its own parent, and is read as a root: Pans"),
        ("pos-suffixes.tsv", "ends in a part of speech"),
        ("relation-and-score.tsv", "“score” could be the label too"),
        ("label-99.csv", "The label 99"),
    ],
)
def test_a_guess_is_noted(name, note):
    assert note in inspect(CASES / name)["notes"][0]


def test_lists_of_pairs():
    assert pairs(CASES / "pos-suffixes.tsv")[0] == ("robin", "bird", 1)
    assert [row[2] for row in pairs(CASES / "label-99.csv")] == [1, 1, 1, 0, None]
    assert pairs(CASES / "title-above-unknown-header.csv") == [
        ("dog", "animal", 1),
        ("wheel", "car", 0),
        ("oak", "tree", 1),
    ]
    assert "sheet “Sheet1”" in inspect(CASES / "notes-sheet-first.xlsx")["summary"]


def test_the_user_answers_each_question():
    assert [row[2] for row in pairs(with_layout(CASES / "labels-1-and-2.csv", true=1))] == [1, 1, 1, 0, 0, 0]
    assert pairs(with_layout(CASES / "relation-and-score.tsv", columns={"label": "score"}))[1][2] == 1.5 / 5.9
    assert len(pairs(with_layout(CASES / "title-above-unknown-header.csv", header_row=4))) == 2
    products = with_layout(CASES / "products-with-categories.csv", columns={"path": "Categories"})
    assert paths(products).keys() == paths(CASES / "outline.txt").keys()
    assert added(products) == ",,,,Tools > Saws > Fret saws,\n"
    with pytest.raises(InputError, match="no sheet “Other”, only"):
        inspect(with_layout(CASES / "workbook.xlsx", sheet="Other"))


@pytest.mark.parametrize(
    ("name", "queries"),
    [
        ("term-and-type.txt", [("trombone", ""), ("walnut", ""), ("Lisbon", "")]),
        ("terms-after-ids.csv", [("Kiwis", ""), ("Sourdough", "")]),
        ("terms-unknown-header.csv", [("Kiwis", "a green fruit"), ("Sourdough", "a bread")]),
        ("short-utf8.txt", [("oat milk", ""), ("β-carotene", ""), ("sourdough", "")]),
    ],
)
def test_lists_of_terms(name, queries):
    assert read_terms(open_source(CASES / name))[0] == queries


ROWS = [
    ("Food", ""),
    ("Fruit", "Food"),
    ("Apples", "Fruit"),
    ("Pears", "Fruit"),
    ("Bread", "Food"),
    ("Rolls", "Bread"),
]
ROWS += [("Bagels", "Bread")]
FOOD = [
    "Food",
    "Food > Fruit",
    "Food > Fruit > Apples",
    "Food > Fruit > Pears",
    "Food > Bread",
    "Food > Bread > Rolls",
]
FOOD += ["Food > Bread > Bagels"]
NUMBER = {name: number for number, (name, _) in enumerate(ROWS, 1)}
LEAVES = [path.split(" > ") for path in FOOD if path.count(">") == 2]
SKOS = "http://www.w3.org/2004/02/skos/core#"


def text(header, line, rows=ROWS):
    return "\n".join([header, *(line(*row) for row in rows)]).strip("\n") + "\n"


def below(name):
    return [child for child, parent in ROWS if parent == name]


def coded(header, codes, gap=","):
    return text(header, lambda code, row: f"{code}{gap}{row[0]}", zip(codes.split(), ROWS, strict=True))


def nested(name, keys):
    return {"title": name} | (
        {keys[0]: [nested(child, keys[1:]) for child in below(name)]} if below(name) else {}
    )


def in_rdf(syntax):
    statements = (
        f'<urn:x:{name}> <{SKOS}prefLabel> "{name}"@en .'
        + (f"\n<urn:x:{name}> <{SKOS}broader> <urn:x:{up}> ." * bool(up))
        for name, up in ROWS
    )
    return rdflib.Graph().parse(data="\n".join(statements), format="nt").serialize(format=syntax)


OTHERS = {
    "no header.csv": text("", lambda name, up: f"{NUMBER[name]},{NUMBER.get(up, 0)},{name}"),
    "German.csv": text(
        "Nr;Bezeichnung;Oberbegriff", lambda name, up: f"{NUMBER[name]};{name};{NUMBER.get(up, '')}"
    ),
    "from pandas.csv": text(
        ",id,name,parent", lambda n, up: f"{NUMBER[n] - 1},{NUMBER[n]},{n},{float(NUMBER[up]) if up else ''}"
    ),
    "parents by name.csv": text("id,name,parent", lambda name, up: f"{NUMBER[name]},{name},{up}"),
    "slugs.csv": text("Name,Slug,Parent slug", lambda name, up: f"{name},{name.lower()},{up.lower()}"),
    "numbered pairs.taxo": text("", lambda name, up: f"{NUMBER[name]}\t{name}\t{up}", ROWS[1:]),
    "several parents.json": json.dumps(
        [{"alias": n.lower(), "title": n, "parents": [up.lower()] * bool(up)} for n, up in ROWS]
    ),
    "child ids.json": json.dumps(
        [{"id": f"/m/{n}", "name": n, "child_ids": [f"/m/{c}" for c in below(n)]} for n, _ in ROWS], indent=1
    ),
    "ids.jsonl": text("", lambda n, up: json.dumps({"id": NUMBER[n], "name": n, "parentId": NUMBER.get(up)})),
    "verticals.json": json.dumps(
        {
            "verticals": [
                {
                    "name": "Food",
                    "categories": [
                        {
                            "id": f"f-{NUMBER[n]}",
                            "name": n,
                            "full_name": path,
                            "parent_id": up and f"f-{NUMBER[up]}",
                        }
                        | {"children": [{"id": f"f-{NUMBER[child]}", "name": child} for child in below(n)]}
                        for (n, up), path in zip(ROWS, FOOD, strict=True)
                    ],
                }
            ]
        }
    ),
    "a key a level.json": json.dumps(
        {"version": 2, "data": [nested("Food", ["aisles", "shelves"])]}, indent=2
    ),
    "bare leaves.json": json.dumps(
        {"name": "Food", "children": [{"name": n, "children": below(n)} for n in below("Food")]}
    ),
    "mapping.json": json.dumps({"Food": {name: below(name) for name in below("Food")}}, indent=2),
    "mapping of mappings.json": json.dumps({"Food": {n: dict.fromkeys(below(n), {}) for n in below("Food")}}),  # noqa: RUF024
    "dotted codes.csv": coded("Code,Title", "01 01.1 01.11 01.12 01.2 01.21 01.22"),
    "codes without a header.tsv": coded("", "A1 A1.9 A1.9.1 A1.9.10 A1.10 A1.10.1 A1.10.2", "\t"),
    "numbered outline.txt": coded("", "1. 1.1. 1.1.1. 1.1.2. 1.2. 1.2.1. 1.2.2.", " "),
    "bullets.md": "# Our shop\n\n" + "".join("  " * p.count(">") + f"- {p.split(' > ')[-1]}\n" for p in FOOD),
    "dashes.txt": "".join(f"{'-' * p.count('>')} {p.split(' > ')[-1]}\n".lstrip() for p in FOOD),
    "tabs.txt": "".join("\t" * p.count(">") + f"{p.split(' > ')[-1]}\r\n" for p in FOOD),
    "slashes.txt": "\n".join(FOOD).replace(" > ", "/"),
    "titled paths.txt": "Our shop\n\n" + "\n".join(FOOD),
    "slugs in front.txt": "".join(f"{path.split(' > ')[-1].lower()} | {path}\n" for path in FOOD),
    "ids in one column.csv": "".join(f"{at} - {path}\n" for at, path in enumerate(FOOD, 500)),
    "ids and paths.csv": "category_id,category\n"
    + "".join(f"{at},{path}\n" for at, path in enumerate(FOOD, 1)),
    "ids and levels.csv": "".join(f"{at},{path.replace(' > ', ',')}\n" for at, path in enumerate(FOOD, 1)),
    "codes beside levels.csv": text(
        "SegmentCode,SegmentTitle,FamilyCode,FamilyTitle,BrickCode,BrickTitle",
        lambda *names: ",".join(f"{NUMBER[name]}000,{name}" for name in names),
        LEAVES,
    ),
    "levels and more.csv": text(
        "Department,Aisle,Shelf,Price,Description", lambda *n: ",".join(n) + f",1.5,Our {n[2]}", LEAVES
    ),
    "a.nt": in_rdf("nt"),
    "a.rdf": in_rdf("xml"),
    "a.jsonld": in_rdf("json-ld"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_published_forms(name):
    source = Source(name, OTHERS[name].encode())
    assert sorted(paths(source)) == sorted(FOOD)
    bigger = grown(grown(source, "Food > Fruit > Pears", "Nashi"), "Food", "Cheese")
    assert sorted(paths(bigger)) == sorted([*FOOD, "Food > Fruit > Pears > Nashi", "Food > Cheese"])
    assert sorted(paths(Source("no name", source.data))) == sorted(FOOD)


def test_a_concept_is_named_and_defined_in_one_language():
    turtle = f"""@prefix s: <{SKOS}> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
        <a> s:prefLabel "Outils"@fr, "Werkzeug"@de ; s:altLabel "Gerät"@de, "Matériel"@fr .
        <b> s:prefLabel "Scies"@fr ; s:broader <a> ; s:definition <d>, "sägt"@de . <d> rdf:value "coupe"@fr ."""
    source = Source("a.ttl", turtle.encode())
    assert (tree(source).names, tree(source).definitions) == (
        [["Outils", "Matériel"], ["Scies"]],
        ["", "coupe"],
    )
    assert tree(with_layout(source, language="de")).names[0] == ["Werkzeug", "Gerät"]
    assert '"Limes"@fr' in added(source, "Outils", "Limes")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonld", '{"@context": "http://127.0.0.1:1/c", "@id": "a"}', "which kindof does not fetch"),
        ("a.json", '{"@context": {"@import": "http://127.0.0.1:1/c"}}', "which kindof does not fetch"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "save it as plain xlsx"),
        ("a.csv", "Fruit,Apples\nFruit,Pears\nBread,Rolls\nBread,Bagels", "the parents seem to come first"),
        ("a.csv", "ID,Name\n" + "".join(f"{n},Thing {n}\n" for n in range(1, 400)), "is a number"),
    ],
)
def test_other_refusals(name, content, message):
    with pytest.raises(InputError, match=message):
        tree(Source(name, content if isinstance(content, bytes) else content.encode()))
