"""The command that prints, writes and judges the before/after table."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from bias_core.base.errors import InputError, download_command
from bias_core.base.messages import Message, joined
from bias_core.base.paths import replacing
from bias_core.cli.files import check_file, with_paper
from bias_core.cli.output import notify, progress_bar
from bias_core.cli.plan import baseline_plan, own_lists, plan_of
from bias_core.cli.thresholds import judge, thresholds
from bias_core.debias import DEFAULT_METHOD, Debiaser
from bias_core.lexicon.groups import OwnAttribute
from bias_core.lexicon.readers.cells import split_words
from bias_core.metrics import find_metric
from bias_core.results import story
from bias_core.results.comparison import choose_metrics, comparison_rows
from bias_core.results.export import sources_of
from bias_core.results.recipe import recipe_beside
from bias_core.results.sheets import TABLE_WRITERS
from bias_core.results.table import Comparison


def _write_results(
    target: Path,
    comparison: Comparison,
    debiasers: list[Debiaser],
    notices: Sequence[str],
    own: OwnAttribute | None,
) -> None:
    if (ending := target.suffix.lower()[1:]) in TABLE_WRITERS:
        data = comparison.file(ending)
    else:
        from bias_core.present.report import render_report

        data = render_report(comparison, debiasers, notices=notices, own=own).encode()
    with replacing(target) as scratch:
        scratch.write_bytes(data)


def _is_earlier_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="bias-core">' in file.read(1000)


def audit(options: Namespace) -> int:
    """Print the before/after table, and judge it against any thresholds."""
    plan = baseline_plan(options) if options.baseline else plan_of(options, DEFAULT_METHOD)
    study, debiasers, strength, _ = plan
    chosen = options.method or options.recipe or options.project or options.baseline
    if thresholds(options) and not chosen and recipe_beside(study.embedding):
        raise InputError(
            "{name} has been debiased already, and the thresholds would judge "
            "{default_method} on top of that: name its original with --baseline.",
            name=study.embedding.name,
            default_method=DEFAULT_METHOD,
        )
    gated = [find_metric(study, name).id for _, name, _ in thresholds(options)]
    named = [name for given in options.metric for name in split_words(given)]
    bilingual = ["thesis", "form-gap", "asd"] if any(d.method.bilingual for d in debiasers) else []
    metrics = choose_metrics(study, [*(named or ["summary", *bilingual]), *gated], debiasers)
    if target := options.output:
        endings, sources = ("html", "htm", *TABLE_WRITERS), sources_of(study, *debiasers)
        check_file(options, target, endings, sources=sources, ours=_is_earlier_report(target))
    comparison = Comparison(study, metrics, strength)
    with progress_bar(Message("Measuring")) as progress:
        for row in comparison_rows(study, debiasers, strength, metrics):
            comparison.rows.append(row)
            progress(len(comparison.rows) / (len(debiasers) + 1))
    last = comparison.rows[-1].cells.values()
    if len(debiasers) <= 1 and all(cell.value is None and not cell.download for cell in last):
        raise InputError(next(iter(last)).reason or "")
    if target:
        _write_results(
            target,
            comparison,
            debiasers,
            plan.differences,
            own_lists(options, study.language).attribute,
        )
    advice = [] if chosen else [story.advice(debiasers[0])]
    more: dict[str, object] = {"notices": [*plan.differences, *advice]}
    if options.baseline:
        more |= {"embedding": debiasers[0].choices["other"], "baseline": study.embedding.name}
    if needed := comparison.downloads():
        notify([download_command(needed)])
    text = joined([repr(comparison), *advice], "\n")
    return judge(
        comparison,
        options,
        *with_paper(options, study, comparison, comparison.to_json() | more, text),
    )
