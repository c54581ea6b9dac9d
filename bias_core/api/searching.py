"""The functions that audit a search, and check a text."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from pathlib import Path
from typing import Any

from bias_core.api import load, opened_settings
from bias_core.base.errors import InputError
from bias_core.base.reading import read_file
from bias_core.debias import prepare_all, prepare_finished
from bias_core.lexicon.groups import Groups, OwnAttribute, find_groups
from bias_core.lexicon.language import load_language
from bias_core.lexicon.readers.search_files import MAX_SEARCH_BYTES, read_profiles, read_queries
from bias_core.lexicon.word_lists import GENDER, Lexicon, load_lexicon
from bias_core.results.other_system import exchange
from bias_core.results.own_search import OwnSearch, twins_of
from bias_core.results.recipe import maker_of
from bias_core.results.search_audit import SearchAudit, audit_search
from bias_core.results.text_check import TextCheck, check_text
from bias_core.study import Study

Texts = Any
"""A path, a DataFrame, or a list of texts or of tuples."""


def _own_search(
    lexicon: Lexicon, twins: Texts | None, queries: Texts | None, groups: Groups | None = None
) -> OwnSearch:
    def table(given: Any, header: list[str]) -> bytes:
        if isinstance(given, str | Path):
            return read_file(Path(given), MAX_SEARCH_BYTES)
        if hasattr(given, "to_csv"):
            return given.to_csv(index=False).encode()
        rows = [(row,) if isinstance(row, str) else tuple(row) for row in given]
        names = header[: max(map(len, rows), default=0)]
        csv.writer(text := io.StringIO()).writerows(
            [
                ["id", *(["profile"] if names == ["man"] else names)],
                *((n, *row) for n, row in enumerate(rows)),
            ]
        )
        return text.getvalue().encode()

    profiles = () if twins is None else read_profiles(table(twins, ["man", "woman", "job"]))
    asked = () if queries is None else read_queries(table(queries, ["query", "job", "kind"]))
    return OwnSearch(twins_of(profiles, lexicon, groups), tuple(asked))


def search(
    system: Study | Callable[..., Any],
    methods: str | Iterable[str] = (),
    strength: float = 1.0,
    *,
    twins: Texts | None = None,
    queries: Texts | None = None,
    attribute: str | tuple[Sequence[str], Sequence[str]] = GENDER,
    baseline: Study | None = None,
    language: str | None = None,
    **settings: Any,
) -> SearchAudit:
    """Audit a search for equal treatment, as it is and after any methods.

    Args:
        system: A study; or with `language`, a function `encode(texts)` or `score(query, texts)`.
        twins: A file, a DataFrame, profiles, or tuples of a man's text, a woman's and any job.
        queries: A file, a DataFrame, texts, or tuples of a text and the job that it should find.
        attribute: “gender”, “origin”, “age”, or two equally long lists of terms.
        baseline: The study that `system` is a candidate to replace. It becomes the row “finished”.
    """
    names = [methods] if isinstance(methods, str) else list(methods)
    if not isinstance(system, Study) and _needed_arguments(system) > 1:
        if names or baseline or attribute != GENDER or not language:
            raise InputError(
                "A function that scores needs a language, and takes no method, baseline or "
                "attribute."
            )
        lexicon = load_lexicon(load_language(language))
        return exchange(lexicon.language, _own_search(lexicon, twins, queries)).with_scorer(system)
    study = system if isinstance(system, Study) else load(system, language)
    debiasers = prepare_all(study, names, opened_settings(settings))
    if baseline:
        if debiasers or strength != 1:
            raise InputError("A candidate is judged as it is: leave out method and strength.")
        made_by = maker_of(study.embedding, baseline.embedding)
        study, debiasers = baseline, [prepare_finished(baseline, study.embedding, made_by)]
    wanted = (
        attribute
        if isinstance(attribute, str)
        else OwnAttribute(tuple(attribute[0]), tuple(attribute[1]))
    )
    groups = find_groups(study.language, wanted)
    own = _own_search(study.lexicon, twins, queries, groups)
    return audit_search(study, debiasers, strength, own, groups)


def _needed_arguments(function: Callable[..., Any]) -> int:
    given = signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in given)


def check(study: Study, text: str) -> TextCheck:
    """Return which words of a text pull it toward men or women, and which have fair forms."""
    return check_text(study, text)
