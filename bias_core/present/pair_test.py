"""A pair test as figures, a chart and a table."""

from functools import partial

from bias_core.base.messages import joined, number, tr
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.metrics import is_fitted
from bias_core.metrics.pairs import PairResult, own_pair_test
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import gender_title
from bias_core.present.frames import Frame
from bias_core.present.panels import Card, cards, interval_note, listed, short_table, small_print
from bias_core.results.explore.anchors import association_anchors
from bias_core.results.explore.scales import ASSOCIATION, MOST_LINES, Dot, left_out_note
from bias_core.results.notes import FITTED_NOTE, marked, missing_note, show_p
from bias_core.results.sheets import Records
from bias_core.study import Study


def _pair_figures(result: PairResult, fitted: bool) -> str:
    wpeat, spread, mark = result.wpeat(), result.spread(), partial(marked, fitted=fitted)
    evidence = joined([interval_note(wpeat.interval, ".3f"), show_p(wpeat.p_value or 1)], ", ")
    figures = cards(
        Card(mark(tr("WPEAT per pair")), number(wpeat.value or 0, ".3f"), evidence),
        Card(
            mark(tr("Spread of the midpoints")),
            number(spread.value or 0, ".3f"),
            interval_note(spread.interval, ".3f"),
        ),
    )
    notes = small_print(
        tr("WPEAT's interval and p resample both the pairs and the male and female terms."),
        FITTED_NOTE if fitted else "",
        missing_note(result.attributes.missing),
    )
    return figures + notes + listed([result.sensitivity()])


def _pair_dots(result: PairResult) -> list[Dot]:
    pairs = zip(result.pairs.pairs[:MOST_LINES], result.associations.tolist(), strict=False)
    return [
        Dot(" / ".join(pair), pair[side], group, both[side])
        for pair, both in pairs
        for side, group in enumerate(("masculine", "feminine"))
    ]


def pair_records(result: PairResult, pairs: tuple[Pair, ...]) -> Records:
    """Return a row for each pair."""
    found = result.pairs
    figures = zip(
        found.pairs,
        result.associations.tolist(),
        result.asymmetries.tolist(),
        result.without_each_pair().tolist(),
        strict=True,
    )
    records = [
        {
            tr("Pair"): " / ".join(pair),
            tr("Masculine"): male,
            tr("Feminine"): female,
            tr("Feminine more marked by"): gap,
            tr("WPEAT without it"): rest,
        }
        for pair, (male, female), gap, rest in figures
    ]
    return records + [
        {tr("Pair"): " / ".join(pair)} for pair in pairs if {*pair} & {*found.missing}
    ]


def pair_frame(pairs: tuple[Pair, ...], study: Study, tested: Embedding, end: Embedding) -> Frame:
    """Show the test on `tested`, on a scale that also holds the original and `end`."""
    result, *ends = (own_pair_test(study, e, pairs) for e in (tested, study.embedding, end))
    found, lacking = result.pairs, quoted(result.pairs.missing, None)
    coverage = small_print(
        tr("{count} of {all} pairs found.", count=len(found), all=len(pairs)),
        lacking and tr("A pair drops whole if a word is missing: {words}.", words=lacking),
        study.rare_note(found.words),
    )
    chart = dot_chart(
        _pair_dots(result),
        gender_title(ASSOCIATION),
        tr("Each pair's two forms."),
        frame=[dot for one in ends for dot in _pair_dots(one)],
        anchors=association_anchors(study, study.vocabulary.select(found.words).entries),
    )
    left_out = small_print(left_out_note(list(map(" / ".join, found.pairs)), MOST_LINES))
    panels = {
        "figures": coverage
        + _pair_figures(result, is_fitted(tested, found.words, result.attributes.words)),
        "table": left_out
        + short_table(pair_records(result, pairs), tr("Each pair's contribution"), MOST_LINES),
    }
    return Frame(panels, {"pair-test": chart})
