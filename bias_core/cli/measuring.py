"""The commands that measure and debias."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from bias_core import api
from bias_core.cli.output import notify, progress_bar, show
from bias_core.comparison import choose_metrics, comparison_rows
from bias_core.debias import Debiaser, prepare_all, recommended
from bias_core.errors import InputError
from bias_core.explore.placement import lookup_notes, why_no_axes
from bias_core.export import check_target, export, export_notices, outputs, table_csv, table_xlsx
from bias_core.lexicon.cells import read_list_file, split_words
from bias_core.lexicon.readers import read_weat
from bias_core.metrics import METRICS, find_metric
from bias_core.metrics.weat import NO_SPREAD
from bias_core.paths import replacing
from bias_core.recipe import follow_recipe
from bias_core.store.library import open_embedding
from bias_core.study import Study
from bias_core.table import Comparison
from bias_core.text import columns, quoted

THRESHOLD_MISSED = 1


def _study(options: Namespace) -> Study:
    bilingual = {name: getattr(options, name) for name in ("english", "seed") if name in options}
    with progress_bar("Converting") as progress:
        study = api.load(
            options.embedding, options.lang, lists=options.lists, progress=progress, **bilingual
        )
    notify(study.embedding.notices)
    return study


def _plan(options: Namespace) -> tuple[Study, list[Debiaser], float]:
    """Return what the options, or their recipe, ask for."""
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
        debiaser, strength = follow_recipe(
            read_list_file(options.recipe), open_embedding(options.embedding), others
        )
        return debiaser.source, [debiaser], strength
    study = _study(options)
    names = [name for given in options.method for name in split_words(given)] or [
        recommended(study).id
    ]
    debiasers = prepare_all(study, [name for name in names if name != "none"], settings)
    return study, debiasers, 1.0 if options.strength is None else options.strength


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:+.3f}"


def words(options: Namespace) -> None:
    """Place words."""
    study = _study(options)
    typed = [
        word
        for text in options.words
        for word in ([text] if text in study.embedding else split_words(text))
    ]
    placed = api.words(study, typed)
    unknown, respelled = lookup_notes(placed)
    notify([*filter(None, [why_no_axes(study)]), *respelled, *unknown])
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
    for item in placed:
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
    notify(note for found in result.lists for note in found.respellings())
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
        ["missing", quoted(result.missing, 50) or "none"],
    ]
    show(options, result.to_json(), columns(lines))


def _check_thresholds(comparison: Comparison, options: Namespace) -> list[dict[str, Any]]:
    """Judge each method's row; with no method, the original's. A missing value fails."""
    rows = [row for row in comparison.rows if row.debiaser] or comparison.rows
    checks = []
    for bound in ("max", "min"):
        for name, limit in getattr(options, bound):
            for row in rows:
                value = row.cells[name].value
                # A bias that points the other way is as large.
                size = abs(value) if value is not None and METRICS[name].ideal == 0 else value
                passed = size is not None and (size <= limit if bound == "max" else size >= limit)
                checks.append(
                    {
                        "row": row.label,
                        "metric": name,
                        bound: limit,
                        "value": size,
                        "passed": passed,
                    }
                )
    return checks


def _write_results(target: Path, comparison: Comparison, debiasers: list[Debiaser]) -> None:
    if (ending := target.suffix.lower()) in (".csv", ".xlsx"):
        data = (table_csv if ending == ".csv" else table_xlsx)(comparison.records())
    else:
        from bias_core.report import render_report

        data = render_report(comparison, debiasers).encode()
    with replacing(target) as scratch:
        scratch.write_bytes(data)


def _is_earlier_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="bias-core">' in file.read(1000)


def audit(options: Namespace) -> int:
    """Print the before/after table, and judge it against any thresholds."""
    study, debiasers, strength = _plan(options)
    gated = [find_metric(study, name).id for name, _ in (*options.max, *options.min)]
    named = [name for given in options.metric for name in split_words(given)]
    bilingual = ["thesis", "form-gap", "asd"] if any(d.method.bilingual for d in debiasers) else []
    metrics = choose_metrics(study, [*(named or ["summary", *bilingual]), *gated])
    if target := options.output:
        if target.suffix.lower() not in (".html", ".htm", ".csv", ".xlsx"):
            raise InputError(f"Cannot write {target.name}: use .html, .csv or .xlsx, or --json.")
        check_target(
            target,
            [study.embedding, study.english],
            replaceable=options.force or _is_earlier_report(target),
        )
    comparison = Comparison(study, metrics, strength)
    with progress_bar("Measuring") as progress:
        for row in comparison_rows(study, debiasers, strength, metrics):
            comparison.rows.append(row)
            progress(len(comparison.rows) / (len(debiasers) + 1))
    last = comparison.rows[-1].cells.values()
    if len(debiasers) <= 1 and all(cell.value is None and not cell.download for cell in last):
        raise InputError(next(iter(last)).reason)
    if target:
        _write_results(target, comparison, debiasers)
    checks = _check_thresholds(comparison, options)
    failed = [check for check in checks if not check["passed"]]
    show(
        options,
        comparison.to_json() | {"thresholds": checks, "passed": not failed},
        repr(comparison),
    )
    notify(
        f"Threshold missed: {check['metric']} of {check['row']} is {check['value']}."
        for check in failed
    )
    return THRESHOLD_MISSED if failed else 0


def debias(options: Namespace) -> None:
    """Write debiased vectors."""
    if not options.method and not options.recipe:
        raise InputError("Name a method with --method: `bias-core methods` lists them.")
    _, debiasers, strength = _plan(options)
    if len(debiasers) != 1:
        raise InputError("One file holds one method's vectors: name exactly one with --method.")
    with progress_bar("Writing") as progress:
        files = export(
            debiasers[0], strength, options.output, force=options.force, progress=progress
        )
    notices = [*debiasers[0].edit.notes, *export_notices(outputs(debiasers[0], strength).values())]
    notify(notices)
    show(
        options,
        {"files": list(map(str, files)), "notices": notices},
        "\n".join(f"Wrote {file}" for file in files),
    )
