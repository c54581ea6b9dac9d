"""What follows the strength slider, worked out for each of its stops."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bias_core.base.errors import InputError
from bias_core.present.charts.figure import DATA, Figure

STOPS = 100


@dataclass(frozen=True)
class Frame:
    """One stop's pieces of HTML, and its charts, whose frames must stand still. All by name."""

    panels: Mapping[str, str]
    charts: Mapping[str, Figure] = field(default_factory=dict)


Scene = Callable[[float], Frame]


def _moving(figure: Figure) -> list[str]:
    """Return the fields that place a mark. A label keeps its offset during a drag."""
    return [field for field in ("value", "x", "y") if figure.data and field in figure.data[0]]


def _places(figure: Figure) -> list[list[float]]:
    fields = _moving(figure)
    return [[row[field] for field in fields] for row in figure.data]


def frames(scene: Scene, key: str, first: int) -> Iterator[dict[str, Any]]:
    """Yield the stops for assets/stops.js, coarse ones first. One that fails is left out."""
    for stop in sorted(range(STOPS + 1), key=lambda s: (s != first, s % 10 > 0, abs(s - first))):
        try:
            frame = scene(stop / STOPS)
        except InputError:
            continue
        charts = {f"{key}/{name}": _places(figure) for name, figure in frame.charts.items()}
        yield {"stop": stop, "panels": frame.panels, "charts": charts}


def live_panel(key: str, name: str, strength: float, html: str) -> str:
    """Wrap a panel, so that the browser finds it."""
    stop = round(strength * STOPS)
    return f'<div data-scene="{key}" data-panel="{name}" data-stop="{stop}">{html}</div>'


def live_chart(key: str, name: str, figure: Figure) -> Figure:
    """Let a chart take its marks' places from the browser, when that has some."""
    stop = {"name": "stop", "value": None, "bind": {"element": "body", "event": "biasstop"}}
    rows, fields = "stop && stop[datum.chart]", _moving(figure)
    placing = [
        {
            "calculate": f"{rows} ? stop[datum.chart][datum.row][{n}] : datum.sent_{field}",
            "as": field,
        }
        for n, field in enumerate(fields)
    ]
    layers = [
        layer | {"transform": [*placing, *layer.get("transform", ())]}
        if (layer.get("data") or figure.spec["data"])["name"] == DATA
        else layer
        for layer in figure.spec["layer"]
    ]
    spec = figure.spec | {"params": [*figure.spec["params"], stop], "layer": layers}
    data = [
        row
        | {"chart": f"{key}/{name}", "row": n}
        | {f"sent_{field}": row[field] for field in fields}
        for n, row in enumerate(figure.data)
    ]
    return replace(figure, spec=spec, data=data)
