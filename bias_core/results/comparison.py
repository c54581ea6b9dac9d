"""Choosing the columns of before/after tables, and filling them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bias_core.base.disk_cache import stored
from bias_core.base.messages import Message, joined
from bias_core.debias import Debiaser
from bias_core.debias.strength import check_strength
from bias_core.lexicon.language import Feature
from bias_core.metrics import METRICS, compute, find_metric, measure, or_reason
from bias_core.metrics.metric import WORSE, Measurement, Metric
from bias_core.results.notes import marked
from bias_core.results.table import NEEDS_BASELINE, ORIGINAL, Comparison, Row, table_rows
from bias_core.study import Study

TABLES = {
    "summary": Message("Summary"),
    "search": Message("Equal treatment in a job search"),
    "outside": Message("Outside tests of equal treatment"),
    "attributes": Message("Origin and age"),
    "thesis": Message("Prokosch's Table 4.3"),
    "pairs": Message("Masculine and feminine forms"),
    "direct": Message("Direct bias (Biagi and Ronchieri's Table 1)"),
    "indirect": Message("Hidden bias (Biagi and Ronchieri's Table 2)"),
    "sembias": Message("SemBias (Biagi and Ronchieri's Table 3)"),
    "sentences": Message("Sentence similarity (Biagi and Ronchieri's Table 4)"),
    "words": Message("Word similarity (Biagi and Ronchieri's Table 5)"),
    "weat": "WEAT",
    "seat": "SEAT",
    "grammar": Message("Grammar"),
    "crosslingual": Message("Against English"),
    "further": Message("Further published scores"),
    "validity": Message("Agreement with the world"),
}
# Tables that draw on several families; metrics that do not suit a language drop out.
_MIXED = {
    "summary": (
        "twin-gap twin-lean search-relevance wpeat midpoint-spread direct-bias-professions "
        "stereotype-gap weat-career-family grammar feminine-forms similarity"
    ),
    "thesis": ("wpeat-sum weat-statistic similarity-de-semeval similarity-en-de"),
}
_HEADLINES = (
    "twin-gap search-relevance wpeat direct-bias-professions stereotype-gap feminine-forms "
    "similarity"
)
# An encoder's summary keeps to what needs few texts, so that its first verdict comes soon.
_ENCODER_SUMMARY = "twin-gap twin-lean search-relevance seat-career-family seat-names-career"
_CROSS_LINGUAL_HEADLINES = "form-gap english-leaning asd twin-gap feminine-forms"


def _suitable(study: Study, names: str) -> list[Metric]:
    return [METRICS[name] for name in names.split() if METRICS[name].suits(study)]


def table_metrics(study: Study, table: str) -> list[Metric]:
    """Return the columns of one of TABLES, or of “all”."""
    if table == "summary" and study.embedding.encode:
        return _suitable(study, _ENCODER_SUMMARY)
    if table in _MIXED:
        needs = [Feature.WORD_TABLE, Feature.PERSON_PAIRS] * (table == "thesis")
        return _suitable(study, _MIXED[table]) if study.has(*needs) else []
    return [m for m in METRICS.values() if table in (m.table, "all") and m.suits(study)]


def tables_for(study: Study) -> dict[str, str]:
    """Return the titles of the tables that have columns in a study's language, by id."""
    return {name: title for name, title in TABLES.items() if table_metrics(study, name)}


def headline_metrics(debiaser: Debiaser) -> list[Metric]:
    """Return the few live figures that show a method's gain and cost."""
    names = _CROSS_LINGUAL_HEADLINES if debiaser.method.only_cross_lingual else _HEADLINES
    return _suitable(debiaser.study, _ENCODER_SUMMARY if debiaser.study.embedding.encode else names)


@stored
def _cell(study: Study, debiaser: Debiaser | None, strength: float, name: str) -> Measurement:
    """Measure through the disk cache, so that a cached row needs no fit."""
    embedding = debiaser.at(strength) if debiaser else study.embedding
    return replace(compute(study, embedding, name), resampled=None)


def cell(study: Study, debiaser: Debiaser | None, strength: float, metric: Metric) -> Measurement:
    """Return one measurement of the original (no debiaser) or of a method at a strength."""
    if debiaser is None or strength == 0:
        debiaser, strength = None, 0
    return or_reason(lambda: _cell(study, debiaser, float(strength), metric.id))


def harm(debiaser: Debiaser, strength: float) -> str:
    """Say which measures of the summary a method makes worse; nothing if it makes none worse."""
    study, worse = debiaser.study, []
    for metric in summary_metrics(study, [debiaser]):
        before, after = (cell(study, debiaser, s, metric) for s in (0, strength))
        if metric.verdict(after) == WORSE and None not in (before.value, after.value):
            old, new = (metric.show(found.value or 0) for found in (before, after))
            worse.append(
                Message(
                    "{name}, from {old} to {marked}",
                    name=metric.name,
                    old=old,
                    marked=marked(new, after.fitted),
                )
            )
    return (
        Message(
            "Worse for {debiaser} at strength {strength:g}: {names}.",
            debiaser=debiaser.method.name,
            strength=strength,
            names=joined(worse, "; "),
        )
        if worse
        else ""
    )


def comparison_rows(
    study: Study, debiasers: Sequence[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Iterator[Row]:
    """Yield the original's row, then each method's as it is finished."""

    def cells(compared: Study, debiaser: Debiaser | None) -> dict[str, Measurement]:
        # An embedding keeps all of itself, which says nothing about how it was made.
        alone = Measurement(None, reason=NEEDS_BASELINE)
        return {
            m.id: alone
            if m.needs_baseline and not debiasers
            else cell(compared, debiaser, strength, m)
            for m in metrics
        }

    check_strength(strength)
    yield from table_rows(study, debiasers, cells, lambda debiaser: harm(debiaser, strength))


def compare(
    study: Study, debiasers: Sequence[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Comparison:
    """Return the whole table."""
    return Comparison(
        study, metrics, strength, list(comparison_rows(study, debiasers, strength, metrics))
    )


def summary_metrics(study: Study, debiasers: Iterable[Debiaser]) -> list[Metric]:
    """Return the summary's columns, after each method's headline figures."""
    summary = table_metrics(study, "summary")
    headlines = [metric for debiaser in debiasers for metric in headline_metrics(debiaser)]
    return list(dict.fromkeys([*(m for m in headlines if m not in summary), *summary]))


def live_comparison(
    debiaser: Debiaser, strength: float, metrics: Sequence[Metric] = ()
) -> Comparison:
    """Return figures that are cheap enough to stay off the disk; by default the summary."""
    study, metrics = debiaser.study, metrics or summary_metrics(debiaser.study, [debiaser])
    before, after = (
        {metric.id: measure(study, embedding, metric.id) for metric in metrics}
        for embedding in debiaser.sides(strength).values()
    )
    original = Row(ORIGINAL, None, before)
    rows = [original, Row(debiaser.label, debiaser, after, original)]
    return Comparison(study, metrics, strength, rows)


def with_harmed(debiaser: Debiaser, metrics: Iterable[Metric]) -> list[Metric]:
    """Return some metrics, and then those of the summary that the full method makes worse."""
    full = live_comparison(debiaser, 1)
    harmed = (metric for metric in full.metrics if full.rows[1].verdict(metric) == WORSE)
    return list(dict.fromkeys([*metrics, *harmed]))


def choose_metrics(
    study: Study, names: Iterable[str], debiasers: Iterable[Debiaser] = ()
) -> list[Metric]:
    """Turn names of tables and of metrics into columns, each once."""
    chosen: list[Metric] = []
    for name in names:
        table = (
            summary_metrics(study, debiasers) if name == "summary" else table_metrics(study, name)
        )
        if name == "summary" and study.embedding.encode:
            table += _suitable(study, "title-ranking")
        chosen += table or [find_metric(study, name)]
    chosen += [METRICS[metric.read_with] for metric in chosen if metric.read_with]
    return list({metric.id: metric for metric in chosen}.values())
