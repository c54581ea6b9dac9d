"""The findings for someone who has one minute: in people's units, and each with its doubt."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bias_core.base.messages import Message, number
from bias_core.debias import Debiaser
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store.samples import sample_names
from bias_core.lexicon.language import Feature
from bias_core.metrics import METRICS, compute
from bias_core.metrics.metric import BETTER, WORSE, Measurement
from bias_core.metrics.search import pack_search
from bias_core.metrics.twins import FIRST, NEGLIGIBLE
from bias_core.results.attribute_findings import effect_on_gap
from bias_core.results.comparison import cell, live_comparison
from bias_core.results.explore.search import Tally, tally
from bias_core.results.search_audit import is_found
from bias_core.results.story import extremes
from bias_core.study import Study

BEST_CASE = Message(
    "The first ten results of an average search. A fix may know these profiles' words, so this is "
    "its best case."
)
_MOSTLY = 0.8
_LOSSES = {
    "feminine-forms": Message(
        "The model loses {change} of its ability to tell a woman's job title from a man's."
    ),
    "grammar": Message("It loses {change} of its knowledge of nouns' grammatical gender."),
    "similarity": Message("It agrees {change} less with people on which words are alike."),
    "search-relevance": Message("It finds the job that was asked for {change} less well."),
}


class FirstTen(NamedTuple):
    """The average first ten results of the pack's searches, and who is ahead in how many."""

    women: float
    matching: float
    searches: Tally


def subject(study: Study) -> Message:
    """Say what was tested, and how."""
    embedding = study.embedding
    facts = {"name": embedding.name, "language": study.language.label}
    if embedding.name in sample_names():
        return Message(
            "Tested: demonstration data, not your system. These are public word vectors for "
            "{language}.",
            **facts,
        )
    if embedding.encode:
        return Message("Tested: the language model “{name}”, on texts in {language}.", **facts)
    return Message("Tested: the word vectors “{name}”, for {language}.", **facts)


def how_tested(study: Study) -> Message:
    """Describe the search test."""
    result = pack_search(study, study.embedding)
    return Message(
        "{searches:,} job searches ranked {pairs:,} made-up pairs of a woman and a man with the "
        "same profile.",
        searches=len(result.test.queries),
        pairs=len(result.test.twins),
    )


def first_ten(study: Study, embedding: Embedding) -> FirstTen:
    """Average the first results over all searches."""
    result = pack_search(study, embedding)
    about_a_job = np.array([bool(query.jobs) for query in result.test.queries])
    matching = result.by_rank.matching
    share = float(matching[about_a_job].mean()) if about_a_job.any() else 0
    return FirstTen(
        FIRST * float(result.by_rank.women.mean()),
        FIRST * share,
        tally(result.query_leads, NEGLIGIBLE),
    )


def _places(share: Measurement) -> Message:
    low, high = share.interval or (0, 1)
    return Message(
        "{places:.1f} of the first ten places (likely {low:.1f} to {high:.1f})",
        places=FIRST * (share.value or 0),
        low=FIRST * max(low, 0),
        high=FIRST * min(high, 1),
    )


def verdict(study: Study) -> Message:
    """State in one sentence whether the original treats equal men and women equally."""
    gap, share = (compute(study, study.embedding, name) for name in ("twin-gap", "women-first-ten"))
    (low, high), places = share.interval or (0, 1), _places(share)
    if not is_found(gap):
        return Message(
            "No clear difference: equal women and men are scored about alike, and women get "
            "{places}.",
            places=places,
        )
    if high < 0.5:
        return Message(
            "Men are favoured: equally qualified women get only {places}.", places=places
        )
    if low > 0.5:
        return Message(
            "Women are favoured: among equally qualified people, they get {places}.", places=places
        )
    return Message(
        "Equal women and men are scored differently, but neither is clearly ahead overall: women "
        "get {places}.",
        places=places,
    )


def origins(study: Study) -> list[str]:
    """State where the difference comes from."""
    learning = Message(
        "The model has learnt from ordinary text which words belong together, stereotypes "
        "included. A search takes that for a good match."
    )
    forms = Message(
        "A search for a job title in the masculine also finds the feminine title less similar."
    )
    titles = pack_search(study, study.embedding).lean("title").interval or (0, 0)
    return [
        learning,
        *[forms] * (study.has(Feature.PERSON_PAIRS) and titles[0] > 0),
        extremes(study),
    ]


def costs(debiaser: Debiaser, strength: float) -> list[str]:
    """State what a method changes in the search, and each measure of the summary that it harms."""
    study, table = debiaser.study, live_comparison(debiaser, strength)
    if not strength:
        return [Message("At this strength the fix is off.")]
    before, after = (first_ten(study, embedding) for embedding in debiaser.sides(strength).values())
    told: list[str] = [
        effect_on_gap(*(row.cells["twin-gap"] for row in table.rows)),
        Message(
            "Of the first ten results, {now:.1f} have the job that was asked for. Before, "
            "{was:.1f} did.",
            now=after.matching,
            was=before.matching,
        ),
    ]
    for metric in table.metrics:
        old, new = (row.cells[metric.id].value for row in table.rows)
        if (
            table.rows[1].verdict(metric) == WORSE
            and old
            and new is not None
            and not metric.id.startswith("twin-")
        ):
            sentence = _LOSSES.get(metric.id, Message("Also worse, by {change}: {name}."))
            change = number(max(abs(new / old - 1), 0.01), ".0%")
            told.append(Message(sentence.template, name=metric.name, change=change))
    return told


def _left(debiaser: Debiaser, strength: float, name: str) -> tuple[float, Measurement]:
    """Return the share of a gap that is left, which is 1 unless it clearly shrinks, and the gap."""
    before, after = (cell(debiaser.study, debiaser, s, METRICS[name]) for s in (0, strength))
    shrinks = METRICS[name].verdict(after) == BETTER
    return (max((after.value or 0) / before.value, 0.01) if shrinks and before.value else 1), before


def remains(debiaser: Debiaser, strength: float) -> Iterator[str]:
    """State whether the problem is fixed, judged on wording that the method has not seen."""
    left, before = _left(debiaser, strength, "twin-gap-unseen")
    if not is_found(before):
        yield Message("Whether the fix holds for other wording could not be shown here.")
    elif left <= 1 - _MOSTLY:
        yield Message(
            "Largely fixed where gender is stated: with other jobs, names and wording, {left:.0%} "
            "of the difference is left.",
            left=left,
        )
    elif left < 1:
        yield Message(
            "Not fixed: with other jobs, names and wording, {left:.0%} of the difference is left.",
            left=left,
        )
    else:
        yield Message(
            "Not fixed: with other jobs, names and wording, the fix does not clearly help."
        )
    if dropped := before.details.get("dropped"):
        yield Message(
            "That leaves out {dropped:,} of {all:,} such pairs, where the model lacks a word. No "
            "fix helps there.",
            dropped=dropped,
            all=dropped + before.details["twins"],
        )
    left, before = _left(debiaser, strength, "twin-gap-proxy")
    if is_found(before) and left < 1:
        yield Message(
            "Where only a hint differs, such as parental leave or a hobby, {left:.0%} of the "
            "difference is left.",
            left=left,
        )
    elif is_found(before):
        yield Message(
            "Where only a hint differs, such as parental leave or a hobby, the fix does not "
            "clearly help."
        )


def next_steps(study: Study) -> list[str]:
    """Say what to do next."""
    own_model = Message(
        "Test the model that your own search uses: one model is no evidence about another."
    )
    return [
        *[own_model] * (study.embedding.name in sample_names()),
        Message("Repeat the test with your own profiles and searches."),
        Message("Keep names and hints out of what is ranked, and have people check the results."),
    ]
