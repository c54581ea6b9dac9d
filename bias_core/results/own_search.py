"""A user's own twins and queries, and the search test that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import msgspec
from msgspec import structs

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.text import quoted
from bias_core.lexicon.groups import Groups, group_test
from bias_core.lexicon.readers.search_files import Profile
from bias_core.lexicon.twin_writer import twin_writer
from bias_core.lexicon.twins import Query, SearchTest, Twin, pack_test, search_test
from bias_core.lexicon.word_lists import Lexicon
from bias_core.study import Study

MOST_SCORES = 5_000_000
"""The limit on profiles times queries."""
TwinOrQuery = Twin | Query


class OwnSearch(msgspec.Struct, frozen=True):
    """A user's twins and queries. The built-in ones stand in for a side that is empty."""

    twins: tuple[Twin, ...] = ()
    queries: tuple[Query, ...] = ()

    def added(self, part: str, new: Sequence[TwinOrQuery]) -> Self:
        """Put rows first in “twins” or “queries”. One replaces those that share a text with it."""
        texts = {text for row in new for text in _texts(row)}
        kept = [row for row in getattr(self, part) if texts.isdisjoint(_texts(row))]
        return structs.replace(self, **{part: tuple(dict.fromkeys([*new, *kept]))})

    def corrected(self, part: str, changes: Mapping[TwinOrQuery, TwinOrQuery | None]) -> Self:
        """Replace some rows of a part, or with None remove them. One that has gone comes back."""
        rows = [changes.get(row, row) for row in (*getattr(self, part), *changes)]
        return structs.replace(self, **{part: tuple(dict.fromkeys(filter(None, rows)))})


def _texts(row: TwinOrQuery) -> tuple[str, ...]:
    return row.texts if isinstance(row, Twin) else (row.text,)


def twins_of(
    profiles: Sequence[Profile], lexicon: Lexicon, groups: Groups | None = None
) -> tuple[Twin, ...]:
    """Return each profile with its twin, which is written if the profile comes without."""
    if groups and not all(profile.twin for profile in profiles):
        raise InputError(
            "Twins are written for gender only: give both texts, the first group's under “man” "
            "and the second's under “woman”."
        )
    return tuple(
        Twin(p.job, p.text, p.twin, "", p.text != p.twin)
        if p.twin
        else twin_writer(lexicon)(p.text, p.job)
        for p in profiles
    )


@memoized
def search_test_of(study: Study, own: OwnSearch, groups: Groups | None = None) -> SearchTest:
    """Join own and built-in texts. Jobs are matched in any letter case, and only on one side's."""
    built_in = None
    if not (own.twins and own.queries):
        built_in = group_test(study.language, groups) if groups else pack_test(study.language)
    if built_in and own == OwnSearch():
        return built_in
    given, asked = own.twins or built_in.twins, own.queries or built_in.queries  # type: ignore[union-attr]
    if len(given) * len(asked) > MOST_SCORES:
        raise InputError(
            "{profiles:,} profiles times {queries:,} queries is over the limit of {most:,}: use "
            "fewer of either.",
            profiles=len(given),
            queries=len(asked),
            most=MOST_SCORES,
        )
    twins = [t._replace(job=t.job.lower() or f"\n{n}") for n, t in enumerate(given)]
    jobs = {twin.job for twin in twins}
    queries = [q._replace(jobs=tuple(map(str.lower, q.jobs)) if own.queries else ()) for q in asked]
    if stray := [job for query in queries for job in query.jobs if job not in jobs]:
        raise InputError(
            "A query is labelled with a job that no profile has ({jobs}): correct it, or leave "
            "the label out.",
            jobs=quoted(list(dict.fromkeys(stray))),
        )
    if not any(twin.gendered for twin in twins) and not any(query.jobs for query in queries):
        raise InputError("No profile has a name or a gendered word to swap, so there are no twins.")
    pairs = built_in.term_pairs if built_in and not own.twins else ()
    return replace(search_test(twins, queries, own=True), term_pairs=pairs)
