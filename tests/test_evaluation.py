"""Metrics against cases worked out by hand, and splits against their promises."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

from kindof.core.datasets import Pairs, open_dataset
from kindof.core.datasets.negatives import follows, swapped, with_negatives
from kindof.core.evaluation import metrics as scoring
from kindof.core.evaluation.geometry import parallelism, project
from kindof.core.evaluation.outcomes import Outcome, paper_ranks, ranked
from kindof.core.evaluation.splits import FOLDS, fold, split, train_dev_test
from kindof.core.models import Answer
from kindof.core.models.ranks import MISS
from kindof.core.spaces import open_space
from kindof.core.taxonomy import wordnet_nouns


def scored(labels, scores):
    words = [f"w{number}" for number in range(len(labels))]
    return Outcome(Pairs.of(words, words, labels), {"score": np.array(scores, float)}, len(labels))


def test_classification_metrics_by_hand():
    outcome = scored([1, 0, 1, 1, 0], [0.9, 0.8, 0.7, 0.4, 0.1])
    expected = {"accuracy": 3 / 5, "f1": 2 / 3, "average_precision": (1 + 2 / 3 + 3 / 4) / 3}
    assert scoring.metrics(outcome) == pytest.approx(expected)
    assert scoring.confusion(outcome).tolist() == [[1, 1], [1, 2]]


def test_spearman_and_calibration_by_hand():
    assert scoring.metrics(scored([0.1, 0.4, 0.6, 0.9], [0.2, 0.1, 0.7, 0.8]))["spearman"] == pytest.approx(
        1 - 6 * 2 / 60
    )
    assert scoring.calibration_error(
        np.array([0.85, 0.85, 0.25, 0.25]), np.array([1, 0, 0, 0])
    ) == pytest.approx(0.3)


def test_one_class_gives_accuracy_alone():
    assert scoring.metrics(scored([1, 1], [0.9, 0.2])) == {"accuracy": 0.5}


def test_ranking_metrics_by_hand():
    answers = {
        "dog": ["pet", "Pet", "canine", "animal"],
        "oak": [f"x{n}" for n in range(19)] + ["tree"],
        "elm": [],
    }
    model = SimpleNamespace(
        rank=lambda queries, k, exact: [[Answer(word, 0) for word in answers[q.term]] for q in queries]
    )
    pairs = Pairs.from_rows([("dog", "animal"), ("dog", "canine"), ("oak", "tree"), ("elm", "tree")])
    columns = ranked(model, pairs, truth=Pairs.from_rows([*pairs, ("dog", "pet")]))
    assert columns["rank"].tolist() == [3, 2, 20, MISS]
    expected = {"p@1": 0, "p@10": 2 / 4, "p@40": 3 / 4, "hit@1": 1 / 3, "hit@10": 1 / 3, "mrr": 1 / 3}
    assert scoring.metrics(Outcome(pairs, columns, 4)) == pytest.approx(expected)


def test_the_papers_precision_by_hand(write):
    vocabulary = open_space(write("line.txt", "t 10 1\na 11 1\nb 13 1\nc 4 1\n")).vocabulary
    points = np.array(
        [[10.5, 1], [9, 1], [12, 1], [10, 5]], np.float32
    )  # t's neighbours lie 1, 3 and 6 away.
    assert paper_ranks(points, np.zeros(4, int), vocabulary).tolist() == [1, 1, 2, 3]


@given(
    some.lists(
        some.tuples(some.sampled_from([0, 0.3, 0.6, 1]), some.sampled_from([0.1, 0.4, 0.7, 0.9])), max_size=30
    )
)
def test_metrics_agree_with_the_libraries_under_ties(rows):
    labels, scores = np.array([(0.3, 0.1), (1, 0.9), *rows]).T
    found = scoring.metrics(scored(labels, scores))
    assert found["average_precision"] == pytest.approx(average_precision_score(labels >= 0.5, scores))
    assert found["f1"] == pytest.approx(f1_score(labels >= 0.5, scores > 0.5))
    assert found["spearman"] == pytest.approx(spearmanr(labels, scores).statistic)


def test_intervals_and_the_paired_test():
    labels = np.arange(400) % 2
    good, better = (
        scored(labels, np.where(np.arange(400) < wrong, 1 - labels, labels)) for wrong in (80, 68)
    )
    assert scoring.intervals(good)["accuracy"] == pytest.approx([0.8 - 0.039, 0.8 + 0.039], abs=0.008)
    gap = scoring.paired(good, better)["accuracy"]  # The intervals overlap, but `better` is never worse.
    assert (gap.difference, gap.low > 0, gap.p < 0.01) == (pytest.approx(0.03), True, True)
    assert scoring.paired(good, good)["accuracy"].p == 1


def test_geometry_by_hand():
    assert parallelism(np.array([[1.0, 0], [2, 0], [0, 3]])) == pytest.approx(1 / 3)
    assert project(np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])).explained == pytest.approx([0.8, 0.2, 0])


WORDS = some.sampled_from([f"{word}{number}" for word in ("w", "W") for number in range(25)])
LISTS = some.lists(some.tuples(WORDS, WORDS, some.sampled_from([0, 1])), min_size=1, max_size=60).map(
    Pairs.from_rows
)


@given(LISTS)
def test_no_word_crosses_a_fold_and_every_pair_is_tested_once(pairs):
    folds = [fold(pairs, number) for number in range(FOLDS)]
    assert all(not part.train.words & part.test.words for part in folds)
    assert sorted(pair for part in folds for pair in part.test) == sorted(pairs)


@given(LISTS)
def test_a_split_does_not_depend_on_the_order_of_the_rows(pairs):
    forwards, backwards = (train_dev_test(rows, by_pair=True) for rows in (pairs, pairs[::-1]))
    assert [sorted(part) for part in forwards] == [sorted(part) for part in backwards]


def test_no_hyponym_crosses_the_unseen_split():
    train, dev, test = (set(part.hyponyms) for part in split(open_dataset("wordnet-unseen"), "test"))
    assert not (train & dev or train & test or dev & test)
    assert len(test) / len(train) == pytest.approx(1 / 8, abs=0.01)


def test_monosemous_hyponyms_have_one_sense():
    assert {
        len(wordnet_nouns().senses[word]) for word in open_dataset("wordnet-monosemous").pairs.hyponyms
    } == {1}


def test_made_up_pairs_are_labelled_as_wordnet_has_them():
    known, true = follows(wordnet_nouns()), open_dataset("wordnet-pairs").pairs[::200]
    for pairs in (with_negatives(true, wordnet_nouns(), seed=0), swapped(true, known)):
        assert [known(*pair) for pair in pairs] == (pairs.labels == 1).tolist()
        assert 0.4 < pairs.labels.mean() <= 0.5
    assert sorted(pairs.true.hypernyms) == sorted(pairs[pairs.labels == 0].hypernyms)
