"""Reading and writing lists of pairs and terms."""

import contextlib
import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as some

from kindof.core.datasets.lists import read_pairs, read_terms
from kindof.core.files import export, limits
from kindof.core.files.errors import InputError
from kindof.core.files.source import Source

CLEAN = [("café au lait", "drink", 1), ("wheel", "car", 0), ("null", "007", 1)]
ROWS = "café au lait,drink,1\nwheel,car,0\nnull,007,1\n"
CSV = "hyponym,hypernym,label\n" + ROWS


def source(name, content):
    return Source(name, content if isinstance(content, bytes) else content.encode())


def pairs_of(name, content):
    pairs, _ = read_pairs(source(name, content))
    return list(zip(pairs.hyponyms, pairs.hypernyms, pairs.labels, strict=True))


def terms_of(name, content):
    return [query.term for query in read_terms(source(name, content))[0]]


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


SAME = {
    "clean.csv": CSV,
    "no header.csv": ROWS,
    "tabs.tsv": CSV.replace(",", "\t"),
    "semicolons.csv": "sep=;\n" + CSV.replace(",", ";"),
    "spaces.csv": CSV.replace(",", " , "),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.txt": CSV.replace(",", "\t").encode("utf-16"),
    "windows.csv": CSV.encode("cp1252"),
    "decomposed.csv": CSV.replace("é", "e\u0301"),
    "titled.csv": "My pairs,,\n,,\nExported on Monday,by me,\n" + CSV.replace("\nwheel", "\n\n,,\nwheel"),
    "header twice.csv": CSV.replace("\nnull", "\nhyponym,hypernym,label\nnull"),
    "other order.csv": "Label,PARENT,Child\nyes,drink,café au lait\nNo,car,wheel\nTRUE,007,null\n",
    "relations.tsv": "word1\tword2\trelation\ncafé au lait\tdrink\thyper\nwheel\tcar\tmero\nnull\t007\thyper\n",
    "numbered.csv": ",hyponym,hypernym,label\n0,café au lait,drink,1.0\n1,wheel,car,-1\n2,null,007,1.0\n",
    "lists.json": json.dumps(CLEAN),
    "pretty.json": json.dumps([{"term": x, "category": y, "label": bool(z)} for x, y, z in CLEAN], indent=2),
    "lines.jsonl": "\n".join(json.dumps({"hyponym": x, "hypernym": y, "label": z}) for x, y, z in CLEAN),
    "book.xlsx": workbook([["My pairs"], [], ["hyponym", "hypernym", "label"], *CLEAN]),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(name):
    assert pairs_of(name, SAME[name]) == CLEAN


def test_terms_that_look_like_values_are_kept_as_typed():
    words = ["null", "nan", "n/a", "none", "true", "007", "1e3"]
    assert pairs_of("a.csv", "\n".join(f"{word},{word}s" for word in words)) == [
        (word, f"{word}s", 1) for word in words
    ]
    assert terms_of("a.txt", "\n".join(words)) == words
    assert terms_of("a.jsonl", '{"term": 1e3}\n{"term": true}') == ["1e3", "true"]


def test_a_first_pair_that_holds_one_header_word_is_data():
    assert pairs_of("a.csv", "child,person\nparent,person")[0] == ("child", "person", 1)


def test_grades_are_scaled_and_an_empty_label_is_none():
    labels = [row[2] for row in pairs_of("a.csv", "word1;word2;score\na;b;6\nc;d;1,5\ne;f;\ng;h;0")]
    np.testing.assert_array_equal(labels, [1, 0.25, np.nan, 0])


def test_skipped_rows_are_reported_with_their_lines():
    _, table = read_pairs(source("a.csv", "hyponym,hypernym\ndog,animal\ncat,\n,plant"))
    assert [(row.line, row.reason) for row in table.skipped] == [(3, "no hypernym"), (4, "no hyponym")]
    assert "1 rows read" in table.summary()


def test_the_user_can_say_which_column_is_which():
    layout = {"header": True, "columns": {"hyponym": 1, "hypernym": 0}}
    assert list(read_pairs(Source("a.csv", b"general,specific\nanimal,dog", layout))[0]) == [
        ("dog", "animal")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("hyponym,hypernym\n", "no rows"),
        ("dog\ncat\n", "line 1: a pair needs two columns"),
        ("dog animal\noat milk drink\n", "line 2: put a comma or a tab"),
        ("hyponym,hypernym,label\ndog,animal,maybe", "line 2: “maybe” is no label"),
        ("hyponym,hypernym,split\ndog,animal,exam", "line 2: “exam” is no split"),
        ("hyponym,hypernym\ndog,animal\nnuts, bolts,hardware", "line 3: 3 cells under 2 headers"),
        ("dog,animal\ncat,animal\nnuts, bolts,hardware", "line 3: more cells"),
        ('dog,animal\n"cat,animal\nowl,bird', "line 2: a quotation mark"),
        ('{"hyponym": "a", "hypernym": "b"}\n{"hyponym": ', "line 2: not valid JSON"),
        ("dog," + "x" * 301, "line 1: more than the limit of 300 characters"),
        ("hyponym,hypernym,definition\na,b," + "x" * 5001, "line 2: more than the limit of 5,000"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81", "not text"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_bad_input_names_the_file_the_line_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        pairs_of("a.csv", content)


@pytest.mark.full
def test_too_many_rows_and_swollen_workbooks_are_refused(monkeypatch):
    with pytest.raises(InputError, match="1,000,000 rows"):
        pairs_of("a.csv", "a,b\n" * (limits.ROWS + 1))
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10**6)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet1.xml", " " * 10**7)
    with pytest.raises(InputError, match="once unpacked"):
        pairs_of("a.xlsx", data.getvalue())


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_in_a_plain_term_list_commas_and_quotes_belong_to_the_term(name):
    terms = ["nuts, bolts and screws", '12" single', "dog", "term"][: 4 if name == "a.txt" else 3]
    assert terms_of(name, "\n".join(terms)) == terms


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Definition,Term\n"tea, fermented",kombucha'),
        ("a.txt", "kombucha\ttea, fermented"),
        ("a.jsonl", '{"term": "kombucha", "definition": "tea, fermented", "hypernyms": ["tea"]}'),
        ("a.xlsx", workbook([["term", "definition"], ["kombucha", "tea, fermented"]])),
    ],
)
def test_a_term_table_gives_definitions(name, content):
    assert read_terms(source(name, content))[0] == [("kombucha", "tea, fermented")]


TERMS = some.text("ab é,;\t\"'=+-@|<>#1", min_size=1, max_size=8).filter(lambda term: term == term.strip())


@given(some.lists(some.tuples(TERMS, TERMS), min_size=1, max_size=6), some.sampled_from(list(export.FORMS)))
def test_a_download_reads_back_as_the_same_terms(rows, suffix):
    data = export.to_bytes(export.FORMS[suffix], ["hyponym", "hypernym"], rows)
    assert [row[:2] for row in pairs_of(f"a{suffix}", data)] == rows


def test_no_cell_of_a_download_is_a_formula():
    rows = [["=1+1", "@SUM(A1)", "+x", "-x", "-0.5"]]
    assert export.to_bytes(",", None, rows) == b"'=1+1,'@SUM(A1),'+x,'-x,-0.5\r\n"
    cells = next(openpyxl.load_workbook(io.BytesIO(export.to_bytes("xlsx", None, rows))).active.rows)
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in rows[0]]


PIECES = some.sampled_from(
    [*'\n\r\t,;"[]{}: \0#>é', "hyponym", "hypernym", "label", "term", "split", "1", "0.5", "dog"]
)


@given(
    some.lists(PIECES, max_size=25).map("".join) | some.binary(max_size=40),
    some.sampled_from(["csv", "txt", "json"]),
)
def test_any_bytes_give_filled_rows_or_our_own_error(content, suffix):
    with contextlib.suppress(InputError):
        assert all(hyponym and hypernym for hyponym, hypernym, _ in pairs_of(f"a.{suffix}", content))
    with contextlib.suppress(InputError):
        assert all(terms_of(f"a.{suffix}", content))
