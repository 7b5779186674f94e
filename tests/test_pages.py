"""Pages and their jobs, where no browser is needed."""

import io
import json
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from kindof.core import reproduce
from kindof.core.api import paper
from kindof.core.api.training import interrupted, train_and_save
from kindof.core.api.uploads import add_upload, add_vectors, load_space
from kindof.core.corpus.recipe import Recipe
from kindof.core.datasets import open_dataset
from kindof.core.files import cache
from kindof.core.files.folders import PROJECT, remove, saved_folder
from kindof.core.files.saved import Shelf, open_item
from kindof.core.files.source import open_source
from kindof.core.runs.jobs import QUEUE
from kindof.core.runs.spec import Spec
from kindof.core.spaces.catalogue import GLOVE, _glove

pytestmark = pytest.mark.full


@pytest.fixture(autouse=True)
def nothing_saved():
    remove(saved_folder())
    yield
    remove(saved_folder())


def visit(page, **state):
    app = AppTest.from_file(str(PROJECT / "app.py"), default_timeout=120)
    for name, value in state.items():
        app.session_state[name] = value
    return settled(app.run().switch_page(f"pages/views/{page}.py") if page != "explore" else app)


def settled(app):
    """Run the page until the jobs that it asks for have ended."""
    app.run()
    while active := [
        job for lane in ("pages", "asked for", "prepare") for job in QUEUE.jobs(lane) if job.active
    ]:
        active[0].over.wait()
        app.run()
    assert not app.exception
    return app


def text(app):
    return " ".join(element.proto.body for element in app.get("html"))


def saved_run(toy, kind, model, name="mine", folds=False, data="true"):
    space = load_space(add_vectors(Shelf(), [open_source(toy["space"])]).reference)
    upload = add_upload(Shelf(), "pairs", open_source(toy[data])).reference
    return open_item(train_and_save(Spec(kind, model, space, upload).as_dict(), name, folds))


def test_a_second_tab_does_not_undo_a_rename(toy):
    run = saved_run(toy, "predictor", "offset")
    one, other = visit("train"), visit("train")
    next(box for box in one.text_input if box.label == "Name").input("better").run()
    other.run()
    assert open_item(run.reference).name == "better"


def test_folds_that_cannot_be_made_are_explained(toy):
    run = saved_run(toy, "classifier", "svm", folds=True)
    assert "Folds were left out" in run.details["notes"][0]
    assert "Folds were left out" in text(visit("train"))


def test_a_training_cut_off_by_a_restart_is_named():
    note = saved_folder() / "training" / "old.json"
    note.parent.mkdir(parents=True)
    note.write_text(
        json.dumps({"spec": Spec("predictor", "offset").as_dict(), "name": "my run", "folds": False})
    )
    app = visit("train")
    assert "Training “my run” was cut off" in text(app)
    app.button(key="forget old").click().run()
    assert interrupted(Shelf()) == {}


def test_a_saved_run_and_the_same_stock_model_answer_side_by_side(toy):
    run = saved_run(toy, "predictor", "offset", data="labelled")
    data = run.details["spec"]["data"]
    chosen = {
        "compared": data,
        "kind_classifier": "predictor",
        f"predictors_{data[-8:]}": [run.reference, "offset · space.txt"],
    }
    app = visit("compare", part="One word", **chosen)
    for button in [button for button in app.button if "Train what is missing" in button.label]:
        button.click()
    assert text(settled(app)).count("this term in training") == 2


def test_spaces_that_differ_in_size_have_different_names():
    assert len({str(Recipe(dimension=size)) for size in (50, 100, 300)}) == 3


@contextmanager
def hub_serving(data):
    """A stand-in for the model hub on this computer, with one file."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path == "/{0}/resolve/{2}/{1}".format(*GLOVE) else 404)
            for name, value in {
                "X-Repo-Commit": GLOVE[2],
                "ETag": '"a"',
                "Content-Length": len(data),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(data)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_get_glove_downloads_it_and_offers_it(tmp_path, monkeypatch):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("glove.6B.300d.txt", "dog 1 2 3\ncat 1 2 4\n")
    app = visit("spaces", topic="Add a space", glove="glove-300")
    with hub_serving(data.getvalue()) as address:
        for name, value in {"HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path, "no_proxy": "*"}.items():
            monkeypatch.setenv(name, str(value))
        next(button for button in app.button if button.label == "Get GloVe").click()
        settled(app)
    assert "2 words, 3 dimensions" in text(settled(app))
    remove(next(held.path for held in reversed(cache.entries()) if held.kind == "space"))
    _glove.cache_clear()


def test_the_papers_second_and_third_tables_run_to_their_end(write):
    words = sorted(open_dataset("wordnet-monosemous").pairs[:1500].words)
    space = write(
        "noise.txt", "".join(f"{word} {len(word)} {at % 7} {at % 11}\n" for at, word in enumerate(words))
    )
    rows = list(reproduce(space, [2, 3]))
    for table in (2, 3):
        shown = paper.with_published(table, rows)
        assert len(shown) == len(paper.ROWS[table][1]) * len(paper.ROWS[table][2])
        assert all(row["n"] and row["paper_p@40"] is not None for row in shown)


def test_a_column_of_scores_is_compared_with_our_models(toy, write):
    rows = [
        f"{line},{0.9 if line.endswith('1') else 0.1}"
        for line in Path(toy["labelled"]).read_text().splitlines()
    ]
    upload = add_upload(
        Shelf(), "pairs", open_source(write("mine.csv", "\n".join(["word1,word2,label,bert", *rows])))
    )
    chosen = {f"classifiers_{upload.reference[-8:]}": ["your column bert", "majority · minilm"]}
    app = visit("compare", compared=upload.reference, **chosen)
    for button in [button for button in app.button if "Train what is missing" in button.label]:
        button.click()
    scores, differences = (table.value for table in settled(app).dataframe)
    assert (scores.model[0], scores.accuracy[0], differences.significant[0]) == ("your column bert", 1, True)


def test_a_benchmark_without_a_training_part_compares_trained_models(detection_sets):
    app = visit(
        "compare", compared="bibless", classifiers_bibless=["hypernym-only · minilm", "rerank · minilm"]
    )
    for button in [button for button in app.button if "Train what is missing" in button.label]:
        button.click()
    assert "hypernym, hyponym or neither" in text(settled(app))
    assert "bibless" not in visit("train").selectbox(key="data").options


def test_every_page_can_be_a_new_servers_first_link():
    views, doors = (
        {path.name for path in (PROJECT / folder).glob("[a-z]*.py")} for folder in ("pages/views", "pages")
    )
    assert doors == views - {"explore.py"}
