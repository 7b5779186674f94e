"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from . import commands

SPACE = "minilm, glove-50, glove-100, glove-200, glove-300, an encoder's hub name or folder, or a vector file"


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return name.replace("-", "_"), value


OPTIONS: dict[str, dict[str, Any]] = {
    "term": {"nargs": "*", "metavar": "TERM"},
    "corpus": {"metavar": "CORPUS", "help": "plain text, CoNLL-U, or `glosses` for WordNet's"},
    "--terms": {"metavar": "FILE", "help": "a list of terms, one a line or as a table; - for standard input"},
    "--definition": {
        "metavar": "TEXT",
        "default": "",
        "help": "a definition of the term, or a sentence that uses it",
    },
    "-k": {"type": int, "default": 10, "metavar": "N", "help": "answers for each term (default: 10)"},
    "--model": {"default": "best", "metavar": "M", "help": "default: best"},
    "--space": {"default": "minilm", "metavar": "S", "help": f"{SPACE} (default: minilm)"},
    "--train": {"metavar": "FILE", "help": "a pair list or a taxonomy to learn from (default: WordNet)"},
    "--candidates": {"metavar": "FILE", "help": "a list of allowed answers"},
    "--no-wordnet": {
        "dest": "wordnet",
        "action": "store_false",
        "help": "with other data, do not consult WordNet",
    },
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
    "--out": {"metavar": "FILE", "help": "write a .csv, .tsv or .xlsx file"},
}


def parse(argv: list[str]) -> Namespace:
    parser = ArgumentParser("kindof", description='Explore the "is a kind of" relation in word embeddings.')
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], None], *options: str) -> ArgumentParser:
        added = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(command=run)
        for option in options:
            added.add_argument(option, **OPTIONS[option])
        return added

    shown = "--json", "--out"
    app = command(commands.app)
    app.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    app.add_argument(
        "--host", metavar="ADDRESS", help="serve other computers too, as guests (default: this one only)"
    )
    command(commands.prepare)
    command(commands.chain, *shown).add_argument("word", nargs="+", metavar="WORD")
    command(commands.neighbours, "term", "--terms", "-k", "--space", *shown)
    learning = "--space", "--train", "--no-wordnet"
    command(
        commands.predict,
        "term",
        "--terms",
        "--definition",
        "-k",
        "--model",
        *learning,
        "--candidates",
        *shown,
    )
    command(commands.classify, "--model", *learning, *shown).add_argument("file", metavar="FILE")
    evaluate = command(commands.evaluate, *learning, *shown)
    evaluate.add_argument(
        "task", metavar="TASK", help="a task's name, such as weeds-bless, or a file of pairs"
    )
    evaluate.add_argument("--model", action="append", metavar="M", help="may be repeated (default: best)")
    evaluate.add_argument("--split", action="append", default=[], choices=["kfold", "train", "dev", "test"])
    evaluate.add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="a model setting"
    )
    evaluate.add_argument("--seed", type=int, default=0, metavar="N")
    reproduce = command(commands.reproduce, *shown)
    reproduce.add_argument(
        "--space", action="append", metavar="S", help="may be repeated (default: glove-50)"
    )
    reproduce.add_argument("--table", action="append", type=int, choices=[1, 2, 3])
    command(commands.audit, "--space", "--no-wordnet", *shown).add_argument("taxonomy", metavar="TAXONOMY")
    grow = command(commands.grow, "--space", "--no-wordnet")
    grow.add_argument("taxonomy", metavar="TAXONOMY")
    grow.add_argument("--terms", **OPTIONS["--terms"], required=True)
    grow.add_argument(
        "--threshold", type=float, default=0.5, metavar="P", help="the least confidence (default: 0.5)"
    )
    grow.add_argument(
        "--out", required=True, metavar="FILE", help="the grown taxonomy, in the form that it came in"
    )
    embed = command(commands.embed, "corpus", "--json")
    embed.add_argument("--out", required=True, metavar="FILE")
    embed.add_argument("--method", choices=["ppmi", "skipgram", "cbow"], help="default: ppmi")
    embed.add_argument("--context", choices=["window", "dependency"], help="default: window")
    for option, default in {"window": 5, "dimension": 100, "negatives": 5, "min-count": 5, "seed": 0}.items():
        embed.add_argument(f"--{option}", type=int, metavar="N", help=f"default: {default}")
    command(commands.mine, "corpus", *shown)
    command(commands.cache, *shown).add_argument(
        "--clear", action="store_true", help="empty it; saved work is spared"
    )

    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        argv = ["app", *argv]
    if argv[0] in subparsers.choices:  # Its own parser lets terms and options come in any order.
        return subparsers.choices[argv[0]].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)
