"""The one-minute findings as HTML: the overview, and the report's first page."""

from bias_core.base.messages import tr
from bias_core.debias import Debiaser
from bias_core.lexicon.groups import OwnAttribute
from bias_core.present.frames import Frame
from bias_core.present.panels import listed, macros
from bias_core.results import brief
from bias_core.results.attribute_findings import attribute_findings, gender_and_origin
from bias_core.study import Study


def picture(study: Study, debiaser: Debiaser | None, strength: float) -> str:
    """Draw the average first ten results, as they are and after a method."""
    rows = {tr("As it is"): brief.first_ten(study, study.embedding)}
    if debiaser:
        label = (
            tr("With the fix")
            if strength == 1
            else tr("With {share:.0%} of the fix", share=strength)
        )
        rows[label] = brief.first_ten(study, debiaser.at(strength))
    return str(macros("brief").picture(rows))


def brief_frame(debiaser: Debiaser, strength: float) -> Frame:
    """Return what follows the slider."""
    costs = listed(brief.costs(debiaser, strength))
    return Frame({"picture": picture(debiaser.study, debiaser, strength), "costs": costs})


def attributes(
    study: Study, debiaser: Debiaser | None, strength: float, own: OwnAttribute | None
) -> str:
    """List each attribute's finding, beside gender and origin together."""
    findings = attribute_findings(study, debiaser, strength, own)
    return str(macros("brief").attributes(findings, gender_and_origin(study)))
