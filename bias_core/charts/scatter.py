"""Scatter charts whose labels do not overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import altair as alt
import numpy as np

from bias_core.cache import memoized
from bias_core.charts.anchors import ROW_HEIGHT, anchor_strip, anchor_values
from bias_core.charts.figure import (
    GREY,
    Figure,
    base,
    group_channels,
    padded,
    picking,
    spec_of,
    title_lines,
    value_axis,
)
from bias_core.explore.anchors import Anchor

_LETTER, _TEXT_HEIGHT, _GAP = 7.0, 13, 8
_MOST_TRIED = 150
_MOST_OBSTACLES = 300
_MARGINS = 120
Domain = tuple[float, float]
Style = Literal["few", "many", "curves", "cloud"]


class _Side(NamedTuple):
    """A label's alignment, and the offset of its anchor from the point."""

    align: str
    dx: int
    dy: int


_SIDES = (
    _Side("left", _GAP, 0),
    _Side("right", -_GAP, 0),
    _Side("center", 0, -13),
    _Side("center", 0, 14),
)


@dataclass(frozen=True)
class Point:
    """One word. Points that share a `path` are joined by a line, in order."""

    word: str
    x: float
    y: float
    group: str = "word"
    label: str | None = None
    note: str = ""
    path: str = ""


def label_boxes(
    labels: Sequence[str], pixels: np.ndarray, size: tuple[int, int]
) -> list[tuple[_Side, tuple[float, ...]] | None]:
    """Give labels, most important first, a free side and its box; the others keep their tooltip."""
    taken = (
        np.hstack([pixels - 4, pixels + 4]) if len(pixels) <= _MOST_OBSTACLES else np.empty((0, 4))
    )
    boxes: list[tuple[_Side, tuple[float, ...]] | None] = [None] * len(labels)
    for position in [i for i, label in enumerate(labels) if label][:_MOST_TRIED]:
        (x, y), width = pixels[position], _LETTER * len(labels[position])
        for side in _SIDES:
            align, dx, dy = side
            left = x + dx - {"left": 0, "center": width / 2, "right": width}[align]
            box = (left, y + dy - _TEXT_HEIGHT / 2, left + width, y + dy + _TEXT_HEIGHT / 2)
            inside = min(box) >= 0 and box[2] <= size[0] and box[3] <= size[1]
            if (
                inside
                and not ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1).any()
            ):
                taken, boxes[position] = np.vstack([taken, box]), (side, box)
                break
    return boxes


@memoized(64)
def _spec(
    titles: tuple[str, str, str | None],
    domains: tuple[Domain, Domain],
    groups: tuple[str, ...],
    height: int,
    style: Style,
    anchors: tuple[Anchor, ...] = (),
) -> dict[str, Any]:
    x, y = (alt.Scale(domain=list(domain), nice=False, zero=False) for domain in domains)
    (bottom, top), y_axis, strip = domains[1], value_axis(6), ROW_HEIGHT * len(anchors)
    if anchors:  # They get a strip above the points, which the scale's labels stay out of.
        y.domain = [bottom, top + (top - bottom) * strip / (height - _MARGINS)]
        y_axis.labelExpr = f"datum.value > {top} ? '' : datum.label"
    x_axis = value_axis(7, zero=not anchors) if titles[0] else None
    places = base().encode(
        x=alt.X("x:Q", title=title_lines(titles[0]), scale=x, axis=x_axis),
        y=alt.Y("y:Q", title=titles[1], scale=y, axis=y_axis if titles[1] else None),
    )
    looks, small = group_channels(groups, titles[2]), style != "few"
    marks = places.mark_point(
        filled=True,
        size=28 if small else 90,
        opacity=0.6 if small else 1,
        cursor="pointer",
        aria=not small,
        invalid="show",  # There are none, and the browser would test every point.
    ).add_params(picking())
    if style == "cloud":  # The browser works out each tooltip in advance, so these are short.
        ground = alt.ViewBackground(fill=GREY, fillOpacity=0 if titles[0] else 0.07)
        cloud = alt.layer(marks.encode(tooltip="word:N", **looks), height=height, view=ground)
        return spec_of(cloud) | {"usermeta": {"embedOptions": {"renderer": "canvas"}}}
    figures = (alt.Tooltip(f"{name}:Q", format=".3f") for name in "xy")
    layers = [marks.encode(tooltip=["word:N", "group:N", *figures, "note:N"], **looks)]
    if style == "curves":
        lines = places.mark_line(opacity=0.6, strokeWidth=1.5, aria=False)
        layers.insert(0, lines.encode(detail="path:N", order="order:Q", color=looks["color"]))
    placing: dict[str, Any] = {name: alt.ExprRef(f"datum.{name}") for name in _Side._fields}
    text = places.mark_text(fontSize=12, color="currentColor", aria=False, **placing)
    layers.append(text.encode(text="label:N").transform_filter("datum.label"))
    layers += anchor_strip(anchors, sum(domains[0]) / 2)
    return spec_of(alt.layer(*layers, height=height + strip))


def _domains(points: Sequence[Point]) -> tuple[Domain, Domain]:
    return padded([point.x for point in points]), padded([point.y for point in points])


def _groups(points: Sequence[Point]) -> tuple[str, ...]:
    return tuple(sorted({point.group for point in points}))


def cloud_chart(
    points: Sequence[Point],
    x_title: str,
    y_title: str,
    description: str,
    *,
    legend: str | None = None,
    height: int = 460,
) -> Figure:
    """Draw many points without labels, on a canvas. An axis without a title is left out."""
    spec = _spec((x_title, y_title, legend), _domains(points), _groups(points), height, "cloud")
    data = [{"word": p.word, "x": p.x, "y": p.y, "group": p.group} for p in points]
    return Figure(spec, data, description)


def scatter_chart(
    points: Sequence[Point],
    x_title: str,
    y_title: str,
    description: str,
    *,
    legend: str | None = None,
    width: int = 400,
    height: int = 460,
    frame: Sequence[Point] = (),
    groups: tuple[str, ...] = (),
    anchors: tuple[Anchor, ...] = (),
) -> Figure:
    """Draw points, labelled in their order as far as a plot at least `width` wide has room."""
    shown = (*points, *frame)
    ends = [Point("", x, shown[0].y) for x in anchor_values(anchors)]
    (left, right), (bottom, top) = domains = _domains((*shown, *ends))
    size = width, height - _MARGINS
    shares = [((p.x - left) / (right - left), (top - p.y) / (top - bottom)) for p in points]
    labels = [point.word if point.label is None else point.label for point in points]
    boxes = label_boxes(labels, np.array(shares) * size, size)
    data = [
        vars(point)
        | (box[0] if box else _SIDES[0])._asdict()
        | {"label": label if box else "", "order": order}
        for order, (point, label, box) in enumerate(zip(points, labels, boxes, strict=True))
    ]
    style: Style = "many" if len(points) > _MOST_OBSTACLES else "few"
    style = "curves" if any(point.path for point in points) else style
    titles = x_title, y_title, legend
    spec = _spec(titles, domains, groups or _groups(points), height, style, anchors)
    return Figure(spec, data, description)
