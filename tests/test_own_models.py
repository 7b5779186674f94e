"""A user's own model, and the published protocols that any model is tested by."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some
from sklearn.metrics import average_precision_score

from kindof.core import InputError, classify, compare, evaluate
from kindof.core.evaluation.thresholds import best_threshold, share_called_true


@pytest.fixture
def frame(toy):
    return pd.read_csv(toy["labelled"], names=["hyponym", "hypernym", "label"])


def knows_the_toy(pairs):
    return [float(hypernym == f"kind{hyponym[5:].partition('x')[0]}") for hyponym, hypernym in pairs]


def test_a_function_gets_the_report_that_ours_get(toy):
    asked = []

    def mine(pairs):
        asked.extend(pairs)
        return knows_the_toy(pairs)

    ours, own = evaluate(toy["labelled"], ["svm", mine], toy["space"], "kfold")
    assert (own.model, own.n, own.metrics["accuracy"], own.intervals["accuracy"]) == ("mine", 720, 1, [1, 1])
    assert own.controls["hypernym-only"] == ours.controls["hypernym-only"]
    assert own.controls["swapped"]["accuracy"] == 1 > ours.controls["swapped"]["accuracy"]
    assert own.paired["metrics"]["accuracy"]["difference"] == pytest.approx(1 - ours.metrics["accuracy"])
    assert len(asked) == len(set(asked))


def test_a_column_with_our_scores_ties_with_our_model(kindof, toy, frame, tmp_path):
    options = {"space": toy["space"], "train": frame.iloc[::3]}
    frame["score"] = [row.score for row in classify(frame, "svm", **options)]
    result = compare(frame, "svm", scores="score", **options)
    assert (result.differences()[0].difference, result.differences()[0].p, result.disagreements()) == (
        0,
        1,
        [],
    )
    assert [trace.y[0] for trace in result.figure().data] == ["svm", "score"]
    frame.to_csv(tmp_path / "scored.csv", index=False)
    _, rows, _ = kindof(
        "evaluate", tmp_path / "scored.csv", "--scores", "score", "--space", toy["space"], "--json"
    )
    assert rows[0]["metrics"]["average_precision"] == pytest.approx(
        average_precision_score(frame.label, frame.score)
    )


def test_scores_on_another_scale_get_a_threshold_and_gaps_lower_the_coverage(toy, frame):
    frame["logit"] = frame.label * 10 + 50 + np.arange(720) % 3
    frame.loc[:71, "logit"] = np.nan
    result = compare(frame, "majority", scores="logit", space=toy["space"])
    assert [(report.n, report.coverage) for report in result] == [(648, 0.9)] * 2
    assert result[1].metrics["accuracy"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": lambda pairs: [1]}, "one score for each"),
        ({"models": lambda pairs: ["high"] * len(pairs)}, "list of numbers"),
        ({"scores": "label"}, "is read as the label"),
        ({"scores": "remark"}, "line 2: “fine” in the column"),
        ({"scores": "absent"}, "no column “absent”"),
        ({"models": []}, "at least one"),
    ],
)
def test_what_is_no_model_is_refused(toy, frame, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(frame.assign(remark="fine"), space=toy["space"], **options)


@given(some.lists(some.tuples(some.integers(0, 5), some.booleans()), min_size=1, max_size=30))
def test_the_best_threshold_is_the_lowest_of_the_most_accurate(rows):
    scores, true = map(np.array, zip(*rows, strict=True))
    assert best_threshold(scores, true) == max(
        sorted(set(scores)), key=lambda level: ((scores >= level) == true).sum()
    )


def test_the_drawn_thresholds_give_the_accuracy_of_a_plain_simulation():
    draw = np.random.default_rng(1)
    true = draw.random(1500) < 0.5
    scores = true + draw.normal(size=1500)
    accuracies = []
    for _ in range(1000):
        chosen = draw.random(1500) < 0.02
        threshold = max(
            np.sort(scores[chosen]), key=lambda level: np.sum((scores[chosen] >= level) == true[chosen])
        )
        accuracies.append(np.mean((scores[~chosen] >= threshold) == true[~chosen]))
    called = share_called_true(scores, true)
    assert np.where(true, called, 1 - called).mean() == pytest.approx(np.mean(accuracies), abs=0.005)


@pytest.mark.parametrize("task", ["bless", "leds", "evalution", "shwartz"])
def test_a_ranking_task_is_scored_on_its_test_fold(detection_sets, task):
    test = pd.read_csv(detection_sets / "bless.tsv", sep="\t").query("fold == 'test'")
    own, ours = evaluate(task, [lambda pairs: [len(y) for _, y in pairs], "rerank"])
    assert (own.n, own.headline, ours.trained_on) == (50, "average_precision", "WordNet")
    assert own.metrics["average_precision"] == pytest.approx(
        average_precision_score(test.label, test.word2.str.len())
    )
    assert 0 < ours.seen["wordnet"] <= ours.seen["training"] == 50 - ours.unseen["n"]
    assert ours.controls.keys() == {"hypernym-only", "swapped"}


def test_bibless_has_three_answers_as_a_task_and_as_a_file(detection_sets):
    rows = pd.read_csv(detection_sets / "bibless.tsv", sep="\t")
    true = {(x, y) if label == 1 else (y, x) for x, y, _, label in rows[rows.label != 0].to_numpy()}
    models = {
        "right": lambda pairs: [pair in true for pair in pairs],
        "backwards": lambda pairs: [pair[::-1] in true for pair in pairs],
    }
    right, backwards = evaluate("bibless", models)
    assert (right.metrics, right.n) == ({"accuracy": 1}, 60)
    assert backwards.metrics["accuracy"] == pytest.approx((rows.label == 0).mean())
    as_file = evaluate(detection_sets / "bibless.tsv", models, train="wordnet")
    assert [report.metrics for report in as_file] == [right.metrics, backwards.metrics]


def test_semevals_own_files_are_read_as_they_come(kindof, write, tmp_path):
    space = write(
        "space.txt", "".join(f"{word} 1 {at / 10}\n" for at, word in enumerate("a b c d e f g x y".split()))
    )
    for name, text in {
        "test/data/1A.test.data.txt": "a\tConcept\n",
        "test/gold/1A.test.gold.txt": "b\td\tunlisted\n",
        "1A.training.data.txt": "x\tConcept\ny\tEntity\n",
        "1A.training.gold.txt": "f\tg\ng\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write(name, text)
    options = "--train", tmp_path / "1A.training.data.txt", "--model", "nn", "--space", space, "--json"
    options += "--candidates", write("1A.vocabulary.txt", "b\nc\nd\ne\nf\ng\n")
    [report] = kindof("evaluate", tmp_path / "test/data/1A.test.data.txt", *options)[1]
    # The answers are b, c, d and so on: 1, 1/2 and then 2/3 of the right ones that there can be.
    expected = {"mrr": 1, "p@5": 2 / 3, "map": (1 + 1 / 2 + 13 * 2 / 3) / 15}
    assert {name: report["metrics"][name] for name in expected} == pytest.approx(expected)
    (tmp_path / "test/gold/1A.test.gold.txt").unlink()
    assert (
        "needs 1A.test.gold.txt" in kindof("evaluate", tmp_path / "test/data/1A.test.data.txt", *options)[2]
    )


def test_a_predictors_unseen_scores_leave_out_a_term_with_any_seen_pair(toy):
    tested = [("thing1x1", "kind1"), ("thing1x1", "kind2"), ("thing3x1", "kind4")]
    [report] = evaluate(tested, "offset", toy["space"], train=toy["true"])
    assert (report.seen["training"], report.unseen["n"], report.unseen["metrics"]["hit@1"]) == (1, 1, 0)
