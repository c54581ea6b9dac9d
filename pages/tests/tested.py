"""What the WEAT and the pair test share."""

from collections.abc import Callable

from bias_core.base.messages import tr
from bias_core.embeddings.embedding import Embedding
from bias_core.present.frames import Frame
from bias_core.results.sheets import Records
from bias_core.study import Study
from bias_core.ui.controls import toggle
from bias_core.ui.display import offer_records
from bias_core.ui.method_controls import debias_controls
from bias_core.ui.slider import Live, following_the_slider


def tested_embedding(
    study: Study, frame: Callable[[Study, Embedding, Embedding], Frame], *inputs: object
) -> tuple[Study, Embedding, Live]:
    """Choose what is tested. `frame` gets that embedding, and the one at the slider's far end."""
    if not toggle(tr("Test the debiased embedding"), "after"):
        return study, study.embedding, Live("", frame(study, study.embedding, study.embedding))
    debiaser, strength = debias_controls(study)
    live = following_the_slider(
        lambda s: frame(debiaser.study, debiaser.at(s), debiaser.at(1)), debiaser, *inputs
    )
    return debiaser.study, debiaser.at(strength), live


def show_test(live: Live, records: Records, name: str) -> None:
    """Draw a test's figures, chart and table."""
    live.panel("figures")
    live.chart(name)
    live.panel("table")
    offer_records(records, name)
