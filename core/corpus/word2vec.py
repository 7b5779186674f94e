"""Skip-gram and CBOW with negative sampling, by gensim."""

import tempfile
from collections import Counter
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from ..files import progress
from ..files.errors import MissingError
from ..files.folders import writing
from ..spaces.word_space import Block
from .reading import Corpus
from .recipe import METHODS, Recipe, frequent

FEWEST_EPOCHS, USUAL_EPOCHS, MOST_EPOCHS = 3, 5, 100
# Over all epochs. A large corpus needs fewer passes; with too few, a small one leaves all its vectors alike.
FEWEST_WORDS, ENOUGH_WORDS = 4_000_000, 40_000_000


def word2vec_vectors(corpus: Corpus, recipe: Recipe) -> Block:
    if not find_spec("gensim"):
        raise MissingError(
            "Skip-gram and CBOW need gensim, which has no build for Python 3.14. Use the method ppmi, or Python 3.13."
        )
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    begun = count()

    class Progress(CallbackAny2Vec):
        def on_epoch_begin(self, model: Word2Vec) -> None:
            progress.step(f"Training {METHODS[recipe.method]}", next(begun) / epochs)

    # Tokenised once into a file, which gensim then streams without Python.
    with tempfile.TemporaryDirectory() as folder:
        path, counts = Path(folder, "corpus.txt"), Counter[str]()
        with writing(path), path.open("w", encoding="utf-8") as file:
            for sentence in corpus.words("Counting words"):
                counts.update(sentence)
                print(*sentence, file=file)
        settings = {"vector_size": recipe.dimension, "window": recipe.window, "negative": recipe.negatives}
        # One thread, because several give other vectors each time.
        model = Word2Vec(sg=recipe.method == "skipgram", min_count=1, workers=1, seed=recipe.seed, **settings)
        model.build_vocab_from_freq(frequent(counts, recipe, corpus))
        epochs = min(max(ENOUGH_WORDS // counts.total(), FEWEST_EPOCHS), USUAL_EPOCHS)
        epochs = max(epochs, min(FEWEST_WORDS // counts.total(), MOST_EPOCHS))
        model.train(corpus_file=str(path), total_words=counts.total(), epochs=epochs, callbacks=[Progress()])
    return model.wv.index_to_key, model.wv.vectors
