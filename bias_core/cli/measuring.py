"""The commands that measure and debias."""

from argparse import Namespace
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from bias_core import api
from bias_core.cli.output import notify, progress_bar, show
from bias_core.cli.thresholds import check_thresholds, missed, passed, thresholds
from bias_core.comparison import choose_metrics, comparison_rows, harm
from bias_core.debias import DEFAULT_METHOD, Debiaser, prepare_all, prepare_finished
from bias_core.encoding import encoding, read_lines
from bias_core.errors import InputError
from bias_core.explore import story
from bias_core.explore.placement import anchor_rows, lacking_terms, lookup_notes, why_no_axes
from bias_core.export import (
    check_target,
    export,
    export_notices,
    outputs,
    sources_of,
    table_csv,
    table_xlsx,
)
from bias_core.lexicon.cells import read_list_file, split_words
from bias_core.lexicon.language import choose_language
from bias_core.lexicon.readers import read_weat
from bias_core.metrics import find_metric
from bias_core.metrics.weat import NO_SPREAD
from bias_core.paths import replacing
from bias_core.recipe import follow_recipe, maker_of, recipe_beside
from bias_core.store.library import open_embedding
from bias_core.study import Study
from bias_core.table import Comparison, missing_note
from bias_core.text import columns, counted, quoted
from bias_core.typed import read_typed

THRESHOLD_MISSED = 1
_NONE = "none"


class _Plan(NamedTuple):
    """What the options, or their recipe, ask for, and how that differs from the recipe's result."""

    study: Study
    debiasers: list[Debiaser]
    strength: float
    differences: Sequence[str] = ()


def _study(options: Namespace, source: str | None = None) -> Study:
    bilingual = {name: getattr(options, name) for name in ("english", "seed") if name in options}
    with progress_bar("Converting") as progress:
        source = source or options.embedding
        study = api.load(source, options.lang, lists=options.lists, progress=progress, **bilingual)
    notify(study.embedding.notices)
    return study


def _method_names(options: Namespace) -> list[str]:
    return [name for given in options.method for name in split_words(given)]


def _plan(options: Namespace, default: str) -> _Plan:
    settings: dict[str, Any] = dict(options.set)
    if "other" in settings:
        settings["other"] = open_embedding(settings["other"])
    if options.recipe:
        if (
            options.method
            or options.strength is not None
            or options.lists != "default"
            or settings.keys() - {"other"}
        ):
            raise InputError(
                "A recipe fixes method, strength, settings and lists: leave those options out."
            )
        others = [*settings.values(), *map(open_embedding, filter(None, [options.english]))]
        debiaser, strength, differences = follow_recipe(
            read_list_file(options.recipe), open_embedding(options.embedding), others
        )
        notify([*debiaser.source.embedding.notices, *differences])
        return _Plan(debiaser.source, [debiaser], strength, differences)
    study, names = _study(options), _method_names(options) or [default]
    debiasers = prepare_all(study, [name for name in names if name != _NONE], settings)
    return _Plan(study, debiasers, 1.0 if options.strength is None else options.strength)


def _baseline_plan(options: Namespace) -> _Plan:
    if (
        {*_method_names(options)} - {_NONE}
        or options.recipe
        or options.set
        or options.strength is not None
    ):
        raise InputError(
            "--baseline judges an embedding that is finished: leave out --method, --recipe, --set "
            "and --strength."
        )
    study = _study(options, options.baseline)
    with progress_bar("Converting") as progress:
        finished = open_embedding(options.embedding, progress)
    notify(finished.notices)
    if finished.key == study.embedding.key:
        raise InputError(
            f"{finished.name} is its own baseline: name the file that it was made from."
        )
    choose_language(finished.vocabulary, finished.name, study.lexicon.language)
    debiaser = prepare_finished(study, finished, maker_of(finished, study.embedding))
    return _Plan(study, [debiaser], 1.0)


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:+.3f}"


def words(options: Namespace) -> None:
    """Place words."""
    study = _study(options)
    (typed,) = read_typed(study, given := "\n".join(options.words))
    placed = api.words(study, given)
    unknown, composed = lookup_notes(item for item in placed if item.found is None)
    notify([why_no_axes(study) or lacking_terms(study), *typed.notes, *composed, *unknown])
    lines = [
        [
            "word",
            "found",
            "association",
            "semantic",
            "grammar-free",
            "grammatical",
            "predicted",
            "true",
        ]
    ]
    for item in (*placed, *anchor_rows(placed)):
        figures = map(_figure, (item.association, item.semantic, item.reading))
        plane = " ".join(map(_figure, item.grammatical or [None]))
        genders = item.predicted_gender or "–", item.true_gender or "–"
        lines.append([item.word, item.label if item.known else "–", *figures, plane, *genders])
    show(
        options,
        [vars(item) for item in placed],
        columns([line[: None if study.gendered else 4] for line in lines]),
    )


def weat(options: Namespace) -> None:
    """Run one WEAT."""
    lists, study = read_weat(read_list_file(options.test)), _study(options)
    result = api.weat(
        study, lists.x, lists.y, lists.a, lists.b, control_grammar=options.control_grammar
    )
    typed = read_typed(study, lists.x, lists.y, lists.a, lists.b)
    notify(dict.fromkeys(note for found in typed for note in found.notes))
    bounds = result.interval
    effect = (
        f"{result.effect_size:.3f} (95%: {bounds[0]:.2f} to {bounds[1]:.2f})"
        if bounds
        else NO_SPREAD
    )
    lines = [
        ["statistic", f"{result.statistic:.4f}"],
        ["mean difference", f"{result.mean_difference:.4f}"],
        ["effect size", effect],
        ["one-sided p", f"{result.p_value:.5f} ({'exact' if result.exact else 'sampled'})"],
        [
            "words used",
            ", ".join(
                f"{name} {len(found)}" for name, found in zip("XYAB", result.lists, strict=True)
            ),
        ],
        ["missing", quoted(result.missing, None) or "none"],
    ]
    show(options, result.to_json(), columns(lines))


def _write_results(
    target: Path, comparison: Comparison, debiasers: list[Debiaser], notices: Sequence[str]
) -> None:
    if (ending := target.suffix.lower()) in (".csv", ".xlsx"):
        data = (table_csv if ending == ".csv" else table_xlsx)(comparison.records())
    else:
        from bias_core.report import render_report

        data = render_report(comparison, debiasers, notices=notices).encode()
    with replacing(target) as scratch:
        scratch.write_bytes(data)


def _is_earlier_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="bias-core">' in file.read(1000)


def audit(options: Namespace) -> int:
    """Print the before/after table, and judge it against any thresholds."""
    plan = _baseline_plan(options) if options.baseline else _plan(options, DEFAULT_METHOD)
    study, debiasers, strength, _ = plan
    chosen = options.method or options.recipe or options.baseline
    if thresholds(options) and not chosen and recipe_beside(study.embedding):
        raise InputError(
            f"{study.embedding.name} has been debiased already, and the thresholds would judge "
            f"{DEFAULT_METHOD} on top of that: name its original with --baseline."
        )
    gated = [find_metric(study, name).id for _, name, _ in thresholds(options)]
    named = [name for given in options.metric for name in split_words(given)]
    bilingual = ["thesis", "form-gap", "asd"] if any(d.method.bilingual for d in debiasers) else []
    metrics = choose_metrics(study, [*(named or ["summary", *bilingual]), *gated], debiasers)
    if target := options.output:
        if target.suffix.lower() not in (".html", ".htm", ".csv", ".xlsx"):
            raise InputError(f"Cannot write {target.name}: use .html, .csv or .xlsx, or --json.")
        sources = [study.embedding, *(source for d in debiasers for source in sources_of(d))]
        check_target(target, sources, replaceable=options.force or _is_earlier_report(target))
    comparison = Comparison(study, metrics, strength)
    with progress_bar("Measuring") as progress:
        for row in comparison_rows(study, debiasers, strength, metrics):
            comparison.rows.append(row)
            progress(len(comparison.rows) / (len(debiasers) + 1))
    last = comparison.rows[-1].cells.values()
    if len(debiasers) <= 1 and all(cell.value is None and not cell.download for cell in last):
        raise InputError(next(iter(last)).reason)
    if target:
        _write_results(target, comparison, debiasers, plan.differences)
    checks = check_thresholds(comparison, options)
    failed = [check for check in checks if not check["passed"]]
    advice = [] if chosen else [story.advice(debiasers[0])]
    more = {"thresholds": checks, "passed": not failed, "notices": [*plan.differences, *advice]}
    if options.baseline:
        more |= {"embedding": debiasers[0].choices["other"], "baseline": study.embedding.name}
    show(options, comparison.to_json() | more, "\n".join([repr(comparison), *advice]))
    notify(map(missed, failed) if failed or not checks else [passed(comparison)])
    return THRESHOLD_MISSED if failed else 0


def debias(options: Namespace) -> None:
    """Write debiased vectors."""
    if not options.method and not options.recipe:
        raise InputError("Name a method with --method: `bias-core methods` lists them.")
    _, debiasers, strength, differences = _plan(options, _NONE)
    if len(debiasers) != 1:
        raise InputError("One file holds one method's vectors: name exactly one with --method.")
    (debiaser,) = debiasers
    with progress_bar("Writing") as progress:
        files = export(debiaser, strength, options.output, force=options.force, progress=progress)
    notices = [*debiaser.edit.notes, *export_notices(outputs(debiaser, strength).values())]
    notify(notices := [*filter(None, [harm(debiaser, strength)]), *notices])
    show(
        options,
        {"files": list(map(str, files)), "notices": [*differences, *notices]},
        "\n".join(f"Wrote {file}" for file in files),
    )


def encode(options: Namespace) -> None:
    """Write one vector for each line of a text file."""
    target, lines = options.output, read_lines(options.texts)
    if target.suffix.lower() != ".npy":
        raise InputError(f"Cannot write {target.name}: use a name that ends in .npy.")
    study, debiasers, strength, differences = _plan(options, _NONE)
    if len(debiasers) > 1 or (not debiasers and (options.set or options.strength is not None)):
        raise InputError("One file holds one method's vectors: name exactly one with --method.")
    check_target(target, [study.embedding], replaceable=options.force)
    embedding = debiasers[0].at(strength) if debiasers else study.embedding
    found = encoding(embedding, list(lines.values()), allow_unknown=options.allow_unknown)
    with progress_bar("Writing") as progress:
        found.write(target, progress)
    unknown = list(compress(lines, found.unknown))
    notices = [missing_note(found.missing)]
    if blank := max(lines) - len(lines):
        notices.append(
            f"Skipped {counted(blank, 'blank line')}, so rows and lines differ in number."
        )
    if unknown:
        notices.append(f"Wrote zeros for {counted(len(unknown), 'line')} with no known word.")
    notify(notices := list(filter(None, notices)))
    data = {"file": str(target), "lines": list(lines), "unknown_lines": unknown}
    data |= {"missing": found.missing, "notices": [*differences, *notices]}
    show(options, data, f"Wrote {counted(len(lines), 'vector')} to {target}")
