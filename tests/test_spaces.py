import contextlib
import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from kindof.core import analogy, neighbours
from kindof.core.files import progress
from kindof.core.files.errors import InputError, MissingError
from kindof.core.spaces import Index, open_space
from kindof.core.spaces import index as indexes
from kindof.core.spaces.search import top_k, unit

WORDS = ["dog", "route 66", "no\u00a0break", "next\u0085line", '"', "#", "null"]
VECTORS = np.arange(1, 22, dtype=np.float32).reshape(7, 3) / 4
ROWS = [" ".join(map(str, row)) for row in VECTORS]
TEXT = "".join(f"{word} {row}\n" for word, row in zip(WORDS, ROWS, strict=True))


def binary(end, words=None):
    tokens = words or [word.replace(" ", "_").encode() for word in WORDS]
    return b"7 3\n" + b"".join(
        token + b" " + row.tobytes() + end for token, row in zip(tokens, VECTORS, strict=True)
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


TENSORS = "\n".join(ROWS).replace(" ", "\t")
SAME = {
    "glove.txt": TEXT,
    "header.vec": "7 3\n" + TEXT.replace("\n", " \r\n"),
    "old mac.txt": TEXT.replace("\n", "\r"),
    "bom.txt": ("7 3\n" + TEXT + "\n").encode("utf-8-sig"),
    "packed.txt.gz": gzip.compress(TEXT.encode()),
    "packed.zip": zipped({"README": "hello", "v.txt": TEXT}),
    "newline.bin": binary(b"\n"),
    "tight.bin": binary(b""),
    "projector.zip": zipped({"tensors.tsv": TENSORS, "metadata.tsv": "\n".join(WORDS)}),
    "columns.zip": zipped(
        {"v.tsv": TENSORS, "meta.tsv": "count\tword\n" + "".join(f"1\t{word}\n" for word in WORDS)}
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_space(name, write):
    space = open_space(write(name, SAME[name]))
    assert space.vocabulary.words == WORDS
    np.testing.assert_allclose(space.embed(WORDS), VECTORS, rtol=1e-6)


def test_projector_metadata_is_found_beside_the_vectors(write):
    write("metadata.tsv", "\n".join(WORDS))
    assert open_space(write("vectors.tsv", TENSORS)).vocabulary.words == WORDS


def test_a_token_cut_inside_a_character_loads(write):
    tokens = [b"caf\xc3", *(f"w{number}".encode() for number in range(6))]
    assert open_space(write("a.bin", binary(b"\n", tokens))).vocabulary.words[:2] == ["caf\ufffd", "w0"]


def test_repeats_and_zero_vectors_are_reported_and_never_neighbours(write):
    path = write("a.txt", "dog 1 0\ndog 0 1\nvoid 0 0\ncat 1 1\nDog 1 0.1\n")
    assert [note.split(": ")[1][:10] for note in open_space(path).notes] == ["1 repeated", "1 zero vec"]
    dog, void = neighbours(["dog", "void"], space=path)
    assert dog["neighbours"] == [{"term": "cat", "score": 0.7071}]
    assert void["neighbours"] == []


@pytest.mark.full
def test_an_unknown_word_gets_a_note_and_an_inflected_one_its_lemma(write):
    typo, geese = neighbours(["gooes", "Geese"], space=write("a.txt", "goose 1 0\nduck 1 1\n"))
    assert (typo["neighbours"], typo["note"][-7:]) == ([], " goose.")
    assert (geese["neighbours"][0]["term"], geese["note"]) == ("duck", "“Geese” was read as “goose”.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 2\nb 1 2\n", "line 1: the header promises 3 words, but there are 2"),
        ("2 3\nalpha 1 2\nbeta 1 2\n", "line 2: 2 numbers where 3 are expected"),
        ("a 1 2 3\nb 1 2 3\nc 1 2\n", "line 3: 2 numbers where 3 are expected"),
        ("a 1 2 3\nb 1 2 3\nc 0.5 1 2 3\n", "line 3: 4 numbers where 3 are expected"),
        ("a 1 2\nb 1 NaN\n", "line 2: NaN or infinity: only 1 of 2"),
        ("<!DOCTYPE html><html>Not found</html>", "an HTML page"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (pickle.dumps({"a": [1]}), "pickle"),
        (binary(b"\n")[:-9], "cut short"),
        (gzip.compress(TEXT.encode())[:-12], "cut short"),
        (zipped({"a.tsv": TENSORS, "metadata.tsv": "one\ntwo"}), "has 2 labels, but there are 7"),
        ("6000000 3\n", "5,000,000 words"),
        ("a" + " 1" * 4097, "4,096 dimensions"),
        ("just some prose\n", "not vectors"),
        ("", "empty"),
    ],
)
def test_bad_vectors_name_the_cause(content, message, write):
    with pytest.raises(InputError, match=message):
        open_space(write("a.txt", content))


@given(some.lists(some.sampled_from([*b"\n\r\t 12.-e\0\xff", *b"\n  a"]), max_size=30).map(bytes))
def test_any_bytes_give_unit_vectors_or_our_own_error(tmp_path_factory, data):
    path = tmp_path_factory.mktemp("fuzz") / "a.txt"
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        assert np.allclose(np.linalg.norm(open_space(path).vocabulary.index.vectors, axis=1), 1, atol=1e-3)


def test_a_changed_file_is_never_served_from_the_old_cache(write):
    assert open_space(write("a.txt", "a 1 0\n")).embed(["a"]).tolist() == [[1, 0]]
    assert open_space(write("a.txt", "a 0 1\n")).embed(["a"]).tolist() == [[0, 1]]


def test_glove_comes_from_its_archive_in_the_data_folder(own_home):
    archive = own_home / "data" / "stanfordnlp" / "glove" / "glove.6B.zip"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(zipped({"glove.6B.50d.txt": "a 1 2\n", "glove.6B.200d.txt": TEXT}))
    assert open_space("glove-200").vocabulary.words == WORDS


def test_offline_the_message_says_what_to_put_where(own_home, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(own_home))
    with pytest.raises(
        MissingError, match=f"Save that file as {own_home}/data/stanfordnlp/glove/glove.6B.zip"
    ):
        open_space("glove-300")


@given(some.integers(1, 300), some.integers(1, 9000), some.integers(1, 50))
def test_blocked_search_equals_a_full_sort(queries, rows, k):
    draw = np.random.default_rng(rows)
    left, right = (draw.integers(-3, 4, (count, 4)).astype(np.float32) for count in (queries, rows))
    np.testing.assert_array_equal(
        top_k(left, right, k)[0], np.argsort(-left @ right.T, axis=1, kind="stable")[:, :k]
    )


@pytest.mark.full
def test_annoy_reaches_its_recall_on_terms_that_it_was_not_tuned_on():
    space = open_space("minilm")
    index = space.vocabulary.index
    queries = space.embed(
        [f"{kind} {word}" for kind in ("wild", "smart", "frozen") for word in space.vocabulary.words[::1500]]
    )
    assert index.forest.recall >= 0.95
    assert (
        np.mean(index.search(queries, 10, exact=False)[1] >= index.search(queries, 10)[1][:, -1:] - 1e-5)
        >= 0.95
    )


def test_an_index_that_misses_its_recall_gives_way_to_exact_search(own_home, monkeypatch):
    monkeypatch.setattr(indexes, "RECALL", 1.1)
    monkeypatch.setattr(indexes, "PROBES", 5)
    index = Index(unit(np.random.default_rng(0).normal(size=(2000, 8)).astype(np.float32)), "noise")
    with progress.recording() as events:
        assert index.search(index.vectors[:3], 1, exact=False)[0].ravel().tolist() == [0, 1, 2]
    assert any("searching exactly" in event.get("note", "") for event in events)


def test_a_vector_does_not_depend_on_its_batch():
    space = open_space("minilm")
    together = space.embed(["oat milk", "sea bass", "a much longer phrase than those", "oat milk"])
    np.testing.assert_array_equal(together[:1], space.embed(["Oat_Milk"]))


def test_the_top_neighbour_does_not_depend_on_k():
    one, fifty = (neighbours("dog", k)[0]["neighbours"] for k in (1, 50))
    assert one == fifty[:1]
    assert len(fifty) == 50
    assert "dog" not in [near["term"] for near in fifty]


@pytest.mark.full
def test_an_analogy():
    assert "queen" in [answer["term"] for answer in analogy("man", "king", "woman")["answers"]]
