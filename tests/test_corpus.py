import contextlib
import random
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy.sparse import csr_array

from kindof.core import embed, mine, neighbours
from kindof.core.api.embedding import embed_and_save, shared_contexts
from kindof.core.corpus import conllu
from kindof.core.corpus.contexts import dependency_contexts, window_contexts
from kindof.core.corpus.hearst import mentions
from kindof.core.corpus.ppmi import positive_pmi
from kindof.core.corpus.reading import open_corpus
from kindof.core.files.errors import InputError
from kindof.core.files.folders import ASSETS
from kindof.core.spaces import open_space

TOPICS = [
    ("Dog Cat Fox", "chases bites sniffs", "bones mice birds"),
    ("Car Bus Van", "passes blocks hits", "roads bridges lamps"),
]
SENTENCES = [
    [random.Random(f"{n} {slot}").choice(slot.split()) for slot in TOPICS[n % 2]] for n in range(6000)
]
TEXT = "\n".join(" ".join(words) + "." for words in SENTENCES)
LINKS = [(2, "nsubj"), (0, "root"), (2, "obj")]
PARSED = "\n".join(
    "".join(
        f"{at + 1}\t{word}\t_\t_\t_\t_\t{LINKS[at][0]}\t{LINKS[at][1]}\t_\t_\n"
        for at, word in enumerate(words)
    )
    for words in SENTENCES
)


@pytest.mark.parametrize(
    ("method", "context"),
    [("ppmi", "window"), ("ppmi", "dependency"), ("skipgram", "window"), ("cbow", "window")],
)
@pytest.mark.full
def test_words_that_share_contexts_become_neighbours(kindof, write, tmp_path, method, context):
    if method != "ppmi":
        pytest.importorskip("gensim")
    corpus, outs = (
        write("corpus.txt", f"{TEXT}\n" * 12 if context == "window" else PARSED),
        [tmp_path / "a.txt", tmp_path / "b.txt"],
    )
    for out in outs:
        assert (
            kindof(
                "embed",
                corpus,
                "--out",
                out,
                "--method",
                method,
                "--context",
                context,
                "--window",
                2,
                "--dimension",
                8,
            )[0]
            == 0
        )
    assert outs[0].read_text().startswith("18 8\n")
    assert outs[0].read_bytes() == outs[1].read_bytes()
    assert {near["term"] for near in neighbours("dog", 2, outs[0])[0]["neighbours"]} == {"cat", "fox"}


def test_ppmi_by_hand():
    weights = positive_pmi(csr_array(np.array([[3.0, 1], [1, 3]])))  # Each context has the probability 1/2.
    np.testing.assert_allclose(weights.toarray(), np.eye(2) * np.log(0.75 / 0.5))


def test_window_and_dependency_contexts():
    assert window_contexts(["a", "b", "c", "d"], 1) == [["b"], ["a", "c"], ["b", "d"], ["c"]]
    [tree] = conllu.trees((ASSETS / "samples" / "sentence.conllu").read_text().splitlines(), "sample")
    found = [(tree[at].word, context) for at, context in dependency_contexts(tree)]
    assert [context for word, context in found if word == "discover"] == [
        "astronomers/nsubj",
        "comets/obj",
        "telescopes/prep_with",
    ]
    assert ("telescopes", "discover/prep_with-1") in found


def test_a_saved_count_space_shows_shared_contexts(write):
    space = embed_and_save(str(write("corpus.txt", TEXT)), {"window": 1}, "mine", guest="1" * 32)
    assert {row["context"] for row in shared_contexts(space, "Dog", "cat")} == {"chases", "bites", "sniffs"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_endless_line_is_streamed_without_cutting_a_word(write, encoding):
    corpus = open_corpus(write("a.txt", ("Café crème brûlée " * 70_000).encode(encoding)))
    assert [word for words in corpus.words("") for word in words] == ["café", "crème", "brûlée"] * 70_000


@pytest.mark.parametrize(
    ("name", "content", "recipe", "message"),
    [
        ("a.txt", "", {}, "empty"),
        ("a.txt", "... !!!", {"method": "cbow"}, "empty"),
        ("a.txt", "one short sentence", {}, "too small"),
        ("a.txt", "\n".join("abcdefghijk" * 5), {}, "a line should hold a sentence"),
        ("a.txt", b"\x89PNG\0\0\0\x81", {}, "not text"),
        ("a.txt", "some text", {"context": "dependency"}, "need a parsed corpus"),
        ("a.txt", "some text", {"context": "dependency", "method": "cbow"}, "ppmi only"),
        ("a.txt", "some text", {"window": 0}, "window must be"),
        ("a.conllu", "# text\n1\tDog\tdog\n", {}, "line 2: CoNLL-U has 10 columns"),
        ("a.conllu", "1\tDog\t_\t_\t_\t_\t7\tnsubj\t_\t_\n", {}, "line 1: the head is word 7"),
        ("a.conllu", "1\tDog\t_\t_\t_\t_\t_\t_\t_\t_\n", {}, "line 1: the head must be a number"),
    ],
)
def test_a_bad_corpus_names_the_cause_and_writes_nothing(write, tmp_path, name, content, recipe, message):
    if recipe.get("method", "ppmi") != "ppmi":
        pytest.importorskip("gensim")
    with pytest.raises(InputError, match=message):
        embed(write(name, content), tmp_path / "out.txt", **recipe)
    assert not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "We saw wading birds such as herons, storks and cranes in the marsh.",
            "heron stork crane > wading bird",
        ),
        ("Many metals, including iron and copper, conduct well.", "iron copper > metal"),
        ("She sells geese, ducks and other birds.", "duck goose > bird"),
        ("Kombucha is a kind of tea that fizzes.", "kombucha > tea"),
        ("Fruits such as apples grow here.", "apple > fruit"),
        ("Fish such as salmon swim upstream.", "salmon > fish"),
        ("Cattle and other livestock graze here.", "cattle > livestock"),
        ("We read such authors as Herrick, Goldsmith and Austen.", "herrick goldsmith austen > author"),
        ("It treats diseases of plants such as rust.", " > nothing"),
        ("They study organisms, including their organs.", " > nothing"),
    ],
)
@pytest.mark.full
def test_hearst_patterns(sentence, expected):
    hyponyms, hypernym = expected.split(" > ")
    assert [found[:2] for found in mentions(sentence)] == [
        (hyponym, hypernym) for hyponym in hyponyms.split()
    ]


@pytest.mark.full
def test_a_small_text_gets_more_passes_and_a_warning(kindof, write, tmp_path):
    pytest.importorskip("gensim")
    glosses = islice(open_corpus("glosses").sentences(""), 30_000, 32_000)
    out = tmp_path / "small.txt"
    notes = kindof("embed", write("a.txt", "\n".join(glosses)), "--method", "skipgram", "--out", out)[2]
    vectors = open_space(out).vocabulary.index.vectors
    assert (vectors @ vectors.T).mean() < 0.5
    assert "too few for good vectors" in notes


@pytest.mark.full
def test_mined_pairs_have_their_count_and_sentence(write):
    [row] = mine(write("a.txt", "I like dogs and other pets. Nothing here. Pets such as dogs."))
    assert (row["hyponym"], row["hypernym"], row["count"], row["sentence"]) == (
        "dog",
        "pet",
        2,
        "I like dogs and other pets.",
    )


FIELDS = some.tuples(
    some.sampled_from(["1", "2", "3", "1-2", "#"]),
    some.sampled_from(["dog", "of", ",", ""]),
    some.sampled_from(["0", "1", "2", "3", "_", "²", "9" * 5000]),
    some.sampled_from(["case", "prep", "pobj", "obl", ""]),
)
LINES = FIELDS.map(lambda fields: "{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format(*fields)) | some.text(max_size=3)


@given(some.lists(LINES, max_size=5))
def test_any_parse_gives_contexts_of_its_words_or_our_own_error(lines):
    with contextlib.suppress(InputError):
        for tree in conllu.trees(lines, "a.conllu"):
            assert all(tree[at].word for at, _ in dependency_contexts(tree))


@given(some.binary(max_size=60))
def test_any_bytes_give_words_or_our_own_error(tmp_path_factory, data):
    (path := tmp_path_factory.mktemp("fuzz") / "a.txt").write_bytes(data)
    with contextlib.suppress(InputError):
        assert all(word.strip() for sentence in open_corpus(path).words("") for word in sentence)
