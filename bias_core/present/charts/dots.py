"""Dot charts: one line for each word or pair, so that no label can overlap."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from bias_core.base.messages import say, tr
from bias_core.present.charts.anchors import anchor_line, anchor_lines, anchor_values
from bias_core.present.charts.figure import (
    Figure,
    base,
    group_channels,
    padded,
    per_language,
    picking,
    said,
    spec_of,
    title_lines,
    value_axis,
    word_tooltip,
)
from bias_core.present.charts.lettering import Wrapping
from bias_core.results.explore.anchors import Anchor
from bias_core.results.explore.scales import PARTNER, Dot

_LINE_HEIGHT, _TEXT_HEIGHT = 24, 13
_WRAPPING = Wrapping(34)


@per_language
def _spec(
    title: str,
    domain: tuple[float, float],
    groups: tuple[str, ...],
    moving: bool,
    anchors: tuple[Anchor, ...],
    text_lines: int,
) -> dict[str, Any]:
    x = alt.X(
        "value:Q",
        title=title_lines(title),
        scale=alt.Scale(domain=list(domain), nice=False),
        axis=value_axis(7, zero=not anchors),
    )
    line = alt.Y(
        "line:N",
        sort=None,
        title=None,
        axis=alt.Axis(
            # A long label is wrapped: cut off it is unreadable, and whole it squeezes the plot.
            labelLimit=0,
            labelExpr=_WRAPPING.expression,
            labelLineHeight=_TEXT_HEIGHT,
            labelOffset=alt.ExprRef(f"(1 - length({_WRAPPING.expression})) * {_TEXT_HEIGHT / 2}"),
            labelOverlap=False,
            labelFlush=False,
            labelBaseline="middle",
            grid=True,
        ),
    )
    looks, rows = group_channels(groups), base().encode(y=line)
    tooltip = [word_tooltip(), alt.Tooltip("value:Q", title=tr("value"), format=".3f")]
    layers = []
    if moving:
        tooltip.append(alt.Tooltip("before:Q", title=tr("before"), format=".3f"))
        trail = rows.mark_rule(strokeWidth=3, opacity=0.45, aria=False)
        start = rows.mark_point(size=45, filled=False, strokeWidth=1.2, opacity=0.8, aria=False)
        layers += [
            trail.encode(x=x, x2="before:Q", color=looks["color"]),
            start.encode(x="before:Q", **looks),
        ]
    if {"masculine", "feminine"} <= set(groups) <= {"masculine", "feminine", "word", PARTNER}:
        forms = base().transform_filter("datum.id == 'masculine' || datum.id == 'feminine'")
        midpoints = forms.transform_aggregate(middle="mean(value)", groupby=["line"])
        tick = midpoints.mark_tick(color="currentColor", thickness=2, size=12, aria=False)
        layers.append(tick.encode(x="middle:Q", y=line))
    # The masculine is drawn first and larger, so that it shows behind a feminine in its place.
    size = alt.ExprRef("datum.id == 'masculine' ? 300 : 110")
    dots = rows.mark_point(size=size, filled=True, opacity=1, cursor="pointer")
    layers.append(dots.encode(x=x, tooltip=tooltip, **looks).add_params(picking()))
    layers += anchor_lines(anchors, line)
    # The height follows the data, so that one more word does not rebuild the chart.
    step = max(_LINE_HEIGHT, _TEXT_HEIGHT * text_lines + 4)
    return spec_of(alt.layer(*layers).properties(height=alt.Step(step)))


def dot_chart(
    dots: Sequence[Dot],
    title: str,
    description: str,
    *,
    frame: Sequence[Dot] = (),
    domain: tuple[float, float] | None = None,
    groups: tuple[str, ...] = (),
    anchors: tuple[Anchor, ...] = (),
) -> Figure:
    """Draw dots, with a trail from where each started. The frame also holds `frame`'s dots."""
    values = [v for dot in (frame or dots) for v in (dot.value, dot.before) if v is not None]
    groups = groups or tuple(dict.fromkeys(dot.group for dot in dots))
    moving = any(dot.before is not None for dot in dots)
    domain = domain or padded(values + anchor_values(anchors), around_zero=True)
    names = {say(dot.line) for dot in dots} | set(map(anchor_line, anchors))
    text_lines = max((len(_WRAPPING.lines(name)) for name in names), default=1)
    spec = _spec(title, domain, groups, moving, anchors, text_lines)
    return Figure(spec, said(map(vars, dots)), description)
