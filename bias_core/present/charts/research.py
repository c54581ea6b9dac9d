"""The figures of the analyses: estimates with their intervals, forms, and items."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isnan
from typing import Any

import altair as alt

from bias_core.base.errors import InputError
from bias_core.base.messages import tr
from bias_core.base.text import either
from bias_core.lexicon.word_lists import WeatLists
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import (
    GREY,
    Figure,
    base,
    gender_title,
    group_channels,
    padded,
    per_language,
    said,
    spec_of,
    title_lines,
    value_axis,
)
from bias_core.present.charts.scatter import Point, scatter_chart
from bias_core.results.explore.anchors import association_anchors
from bias_core.results.explore.scales import ASSOCIATION, MOST_LINES, Dot
from bias_core.results.research.analysis import STANDARD, Analysis, Span
from bias_core.results.research.generic_masculine import GenericMasculine
from bias_core.results.research.items import Items
from bias_core.results.research.trend import Trend

_MOST_POINTS = 1500


@per_language
def _spec(
    title: str, domain: tuple[float, float], groups: tuple[str, ...], slots: int, linked: bool
) -> dict[str, Any]:
    scale, looks = alt.Scale(domain=list(domain), nice=False), group_channels(groups)
    rows = base().encode(
        y=alt.Y(
            "line:N",
            sort=None,
            title=None,
            scale=alt.Scale(paddingInner=0.25),
            axis=alt.Axis(tickBand="extent", grid=True),
        ),
        yOffset=alt.YOffset("slot:N", sort=None),
    )
    x = alt.X("value:Q", title=title_lines(title), scale=scale, axis=value_axis(7))
    figures = (alt.Tooltip(f"{name}:Q", format=".2f") for name in ("value", "low", "high"))
    layers = [
        rows.mark_rule(strokeWidth=1.5, aria=False).encode(
            x="low:Q", x2="high:Q", color=looks["color"]
        ),
        rows.mark_point(filled=True, opacity=1, size=80 if linked else 30).encode(
            x=x, tooltip=["slot:N", *figures], **looks
        ),
    ]
    if not linked:
        legend = alt.Legend(
            title=None,
            orient="bottom",
            columns=alt.ExprRef("width < 480 ? 1 : 2"),
            labelLimit=0,
            symbolType="stroke",
            symbolSize=500,
            symbolStrokeColor=GREY,
        )
        layers[0] = layers[0].encode(strokeDash=alt.StrokeDash("dash:N", sort=None, legend=legend))
    else:
        path = rows.mark_line(opacity=0.4, strokeWidth=1, aria=False)
        layers.insert(
            0, path.encode(x="value:Q", detail="slot:N", order="order:Q", color=looks["color"])
        )
    step = max(14 if linked else 5, 40 // slots)
    return spec_of(alt.layer(*layers, height=alt.Step(step)))


def span_chart(
    spans: Sequence[Span], title: str, description: str, *, linked: bool = False
) -> Figure:
    """Draw estimates with their intervals, each at a height of its own."""
    domain = padded([0, *(end for span in spans for end in (span.low, span.high))])
    groups, slots = tuple(dict.fromkeys(s.group for s in spans)), len({s.slot for s in spans})
    data = said(span._asdict() | {"order": n} for n, span in enumerate(spans))
    return Figure(_spec(title, domain, groups, slots, linked), data, description)


def _against_column(result: Items, head: str) -> Figure:
    both = zip(result.scores.items(), result.numbers[head], strict=True)
    points = [Point(item, score, value) for (item, score), value in both if not isnan(value)]
    about = tr("Each item's “{column}” against its association.", column=head)
    marks = association_anchors(result.studies[0], (p.word.split("/")[0] for p in points))
    return scatter_chart(
        points[:_MOST_POINTS], gender_title(ASSOCIATION), head, about, width=640, anchors=marks
    )


def _ranked(result: Items) -> Figure:
    ordered = sorted(list(result.scores.items())[:MOST_LINES], key=lambda item: -item[1])
    dots = [Dot(item, item, "word", score) for item, score in ordered]
    marks = association_anchors(result.studies[0], (item.split("/")[0] for item, _ in ordered))
    return dot_chart(dots, gender_title(ASSOCIATION), tr("Each item's association."), anchors=marks)


def figures_of(result: Analysis) -> dict[str, Callable[[], Figure]]:
    """Return how to make each of an analysis's figures, by name. The first is the main one."""
    if isinstance(result, GenericMasculine):
        title = gender_title(tr("Distance from neutral persons, in {unit}", unit=STANDARD))
        about = tr("Each kind of form under every choice of analysis, with its interval.")
        scale = tr(
            "{scale}: {count:,} of {all:,} forms",
            scale=ASSOCIATION,
            count=len(result.dots),
            all=result.known_forms,
        )
        forms = gender_title(scale), tr("Each person noun's forms on one scale.")
        return {
            "choices": partial(span_chart, result.spans(), title, about),
            "forms": partial(dot_chart, result.dots, *forms, anchors=result.anchors),
        }
    if isinstance(result, Items):
        filled = (head for head, values in result.numbers.items() if not all(map(isnan, values)))
        return {head: partial(_against_column, result, head) for head in filled} or {
            "items": partial(_ranked, result)
        }
    if not isinstance(result, Trend):
        raise InputError(
            "Only items, generic_masculine and trend have a figure here: use chart for words."
        )
    title = tr("Effect size") if isinstance(result.asked, WeatLists) else gender_title(STANDARD)
    about = tr("The figure in each part of the corpus, with its interval.")
    return {"parts": partial(span_chart, result.spans, title, about, linked=True)}


def find_figure(result: Analysis, name: str | None) -> Figure:
    """Return one figure; by default the main one."""
    figures = figures_of(result)
    if name not in (None, *figures):
        raise InputError("The figures are {names}.", names=either(list(figures)))
    return figures[name or next(iter(figures))]()
