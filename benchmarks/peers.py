"""Speed beside what users would pick instead.

Each row gives our seconds, the peer's, their ratio, and how far the answers agree.
"""

import json
import os
import random
import sys
from typing import Any

import numpy as np

from core.datasets import open_dataset
from core.evaluation.splits import FOLDS, fold
from core.models import create
from core.runs.spec import Spec
from core.runs.training import train
from core.spaces import open_space
from core.spaces.search import unit
from core.taxonomy import wordnet_nouns

from .common import Cost, command, fresh_home, kindof, report, timed

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GENSIM = "import json, sys; from gensim.models import KeyedVectors as K; "
SIMILAR = "[print(json.dumps([w for w, _ in v.most_similar(t)])) for t in open(sys.argv[1]).read().split()]"


def versus(what: str, ours: float, theirs: float, agreement: object) -> None:
    report(what, ours, theirs, f"{theirs / ours:.1f}×", agreement)


def peer(script: str, *arguments: object, repeats: int = 1) -> Cost:
    return command(sys.executable, "-c", script, *arguments, repeats=repeats)


def neighbours() -> None:
    glove = os.environ["GLOVE"]
    with fresh_home("wordnet") as home:
        (one := home / "one.txt").write_text("heron")

        def compare(what: str, terms: object, load: str, repeats: int) -> None:
            ours = kindof("neighbours", "--terms", terms, "--space", glove, "--json", repeats=repeats)
            theirs = peer(f"{GENSIM}v = {load}; {SIMILAR}", terms, repeats=repeats)
            lines = zip(*(map(json.loads, cost.output.splitlines()) for cost in (ours, theirs)), strict=True)
            recall = np.mean([near["term"] in other for row, other in lines for near in row["neighbours"]])
            versus(what, ours.seconds, theirs.seconds, f"recall {recall:.3f}")

        text, saved = f"K.load_word2vec_format({glove!r}, no_header=True)", str(home / "saved")
        compare("Neighbours, first time", one, text, 1)
        peer(f"{GENSIM}{text}.save({saved!r})")
        compare("Neighbours, again", one, f"K.load({saved!r}, mmap='r')", 5)
        words = random.Random(0).sample(
            [word for word in open_space(glove).vocabulary.words if word.isalpha()], 5000
        )
        (many := home / "many.txt").write_text("\n".join(words))
        compare("5,000 words' neighbours", many, f"K.load({saved!r}, mmap='r')", 1)


def annoy() -> None:
    """Among the candidates of `best`, and among those of the paper's models in two spaces."""
    model, glove = train(Spec("predictor")).model, open_space(os.environ["GLOVE"])
    words = list(wordnet_nouns().senses)[::300]
    vectors = model.atlas.space.embed([f"old {word}" for word in words])
    _versus_numpy("best's candidates", model.heads.inner, model.heads.project("hyponym", vectors, vectors))
    for space in (model.atlas.space, glove):
        points = train(Spec("predictor", "offset", space.name)).model.points(words)
        _versus_numpy(f"the words of {space.name}", space.vocabulary.index, unit(points[points.any(axis=1)]))


def _versus_numpy(name: str, index: Any, queries: np.ndarray) -> None:
    index.search(queries, 10, exact=False)
    ours, found = timed(lambda: [index.search(query[None], 10, exact=False)[0][0] for query in queries])
    theirs, exact = timed(lambda: [np.argpartition(index.vectors @ query, -10)[-10:] for query in queries])
    recall = np.mean([np.isin(one, other).mean() for one, other in zip(found, exact, strict=True)])
    versus(
        f"One Annoy look-up among {name}", ours / len(queries), theirs / len(queries), f"recall {recall:.3f}"
    )


def chain() -> None:
    ours = kindof("chain", "dog", "--json", repeats=7)
    script = "from core.taxonomy.wordnet_source import locate; print(len(locate().synsets('dog')[0].hypernym_paths()))"
    theirs = peer(script, repeats=3)
    versus(
        "Chain",
        ours.seconds,
        theirs.seconds,
        len(json.loads(ours.output)["senses"][0]["paths"]) == int(theirs.output),
    )


def encoding() -> None:
    from sentence_transformers import SentenceTransformer

    nouns, space, other = wordnet_nouns(), open_space("minilm"), SentenceTransformer(MINILM, device="cpu")
    glosses, names = nouns.definitions, [names[0] for names in nouns.names[::40]]
    (ours, mine), (theirs, its) = (
        timed(lambda: space.embed_texts(glosses)),
        timed(lambda: other.encode(glosses)),
    )
    # The task: find every fortieth name's own gloss among them all.
    hits = [
        ((encode(names) @ found.T).argmax(axis=1) == np.arange(len(glosses))[::40]).mean()
        for encode, found in ((space.embed, mine), (other.encode, its))
    ]
    versus("Encoding the glosses", ours, theirs, "name finds gloss: {:.3f} and {:.3f}".format(*hits))


def training() -> None:
    from sklearn.neural_network import MLPClassifier

    space, spec = (
        open_space(os.environ["GLOVE"]),
        Spec("classifier", "mlp1", os.environ["GLOVE"], "weeds-wordnet"),
    )
    lessons = [train(spec.but(holdout=f"fold-{number}")).lesson for number in range(FOLDS)]
    tests = [
        lesson.covered(fold(open_dataset(spec.data).pairs, number).test)
        for number, lesson in enumerate(lessons)
    ]

    def offsets(pairs: Any) -> np.ndarray:
        return space.embed(pairs.hypernyms) - space.embed(pairs.hyponyms)

    def network(lesson: Any) -> Any:
        return MLPClassifier((500,), activation="tanh", solver="sgd", random_state=0).fit(
            offsets(lesson.train), lesson.train.labels
        )

    create("classifier", "mlp1").fit(lessons[0]), network(lessons[0])  # Neither is charged for its imports.
    ours, mine = timed(lambda: [create("classifier", "mlp1").fit(lesson) for lesson in lessons])
    theirs, its = timed(lambda: list(map(network, lessons)))
    models: list[Any] = mine
    right = [
        [np.mean((model.score(test) > 0.5) == test.labels), other.score(offsets(test), test.labels)]
        for model, other, test in zip(models, its, tests, strict=True)
    ]
    versus(
        "Training mlp1, ten folds", ours, theirs, "accuracy {:.3f} and {:.3f}".format(*np.mean(right, axis=0))
    )


def prediction() -> None:
    script = "from sentence_transformers import SentenceTransformer as S; "
    script += f"S({MINILM!r}, local_files_only=True).encode('oat milk')"
    versus(
        "Predicting one new term",
        kindof("predict", "oat milk", repeats=5).seconds,
        peer(script, repeats=3).seconds,
        "",
    )


PARTS = {part.__name__: part for part in (neighbours, annoy, chain, encoding, training, prediction)}
