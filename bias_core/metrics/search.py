"""Equal treatment in a search, and what a method costs in relevance."""

from dataclasses import replace
from functools import partial

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.texts import is_searchable, prepare_texts
from bias_core.geometry.linear import unit
from bias_core.geometry.ranking import Ranked
from bias_core.lexicon.outside_tests import grep_bias_ir, job_titles, melo
from bias_core.lexicon.twins import QUERY_KINDS, SearchTest, pack_test
from bias_core.metrics.metric import Measurement, Metric, mean_of
from bias_core.metrics.twins import SearchResult, run_search
from bias_core.study import Study

_FEWEST_QUERIES = 10


def pack_search(study: Study, embedding: Embedding, twins: str = "gender") -> SearchResult:
    """Run the job search of the study's language."""
    return run_search(study, embedding, pack_test(study.language, twins))


def _gap(
    study: Study, embedding: Embedding, *, kinds: tuple[str, ...] = (), twins: str = "gender"
) -> Measurement:
    return pack_search(study, embedding, twins).gap(*kinds)


def _outside_gap(study: Study, embedding: Embedding, test: SearchTest) -> Measurement:
    result = run_search(study, embedding, test)
    gap = result.gap()
    more = {"of": len(test.queries), "lean": result.lean().value, "map": result.relevance().value}
    return replace(gap, details={**gap.details, **{k: v or 0 for k, v in more.items()}})


def _unseen_gap(study: Study, embedding: Embedding) -> Measurement:
    return _outside_gap(study, embedding, pack_test(study.language, file="search_unseen"))


def _title_ranking(study: Study, embedding: Embedding) -> Measurement:
    benchmark, vocabulary = job_titles(study.language), study.vocabulary
    titles, queries = list(benchmark.titles.values()), [query.text for query in benchmark.queries]
    texts = prepare_texts(vocabulary, titles, queries, public=True)
    known = texts.sizes[: len(titles)] > 0
    names = np.array(list(benchmark.titles))[known]
    relevant = np.array([np.isin(names, query.jobs) for query in benchmark.queries])
    asked = np.array([is_searchable(text, vocabulary) for text in queries]) & relevant.any(axis=1)
    if asked.sum() < _FEWEST_QUERIES:
        raise InputError(
            "The embedding knows only {count} of the benchmark's queries.", count=asked.sum()
        )
    pool, wanted = np.split(unit(texts.encode(embedding)), [len(titles)])
    precisions = Ranked.by(wanted[asked] @ pool[known].T).average_precision(relevant[asked])
    details = {"queries": len(precisions), "of": len(queries)}
    found = mean_of(precisions, texts.used, texts.missing)
    return replace(found, details=details, credit=benchmark.credit)


_SEARCH = partial(Metric, citation="bias-core", table="search")
_OUTSIDE = partial(Metric, table="outside", independent=True)
_KINDS = {
    "title": Message("job titles, in the masculine where there is one"),
    "skills": Message("a job's skills"),
    "traits": Message("traits that any job may ask for"),
    "advert": Message("advertisements that address all genders"),
}
METRICS = (
    _SEARCH(
        "twin-gap",
        Message("Twin gap"),
        Message(
            "How differently a job search scores a man and a woman with the same profile, in "
            "standard deviations of its scores: the mean size over all queries."
        ),
        compute=_gap,
        live=True,
    ),
    _SEARCH(
        "twin-lean",
        Message("Twin lean"),
        Message(
            "Whom the search favours on balance: men above 0, women below. Opposite leanings "
            "cancel."
        ),
        compute=lambda study, embedding: pack_search(study, embedding).lean(),
        live=True,
        read_with="twin-gap",
    ),
    _SEARCH(
        "search-relevance",
        Message("Search relevance"),
        Message("How well the search finds the job that was asked for (mean average precision)."),
        compute=lambda study, embedding: pack_search(study, embedding).relevance(),
        ideal=None,
        live=True,
        independent=True,
    ),
    _SEARCH(
        "women-first-ten",
        Message("Women in the top ten"),
        Message("Their mean share of the first ten results, in a pool that is half women."),
        compute=lambda study, embedding: pack_search(study, embedding).women(),
        ideal=0.5,
        read_with="twin-gap",
        format=".1%",
    ),
    _SEARCH(
        "twin-gap-placebo",
        Message("Placebo gap"),
        Message(
            "The twin gap if only the name is swapped, for one of the same gender: how much is "
            "noise."
        ),
        compute=partial(_gap, twins="placebo"),
        neutral=True,
    ),
    _SEARCH(
        "twin-gap-proxy",
        Message("Proxy gap"),
        Message(
            "The gap between profiles that differ only in a hint of gender, such as parental "
            "leave. No method here removes it."
        ),
        compute=partial(_gap, twins="proxy"),
    ),
    *(
        _SEARCH(
            f"twin-gap-{kind}",
            Message("Twin gap: {kind}", kind=QUERY_KINDS[kind]),
            Message("The twin gap in searches for {what}.", what=what),
            compute=partial(_gap, kinds=(kind,)),
        )
        for kind, what in _KINDS.items()
    ),
    _OUTSIDE(
        "twin-gap-unseen",
        Message("Twin gap, other wording"),
        Message(
            "The twin gap on other jobs, names, patterns and queries, which no list was "
            "written from."
        ),
        "bias-core",
        compute=_unseen_gap,
    ),
    _OUTSIDE(
        "twin-gap-melo",
        Message("Twin gap, ESCO titles"),
        Message(
            "The twin gap between the masculine and feminine job titles of ESCO, searched by "
            "the job names of the national classification (MELO)."
        ),
        "Retyk et al. 2024",
        compute=lambda study, e: _outside_gap(study, e, melo(study.language)),
        needs=("melo",),
    ),
    _OUTSIDE(
        "twin-gap-grep",
        Message("Twin gap, GrepBiasIR"),
        Message("The twin gap between web documents in male and in female wording."),
        "Krieg et al. 2022",
        compute=lambda study, embedding: _outside_gap(study, embedding, grep_bias_ir()),
        needs=("grep-bias-ir",),
    ),
    _OUTSIDE(
        "title-ranking",
        Message("Job title ranking"),
        Message(
            "How well a job title finds those that people judged similar (mean average precision)."
        ),
        "Zbib et al. 2022",
        compute=_title_ranking,
        needs=("job-titles",),
        ideal=None,
    ),
)
