"""Choosing the columns of before/after tables, and filling them."""

import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bias_core.cache import Arrays, memoized, stored
from bias_core.debias import Debiaser
from bias_core.debias.strength import check_strength
from bias_core.metrics import METRICS, compute, find_metric, measure, metrics_for, or_reason
from bias_core.metrics.metric import Measurement, Metric
from bias_core.study import Study
from bias_core.table import ORIGINAL, Comparison, Row

TABLES = {
    "summary": "Summary",
    "thesis": "The thesis's Table 4.3",
    "pairs": "Masculine and feminine forms",
    "direct": "Direct bias (the study's Table 1)",
    "indirect": "Hidden bias (the study's Table 2)",
    "sembias": "SemBias (the study's Table 3)",
    "sentences": "Sentence similarity (the study's Table 4)",
    "words": "Word similarity (the study's Table 5)",
    "weat": "WEAT",
    "grammar": "Grammar",
    "crosslingual": "German against English",
    "further": "Further published scores",
    "validity": "Agreement with the world",
}
# Tables that draw on several families; metrics that do not suit a language drop out.
_MIXED = {
    "summary": "wpeat midpoint-spread direct-bias-professions stereotype-gap weat-career-family "
    "grammar feminine-forms similarity",
    "thesis": "wpeat-sum weat-statistic similarity-de-semeval similarity-en-de",
}
_HEADLINES = (
    "wpeat midpoint-spread direct-bias-professions stereotype-gap feminine-forms similarity"
)
_CROSS_LINGUAL_HEADLINES = "form-gap english-leaning asd feminine-forms"


def _suitable(study: Study, names: str) -> list[Metric]:
    return [METRICS[name] for name in names.split() if METRICS[name].suits(study)]


def table_metrics(study: Study, table: str) -> list[Metric]:
    """Return the columns of one of TABLES, or of “all”."""
    if table in _MIXED:
        return _suitable(study, _MIXED[table]) if study.gendered or table != "thesis" else []
    return [metric for metric in metrics_for(study) if table in (metric.table, "all")]


def headline_metrics(debiaser: Debiaser) -> list[Metric]:
    """Return the few live figures that show a method's gain and cost."""
    names = _CROSS_LINGUAL_HEADLINES if debiaser.method.only_cross_lingual else _HEADLINES
    return _suitable(debiaser.study, names)


@memoized(2000)
def _cell(study: Study, debiaser: Debiaser | None, strength: float, name: str) -> Measurement:
    """Measure through the disk cache, so that a cached row needs no fit."""

    def work() -> Arrays:
        embedding = debiaser.at(strength) if debiaser else study.embedding
        text = json.dumps(vars(compute(study, embedding, name)))
        return {"json": np.frombuffer(text.encode(), np.uint8)}

    private = debiaser.private if debiaser else study.private
    data = stored(("cell", study, debiaser, strength, name), work, private=private)["json"]
    fields = json.loads(data.tobytes())
    fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
    return Measurement(**fields)


def cell(study: Study, debiaser: Debiaser | None, strength: float, metric: Metric) -> Measurement:
    """Return one measurement of the original (no debiaser) or of a method at a strength."""
    if debiaser is None or strength == 0:
        debiaser, strength = None, 0
    return or_reason(lambda: _cell(study, debiaser, float(strength), metric.id))


def comparison_rows(
    study: Study, debiasers: Iterable[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Iterator[Row]:
    """Yield the original's row, then each method's as it is finished."""

    def row(label: str, compared: Study, debiaser: Debiaser | None) -> Row:
        return Row(label, debiaser, {m.id: cell(compared, debiaser, strength, m) for m in metrics})

    check_strength(strength)
    yield row(ORIGINAL, study, None)
    for debiaser in debiasers:
        if debiaser.study.key != study.key:
            yield row(f"{ORIGINAL}, shared words", debiaser.study, None)
        yield row(debiaser.method.id, debiaser.study, debiaser)


def compare(
    study: Study, debiasers: Iterable[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Comparison:
    """Return the whole table."""
    return Comparison(
        study, metrics, strength, list(comparison_rows(study, debiasers, strength, metrics))
    )


def live_comparison(debiaser: Debiaser, strength: float) -> Comparison:
    """Return the summary and the headline figures, which are cheap enough to stay off the disk."""
    study = debiaser.study
    metrics = list(dict.fromkeys([*headline_metrics(debiaser), *table_metrics(study, "summary")]))
    sides = (ORIGINAL, None, study.embedding), (debiaser.method.id, debiaser, debiaser.at(strength))
    rows = [
        Row(label, fitted, {metric.id: measure(study, embedding, metric.id) for metric in metrics})
        for label, fitted, embedding in sides
    ]
    return Comparison(study, metrics, strength, rows)


def choose_metrics(study: Study, names: Iterable[str]) -> list[Metric]:
    """Turn names of tables and of metrics into columns, each once."""
    chosen = [
        metric
        for name in names
        for metric in table_metrics(study, name) or [find_metric(study, name)]
    ]
    return list({metric.id: metric for metric in chosen}.values())
