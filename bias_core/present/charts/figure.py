"""A chart as data plus a Vega-Lite spec, and the look that all charts share."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, ParamSpec, TypeVar

import altair as alt

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, number, reader_language, say, tr
from bias_core.base.text import either
from bias_core.lexicon.language import GENDER_NAMES
from bias_core.lexicon.word_lists import GROUP_NAMES
from bias_core.present.charts.lettering import printable
from bias_core.present.charts.rendering import KINDS, RENDERER
from bias_core.results.explore.scales import PARTNER

P = ParamSpec("P")
T = TypeVar("T")
DATA = "source"  # The name under which Streamlit looks for the data of a layered chart.
SELECTION = "picked"
GRAMMAR_X = Message("← feminine   ·   Grammatical axis   ·   masculine →")
GRAMMAR_Y = Message("Second grammatical axis   ·   neuter →")
# Okabe and Ito's colours that are neither pink nor blue, and greys that show on light and dark.
_ORANGE = "#E69F00"
_GREEN = "#009E73"
_RED = "#D55E00"
GREY = "#8C8C8C"
_OLIVE = "#A6A12B"
_BROWN = "#8A6A4F"
_LOOKS = (
    (_ORANGE, "triangle-up"),
    (_GREEN, "circle"),
    (GREY, "square"),
    (_RED, "diamond"),
    (_OLIVE, "cross"),
    (_BROWN, "triangle-down"),
)
# Groups that always have one look, by id, with their labels.
_RESERVED = {
    "masculine": (0, GENDER_NAMES["masculine"]),
    "feminine": (1, GENDER_NAMES["feminine"]),
    "neuter": (2, GENDER_NAMES["neuter"]),
    "male": (0, GROUP_NAMES["male"]),
    "female": (1, GROUP_NAMES["female"]),
    "men-ahead": (0, Message("men ahead")),
    "women-ahead": (1, Message("women ahead")),
    "tie": (2, Message("tie")),
    "leaned-male": (0, Message("leaned male")),
    "leaned-female": (1, Message("leaned female")),
    "cluster-1": (2, Message("cluster 1")),
    "cluster-2": (3, Message("cluster 2")),
    "word": (2, Message("word")),
    PARTNER: (3, Message("English")),
}
_GREYS = {
    _ORANGE: "#B0B0B0",
    _GREEN: "#000000",
    _RED: "#404040",
    _OLIVE: "#999999",
    _BROWN: "#666666",
}
_COLUMN_MILLIMETRES, COLUMN_PLOT = 85, 230
_TITLE_LETTERS, _LETTER_PIXELS = 32, 7.5  # What a plot has room for on a phone.


@dataclass(frozen=True)
class Figure:
    """A chart. Specs are built once and hold no data, which keeps a slider step cheap."""

    spec: dict[str, Any]
    data: list[dict[str, Any]]
    description: str
    # What changes with the slider stands apart: a new description makes the browser redraw all.
    finding: str = ""
    # Labels are placed for one width, so a chart that has them is made anew for a column.
    narrow: "Callable[[], Figure] | None" = None

    def for_print(self, *, grey: bool, column: bool) -> "Figure":
        """Return it in greys, or at a journal column's width, or both."""
        figure = self.narrow() if column and self.narrow else self
        text = json.dumps(figure.spec)
        if grey:
            text = re.sub("|".join(_GREYS), lambda colour: _GREYS[colour[0]], text)
        size = {"usermeta": {"millimetres": _COLUMN_MILLIMETRES}, "width": COLUMN_PLOT}
        return replace(figure, spec=json.loads(text) | (size if column else {}))

    def image(self, ending: str) -> bytes:
        """Draw it as a file."""
        if ending not in KINDS:
            raise InputError("A figure's file ends in {endings}.", endings=either(KINDS))
        return RENDERER.draw(self.standalone(), ending)

    def standalone(self, width: int = 640) -> dict[str, Any]:
        """Return a complete spec, black on white."""
        own = {"datasets": {DATA: self.data}, "width": width, "description": say(self.description)}
        config = self.spec["config"] | {"view": {"stroke": None}}
        paper = {"background": "white", "config": config, "autosize": "pad"}
        return printable(own | self.spec | paper)

    def to_altair(self) -> alt.TopLevelMixin:
        """Return it as an Altair chart."""
        return alt.Chart.from_dict(json.loads(json.dumps(self.standalone())))

    def svg(self, width: int = 640) -> str:
        """Draw it as SVG. A failure is an `InputError`, as with `image`."""
        return _svg(json.dumps(self.standalone(width)))


@memoized
def _svg(spec: str) -> str:
    return RENDERER.draw(json.loads(spec), "svg").decode()


def per_language(make: Callable[P, T]) -> Callable[P, T]:
    """Keep a function's specs, apart for each language of the interface."""
    kept = memoized(lambda _, *args, **kwargs: make(*args, **kwargs))
    return lambda *args, **kwargs: kept(reader_language(), *args, **kwargs)


def _label(group: str) -> str:
    return say(_RESERVED[group][1] if group in _RESERVED else group)


def said(rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a chart's rows in the reader's language. A group keeps its id beside its label."""
    return [
        {name: say(value) for name, value in row.items()}
        | {"group": _label(row["group"]), "id": str(row["group"])}
        for row in rows
    ]


def gender_title(name: str) -> str:
    """Title an axis. Male is always to the right."""
    return tr("← female   ·   {name}   ·   male →", name=name)


def title_lines(title: str) -> list[str]:
    """Break a long axis title, which would squeeze the plot to nothing in a narrow window."""
    parts = (title := say(title)).split("   ·   ")
    if len(parts) == 3:  # The arrows stay together, next to the scale.
        return [f"{parts[0]}   ·   {parts[2]}", *textwrap.wrap(parts[1], _TITLE_LETTERS)]
    return textwrap.wrap(title, _TITLE_LETTERS)


def base() -> alt.Chart:
    """Return an empty chart on the figure's data."""
    return alt.Chart(alt.NamedData(DATA))


def fitting_columns(labels: Iterable[str]) -> alt.ExprRef:
    """Return how many of a legend's entries fit beside each other above the plot."""
    widest = max(map(len, labels), default=0) * _LETTER_PIXELS + 30
    return alt.ExprRef(f"clamp(floor(width / {widest}), 1, 4)")


def group_channels(
    groups: tuple[str, ...], title: str | None = None, *, legend: bool = True
) -> dict[str, Any]:
    """Encode groups by colour and by shape. Only the genders get the genders' looks."""
    reserved = {_RESERVED[group][0] for group in groups if group in _RESERVED}
    free = iter([n for n in (2, 3, 4, 5, 0, 1) if n not in reserved] * len(groups))
    looks = [_LOOKS[_RESERVED[group][0] if group in _RESERVED else next(free)] for group in groups]
    key = (
        alt.Legend(
            orient="top",
            title=title and say(title),
            labelLimit=260,
            columns=fitting_columns(map(_label, groups)),
        )
        if legend and groups != ("word",)
        else None
    )
    colours, shapes = (
        alt.Scale(domain=list(map(_label, groups)), range=list(r)) for r in zip(*looks, strict=True)
    )
    return {
        "color": alt.Color("group:N", scale=colours, legend=key),
        "shape": alt.Shape("group:N", scale=shapes, legend=key),
    }


def word_tooltip() -> alt.Tooltip:
    """Return the tooltip that names a mark."""
    return alt.Tooltip("word:N", title=tr("word"))


def picking() -> alt.Parameter:
    """Return the selection that reports a clicked word."""
    return alt.selection_point(name=SELECTION, fields=["word", "id"])


def value_axis(ticks: int, *, zero: bool = True) -> alt.Axis:
    """Return an axis whose grid line at `zero` stands out. A layer would cost more to draw."""

    def at_zero(value: object, otherwise: object) -> Any:
        special = {"condition": {"test": "datum.value == 0", "value": value}, "value": otherwise}
        return special if zero else otherwise

    return alt.Axis(
        tickCount=ticks,
        grid=True,
        gridColor=GREY,
        gridDash=at_zero([3, 3], []),
        gridOpacity=at_zero(1, 0.2),
    )


def spec_of(chart: alt.LayerChart | alt.FacetChart) -> dict[str, Any]:
    """Return a chart's spec. Tests validate it, so pages need not."""
    spec = chart.to_dict(validate=False)
    _, thousands, *_, decimal, _ = list(say(number(1000, ",.1f")))
    signs = {"decimal": decimal, "thousands": thousands, "grouping": [3], "currency": ["", ""]}
    return spec | {"config": {"locale": {"number": signs}}}


def padded(values: list[float], *, around_zero: bool = False) -> tuple[float, float]:
    """Return a domain with room for marks and labels."""
    low, high = min(values), max(values)
    if around_zero:
        low, high = -max(-low, high), max(-low, high)
    room = (high - low) * 0.08 or 0.1
    return float(f"{low - room:.4g}"), float(f"{high + room:.4g}")
