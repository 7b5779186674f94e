"""How long the paper's experiments take: `python -m benchmarks.paper GLOVE_FILE`. It prints the tables too."""

import sys

from kindof.core.runs.spec import Spec
from kindof.core.runs.training import train

from .common import fresh_home, kindof, report, timed

if __name__ == "__main__":
    space = sys.argv[1]
    with fresh_home("wordnet"):
        report(
            "Train ffnn4: s",
            timed(lambda: train(Spec("predictor", "ffnn4", space, "wordnet-pairs", "test")))[0],
        )
        report(
            "Ten folds of mlp1, with controls: s",
            kindof(
                "evaluate", "weeds-wordnet", "--model", "mlp1", "--space", space, "--split", "kfold"
            ).seconds,
        )
    with fresh_home("wordnet"):
        tables = kindof("reproduce", "--space", space)
        report("All three tables: s, MB", *tables[:2])
        print(tables.output)
