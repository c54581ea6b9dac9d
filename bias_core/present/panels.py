"""Figures, small tables and sentences as escaped HTML, for the pages and the report alike.

Streamlit's own metrics and tables parse every label and cell as Markdown.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2

from bias_core.base.messages import Message, joined, number, say, tr
from bias_core.base.paths import ASSETS
from bias_core.results.attribute_findings import STATES
from bias_core.results.sheets import Records, grid, written

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=say,
    auto_reload=False,
)
TEMPLATES.globals.update(tr=tr, joined=joined, number=number, STATES=STATES)


@cache
def macros(template: str = "panels") -> Any:
    """Return the macros of a template in assets/."""
    return TEMPLATES.get_template(f"{template}.html").module


@dataclass(frozen=True)
class Card:
    """One figure with a note below it. `tone` is “better”, “worse” or empty."""

    label: str
    value: str
    note: str = ""
    hint: str = ""
    tone: str = ""
    detail: str = ""


def interval_note(bounds: tuple[float, float] | None, form: str) -> str:
    """Write an interval, if there is one, in a number format."""
    if bounds is None:
        return ""
    low, high = (number(bound, f"z{form}") for bound in bounds)
    return Message("95%: {low} to {high}", low=low, high=high)


def cards(*figures: Card) -> str:
    """Set figures side by side, as far as there is room."""
    return str(macros().cards(figures))


def text_table(
    columns: Mapping[str, Sequence[str]],
    description: str,
    tones: Mapping[tuple[int, str], str] | None = None,
    best: Collection[tuple[int, str]] = (),
) -> str:
    """Write a small table. `tones` and `best` name cells by their row's number and their column."""
    return str(macros().table(columns, description, tones or {}, best))


def records_table(records: Records, description: str) -> str:
    """Write records as a small table."""
    names, *rows = grid(records)
    return text_table(
        {name: [written(row[n]) for row in rows] for n, name in enumerate(names)}, description
    )


def short_table(records: Records, description: str, most: int) -> str:
    """Write the first records, and say if there are more."""
    more = Message("The download has all {count:,} rows.", count=len(records))
    return records_table(records[:most], description) + small_print(
        more if len(records) > most else ""
    )


def sentence(text: str, lead: str = "") -> str:
    """Write a paragraph, which may open with a bold `lead`."""
    return str(macros().paragraph(text, lead))


def listed(sentences: Iterable[str]) -> str:
    """Write sentences as a list."""
    return str(macros().listed(list(filter(None, sentences))))


def small_print(*sentences: str) -> str:
    """Write notes."""
    return str(macros().note(joined(sentences)))
