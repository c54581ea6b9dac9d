"""The functions for a linguist's own stimuli, corpus and paper."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bias_core.api import Words
from bias_core.base.errors import InputError
from bias_core.base.paths import replacing
from bias_core.base.waiting import Progress
from bias_core.embeddings.corpus import Training
from bias_core.embeddings.store import library
from bias_core.embeddings.training import word_vectors
from bias_core.embeddings.training.documents import Columns
from bias_core.lexicon.language import load_language
from bias_core.lexicon.readers.cells import read_list_file
from bias_core.lexicon.readers.lists import read_sheet
from bias_core.lexicon.readers.stimuli import Stimuli, listed_stimuli
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics.weat import find_test
from bias_core.results import paper as papers
from bias_core.results.paper import Paper
from bias_core.results.research import generic_masculine as masculines
from bias_core.results.research import trend as trends
from bias_core.results.research.analysis import Analysis
from bias_core.results.research.generic_masculine import GenericMasculine
from bias_core.results.research.items import Items, analyse_items
from bias_core.results.research.trend import Trend
from bias_core.study import Study
from bias_core.study.typed_words import read_typed

SheetSource = Any
"""A path, a DataFrame, a list of words and pairs, or a list of rows with a header."""


def _stimuli(sheet: SheetSource) -> Stimuli:
    if isinstance(sheet, Stimuli):
        return sheet
    if isinstance(sheet, str | Path):
        return read_sheet(read_list_file(Path(sheet))).stimuli(str(sheet))
    if hasattr(sheet, "to_csv"):
        return read_sheet(sheet.to_csv(index=False, sep="\t").encode()).stimuli("")
    if all(isinstance(row, str) for row in sheet):
        return listed_stimuli(sheet)
    csv.writer(text := io.StringIO(), delimiter="\t").writerows(sheet)
    return read_sheet(text.getvalue().encode()).stimuli("")


def items(study: Study, sheet: SheetSource, *, second: Study | None = None) -> Items:
    """Score a sheet of words or pairs, relate its columns, and compare any `second` embedding."""
    return analyse_items(study, _stimuli(sheet), second)


def generic_masculine(
    study: Study,
    nouns: SheetSource | None = None,
    *,
    others: Sequence[Study] = (),
    singular: bool = False,
) -> GenericMasculine:
    """Test whether masculine nouns read as male and fair forms differ, in `others` too."""
    given = None if nouns is None else _stimuli(nouns)
    return masculines.generic_masculine(study, given, tuple(others), not singular)


def train(
    corpus: str | Path | Sequence[str | Path],
    name: str,
    language: str | None = None,
    *,
    text_column: str = Columns.text,
    by: str = "",
    progress: Progress = lambda _: None,
    **training: Any,
) -> str:
    """Train word vectors into the library, and return their name for `load`.

    Args:
        corpus: Text files, folders or tables.
        by: The column that splits the corpus into parts; for text files, “folder”.
        training: `model`, `dimensions`, `epochs`, `min_count`, `window` and `runs`.
    """
    sources = [Path(one) for one in ([corpus] if isinstance(corpus, str | Path) else corpus)]
    plan, code = Training(**training), language and load_language(language).code
    word_vectors.train(
        sources, library.free_folder(name), plan, Columns(text_column, by), code, progress
    )
    return name


def trend(study: Study, words: Words = (), *, test: str | Sequence[Words] | None = None) -> Trend:
    """Follow words across a corpus's parts; or a WEAT, by its name or its four lists."""
    if bool(words) == bool(test):
        raise InputError("Give either words or a test to follow.")
    if isinstance(test, str):
        return trends.trend(study, find_test(study, test))
    if test:
        x, y, a, b = (typed.words for typed in read_typed(study, *test))
        return trends.trend(study, WeatLists(x, y, a, b))
    return trends.trend(study, read_typed(study, words)[0].words)


def paper(study: Study, result: Any) -> Paper:
    """Return a result's `methods` paragraph, its `bibtex`, and the `code` that repeats it."""
    return papers.paper(study, result)


def figure(
    result: Analysis,
    path: str | Path | None = None,
    *,
    name: str | None = None,
    grey: bool = False,
    column: bool = False,
) -> Any:
    """Return an analysis's figure as an Altair chart, and write any .svg, .png or .pdf.

    Args:
        name: Which figure: “choices” or “forms”, or a numeric column's head.
        column: Make it 85 mm wide.
    """
    from bias_core.present.charts.research import find_figure

    found = find_figure(result, name).for_print(grey=grey, column=column)
    if path:
        image = found.image(Path(path).suffix.lower().removeprefix("."))
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(image)
    return found.to_altair()
