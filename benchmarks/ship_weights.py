"""Train the default models again, put their weights in assets/weights, and store some scores for a test."""

import json
import shutil
import tempfile
from pathlib import Path

from kindof.core import classify, predict
from kindof.core.api.preparing import SHIPPED_RUNS
from kindof.core.files.folders import PROJECT
from kindof.core.runs import training

from .common import PREPARED, fresh_home, report, timed

TERMS = [
    *(
        (term, "")
        for term in ("oat milk", "heron", "trainwoman", "udon", "gaming mouse", "myelitis", "smart kettle")
    ),
    ("zurna", "a woodwind with a double reed"),
    ("sea potato", "a sea urchin that burrows in sand"),
    ("bass", "a singer with a very low voice"),
]
PAIRS = [(x, h) for x in ("heron", "udon", "cello") for h in ("bird", "food", "instrument", "violin")]


def scores(model: str) -> dict[str, list[list[object]]]:
    firsts = [row["hypernyms"][0] for row in predict(TERMS, model=model)]
    return {
        "terms": [[*query, first["id"], first["score"]] for query, first in zip(TERMS, firsts, strict=True)],
        "pairs": [[row["hyponym"], row["hypernym"], row["score"]] for row in classify(PAIRS, model)],
    }


if __name__ == "__main__":
    shipped = training.SHIPPED
    # The old weights are out of sight while the new ones are trained, and stay in place until all are done.
    with fresh_home(*PREPARED), tempfile.TemporaryDirectory() as folder:
        training.SHIPPED = Path(folder)
        for spec in SHIPPED_RUNS:
            seconds, run = timed(lambda: training.train(spec))  # noqa: B023
            report(f"The {spec.model} {spec.kind}: seconds, key", seconds, run.key)
            if run.model.weights:
                (training.SHIPPED / run.key).mkdir()
                for file in (training.WEIGHTS, training.HISTORY):
                    shutil.copyfile(run.folder / file, training.SHIPPED / run.key / file)
        stored = json.dumps({model: scores(model) for model in ("rerank", "best")})
        (PROJECT / "tests" / "stored_scores.json").write_text(stored.replace("], [", "],\n[") + "\n")
        shutil.rmtree(shipped, ignore_errors=True)
        shutil.copytree(folder, shipped, copy_function=shutil.copyfile)
        shipped.chmod(0o755)
