"""The charts of whole results, which pages and the report share."""

from collections.abc import Sequence

from bias_core.base.messages import Message, tr
from bias_core.debias.method import GROUPS
from bias_core.metrics.indirect import Neighbourhoods
from bias_core.metrics.metric import Metric
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import Figure, gender_title
from bias_core.present.charts.scatter import Point, cloud_chart, scatter_chart
from bias_core.results.explore.anchors import Anchor
from bias_core.results.explore.maps import MappedWord
from bias_core.results.explore.scales import Scale
from bias_core.results.notes import marked
from bias_core.results.tradeoff import Curve


def scale_chart(scale: Scale) -> Figure:
    """Draw words on a gender scale, in a frame that stands still at every strength."""
    title = gender_title(scale.title)
    return dot_chart(scale.dots, title, scale.about, frame=scale.frame, anchors=scale.anchors)


def tradeoff_chart(curves: Sequence[Curve], bias: Metric, quality: Metric) -> Figure:
    """Draw bias removed against quality lost, each method as a curve over strength."""
    points = [
        Point(
            name := marked(method.name, fitted),
            removed,
            lost,
            GROUPS[method.group],
            name if strength == stops[-1][0] else "",
            tr("strength {strength:g}", strength=strength),
            method.id,
        )
        for method, fitted, stops, _ in curves
        for strength, removed, lost in stops
    ]
    return scatter_chart(
        points,
        tr("{metric}: per cent removed →", metric=bias.name),
        tr("{metric}: per cent lost →", metric=quality.name),
        tr("Bias removed against quality lost, one curve for each method. Best is bottom right."),
        width=640,
        height=540,
        frame=[Point("", 108, 0)],
    )


def map_chart(words: Sequence[MappedWord], side: str, kind: str) -> Figure:
    """Draw the most biased words on a UMAP or PCA map, whose coordinates mean nothing."""
    about = tr("{side} debiasing: a {kind} map of the most biased words.", side=side, kind=kind)
    legend = tr("{side} ({kind})", side=side, kind=kind)
    return cloud_chart([Point(*word) for word in words], "", "", about, legend=legend, height=400)


def neighbours_chart(found: Neighbourhoods, anchors: tuple[Anchor, ...], side: str) -> Figure:
    """Draw each profession's share of male neighbours against its original bias."""
    points = map(Point, found.words, found.bias.tolist(), found.male_share.tolist())
    return scatter_chart(
        sorted(points, key=lambda point: -abs(point.x)),
        gender_title(Message("Original bias")),
        tr("Share of neighbours with an original bias above 0"),
        tr("{side} debiasing: professions' neighbours against their original bias.", side=side),
        width=330,
        frame=[Point("", 0, 0), Point("", 0, 1)],
        anchors=anchors,
    )
