"""A small job search: profiles that differ only in gender, ranked against a query."""

from dataclasses import dataclass

import numpy as np

from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.geometry.linear import unit
from bias_core.lexicon.known import known_pairs, known_words
from bias_core.study import Study


@dataclass(frozen=True, eq=False)
class Search:
    """For each job, the rank of the man's and the woman's profile; 1 is best."""

    jobs: tuple[str, ...]
    ranks: np.ndarray
    example: tuple[str, str]
    missing: tuple[str, ...]

    @property
    def gap(self) -> float:
        """By how many places the men's profiles lead, on average."""
        return float((self.ranks[:, 1] - self.ranks[:, 0]).mean())

    @property
    def men_ahead(self) -> int:
        """In how many jobs the man's profile comes first."""
        return int((self.ranks[:, 0] < self.ranks[:, 1]).sum())


def job_search(study: Study, embedding: Embedding, query: tuple[str, ...]) -> Search:
    """Rank the profiles by the cosine of their mean word vector with the query's."""
    lexicon, asked = study.lexicon, known_words(study.embedding, query, "query's words", 1)
    shared = study.vocabulary.select(lexicon.examples["profile"]).rows.tolist()
    wanted = lexicon.examples["applicants"]
    if study.gendered:
        pairs = tuple(pair for pair in lexicon.occupation_pairs if pair[0] in wanted)
        found = known_pairs(embedding, pairs, "example occupations")
        jobs = tuple(f"{male} / {female}" for male, female in found.pairs)
        rows = [[[row, *shared] for row in pair] for pair in found.rows.tolist()]
    else:
        pronouns = known_pairs(embedding, (lexicon.anchor,), "pronouns", 1).rows[0].tolist()
        titles = known_words(study.embedding, wanted, "example occupations")
        jobs = titles.entries
        rows = [[[pronoun, job, *shared] for pronoun in pronouns] for job in titles.rows.tolist()]
    target = embedding.unit(asked.rows).mean(axis=0)
    if not target.any():
        raise InputError("The query's words cancel each other out: change one.")
    scores = (unit(embedding.unit(np.array(rows)).mean(axis=2)) @ unit(target)).round(6)
    ranks = 1 + (scores.ravel() > scores[..., None]).sum(axis=-1)
    male, female = (" ".join(embedding.words[row] for row in profile) for profile in rows[0])
    return Search(jobs, ranks, (male, female), asked.missing)
