"""How each kind of result was computed, and the call that computes it again."""

from collections.abc import Sequence
from functools import singledispatch
from itertools import zip_longest
from typing import Any, NamedTuple

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.text import quoted
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.statistics import PERMUTATIONS
from bias_core.lexicon.groups import OWN, Groups
from bias_core.lexicon.readers.stimuli import Stimuli
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics import weat
from bias_core.metrics.metric import Metric
from bias_core.metrics.pairs import PairResult
from bias_core.metrics.weat_result import WeatResult
from bias_core.results.explore.placement import PlacedWords
from bias_core.results.notes import FITTED_NOTE, dropped_note, missing_note
from bias_core.results.paper.setting import STUDY, Code, call, debiasing, describe_method
from bias_core.results.research.analysis import COMMON_WORDS
from bias_core.results.research.form_effects import FROM_NEUTRAL, neutral_persons, terms_for
from bias_core.results.research.generic_masculine import GenericMasculine
from bias_core.results.research.items import Items
from bias_core.results.research.trend import Trend
from bias_core.results.search_audit import SearchAudit
from bias_core.results.table import ORIGINAL, Comparison
from bias_core.study import Study


class Procedure(NamedTuple):
    """Sentences for a methods section, a call of the API, and any further studies that it used."""

    sentences: list[str]
    call: Code
    others: Sequence[Study] = ()


@singledispatch
def procedure(result: Any, study: Study) -> Procedure:
    """Describe a result."""
    raise InputError("There is no methods paragraph for this. For a single measure, use compare.")


def _coverage(found: int, missing: Sequence[str]) -> str:
    count = Message(
        "The embedding had {found:,} of {all:,} words.", found=found, all=found + len(missing)
    )
    return joined([count, missing_note(missing)])


def _association(study: Study, terms: Sequence[Pair] = ()) -> str:
    return Message(
        "A word's association is its mean cosine with the first terms of {terms}, less that with "
        "the second ({citation}).",
        terms=", ".join(
            map("/".join, study.vocabulary.select_pairs(terms or study.attribute.terms).pairs)
        ),
        citation=weat.CITATION,
    )


def _grammar(study: Study) -> str:
    sentence = Message(
        "Grammar-free readings leave out the directions between the means of the noun genders, "
        "after Zhou et al. 2019 and Prokosch 2023. Those genders: {credit}.",
        credit=study.language.lexicon_credit,
    )
    return sentence if study.genders else ""


def _measured(table: Comparison, metric: Metric) -> str:
    cell = table.rows[0].cells[metric.id]
    sources = joined(dict.fromkeys(f"{metric.citation}; {cell.credit}".split("; ")), "; ")
    return joined(
        [
            Message(
                "{metric} ({sources}): {summary}",
                metric=metric.name,
                sources=sources,
                summary=metric.summary,
            ),
            _coverage(len(cell.used), cell.missing) if cell.used else "",
            dropped_note(cell),
        ]
    )


def _table(table: Comparison) -> tuple[list[str], list[str], dict[str, Any]]:
    """Return a table's sentences, its methods and their settings."""
    debiasers = [row.debiaser for row in table.rows if row.debiaser]
    computed = [
        m for m in table.metrics if any(r.cells[m.id].value is not None for r in table.rows)
    ]
    sentences = [
        describe_method(d.method.id, table.strength, d.changed_settings) for d in debiasers
    ]
    sentences += [_measured(table, metric) for metric in computed]
    sentences.append(
        Message(
            "Intervals are at 95%, and not corrected for the number of measures. Those of a change "
            "come from a paired bootstrap."
        )
    )
    if any(cell.fitted for row in table.rows for cell in row.cells.values()):
        sentences.append(FITTED_NOTE)
    settings = {name: value for d in debiasers for name, value in d.changed_settings.items()}
    return sentences, [d.method.id for d in debiasers], settings


@procedure.register
def _(result: Comparison, study: Study) -> Procedure:
    sentences, methods, settings = _table(result)
    metrics = [metric.id for metric in result.metrics]
    return Procedure(
        sentences, call("compare", STUDY, methods or "none", result.strength, metrics, **settings)
    )


def _attribute(groups: Groups | None) -> object:
    if groups is None or groups.id != OWN:
        return groups and groups.id
    pairs = [pair for both in zip_longest(groups.men, groups.women) for pair in both if pair]
    return list(zip(*pairs, strict=True))


@procedure.register
def _(result: SearchAudit, study: Study) -> Procedure:
    if result.own is None:
        raise InputError("Another system gave these scores, so there is no embedding to describe.")
    (sentences, methods, settings), test = _table(result.table), result.results[ORIGINAL].test
    search = Message(
        "For each of {queries:,} queries, {twins:,} pairs of profiles that differ only in one "
        "attribute ({attribute}) "
        "were ranked by cosine.",
        queries=len(test.queries),
        twins=len(test.twins),
        attribute=result.groups.label if result.groups else Message("Gender"),
    )
    files = {name: f"{name}.csv" for name in ("twins", "queries") if getattr(result.own, name)}
    code = call(
        "search",
        STUDY,
        methods,
        result.table.strength,
        attribute=_attribute(result.groups),
        **files,
        **settings,
    )
    return Procedure([search, *sentences, *result.notices], code)


@procedure.register
def _(result: WeatResult, study: Study) -> Procedure:
    lists = (
        f"{name}: {', '.join(found.entries)}"
        for name, found in zip("XYAB", result.lists, strict=True)
    )
    splits = (
        Message("all splits")
        if result.exact
        else Message("{count:,} random splits", count=PERMUTATIONS)
    )
    sentences = [
        describe_method(*result.made_by) if result.made_by else "",
        Message(
            "We ran a WEAT ({citation}) with {lists}. The effect size uses the sample standard "
            "deviation. Its 95% interval and the one-sided p come from a permutation test over "
            "{splits} of the targets.",
            citation=weat.CITATION,
            lists="; ".join(lists),
            splits=splits,
        ),
        _grammar(study) if result.controlled else "",
        _coverage(len(result.words), result.missing),
    ]
    sides = (found.words + found.missing for found in result.lists)
    embedding, control = debiasing(result.made_by), result.controlled or None
    return Procedure(
        sentences, call("weat", STUDY, *sides, embedding=embedding, control_grammar=control)
    )


@procedure.register
def _(result: PairResult, study: Study) -> Procedure:
    sentences = [
        describe_method(*result.made_by) if result.made_by else "",
        _association(study),
        Message(
            "WPEAT (Zhou et al. 2019; Prokosch 2023) compares the two forms' distances from zero, "
            "here over {count:,} pairs. Its 95% interval resamples the pairs and the terms.",
            count=len(result.pairs),
        ),
        missing_note(result.pairs.missing),
    ]
    return Procedure(
        sentences, call("pair_test", STUDY, result.pairs.pairs, embedding=debiasing(result.made_by))
    )


@procedure.register
def _(result: PlacedWords, study: Study) -> Procedure:
    missing = [item.word for item in result if not item.known]
    sentences = [
        _association(study),
        _grammar(study),
        _coverage(len(result) - len(missing), missing),
    ]
    return Procedure(sentences, call("words", STUDY, [item.word for item in result]))


def _sheet(stimuli: Stimuli | None) -> object:
    """Return a sheet's file, or else its content."""
    if stimuli is None or stimuli.name:
        return stimuli and stimuli.name
    items = list(map("/".join, stimuli.items))
    rows = zip(items, *stimuli.columns.values(), strict=True)
    return [["word", *stimuli.columns], *rows] if stimuli.columns else items


_SCALE = Message(
    "Scores were standardised among up to {count:,} frequent words that all embeddings had.",
    count=COMMON_WORDS,
)


@procedure.register
def _(result: Items, study: Study) -> Procedure:
    others, tables = result.studies[1:], result.tables
    related = Message(
        "Numeric columns were correlated with the scores (Pearson), plainly and partially. "
        "Intervals use Fisher's z and Bonferroni's correction."
    )
    grouped = Message(
        "Each group was compared with all others by Welch's test, with Bonferroni's correction."
    )
    sentences = [
        _association(study),
        _grammar(study),
        Message(
            "Of {all:,} rows, {count:,} distinct items were scored.",
            all=len(result.stimuli.items),
            count=len(result.scores),
        ),
        related if tables["correlations"] else "",
        grouped if tables["groups"] else "",
        *([_SCALE, Message("The embeddings were compared by a paired t-test.")] if others else []),
        *result.notes,
    ]
    return Procedure(
        sentences,
        call("items", STUDY, _sheet(result.stimuli), second=next(iter(others), None)),
        others,
    )


@procedure.register
def _(result: GenericMasculine, study: Study) -> Procedure:
    others = result.studies[1:]
    model = Message(
        "A linear mixed model (statsmodels; Seabold and Perktold 2010) was fitted by REML, with "
        "{fixed} as fixed effects and a random intercept for each noun. Each form was compared "
        "with the masculine and with neutral person nouns, by t-tests with Bonferroni's "
        "correction. This was done in {count} analyses, which combine these options, the main one "
        "first: {options}. Nouns are ambiguous if their masculine is singular and plural at "
        "once; those were left out, or taken in the dative plural, where that is named.",
        options=result.options(),
        fixed=Message("the forms")
        if study.vocabulary.is_open
        else Message("form and log frequency rank"),
        count=len({effect.choice for effect in result.effects}),
    )
    main = (row for row in result.tables["effects"] if row["against"] == FROM_NEUTRAL)
    counts = joined((joined([row["form"], str(row["count"])]) for row in main), ", ")
    sentences = [
        *(
            _association(study, terms_for(study, plural))
            for plural in dict.fromkeys([result.plural, False])
        ),
        _grammar(study),
        _SCALE,
        model,
        Message(
            "The forms were {number}, and the main analysis had these numbers of nouns: {counts}. "
            "The neutral person nouns were {words}.",
            number=Message("plural") if result.plural else Message("singular"),
            counts=counts,
            words=quoted(neutral_persons(study, result.plural).entries, None),
        ),
    ]
    singular = None if result.plural else True
    code = call(
        "generic_masculine",
        STUDY,
        nouns=_sheet(result.stimuli),
        others=others or None,
        singular=singular,
    )
    return Procedure(sentences, code, others)


@procedure.register
def _(result: Trend, study: Study) -> Procedure:
    asked, parts = result.asked, quoted(list(study.embedding.parts()), None)
    split = Message("Each of the parts {parts} was trained apart.", parts=parts)
    if isinstance(asked, WeatLists):
        test = Message(
            "A WEAT ({citation}) was run in each that had enough of its words.",
            citation=weat.CITATION,
        )
        sides = [asked.x, asked.y, asked.a, asked.b]
        return Procedure([split, test, *result.notes], call("trend", STUDY, test=sides))
    return Procedure(
        [split, _association(study), _SCALE, *result.notes], call("trend", STUDY, asked)
    )
