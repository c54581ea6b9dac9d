"""The report: one HTML file that opens offline and prints well."""

import base64
import datetime
import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from babel.dates import format_date

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import reader_language
from bias_core.base.paths import ASSETS
from bias_core.base.version import VERSION
from bias_core.debias import SIDES, Debiaser
from bias_core.lexicon.groups import OwnAttribute
from bias_core.present.brief import attributes, brief_frame, picture
from bias_core.present.charts.figure import Figure
from bias_core.present.charts.findings import scale_chart
from bias_core.present.charts.search import search_chart
from bias_core.present.frames import frames, live_panel
from bias_core.present.panels import TEMPLATES
from bias_core.results import brief, story
from bias_core.results.comparison import harm
from bias_core.results.explore.movement import (
    associations,
    example_entries,
    followed_notes,
    movement,
)
from bias_core.results.explore.search import all_queries
from bias_core.results.notes import FITTED_NOTE, show_p
from bias_core.results.recipe import recipe_text
from bias_core.results.table import Comparison
from bias_core.study import Study

_HALF_WIDTH, _SCENE = 280, "report"


def _drawn(make: Callable[[], Figure], width: int = 640) -> dict[str, str] | None:
    try:
        figure = make()
    except InputError:
        return None  # The sentences beside a chart already say why a small vocabulary has none.
    caption = figure.finding or figure.description
    try:
        return {"svg": figure.svg(width), "description": caption}
    except InputError as error:
        return {"failure": error.message, "description": caption}


def _search_chart(debiaser: Debiaser, strength: float) -> Figure:
    return search_chart(all_queries(debiaser, strength))


def _section(debiaser: Debiaser, strength: float, typed: tuple[str, ...]) -> dict[str, object]:
    study, method = debiaser.study, debiaser.method
    words = typed or debiaser.settings.get("words", ())
    return {
        "method": method,
        "advice": story.advice(debiaser) if method.purpose else "",
        "harm": harm(debiaser, strength),
        "changes": story.changes(debiaser, strength),
        "search": {
            side: _drawn(partial(_search_chart, debiaser, stop), _HALF_WIDTH)
            for side, stop in zip(SIDES.values(), (0, strength), strict=True)
        },
        "costs": story.costs(debiaser, strength) + story.remains(debiaser, strength),
        "missing": story.remains_missing(debiaser),
        "chart": _drawn(
            lambda: scale_chart(movement(debiaser, strength, words or example_entries(study)))
        ),
        "lookups": followed_notes(study, words),
        "recipe": recipe_text(debiaser, strength),
    }


@memoized
def _frames(debiaser: Debiaser, _language: str) -> list[dict[str, Any]]:
    return list(frames(partial(brief_frame, debiaser), _SCENE, 0))


def _first_page(
    study: Study, debiaser: Debiaser | None, strength: float, own: OwnAttribute | None
) -> dict[str, Any]:
    """Return the one-minute findings for the first method, or why there are none."""
    study = debiaser.study if debiaser else study
    try:
        found: dict[str, Any] = {
            "how": brief.how_tested(study),
            "verdict": brief.verdict(study),
            "picture": picture(study, None, 0),
        }
    except InputError as error:
        return {"failure": error.message}
    found |= {"attributes": attributes(study, debiaser, strength, own)}
    if debiaser is None:
        return found
    panels = brief_frame(debiaser, strength).panels.items()
    scene = {
        "key": _SCENE,
        "frames": {one["stop"]: one for one in _frames(debiaser, reader_language())},
    }
    live = {name: live_panel(_SCENE, name, strength, html) for name, html in panels}
    return (
        found
        | live
        | {
            "scene": scene,
            "method": debiaser.method,
            "remains": list(brief.remains(debiaser, strength)),
        }
    )


def render_report(
    comparison: Comparison,
    debiasers: Sequence[Debiaser],
    typed: tuple[str, ...] = (),
    notices: Sequence[str] = (),
    own: OwnAttribute | None = None,
) -> str:
    """Return the report on a finished comparison. Its charts follow any `typed` words."""
    study = comparison.study
    script = "".join((ASSETS / name).read_text("utf-8") for name in ("stops.js", "report.js"))
    return TEMPLATES.get_template("report.html").render(
        first_page=_first_page(study, next(iter(debiasers), None), comparison.strength, own),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        date=format_date(datetime.date.today(), "long", reader_language()),
        subject=brief.subject(study),
        next_steps=brief.next_steps(study),
        study=study,
        comparison=comparison,
        notices=notices,
        findings=story.findings(study),
        chart=_drawn(lambda: scale_chart(associations(study))),
        sections=[_section(debiaser, comparison.strength, typed) for debiaser in debiasers],
        caveat=story.CAVEAT,
        best_case=brief.BEST_CASE,
        fitted_note=FITTED_NOTE,
        show_p=show_p,
        version=VERSION,
        language=reader_language(),
    )
