"""Models as objects, and saved runs as models."""

import shutil
import subprocess
import sys

import pandas as pd
import pytest

from kindof.core import Classifier, InputError, Predictor, evaluate, predict
from kindof.core.api.training import archive_of, train_and_save
from kindof.core.files.saved import open_item
from kindof.core.runs.spec import Spec

PAIRS = [("thing1x1", "kind1"), ("thing1x1", "thing1x2")]


def test_a_saved_model_answers_alike_without_its_data_the_cache_or_training(
    toy, home_with_wordnet, tmp_path, monkeypatch
):
    data = shutil.copy(toy["true"], tmp_path)
    model = Predictor("ffnn1", space=toy["space"], seed=3, epochs=40).fit(data)
    expected = model.predict("thing4x2", k=3)
    model.save(tmp_path / "model.zip")
    (tmp_path / "true.csv").unlink()
    shutil.rmtree(next(home_with_wordnet.glob("cache/run-*/")))
    script = f"""
from kindof.core import Predictor
from kindof.core.models.predictors import Affine
Affine.learn = None
model = Predictor.load({str(tmp_path / "model.zip")!r})
assert repr(model) == "Predictor('ffnn1', seed=3, epochs=40)"
assert model.predict("thing4x2", k=3) == {expected}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_seed_and_the_settings_count(toy):
    frame = pd.read_csv(toy["labelled"], names=["a", "b", "y"])
    first, again, *others = (
        [
            row.score
            for row in Classifier("mlp1", space=toy["space"], epochs=2, **options)
            .fit(frame[["a", "b"]], frame.y)
            .predict(PAIRS)
        ]
        for options in ({}, {}, {"seed": 1}, {"units": 5})
    )
    assert first == again not in others
    assert first[0] > 0.5 > first[1]


def test_a_model_in_a_space_from_python_needs_that_space_again(toy, tmp_path):
    frame = pd.read_csv(toy["space"], sep=" ", header=None, index_col=0)
    model = Classifier("svm", space=lambda texts: frame.loc[texts]).fit(toy["labelled"])
    model.save(tmp_path / "svm.zip")
    loaded = Classifier.load(tmp_path / "svm.zip", space=lambda texts: frame.reindex(texts))
    assert loaded.spec.archive
    assert loaded.predict(PAIRS) == model.predict(PAIRS)
    with pytest.raises(InputError, match="another space"):
        Classifier.load(tmp_path / "svm.zip", space=lambda texts: -frame.loc[texts])


def test_a_run_from_the_train_page_is_a_model(kindof, toy, own_home, write):
    spec = Spec("classifier", "svm", toy["space"], toy["labelled"], settings={"c": 5})
    run = open_item(train_and_save(spec.as_dict(), "my svm"))
    expected = Classifier.load("my svm").predict(PAIRS)
    pairs = write("pairs.csv", "\n".join(map(",".join, PAIRS)))
    for model in (run.reference, "my svm", write("run.zip", archive_of(run))):
        assert kindof("classify", pairs, "--model", model, "--json")[1] == expected
        [report] = evaluate(toy["labelled"], model, splits="test")
        assert (report.model, report.metrics) == ("my svm", run.details["reports"][-1]["metrics"])


def test_a_fitted_model_is_tested_as_it_is_and_its_overlap_is_counted(toy):
    rows = pd.read_csv(toy["labelled"], names=["hyponym", "hypernym", "label"])
    model = Classifier("svm", space=toy["space"]).fit(rows.iloc[::2])
    [report] = evaluate(rows, model)
    assert (report.n, report.seen["training"], report.unseen["n"]) == (720, 360, 360)


def test_a_predictor_for_a_tree_needs_no_weights(shop, tmp_path):
    Predictor("rerank").fit(shop).save(tmp_path / "shop.zip")
    assert Predictor.load(tmp_path / "shop.zip").predict("plum") == predict(
        "plum", model="rerank", train=shop
    )


def test_misuse_is_named(toy, write, tmp_path):
    Predictor("offset", space=toy["space"]).fit(toy["true"]).save(tmp_path / "offset.zip")
    for call, message in [
        (lambda: Predictor("offset").predict("dog"), "has not been fitted"),
        (lambda: Classifier("svm", depth=2), "no setting"),
        (lambda: Classifier("mlp1", epochs=2.5), "epochs must be"),
        (lambda: Classifier.load(tmp_path / "offset.zip"), "is a predictor"),
        (lambda: Predictor.load(write("cut.zip", (tmp_path / "offset.zip").read_bytes()[:-30])), "damaged"),
        (lambda: predict("dog", model=tmp_path / "offset.zip", train=toy["true"]), "trained already"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
