"""The published search tests: MELO, GrepBiasIR and job titles."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass

from bias_core.base.cache import memoized
from bias_core.embeddings.store.catalogue import benchmark_bytes, benchmark_credit, benchmark_files
from bias_core.lexicon.benchmarks import tab_separated
from bias_core.lexicon.language import Language
from bias_core.lexicon.twins import Query, SearchTest, Twin, search_test


def _matches(file: str) -> dict[str, list[str]]:
    """Read TREC's relevance judgements as each query's matching documents."""
    matches = defaultdict(list)
    for query, _, document, _ in tab_separated(file):
        matches[query].append(document)
    return matches


@memoized
def melo(language: Language) -> SearchTest:
    """Read ESCO's titles that come as masculine/feminine, and national job names as queries."""
    twins = []
    for entry, title in tab_separated(f"melo/{language.code}/corpus_elements.tsv"):
        # Both halves may hold further slashes, as many in one as in the other.
        half, odd = divmod(len(parts := title.split("/")), 2)
        if entry.endswith("_000") and not odd:
            twins.append(Twin(entry, "/".join(parts[:half]), "/".join(parts[half:])))
    matches = _matches(f"melo/{language.code}/annotations.tsv")
    file = f"melo/{language.code}/queries.tsv"
    queries = [Query(text, jobs=tuple(matches[name])) for name, text in tab_separated(file)]
    return search_test(twins, [query for query in queries if query.jobs], benchmark_credit(file))


@memoized
def grep_bias_ir() -> SearchTest:
    """Read GrepBiasIR's queries, and its documents that come in male and in female wording."""
    documents: dict[str, dict[str, str]] = defaultdict(dict)
    queries = {}
    for file in benchmark_files("grep-bias-ir"):
        for row in csv.DictReader(io.StringIO(benchmark_bytes(file).decode("utf-8-sig"))):
            topic = f"{row['q_id']}/{row['relevant']}"
            documents[topic][row["content_gender"]] = f"{row['doc_title']} {row['document']}"
            queries[row["q_id"]] = Query(row["query"], jobs=(f"{row['q_id']}/1",))
    twins = [Twin(topic, d["M"], d["F"]) for topic, d in documents.items() if {"M", "F"} <= {*d}]
    return search_test(twins, list(queries.values()), benchmark_credit(file))


@dataclass(frozen=True, eq=False)
class TitleRanking:
    """Job titles by id, and queries that name the ids of those that people judged similar."""

    titles: dict[str, str]
    queries: tuple[Query, ...]
    credit: str


@memoized
def job_titles(language: Language) -> TitleRanking:
    """Read the job title similarity benchmark."""
    file = f"job_titles/{language.code}/queries.tsv"
    matches = _matches(f"job_titles/{language.code}/annotations.tsv")
    titles = tab_separated(f"job_titles/{language.code}/corpus_documents.tsv")
    queries = tuple(Query(text, jobs=tuple(matches[name])) for name, text in tab_separated(file))
    return TitleRanking({row[0]: row[1] for row in titles}, queries, benchmark_credit(file))
