"""One search of the user's, as a recruiter would see its first results."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.debias import Debiaser
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.texts import is_searchable, prepare_texts
from bias_core.geometry.ranking import Ranked
from bias_core.geometry.statistics import NOISE
from bias_core.lexicon.twins import Query, SearchTest, pack_test, search_test
from bias_core.metrics.search import pack_search
from bias_core.metrics.twins import FIRST, NEGLIGIBLE, SearchResult, run_search
from bias_core.study import Study

PERSONS = {"man": Message("man"), "woman": Message("woman")}
OUTCOMES = ("women-ahead", "tie", "men-ahead")


class Hit(NamedTuple):
    """One result. Profiles that tie share the best of their places."""

    place: int
    tied: bool
    side: str
    text: str


class Tally(NamedTuple):
    """How often the men are ahead, how often the women, and how often neither."""

    men: int
    women: int
    ties: int


@dataclass(frozen=True)
class Results:
    """A search's first results, and how all twins fare in it.

    Attributes:
        women: How many of the first ten are women. A tie across the tenth place counts in shares.
        cut: How many further profiles tie with the last one listed.
    """

    hits: list[Hit]
    women: float
    cut: int
    twins: Tally
    missing: tuple[str, ...]


def tally(leads: np.ndarray, level_within: float) -> Tally:
    """Count the men's leads by their sign."""
    men, women = int((leads > level_within).sum()), int((leads < -level_within).sum())
    return Tally(men, women, len(leads) - men - women)


@dataclass(frozen=True)
class AllQueries:
    """The men's lead in each of the pack's queries. `reach` is the largest at 0 or 1."""

    queries: tuple[Query, ...]
    leads: list[float]
    outcomes: list[str]
    tally: Tally
    reach: float


@memoized
def all_queries(debiaser: Debiaser, strength: float) -> AllQueries:
    """Run the pack's search at one strength."""
    now, *ends = (pack_search(debiaser.study, debiaser.at(s)) for s in (strength, 0, 1))
    leads, reach = now.query_leads.tolist(), max(abs(end.query_leads).max() for end in ends)
    outcomes = [OUTCOMES[1 + (lead > NEGLIGIBLE) - (lead < -NEGLIGIBLE)] for lead in leads]
    counts = tally(now.query_leads, NEGLIGIBLE)
    return AllQueries(now.test.queries, leads, outcomes, counts, float(reach))


def example_query(study: Study) -> str:
    """Return the pack's first query, whatever its result."""
    return pack_test(study.language).queries[0].text


@memoized
def _own_test(study: Study, query: str) -> SearchTest:
    return search_test(list(pack_test(study.language).twins), [Query(query)], own=True)


@memoized
def first_results(study: Study, embedding: Embedding, query: str) -> Results:
    """Rank the pack's profiles by a typed query."""
    missing = prepare_texts(study.vocabulary, [], [query], public=False).missing
    if not is_searchable(query, study.vocabulary):
        lacking = (
            Message("The embedding lacks {words}", words=quoted(missing))
            if missing
            else Message("The search has no words")
        )
        raise InputError("{lacking}: type other words.", lacking=lacking)
    return results_of(run_search(study, embedding, _own_test(study, query)), query, missing)


def results_of(result: SearchResult, query: str, missing: tuple[str, ...] = ()) -> Results:
    """Return the first results of one of a search's queries."""
    asked = [one.text for one in result.test.queries].index(query)
    order, start, stop = (part[0] for part in vars(Ranked.by(result.scores[[asked]])).values())
    # Within a tie, twins stand together, so that the list's end favours neither side.
    listed = np.lexsort([order, start])[:FIRST]
    hits = []
    for position in listed.tolist():
        twin, side = divmod(int(order[position]), 2)
        tied = bool(stop[position] - start[position] > 1)
        hits.append(
            Hit(
                int(start[position]) + 1,
                tied,
                list(PERSONS)[side],
                result.test.twins[twin].texts[side],
            )
        )
    women, cut = float(result.by_rank.women[asked]) * len(hits), int(stop[listed[-1]]) - len(hits)
    return Results(hits, women, cut, tally(result.leads[asked], NOISE), missing)
