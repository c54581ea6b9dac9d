"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from bias_core.base.errors import InputError
from bias_core.base.messages import interface_languages
from bias_core.base.reading import read_number
from bias_core.base.version import VERSION

_EMBEDDING = "a library name (de and en are the samples) or a path"
_PROJECT = "take lists, and the method, strength and settings that are not given, from a project"
_UI = "the language of messages and reports"
_TABLE = "write a .csv, .xlsx or .tex"
_WRITTEN_UP = ("words", "weat", "audit", "search", "items", "generic-masculine", "trend")
BOUNDS = {
    "max": "the result is above VALUE",
    "min": "the result is below VALUE",
    "max-ratio": "the result is over VALUE times the baseline's",
    "min-ratio": "the result is under VALUE times the baseline's",
    "max-loss": "the result is worse than the baseline's by more than VALUE",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"bias-core: {message}: see `{self.prog} --help`.\n")


def _number(text: str) -> float:
    try:
        return read_number(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"“{text}” is not NAME=VALUE")
    return name.strip(), value


def _threshold(text: str) -> tuple[str, float]:
    name, value = _assignment(text)
    return name, _number(value)


def _add_debiasing(parser: argparse.ArgumentParser, method_help: str) -> None:
    add = parser.add_argument
    add("--method", action="append", default=[], metavar="M", help=method_help)
    add("--strength", type=_number, metavar="S", help="from 0 to 1 (default 1)")
    add(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a method's setting",
    )
    add("--english", metavar="EMB", help="the partner for bilingual methods (default en)")
    add(
        "--seed",
        help="what alignment starts from: identical, dictionary, unsupervised, yours or a file",
    )
    add("--recipe", type=Path, help="take method, strength, settings and lists from a recipe")
    add("--force", action="store_true", help="replace an existing file")


def _add_gate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--baseline", metavar="EMB", help="the original that a finished EMB was made from")
    for name, text in BOUNDS.items():
        add(
            f"--{name}",
            type=_threshold,
            action="append",
            default=[],
            metavar="METRIC=VALUE",
            help=f"exit with 1 if {text}",
        )


def _add_search(parser: argparse.ArgumentParser) -> None:
    _add_debiasing(parser, "repeatable; or all (default: parity); or none")
    _add_gate(parser)
    files = {
        "--twins": "profiles: one on each line, or a table with profile, or with man and woman",
        "--queries": "one on each line, or a table with query; a column job in both labels them",
        "--write-twins": "write the twins to a .csv or .xlsx, to check and correct",
        "--write-texts": "write the texts for a system that cannot be loaded",
        "--vectors": "that system's vectors: .npy in the texts' order, or rows of id and numbers",
        "--scores": "that system's scores: rows of query id, document id and score",
    }
    parser.add_argument(
        "--attribute",
        default="gender",
        help="gender (default), origin, age, or a file with two columns of terms",
    )
    for name, text in files.items():
        parser.add_argument(name, type=Path, metavar="FILE", help=text)
    parser.add_argument("-o", "--output", type=Path, metavar="TABLE", help=_TABLE)


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="TABLE", help=_TABLE)
    add("--table", metavar="NAME", help="which table -o writes (default: a row for each word)")
    add("--figure", type=Path, metavar="FILE", help="write a .svg, .png or .pdf")
    add("--plot", metavar="NAME", help="which figure: choices, forms, or a numeric column")
    add("--grey", action="store_true", help="draw it in greyscale")
    add("--column", action="store_true", help="draw it 85 mm wide")
    add("--force", action="store_true", help="replace an existing file")


def _add_research(command: Callable[..., argparse.ArgumentParser]) -> None:
    items = command("items", "research.items", "score a sheet of stimuli", studies=True)
    items.add_argument(
        "sheet",
        type=Path,
        nargs="?",
        metavar="SHEET",
        help="words or pairs, with any further columns",
    )
    items.add_argument("--second", metavar="EMB", help="compare another embedding on the items")
    forms = command(
        "generic-masculine",
        "research.generic_masculine",
        "test masculine and fair forms",
        studies=True,
    )
    forms.add_argument(
        "sheet", type=Path, nargs="?", metavar="NOUNS", help="default: all that have a fair form"
    )
    forms.add_argument(
        "--also", action="append", default=[], metavar="EMB", help="repeat it in another embedding"
    )
    forms.add_argument("--singular", action="store_true", help="default: the plural")
    trend = command(
        "trend", "research.trend", "follow words or a test across a corpus's parts", studies=True
    )
    trend.add_argument("words", nargs="*", metavar="WORD")
    trend.add_argument("--test", help="a WEAT's name, such as career-family, or a file of lists")
    for parser in (items, forms, trend):
        _add_outputs(parser)
    add = command("train", "research.train", "train word vectors into the library").add_argument
    add("corpus", type=Path, nargs="+", metavar="CORPUS", help="text files, folders or tables")
    add("--name", help="default: from the file's name")
    add("--model", type=str.lower, help="word2vec (default) or fasttext")
    add("--text-column", metavar="HEAD", help="a table's column of texts (default: text)")
    add("--by", metavar="HEAD", help="also train each part: a table's column, or folder")
    for name in ("dimensions", "epochs", "min-count", "window", "runs"):
        add(f"--{name}", type=int, metavar="N")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse a command line. Without a command it means `app`."""
    parser = _Parser(
        prog="bias-core", description="Examine and mitigate gender bias in embeddings."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, handler: str, summary: str, *, studies: bool = False) -> _Parser:
        sub: _Parser = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(handler=handler, ui="en")
        if name != "app":
            sub.add_argument("--ui", choices=interface_languages(), help=_UI)
            sub.add_argument("--json", action="store_true", help="print JSON")
        if studies or name == "info":
            sub.add_argument(
                "embedding", metavar="EMB", help=_EMBEDDING, nargs="?" if name == "search" else None
            )
        if studies or name in ("info", "add", "train", "train-gn"):
            sub.add_argument(
                "--lang", type=str.lower, help="such as de, en or fr (default: told from the words)"
            )
        if studies:
            sub.add_argument(
                "--lists", default="default", help="default, authors, or a saved file of lists"
            )
            sub.add_argument("--project", type=Path, metavar="FILE", help=_PROJECT)
        if name in _WRITTEN_UP:
            sub.add_argument(
                "--paper", action="store_true", help="add a methods paragraph, BibTeX and Python"
            )
        return sub

    add = command("app", "launch.app", "start the dashboard (the default)").add_argument
    add("--port", type=int, help="default: the first free one from 8501")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--host", default="127.0.0.1", help="the address to listen on; there is no login")
    add(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name that visitors use"
    )

    command("info", "library.info", "describe an embedding")
    command(
        "words", "measuring.words", "place words on the gender axes", studies=True
    ).add_argument("words", nargs="*", metavar="WORD")

    add = command("weat", "measuring.weat", "run one WEAT", studies=True).add_argument
    add(
        "test",
        type=Path,
        nargs="?",
        metavar="LISTS",
        help="txt, CSV, xlsx or JSON with the lists X, Y, A and B; default: the project's",
    )
    add("--control-grammar", action="store_true", help="first remove grammatical gender")

    audit = command("audit", "audit.audit", "print the before/after table", studies=True)
    _add_debiasing(audit, "repeatable; or all (default: parity); or none")
    add = audit.add_argument
    add("--metric", action="append", default=[], metavar="NAME", help="a metric, a table, or all")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="REPORT.html",
        help="also write a report; or a .csv, .xlsx or .tex table",
    )
    _add_gate(audit)
    _add_search(
        command("search", "search.search", "audit a search for equal treatment", studies=True)
    )
    command(
        "check", "search.check", "show which words of a text pull toward men or women", studies=True
    ).add_argument("text", type=Path, metavar="TEXT", help="a text file")
    debias = command(
        "debias", "writing.debias", "write debiased vectors and their recipe", studies=True
    )
    _add_debiasing(debias, "see `bias-core methods`")
    debias.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="word2vec text; binary for .bin; a FOLDER/ for an encoder or a spaCy model",
    )

    encode = command(
        "encode", "writing.encode", "write one vector for each line of a text file", studies=True
    )
    _add_debiasing(encode, "default: none")
    add = encode.add_argument
    add("texts", type=Path, metavar="TEXTS", help="one text on each line; blank lines are skipped")
    add("-o", "--output", type=Path, required=True, metavar="OUT.npy")
    add("--queries", action="store_true", help="use an encoder's prompt for queries")
    add("--allow-unknown", action="store_true", help="give zeros to a line with no known word")

    _add_research(command)
    command("methods", "listing.methods", "list the methods and their settings")
    command("metrics", "listing.metrics", "list the metrics and tables")

    add = command(
        "add", "library.add", "copy a vector file or an encoder into the library"
    ).add_argument
    add("file", metavar="FILE")
    add("--encoder", action="store_true", help="FILE is a sentence encoder's folder or hub name")
    add("--name", help="default: from the file's name")
    add(
        "--format", type=str.lower, help="word2vec, glove, csv, tsv or binary (default: by content)"
    )
    add("--word-column", metavar="COLUMN", help="its name, or its number from 1")
    add("--member", help="the file to take from a zip archive")
    add(
        "--trust-pickle",
        action="store_true",
        help="accept gensim's .kv or .model, which can run code",
    )
    command("list", "library.list_entries", "show the library and its disk use")
    command("remove", "library.remove", "delete anything that `list` shows").add_argument(
        "name", metavar="NAME"
    )
    add = command(
        "download", "library.download", "fetch from the catalogue, or list it"
    ).add_argument
    add("names", nargs="*", metavar="NAME", help="an item, or benchmarks for all of those")

    add = command(
        "train-gn", "library.train_gn", "train GN-GloVe and its plain twin into the library"
    ).add_argument
    add("corpus", type=Path, metavar="CORPUS", help="UTF-8 text, which may be packed")
    add("--name", help="the entries become NAME-glove and NAME-gn")
    for name in ("dimensions", "epochs", "min-count", "window", "max-words"):
        add(f"--{name}", type=int, metavar="N")

    bare = not arguments or (
        arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")
    )
    first, *rest = ["app", *arguments] if bare else arguments
    if first in commands.choices:  # Only a command's own parser takes words after an option.
        return commands.choices[first].parse_intermixed_args(rest)
    return parser.parse_args([first, *rest])
