"""The registry of metrics, and measuring an embedding with one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError, MissingDownload
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.estimate import widened
from bias_core.geometry.statistics import change_interval
from bias_core.metrics import (
    attributes,
    crosslingual,
    direct,
    grammar,
    indirect,
    neighbours,
    pairs,
    scores,
    search,
    seat,
    sembias,
    similarity,
    validity,
    weat,
)
from bias_core.metrics.metric import Measurement, Metric, with_runs
from bias_core.study import Study

_FAMILIES = (
    search,
    pairs,
    direct,
    weat,
    seat,
    indirect,
    sembias,
    grammar,
    similarity,
    neighbours,
    scores,
    crosslingual,
    validity,
    attributes,
)
METRICS: dict[str, Metric] = {
    metric.id: metric for family in _FAMILIES for metric in family.METRICS
}
# A stray word in a long list cannot flatter a score, but any of the few terms can.
_NEGLIGIBLE_SHARE = 0.01


def metrics_for(study: Study) -> list[Metric]:
    """Return the metrics that suit a study's language."""
    return [metric for metric in METRICS.values() if metric.suits(study)]


def find_metric(study: Study, name: str) -> Metric:
    """Return a registered metric that suits the study."""
    if name not in METRICS or not METRICS[name].suits(study):
        raise InputError(
            "There is no metric “{name}” for {language}.",
            name=name,
            language=study.language.label,
            command=Message("`bias-core metrics` lists them."),
        )
    return METRICS[name]


def or_reason(compute: Callable[[], Measurement]) -> Measurement:
    """Return a measurement, or one that says why it cannot be had."""
    try:
        return compute()
    except InputError as error:
        download = error.item if isinstance(error, MissingDownload) else None
        return Measurement(None, reason=error.message, download=download)


def is_fitted(embedding: Embedding, words: Iterable[str], terms: Iterable[str] = ()) -> bool:
    """Whether a score on `words`, read against `terms`, uses entries that the fit used."""
    if not len(embedding.fitted_rows):
        return False
    scored, read = (
        np.isin(
            embedding.vocabulary.select(part, strict=embedding.vocabulary.is_open).rows,
            embedding.fitted_rows,
            kind="table",
        )
        for part in (words, terms)
    )
    return bool(read.any() or scored.sum() > _NEGLIGIBLE_SHARE * len(scored))


def beside_original(
    metric: Metric, embedding: Embedding, before: Measurement, after: Measurement
) -> Measurement:
    """Give a debiased embedding's measurement its paired change, and its †."""
    change = None
    if before.resampled is not None and after.resampled is not None:
        change = change_interval(before.resampled, after.resampled, metric.ideal)
    fitted = not metric.independent and is_fitted(embedding, after.used, after.terms)
    return replace(after, change=change, fitted=fitted, resampled=None)


def across_runs(
    metric: Metric,
    found: Measurement,
    runs: Sequence[Measurement],
    originals: Sequence[Measurement],
) -> Measurement:
    """Let a measurement's intervals and p include its variation between training runs."""
    values = [run.value for run in runs if run.value is not None]
    if len(values) < 2 or found.value is None:
        return found
    found = replace(
        found, details={**found.details, "run_deviation": float(np.std(values, ddof=1))}
    )
    if found.change:
        changes = [
            metric.size(new.value) - metric.size(old.value)
            for old, new in zip(originals, runs, strict=True)
            if None not in (old.value, new.value)
        ]
        found = replace(found, change=widened(found.change, sum(found.change) / 2, changes))
    return found if metric.is_weat else with_runs(found, runs)


@memoized
def compute(study: Study, embedding: Embedding, name: str) -> Measurement:
    """Measure, or raise InputError. Failures are not remembered: a download may cure them."""
    found = METRICS[name].compute(study, embedding)
    if embedding.key != study.embedding.key:
        before = or_reason(lambda: compute(study, study.embedding, name))
        found = beside_original(METRICS[name], embedding, before, found)
    runs = list(zip(study.runs, embedding.runs(), strict=False))
    own = [measure(run, vectors, name) for run, vectors in runs]
    originals = [measure(run, run.embedding, name) for run, _ in runs]
    return across_runs(METRICS[name], found, own, originals)


def measure(study: Study, embedding: Embedding, name: str) -> Measurement:
    """Measure the study's original embedding, or a debiased one, with the metric `name`."""
    metric = find_metric(study, name)
    return or_reason(lambda: compute(study, embedding, metric.id))
