"""Speed beside what users would pick instead.

Each row gives our seconds, the peer's, their ratio, and how far the answers agree.
"""

import json
import os
import random
import subprocess
import sys
from functools import partial
from typing import Any

import numpy as np

from kindof.core import classify, predict
from kindof.core.datasets import open_dataset
from kindof.core.evaluation.splits import FOLDS, fold
from kindof.core.models import create, language
from kindof.core.models.language import prompts, source
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import train
from kindof.core.spaces import open_space
from kindof.core.spaces.search import CORES, unit
from kindof.core.taxonomy import wordnet_nouns

from .common import PREPARED, Cost, command, fresh_home, kindof, report, run_parts, timed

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
    """Among the words of two spaces."""
    words = list(wordnet_nouns().senses)[::300]
    for space in map(open_space, ("minilm", os.environ["GLOVE"])):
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
    script = "from kindof.core.taxonomy.wordnet_source import locate; "
    script += "print(len(locate().synsets('dog')[0].hypernym_paths()))"
    theirs = peer(script, repeats=3)
    versus(
        "Chain",
        ours.seconds,
        theirs.seconds,
        len(json.loads(ours.output)["senses"][0]["paths"]) == int(theirs.output),
    )


def encoding() -> None:
    from sentence_transformers import SentenceTransformer

    nouns = wordnet_nouns()
    space = open_space("minilm")
    other = SentenceTransformer(MINILM, device="cpu")
    glosses, names = nouns.definitions, [names[0] for names in nouns.names[::40]]
    ours, mine = timed(lambda: space.embed_texts(glosses))
    (theirs, its) = timed(lambda: other.encode(glosses))
    # The task: find every fortieth name's own gloss among them all.
    hits = [
        ((encode(names) @ found.T).argmax(axis=1) == np.arange(len(glosses))[::40]).mean()
        for encode, found in ((space.embed, mine), (other.encode, its))
    ]
    versus("Encoding the glosses", ours, theirs, "name finds gloss: {:.3f} and {:.3f}".format(*hits))


def training() -> None:
    from sklearn.neural_network import MLPClassifier

    space = open_space(os.environ["GLOVE"])
    spec = Spec("classifier", "mlp1", os.environ["GLOVE"], "weeds-wordnet")
    folds = [train(spec.but(holdout=f"fold-{number}")).data for number in range(FOLDS)]
    tests = [
        data.covered(fold(open_dataset(spec.data).pairs, number).test) for number, data in enumerate(folds)
    ]

    def offsets(pairs: Any) -> np.ndarray:
        return space.embed(pairs.hypernyms) - space.embed(pairs.hyponyms)

    def network(data: Any) -> Any:
        return MLPClassifier((500,), activation="tanh", solver="sgd", random_state=0).fit(
            offsets(data.train), data.train.labels
        )

    # Neither is charged for its imports.
    create("classifier", "mlp1").fit(folds[0])
    network(folds[0])
    ours, mine = timed(lambda: [create("classifier", "mlp1").fit(data) for data in folds])
    theirs, its = timed(lambda: list(map(network, folds)))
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
        "Predicting one new term with rerank",
        kindof("predict", "oat milk", "--model", "rerank", repeats=5).seconds,
        peer(script, repeats=3).seconds,
        "",
    )


def busy() -> None:
    """Training by the command, alone and while other processes keep every core busy."""

    def seconds() -> float:
        with fresh_home(*PREPARED):
            return kindof("evaluate", "sample-pairs", "--model", "mlp2").seconds

    alone = seconds()
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(CORES)]
    try:
        crowded = seconds()
    finally:
        for process in others:
            process.kill()
    report("Training alone, and on a busy computer: s, s, ratio", alone, crowded, crowded / alone)


def first_run() -> None:
    """Beside the checkout of another release that EARLIER names. Downloads come from the hub's cache."""
    language.fetch()
    with fresh_home():
        ours = [kindof(*line).seconds for line in (["predict", "oat milk", "--model", "rerank"], ["prepare"])]
    with fresh_home():
        earlier = partial(command, "env", "-C", os.environ["EARLIER"], sys.executable, "-m", "core.cli")
        theirs = [earlier(*line).seconds for line in (["predict", "oat milk"], ["prepare"])]
    versus("The first ranked answer", ours[0], theirs[0], "")
    versus("All of prepare", sum(ours), sum(theirs), "")


def answering() -> None:
    """How fast `rerank` and `best` answer, on terms and pairs that they have not been asked before."""
    nouns = wordnet_nouns()
    concepts = [c for c in range(0, len(nouns), 7) if nouns.parents[c] and nouns.label(c).islower()]
    random.Random(0).shuffle(concepts)
    pairs = [(nouns.label(concept), nouns.label(nouns.parents[concept][0])) for concept in concepts]
    terms = [term for term, _ in pairs]
    for model, count in {"rerank": 2000, "best": 200}.items():
        predict("dog", model=model)
        classify([("dog", "animal")], model)
        singles = [timed(partial(predict, term, model=model))[0] for term in terms[-20:]]
        report(f"{model}, one term: median s, worst s", float(np.median(singles)), max(singles))
        report(f"{model}: terms a second", count / timed(partial(predict, terms[:count], model=model))[0])
        report(f"{model}: pairs a second", count / timed(partial(classify, pairs[:count], model))[0])
    cost = kindof("predict", "oat milk")
    report("The command predict with best: s, MB", cost.seconds, cost.megabytes)


def language_model() -> None:
    """A definition and twelve scores for each term, beside `transformers` in padded batches with the same prompts."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    nouns, draw = wordnet_nouns(), random.Random(1)
    terms = draw.sample([term for term in nouns.senses if term.replace(" ", "").isalpha()], 48)
    hypernyms = [nouns.label(concept) for concept, below in enumerate(nouns.children) if len(below) > 40]
    choices = [(term, draw.sample(hypernyms, 12)) for term in terms]
    model = AutoModelForCausalLM.from_pretrained(source.name(), dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(source.name(), padding_side="left")

    @torch.no_grad()
    def scores(term: str, options: list[str]) -> list[float]:
        start = f"{prompts.KINDS}{term.capitalize()} is a type of"
        batch = tokenizer([f"{start} {option}." for option in options], padding=True, return_tensors="pt")
        lengths = (batch.attention_mask.sum(dim=1) - len(tokenizer(start).input_ids)).tolist()
        kept = max(lengths)
        chances = model(**batch, logits_to_keep=kept + 1).logits[:, :-1].log_softmax(dim=2)
        chosen = chances.gather(2, batch.input_ids[:, -kept:, None])[..., 0]
        return [row[-length:].sum().item() for row, length in zip(chosen, lengths, strict=True)]

    def theirs() -> list[list[float]]:
        for start in range(0, len(terms), 24):
            texts = [f"{prompts.DEFINITIONS}{term.capitalize()} is" for term in terms[start : start + 24]]
            batch = tokenizer(texts, padding=True, return_tensors="pt")
            model.generate(**batch, max_new_tokens=language.DEFINITION_TOKENS, do_sample=False)
        return [scores(*choice) for choice in choices]

    language.define(["dog"])
    language.likelihood([("dog", "animal")])
    scores("dog", ["animal"])
    ours, (_, mine) = timed(lambda: (language.define(terms), language.likelihoods(choices)))
    others, its = timed(theirs)
    agreement = np.corrcoef(np.ravel(mine), np.ravel(its))[0, 1]
    versus(f"The language model on {len(terms)} terms", ours, others, f"correlation {agreement:.3f}")


PARTS = {
    part.__name__: part
    for part in (neighbours, annoy, chain, encoding, training, prediction, answering, language_model, busy)
}

if __name__ == "__main__":
    run_parts(PARTS | {"first_run": first_run})
