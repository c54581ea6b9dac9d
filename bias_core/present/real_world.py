"""Occupations' leaning against their share of women, before and after a method."""

from bias_core.base.messages import number, say, tr
from bias_core.debias import SIDES, Debiaser
from bias_core.metrics import measure
from bias_core.metrics.validity import SOURCES, Occupations, occupations
from bias_core.present.charts.figure import gender_title
from bias_core.present.charts.scatter import Point, scatter_chart
from bias_core.present.frames import Frame
from bias_core.present.panels import interval_note, sentence, small_print
from bias_core.results.explore.anchors import association_anchors
from bias_core.results.explore.scales import ASSOCIATION
from bias_core.results.notes import FITTED_NOTE, marked, missing_note


def _agreement(jobs: Occupations, fitted: bool) -> str:
    if jobs.flat:
        return tr("all occupations lean alike")
    found = jobs.correlation()
    return tr(
        "r = {value} ({interval}), {count} occupations",
        value=marked(number(found.value or 0, ".2f"), fitted),
        interval=interval_note(found.interval, ".2f"),
        count=len(jobs.names),
    )


def _points(jobs: Occupations, *, labelled: bool = False) -> list[Point]:
    places = zip(jobs.names, jobs.leaning.tolist(), jobs.women.tolist(), strict=True)
    return [Point(*place, label=None if labelled else "") for place in places]


def real_world_frame(debiaser: Debiaser, source: str, drawn: float, strength: float) -> Frame:
    """Return a sentence and a chart for each of SIDES, and the notes.

    Placing labels is slow, so only the strength that is `drawn` gets them.
    """
    study, sides = debiaser.study, debiaser.sides(strength)
    found = {side: occupations(study, embedding, source) for side, embedding in sides.items()}
    ends = _points(found["before"]) + _points(occupations(study, debiaser.at(1), source))
    fitted = measure(study, sides["after"], f"follows-{source}").fitted
    panels = {
        side: sentence(_agreement(jobs, fitted and side == "after"), f"{say(SIDES[side])}:")
        for side, jobs in found.items()
    }
    panels["notes"] = small_print(
        tr("r is positive when occupations with more women lean more female."),
        tr("Data: {credit}.", credit=found["before"].credit),
        FITTED_NOTE if fitted else "",
        missing_note(found["before"].missing),
    )
    charts = {
        f"world-{side}": scatter_chart(
            _points(jobs, labelled=strength == drawn),
            gender_title(ASSOCIATION),
            SOURCES[source],
            tr(
                "{side} debiasing: occupations' leaning against their share of women.",
                side=SIDES[side],
            ),
            width=330,
            frame=ends,
            anchors=association_anchors(study),
        )
        for side, jobs in found.items()
    }
    return Frame(panels, charts)
