"""The commands and their options."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from .. import InputError
from . import commands

SPACE = "minilm, glove-50, glove-100, glove-200, glove-300, an encoder's hub name or folder, or a vector file"


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE")
    return name.replace("-", "_"), value


def _filled(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty")
    return text


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"it must be a probability from 0 to 1, such as 0.5, not {text}")


def _natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise ArgumentTypeError(f"it must be a whole number from 0 to {2**31 - 1}, not {text}")
    return int(text)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:  # type: ignore[override]
        from importlib.metadata import version

        print(f"kindof {version('kindof')}")
        parser.exit()


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


FILE: dict[str, Any] = {"metavar": "FILE", "type": _filled}
LAYOUT: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "NAME", "help": "of a workbook; in JSON, the key that holds the table"},
    "header-row": {"metavar": "N", "type": _natural, "help": "the header's line; 0 for none"},
    "column": {
        "metavar": "ROLE=COLUMN",
        "type": _assignment,
        "action": "append",
        "help": "a column's header or number, or none; may be repeated",
    },
    "true": {"metavar": "LABEL", "action": "append", "help": "a label that means true; may be repeated"},
    "false": {
        "metavar": "LABEL",
        "action": "append",
        "help": "one that means false (default: all the others)",
    },
    "language": {"metavar": "TAG", "help": "of the names in SKOS or OWL, such as fr"},
}
OPTIONS: dict[str, dict[str, Any]] = {
    "term": {"nargs": "*", "metavar": "TERM"},
    "taxonomy": {"metavar": "TAXONOMY", "type": _filled},
    "corpus": {"metavar": "CORPUS", "help": "plain text, CoNLL-U, or `glosses` for WordNet's"},
    "--terms": {**FILE, "help": "a list of terms, one a line or as a table; - for standard input"},
    "--definition": {
        "metavar": "TEXT",
        "default": "",
        "help": "a definition of the term, or a sentence that uses it",
    },
    "-k": {"type": int, "default": 10, "metavar": "N", "help": "answers for each term (default: 10)"},
    "--model": {"default": "best", "metavar": "M", "help": "a model's name, or a saved run (default: best)"},
    "--space": {"default": "minilm", "type": _filled, "metavar": "S", "help": f"{SPACE} (default: minilm)"},
    "--train": {**FILE, "help": "a pair list or a taxonomy to learn from (default: WordNet)"},
    "--candidates": {**FILE, "help": "a list of allowed answers"},
    "--no-wordnet": {
        "dest": "wordnet",
        "action": "store_false",
        "help": "with other data, do not consult WordNet",
    },
    "--json": {"action": "store_true", "help": "print one JSON object a line"},
    "--out": {**FILE, "help": "write a .csv, .tsv or .xlsx file"},
}


def parse(argv: list[str]) -> Namespace:
    parser = _Parser("kindof", description='Explore the "is a kind of" relation in word embeddings.')
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], None], *options: str) -> ArgumentParser:
        added = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(command=run)
        for option in options:
            added.add_argument(option, **OPTIONS[option])
        return added

    def reads(added: ArgumentParser, main: str, *others: str) -> ArgumentParser:
        """Options that say how to read the command's main file, and the same with a prefix for its others."""
        for file, prefix in [(main, ""), *((other, f"{other}-") for other in others)]:
            group = added.add_argument_group(f"how to read {file.upper()}, where kindof cannot tell")
            for name, settings in LAYOUT.items():
                if file != "terms" or name not in ("true", "false"):
                    group.add_argument(
                        f"--{prefix}{name}", dest=f"{file}_{name}".replace("-", "_"), **settings
                    )
        return added

    shown = "--json", "--out"
    app = command(commands.app)
    app.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    app.add_argument(
        "--host", metavar="ADDRESS", help="serve other computers too, as guests (default: this one only)"
    )
    command(commands.prepare)
    command(commands.chain, *shown).add_argument("word", nargs="+", metavar="WORD")
    inspect = reads(command(commands.inspect, "--json"), "file")
    inspect.add_argument("file", **FILE)
    inspect.add_argument(
        "--as", dest="kind", choices=["taxonomy", "pairs", "terms"], help="default: what it looks like"
    )
    reads(command(commands.neighbours, "term", "--terms", "-k", "--space", *shown), "terms")
    learning = "--space", "--train", "--no-wordnet"
    predict = command(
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
    reads(predict, "terms", "train")
    classify = reads(command(commands.classify, "--model", *learning, *shown), "file", "train")
    classify.add_argument("file", **FILE)
    evaluate = reads(command(commands.evaluate, *learning, "--candidates", *shown), "task", "train")
    evaluate.add_argument(
        "task", metavar="TASK", type=_filled, help="a task's name, such as weeds-bless, or a file of pairs"
    )
    evaluate.add_argument("--model", action="append", metavar="M", help="may be repeated (default: best)")
    evaluate.add_argument(
        "--scores",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column of the file to test as a model",
    )
    evaluate.add_argument("--split", action="append", default=[], choices=["kfold", "train", "dev", "test"])
    evaluate.add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="a model setting"
    )
    evaluate.add_argument("--seed", type=_natural, default=0, metavar="N")
    reproduce = command(commands.reproduce, *shown)
    reproduce.add_argument(
        "--space", action="append", metavar="S", help="may be repeated (default: glove-50)"
    )
    reproduce.add_argument("--table", action="append", type=int, choices=[1, 2, 3])
    place = command(
        commands.place, "taxonomy", "term", "--terms", "--model", "--space", "--no-wordnet", *shown
    )
    place.add_argument(
        "-k", type=int, default=5, metavar="N", help="parents and matches for each term (default: 5)"
    )
    reads(place, "taxonomy", "terms")
    reads(command(commands.audit, "taxonomy", "--model", "--space", "--no-wordnet", *shown), "taxonomy")
    grow = reads(
        command(commands.grow, "taxonomy", "--terms", "--model", "--space", "--no-wordnet", "--json"),
        "taxonomy",
        "terms",
    )
    grow.add_argument("--decisions", **FILE, help="in place of --terms: a table of term, verdict and target")
    grow.add_argument(
        "--threshold", type=_probability, default=0.5, metavar="P", help="the least confidence (default: 0.5)"
    )
    grow.add_argument("--out", required=True, **FILE, help="the grown taxonomy, in the form that it came in")
    embed = command(commands.embed, "corpus", "--json")
    embed.add_argument("--out", required=True, **FILE)
    embed.add_argument("--method", choices=["ppmi", "skipgram", "cbow"], help="default: ppmi")
    embed.add_argument("--context", choices=["window", "dependency"], help="default: window")
    for option, default in {"window": 5, "dimension": 100, "negatives": 5, "min-count": 5, "seed": 0}.items():
        embed.add_argument(f"--{option}", type=_natural, metavar="N", help=f"default: {default}")
    command(commands.mine, "corpus", *shown)
    command(commands.cache, *shown).add_argument(
        "--clear", action="store_true", help="empty it; saved work is spared"
    )

    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["app", *argv]
    if argv[0] in subparsers.choices:  # Its own parser lets terms and options come in any order.
        return subparsers.choices[argv[0]].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)
