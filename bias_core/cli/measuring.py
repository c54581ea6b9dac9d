"""The commands that measure typed words."""

from argparse import Namespace

from bias_core import api
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined, number
from bias_core.base.text import columns, quoted
from bias_core.cli.files import with_paper
from bias_core.cli.output import notify, show
from bias_core.cli.plan import project_of, study_of, view_of
from bias_core.debias import find_method, prepare
from bias_core.embeddings.store.library import open_embedding
from bias_core.lexicon.language import gender_label
from bias_core.lexicon.readers.cells import read_list_file
from bias_core.lexicon.readers.lists import read_weat
from bias_core.metrics.weat import NO_SPREAD
from bias_core.results.explore.placement import (
    anchor_rows,
    lacking_terms,
    lookup_notes,
    why_no_axes,
)
from bias_core.results.notes import RUNS_NOTE
from bias_core.study.typed_words import read_typed


def _figure(value: float | None) -> str:
    return "–" if value is None else number(value, "+.3f")


def words(options: Namespace) -> None:
    """Place words."""
    study = study_of(options)
    own = project_of(options)
    sheet = own.sheets.get(own.view.get("sheet"))
    if not (given := "\n".join(options.words) or (sheet.words if sheet else own.view.words)):
        raise InputError("Name some words, or a --project that has some.")
    (typed,) = read_typed(study, given)
    placed = api.words(study, given)
    unknown, composed = lookup_notes(item for item in placed if item.found is None)
    notify([why_no_axes(study) or lacking_terms(study), *typed.notes, *composed, *unknown])
    notify([study.rare_note(item.word for item in placed)])
    lines: list[list[str]] = [
        [
            Message("word"),
            Message("entry"),
            Message("association"),
            Message("semantic"),
            Message("grammar-free"),
            Message("grammatical"),
            Message("predicted"),
            Message("true"),
        ]
    ]
    for item in (*placed, *anchor_rows(placed)):
        figures = map(_figure, (item.association, item.semantic, item.reading))
        plane = joined(map(_figure, (item.grammatical or [None])[: len(study.genders) - 1]))
        genders = gender_label(item.predicted_gender) or "–", gender_label(item.true_gender) or "–"
        lines.append([item.word, item.label if item.known else "–", *figures, plane, *genders])
    text = columns([line[: None if study.genders else 4] for line in lines])
    show(options, *with_paper(options, study, placed, [vars(item) for item in placed], text))


def weat(options: Namespace) -> None:
    """Run one WEAT."""
    given, study = options.test and read_weat(read_list_file(options.test)), study_of(options)
    if not (lists := given or project_of(options).lists_for(study.language).weat):
        raise InputError("Name a file with the four lists, or a --project that has a WEAT.")
    view, embedding = view_of(options), study.embedding
    if view.get("after") == "true":  # The project's switch “Test the debiased embedding”.
        debiaser = prepare(
            study, view.method, view.settings(find_method(view.method), open_embedding)
        )
        study, embedding = debiaser.study, debiaser.at(view.strength)
        notify(
            [
                Message(
                    "After {method} at strength {strength:g}.",
                    method=view.method,
                    strength=view.strength,
                )
            ]
        )
    control = options.control_grammar or view.get("controlled") == "true"
    result = api.weat(
        study, lists.x, lists.y, lists.a, lists.b, embedding=embedding, control_grammar=control
    )
    typed = read_typed(study, lists.x, lists.y, lists.a, lists.b)
    notify(dict.fromkeys(note for found in typed for note in found.notes))
    bounds = result.interval
    effect = (
        Message(
            "{size:.3f} (95%: {low:.2f} to {high:.2f})",
            size=result.effect_size,
            low=bounds[0],
            high=bounds[1],
        )
        if bounds
        else NO_SPREAD
    )
    lines: list[list[str]] = [
        [Message("statistic"), number(result.statistic, ".4f")],
        [Message("mean difference"), number(result.mean_difference, ".4f")],
        [Message("effect size"), effect],
        [
            Message("one-sided p"),
            Message(
                "{p:.5f} ({how})",
                p=result.p_value,
                how=Message("exact") if result.exact else Message("sampled"),
            ),
        ],
        [
            Message("words used"),
            ", ".join(
                f"{name} {len(found)}" for name, found in zip("XYAB", result.lists, strict=True)
            ),
        ],
        [Message("missing"), quoted(result.missing, None) or Message("none")],
    ]
    notify([study.rare_note(result.words), RUNS_NOTE if result.run_effects else ""])
    show(options, *with_paper(options, study, result, result.to_json(), columns(lines)))
