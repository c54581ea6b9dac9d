"""The registry of metrics, and measuring an embedding with one."""

from collections.abc import Callable

from bias_core.cache import memoized
from bias_core.embedding import Embedding
from bias_core.errors import InputError, MissingDownload
from bias_core.metrics import (
    crosslingual,
    direct,
    grammar,
    indirect,
    neighbours,
    pairs,
    scores,
    sembias,
    similarity,
    validity,
    weat,
)
from bias_core.metrics.metric import Measurement, Metric
from bias_core.study import Study

_FAMILIES = (
    pairs,
    direct,
    weat,
    indirect,
    sembias,
    grammar,
    similarity,
    neighbours,
    scores,
    crosslingual,
    validity,
)
METRICS: dict[str, Metric] = {
    metric.id: metric for family in _FAMILIES for metric in family.METRICS
}
# About 60 MB, which holds every stop of the slider for some twenty visitors.
_REMEMBERED_WORDS = 7_500_000


def metrics_for(study: Study) -> list[Metric]:
    """Return the metrics that suit a study's language."""
    return [metric for metric in METRICS.values() if metric.suits(study)]


def find_metric(study: Study, name: str) -> Metric:
    """Return a registered metric that suits the study."""
    if name not in METRICS or not METRICS[name].suits(study):
        raise InputError(
            f"There is no metric “{name}” for {study.lexicon.language_name}: "
            "`bias-core metrics` lists them."
        )
    return METRICS[name]


def or_reason(compute: Callable[[], Measurement]) -> Measurement:
    """Return a measurement, or one that says why it cannot be had."""
    try:
        return compute()
    except InputError as error:
        download = error.item if isinstance(error, MissingDownload) else None
        return Measurement(None, reason=str(error), download=download)


@memoized(_REMEMBERED_WORDS, lambda found: len(found.used) + len(found.missing) + 200)
def compute(study: Study, embedding: Embedding, name: str) -> Measurement:
    """Measure, or raise InputError. Failures are not remembered: a download may cure them."""
    return METRICS[name].compute(study, embedding)


def measure(study: Study, embedding: Embedding, name: str) -> Measurement:
    """Measure the study's original embedding, or a debiased one, with the metric `name`."""
    metric = find_metric(study, name)
    return or_reason(lambda: compute(study, embedding, metric.id))
