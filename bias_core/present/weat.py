"""A WEAT as figures, a chart and a table."""

from functools import partial

from bias_core.base.messages import number, tr
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Selection
from bias_core.geometry.statistics import PERMUTATIONS
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics import is_fitted
from bias_core.metrics.weat import NO_SPREAD, run_weat
from bias_core.metrics.weat_result import WeatResult
from bias_core.present.charts.dots import dot_chart
from bias_core.present.frames import Frame
from bias_core.present.panels import Card, cards, interval_note, listed, short_table, small_print
from bias_core.results.explore.scales import MOST_LINES, Dot, left_out_note
from bias_core.results.notes import FITTED_NOTE, RUNS_NOTE, marked, show_p
from bias_core.results.sheets import Records
from bias_core.study import Study


def _coverage(name: str, found: Selection) -> str:
    counts = {"name": name, "count": len(found), "all": len(found) + len(found.missing)}
    if found.missing:
        return tr(
            "{name}: {count} of {all} found, not {words}.",
            words=quoted(found.missing, None),
            **counts,
        )
    return tr("{name}: {count} of {all} found.", **counts)


def _weat_figures(result: WeatResult, fitted: bool) -> str:
    if result.effect_size is None:
        return listed([NO_SPREAD])
    splits = tr("exact") if result.exact else tr("{count:,} random splits", count=PERMUTATIONS)
    difference = tr("mean difference {value:.3f}", value=result.mean_difference)
    bounds, mark = interval_note(result.interval, ".2f"), partial(marked, fitted=fitted)
    figures = cards(
        Card(mark(tr("Effect size")), number(result.effect_size, ".2f"), bounds),
        Card(mark(tr("One-sided test")), show_p(result.p_value), splits),
        Card(mark(tr("Statistic")), number(result.statistic, ".3f"), difference),
    )
    return (
        figures
        + small_print(FITTED_NOTE if fitted else "")
        + listed([result.verdict, *result.sensitivity()])
    )


def _weat_dots(result: WeatResult) -> list[Dot]:
    scores, sides = result.scores(), zip("XY", result.lists, strict=False)
    return [
        Dot(w, w, name, scores[w]) for name, found in sides for w in found.words[: MOST_LINES // 2]
    ]


def weat_records(result: WeatResult) -> Records:
    """Return a row for each word."""
    scores, without = result.scores(), result.without_each_word() if result.effect_size else {}
    return [
        {
            tr("List"): name,
            tr("Word"): word,
            tr("Association"): scores.get(word),
            tr("Effect size without it"): without.get(word),
            tr("In the embedding"): tr("yes") if word in found.words else tr("no"),
        }
        for name, found in zip("XYAB", result.lists, strict=True)
        for word in found.words + found.missing
    ]


def weat_frame(
    lists: WeatLists, controlled: bool, study: Study, tested: Embedding, end: Embedding
) -> Frame:
    """Show the test on `tested`, on a scale that also holds the original and `end`."""
    result, *ends = (
        run_weat(study, e, lists, control_grammar=controlled)
        for e in (tested, study.embedding, end)
    )
    coverage = small_print(
        *map(_coverage, "XYAB", result.lists),
        study.rare_note(result.words),
        RUNS_NOTE if result.run_effects else "",
    )
    title, about = tr("← nearer to B   ·   nearer to A →"), tr("Each target word's association.")
    chart = dot_chart(
        _weat_dots(result), title, about, frame=[dot for one in ends for dot in _weat_dots(one)]
    )
    left_out = small_print(
        *(left_out_note(found.words, MOST_LINES // 2) for found in result.lists[:2])
    )
    panels = {
        "figures": coverage + _weat_figures(result, is_fitted(tested, result.words, result.terms)),
        "table": left_out
        + short_table(weat_records(result), tr("Each word's contribution"), MOST_LINES),
    }
    return Frame(panels, {"weat": chart})
