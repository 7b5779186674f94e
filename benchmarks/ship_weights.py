"""Train the default `best` predictor and classifier again, and put their weights in assets/weights."""

import shutil

from core.files.folders import remove
from core.models import MODELS
from core.runs.spec import Spec
from core.runs.training import HISTORY, SHIPPED, WEIGHTS, train

from .common import PREPARED, fresh_home

if __name__ == "__main__":
    remove(SHIPPED)
    with fresh_home(*PREPARED):
        for kind in MODELS:
            run = train(Spec(kind))
            (SHIPPED / run.key).mkdir(parents=True)
            for file in (WEIGHTS, HISTORY):
                shutil.copyfile(run.folder / file, SHIPPED / run.key / file)
