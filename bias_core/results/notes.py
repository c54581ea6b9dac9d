"""The marks and footnotes that go with figures."""

from collections.abc import Sequence

from bias_core.base.messages import Message, joined, number
from bias_core.base.text import quoted
from bias_core.metrics.metric import Measurement

FITTED_MARK = "†"
FITTED_NOTE = Message(
    "{fitted_mark} Scored on words that the method was fitted on, which flatters it.",
    fitted_mark=FITTED_MARK,
)
RUNS_NOTE = Message("Intervals include the variation between training runs.")
_MOST_NAMED = 20


def marked(text: str, fitted: bool) -> str:
    """Mark a figure that is scored on words that the method was fitted on."""
    return joined([text, FITTED_MARK], "") if fitted else text


def show_p(p_value: float) -> str:
    """Write a p-value."""
    return joined(["p <" if p_value < 0.001 else "p =", number(max(p_value, 0.001), ".3f")])


def missing_note(words: Sequence[str], needed_by: str = "") -> str:
    """Name the words that a figure had to do without, if there are any."""
    where = Message(", for {needed_by}", needed_by=needed_by) if needed_by else ""
    named = quoted(list(dict.fromkeys(words)), _MOST_NAMED)
    return (
        Message("Not in the embedding{where}: {named}.", where=where, named=named) if words else ""
    )


def dropped_note(found: Measurement) -> str:
    """Say how many twins a search had to leave out, if any."""
    if not (dropped := found.details.get("dropped")):
        return ""
    return Message(
        "{dropped:,} of {other:,} pairs of profiles are left out, as the embedding lacks a "
        "title, name or other gendered word. No method makes those equal.",
        dropped=dropped,
        other=dropped + found.details["twins"],
    )
