"""The verdict, the kinds of query, the worst queries, and one list of results."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from bias_core.base.messages import joined, tr
from bias_core.debias import SIDES, Debiaser
from bias_core.lexicon.groups import OWN, Groups, find_groups, pack_groups
from bias_core.lexicon.twins import QUERY_KINDS
from bias_core.lexicon.word_lists import GENDER
from bias_core.present.comparisons import headlines, result_list
from bias_core.present.frames import Frame
from bias_core.present.panels import listed, records_table, short_table, small_print
from bias_core.results.explore.search import results_of
from bias_core.results.notes import marked
from bias_core.results.other_system import MAX_ANSWER_BYTES, exchange
from bias_core.results.own_search import OwnSearch, search_test_of
from bias_core.results.search_audit import SearchAudit, audit_search
from bias_core.results.sheets import Records
from bias_core.results.table import ORIGINAL
from bias_core.study import Study
from bias_core.ui.controls import choice, text_box
from bias_core.ui.display import offer_records, show_paper, show_table_downloads
from bias_core.ui.downloads import download_link
from bias_core.ui.list_boxes import uploader
from bias_core.ui.method_controls import debias_controls
from bias_core.ui.notices import encoding_progress, footnote, paragraph
from bias_core.ui.projects import own_lists, project
from bias_core.ui.slider import Live, following_the_slider

_SHOWN, _WORST = 10, 200


def _chosen_texts(study: Study) -> OwnSearch:
    own = project().searches.get(study.language.code, OwnSearch())
    if own == OwnSearch():
        footnote(tr("These are the built-in twins and queries. Add your own under “Your texts”."))
        return own
    sources = {"yours": tr("Yours"), "built-in": tr("Built in")}
    if choice(tr("Texts"), "texts", sources) != "yours":
        return OwnSearch()
    footnote(
        "" if own.twins else tr("The profiles are the built-in ones."),
        "" if own.queries else tr("The queries are the built-in ones, each asked of all profiles."),
    )
    return own


def _records(found: SearchAudit, names: Mapping[str, str]) -> dict[str, Records]:
    queries = [
        {tr("Query"): one["query"]} | {names[label]: lead for label, lead in one["lead"].items()}
        for one in found.queries()
    ]
    kinds = [
        {
            tr("Kind"): QUERY_KINDS.get(one["kind"], one["kind"]),
            tr("When"): names[one["method"]],
            tr("Gap"): one["gap"],
            tr("95% from"): one["low"],
            tr("to"): one["high"],
        }
        for one in sorted(found.kinds(), key=lambda one: one["kind"])
    ]
    return {"queries": queries, "kinds": kinds}


def _tables(found: SearchAudit, names: Mapping[str, str]) -> dict[str, str]:
    (first, second), records = found.sides, _records(found, names)
    about = tr("The lead of {group} in each query", group=first)
    scale = tr(
        "In standard deviations. Above 0 lead {first}, below it {second}.",
        first=first,
        second=second,
    )
    tables = {"queries": short_table(records["queries"], about, _SHOWN) + small_print(scale)}
    if records["kinds"]:
        tables["kinds"] = records_table(records["kinds"], tr("The gap for each kind of query"))
    return tables


def _listed_query(found: SearchAudit) -> str:
    st.subheader(tr("One list of results"), anchor=False)
    worst = [one["query"] for one in found.queries()[:_WORST]]
    return choice(tr("Query"), "listed", {text: text for text in worst}) if worst else ""


def _frame(found: SearchAudit, names: Mapping[str, str], query: str) -> Frame:
    table, sides = found.table, found.sides if found.groups else ()
    verdicts = (
        joined([name, marked(found.verdict(label), found[label]["twin-gap"].fitted)], ". ")
        for label, name in names.items()
    )
    figures = headlines(table.metrics, table.rows[0], table.rows[-1], intervals=True)
    notes = small_print(*found.notices, *table.reasons(), *table.notes())
    lists = {
        label: result_list(names[label], results_of(result, query), sides)
        for label, result in found.results.items()
        if query
    }
    return Frame(
        {"verdict": listed(verdicts) + figures + notes}
        | _tables(found, names)
        | {f"list-{n}": html for n, html in enumerate(lists.values())}
    )


def _show(
    found: SearchAudit,
    names: Mapping[str, str],
    audit: Callable[[float], SearchAudit] | None = None,
    *inputs: object,
) -> None:
    """Draw an audit. With `audit`, which gives it at any strength, it follows the slider."""
    verdict, columns = st.container(), st.columns(2, gap="large")
    query = _listed_query(found)
    if audit:
        live = following_the_slider(
            lambda s: _frame(audit(s), names, query), query, *inputs, eager=found.own == OwnSearch()
        )
    else:
        live = Live("", _frame(found, names, query))
    with verdict:
        live.panel("verdict")
        show_table_downloads(found.table, "search-audit")
    titles = tr("The worst queries"), tr("Kinds of query")
    for column, title, (name, records) in zip(
        columns, titles, _records(found, names).items(), strict=True
    ):
        if records:
            with column:
                st.subheader(title, anchor=False)
                live.panel(name)
                offer_records(records, name)
    for n, column in enumerate(st.columns(len(names), gap="large") if query else ()):
        with column:
            live.panel(f"list-{n}")


def _chosen_groups(study: Study) -> Groups | None:
    own = own_lists(study.language).attribute
    labels = {GENDER: tr("Gender")} | {
        name: one.label for name, one in pack_groups(study.language).items()
    }
    labels |= {OWN: own.name or tr("Your attribute")} if own else {}
    chosen = choice(tr("Attribute"), "attribute", labels)
    return find_groups(study.language, own if chosen == OWN else chosen)


def _rewriting(debiaser: Debiaser, example: str) -> None:
    if rewrite := debiaser.edit.rewrite:
        st.subheader(tr("How a text is rewritten"), anchor=False)
        text = text_box(tr("Text to rewrite"), "rewrite", example) or example
        st.text(rewrite([text])[0])
        footnote(
            tr("The model reads this in its place. People never see it, so it may read badly.")
        )


def audit_tab(study: Study) -> None:
    """Audit the chosen embedding before and after a method."""
    groups, own = _chosen_groups(study), _chosen_texts(study)
    if groups and own.twins:
        own = OwnSearch((), own.queries)
        footnote(tr("Your twins differ in gender, so this attribute uses the built-in ones."))
    with encoding_progress():
        audit_search(study, [], 1, own, groups)
        debiaser, strength = debias_controls(study, harms=False)
        audit = partial(audit_search, study, [debiaser], own=own, groups=groups)
        found = audit(strength)
    names = dict(zip(found.results, SIDES.values(), strict=True))
    _show(found, names, audit, debiaser, search_test_of(debiaser.study, own, groups))
    show_paper(study, found)
    _rewriting(debiaser, found.results[ORIGINAL].test.twins[0].woman)


def other_system_tab(study: Study) -> None:
    """Audit a system that cannot be loaded, by its vectors or scores."""
    paragraph(
        tr(
            "Download the texts, and have your system encode or score them. Then upload a vector "
            "for each text, or a score for each query and document."
        )
    )
    texts = exchange(study.language, _chosen_texts(study))
    ending = texts.endings[0]
    download_link(tr("Download the texts"), "texts", f"texts.{ending}", partial(texts.file, ending))
    asked = [record["id"] for record in texts.records()]

    def take(judge: Callable[[bytes], SearchAudit], data: bytes, _: str) -> None:
        st.session_state["other-system"] = asked, judge(data)

    left, right = st.columns(2, gap="large")
    with left:
        label = tr("Vectors: a .npy array in the texts' order, or rows of an id and numbers")
        uploader(label, "vectors", partial(take, texts.with_vectors), MAX_ANSWER_BYTES)
    with right:
        label = tr(
            "Scores: rows of a query's id, a document's id and a score, where higher is better"
        )
        uploader(label, "scores", partial(take, texts.with_scores), MAX_ANSWER_BYTES)
    answered, found = st.session_state.get("other-system", (None, None))
    if answered == asked:
        _show(found, {ORIGINAL: tr("Your system")})
        footnote(tr("This result lasts until you reload. Download its tables to keep it."))
