"""Scatter charts whose labels do not overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import altair as alt
import numpy as np

from bias_core.cache import memoized
from bias_core.charts.figure import (
    Figure,
    base,
    group_channels,
    padded,
    picking,
    spec_of,
    zero_line,
)

_LETTER, _TEXT_HEIGHT, _GAP = 7.0, 13, 8
# Each side's text alignment, and the offset of the text's anchor from the point.
_SIDES: dict[str, tuple[Literal["left", "center", "right"], int, int]] = {
    "right": ("left", _GAP, 0),
    "left": ("right", -_GAP, 0),
    "above": ("center", 0, -13),
    "below": ("center", 0, 14),
}
_MOST_TRIED = 150
_MOST_OBSTACLES = 300
_MARGINS = 120
Domain = tuple[float, float]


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
) -> list[tuple[str, tuple[float, ...]] | None]:
    """Give labels, most important first, a free side and its box; the others keep their tooltip."""
    taken = (
        np.hstack([pixels - 4, pixels + 4]) if len(pixels) <= _MOST_OBSTACLES else np.empty((0, 4))
    )
    boxes: list[tuple[str, tuple[float, ...]] | None] = [None] * len(labels)
    for position in [i for i, label in enumerate(labels) if label][:_MOST_TRIED]:
        (x, y), width = pixels[position], _LETTER * len(labels[position])
        for side, (align, dx, dy) in _SIDES.items():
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
    style: tuple[bool, bool],
) -> dict[str, Any]:
    crowded, paths = style
    x, y = (alt.Scale(domain=list(domain), nice=False, zero=False) for domain in domains)
    places = base().encode(
        x=alt.X("x:Q", title=titles[0], scale=x, axis=alt.Axis(tickCount=7)),
        y=alt.Y("y:Q", title=titles[1], scale=y, axis=alt.Axis(tickCount=6)),
    )
    looks = group_channels(groups, titles[2])
    tooltip = [
        "word:N",
        "group:N",
        alt.Tooltip("x:Q", format=".3f"),
        alt.Tooltip("y:Q", format=".3f"),
        "note:N",
    ]
    layers = [
        zero_line(name) for name, (low, high) in zip("xy", domains, strict=True) if low < 0 < high
    ]
    if paths:
        lines = places.mark_line(opacity=0.6, strokeWidth=1.5, aria=False)
        layers.append(lines.encode(detail="path:N", order="order:Q", color=looks["color"]))
    marks = places.mark_point(
        filled=True,
        size=28 if crowded else 90,
        opacity=0.6 if crowded else 1,
        cursor="pointer",
        aria=not crowded,
    )
    layers.append(marks.encode(tooltip=tooltip, **looks).add_params(picking()))
    for side, (align, dx, dy) in _SIDES.items():
        text = places.mark_text(
            align=align, dx=dx, dy=dy, fontSize=12, color="currentColor", aria=False
        )
        layers.append(text.encode(text="label:N").transform_filter(alt.datum.side == side))
    return spec_of(alt.layer(*layers).properties(height=height))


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
) -> Figure:
    """Draw points, labelled in their order as far as a plot at least `width` wide has room."""
    framed = (*points, *frame)
    domains = padded([point.x for point in framed]), padded([point.y for point in framed])
    (left, right), (bottom, top) = domains
    size = width, height - _MARGINS
    shares = [((p.x - left) / (right - left), (top - p.y) / (top - bottom)) for p in points]
    labels = [point.word if point.label is None else point.label for point in points]
    boxes = label_boxes(labels, np.array(shares) * size, size)
    data = [
        vars(point) | {"label": label, "side": box[0] if box else "", "order": order}
        for order, (point, label, box) in enumerate(zip(points, labels, boxes, strict=True))
    ]
    groups = groups or tuple(sorted({point.group for point in points}))
    style = (
        len(points) > _MOST_OBSTACLES or any(p.path for p in points),
        any(p.path for p in points),
    )
    spec = _spec((x_title, y_title, legend), domains, groups, height, style)
    if len(points) > _MOST_OBSTACLES and not any(labels):  # A canvas draws a cloud far quicker.
        spec = spec | {"usermeta": {"embedOptions": {"renderer": "canvas"}}}
    return Figure(spec, data, description)
