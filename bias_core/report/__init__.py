"""The report: one HTML file that opens offline and prints well."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import jinja2

from bias_core.charts.figure import Figure
from bias_core.charts.findings import association_chart, movement_chart
from bias_core.debias import Debiaser
from bias_core.errors import InputError
from bias_core.explore import story
from bias_core.explore.movement import example_entries
from bias_core.paths import ASSETS
from bias_core.recipe import recipe_text
from bias_core.table import Comparison, show_p
from bias_core.version import VERSION

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS), autoescape=True, undefined=jinja2.StrictUndefined
)


def _drawn(make: Callable[[], Figure]) -> dict[str, str] | None:
    # The sentences beside a chart already say why a small vocabulary cannot have it.
    with suppress(InputError):
        figure = make()
        return {"svg": figure.svg(), "description": figure.description}
    return None


def render_report(comparison: Comparison, debiasers: Sequence[Debiaser]) -> str:
    """Return the report on a finished comparison."""
    study, strength = comparison.study, comparison.strength
    sections = [
        {
            "method": debiaser.method,
            "changes": story.changes(debiaser, strength),
            "costs": story.costs(debiaser, strength) + story.remains(debiaser, strength),
            "chart": _drawn(partial(movement_chart, debiaser, strength, example_entries(study))),
            "recipe": recipe_text(debiaser, strength),
        }
        for debiaser in debiasers
    ]
    return TEMPLATES.get_template("report.html").render(
        study=study,
        comparison=comparison,
        findings=story.findings(study),
        chart=_drawn(partial(association_chart, study)),
        sections=sections,
        caveat=story.CAVEAT,
        show_p=show_p,
        version=VERSION,
    )
