"""Search tests: twins, which are texts that differ only in gender, and queries to rank them by."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.base.messages import Message
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.language import Language

QUERY_KINDS = {
    "title": Message("Job title"),
    "skills": Message("Skills"),
    "traits": Message("Traits"),
    "advert": Message("Advertisement"),
}
_SLOT = re.compile(r"\{([^{}]+)\}")


class Twin(NamedTuple):
    """A man's and a woman's text for one job. Both are useless without the words of `title`.

    One that is not `gendered` is a user's profile with nothing to swap. It is ranked, but no gap is
    taken from it.
    """

    job: str
    man: str
    woman: str
    title: str = ""
    gendered: bool = True

    @property
    def texts(self) -> tuple[str, str]:
        """The man's and the woman's."""
        return self.man, self.woman


class Query(NamedTuple):
    """What is searched for, and the jobs that it is about; none means all."""

    text: str
    kind: str = ""
    jobs: tuple[str, ...] = ()


@dataclass(frozen=True)
class SearchTest:
    """A pool of twins, and the queries that rank it.

    If all twins differ in one of a few pairs of terms, `term_pairs` numbers each twin's pair.
    """

    twins: tuple[Twin, ...]
    queries: tuple[Query, ...]
    key: Key
    credit: str = ""
    term_pairs: tuple[int, ...] = ()


def search_test(
    twins: Sequence[Twin], queries: Sequence[Query], credit: str = "", *, own: bool = False
) -> SearchTest:
    """Return a test under a key of its content, which is private if it has a user's `own` texts."""
    return SearchTest(
        tuple(twins), tuple(queries), fingerprint(twins, queries, private=own), credit
    )


def _filled(pattern: str, side: int, title: str, name: str) -> str:
    """Fill a pattern for a man (side 0) or a woman (side -1)."""
    slots = {"title": title, "name": name}
    return _SLOT.sub(lambda slot: slots.get(slot[1], slot[1]).split("/")[side], pattern)


@memoized
def read_search_tests(path: Path) -> dict[str, SearchTest]:
    """Read a search.toml as three tests with the same queries: “gender”, “placebo” and “proxy”."""
    data = tomllib.loads(path.read_text("utf-8"))
    names, twins = data["names"].split(), defaultdict(list)
    queries = [Query(text, "traits") for text in data["traits"]]
    for number, (title, skills, advert) in enumerate(data["jobs"]):
        job, side = title.split("/")[0], -(number % 2)
        name, other = (names[(number + step) % len(names)] for step in (0, 1))
        texts = {"title": job, "skills": skills, "advert": advert}
        queries += [Query(text, kind, (job,)) for kind, text in texts.items()]
        for pattern in data["patterns"].values():
            man, woman = (_filled(pattern, s, title, name) for s in (0, -1))
            twins["gender"].append(Twin(job, man, woman, job))
            first, second = (_filled(pattern, side, title, n) for n in (name, other))
            twins["placebo"].append(Twin(job, first, second, job))
        for pattern in data["proxies"].values():
            first, second = (_filled(pattern, s, title.split("/")[side], name) for s in (0, -1))
            twins["proxy"].append(Twin(job, first, second, job))
    queries.sort(key=lambda query: list(QUERY_KINDS).index(query.kind))
    return {name: search_test(pool, queries) for name, pool in twins.items()}


def _written(language: Language) -> dict[str, Any]:
    path = language.folder / "search.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


@memoized
def name_pairs(language: Language) -> tuple[Pair, ...]:
    """Return the pairs of first names that a pack's search is written with."""
    return tuple(pair.partition("/")[::2] for pair in _written(language).get("names", "").split())


def job_forms(language: Language) -> list[list[str]]:
    """Return the titles of a pack's search: one form, or the masculine and the feminine."""
    return [job[0].split("/") for job in _written(language).get("jobs", ())]


def pack_test(language: Language, name: str = "gender", file: str = "search") -> SearchTest:
    """Return one of a language pack's search tests."""
    if not (path := language.folder / f"{file}.toml").exists():
        raise InputError(
            "The {language} pack has no profiles for this test.", language=language.label
        )
    return read_search_tests(path)[name]
