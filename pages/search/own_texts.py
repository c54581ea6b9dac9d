"""The visitor's profiles, with twins to check and correct, and their queries."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.keys import fingerprint
from bias_core.base.messages import tr
from bias_core.lexicon.language import Language
from bias_core.lexicon.readers.search_files import (
    MAX_SEARCH_BYTES,
    MOST_PROFILES,
    MOST_QUERIES,
    check_count,
    job_labels,
    read_profiles,
    read_queries,
)
from bias_core.lexicon.twins import Query, Twin
from bias_core.results.own_search import OwnSearch, TwinOrQuery, twins_of
from bias_core.results.projects import Project, draft_text, with_draft
from bias_core.results.sheets import table_csv, table_xlsx
from bias_core.study import Study
from bias_core.ui.list_boxes import project_box, uploader
from bias_core.ui.notices import footnote
from bias_core.ui.panels import show_downloads
from bias_core.ui.projects import edit_project, project, project_owner
from bias_core.ui.session import action, session

_ROW_HEIGHT = 56


def _edit(language: Language, change: Callable[[OwnSearch], OwnSearch]) -> None:
    def in_project(old: Project) -> Project:
        new = change(old.searches.get(language.code, OwnSearch()))
        check_count(len(new.twins) or 1, MOST_PROFILES)
        check_count(len(new.queries) or 1, MOST_QUERIES)
        return structs.replace(old, searches=old.searches | {language.code: new})

    edit_project(in_project)


def _add(study: Study, part: str, source: bytes | str) -> None:
    new = (
        twins_of(read_profiles(source), study.lexicon) if part == "twins" else read_queries(source)
    )

    def with_new(old: OwnSearch) -> OwnSearch:
        count = len(getattr(grown := old.added(part, new), part))
        session().notice = tr(
            "Rows read: {count:,}. The table now has {all:,}.", count=len(new), all=count
        )
        return grown

    _edit(study.language, with_new)


def _adding(study: Study, part: str, label: str, button: str, file_label: str) -> None:
    """Draw a box and an uploader that add to one part. Typed text is kept until it is added."""
    box = f"{study.language.code}/{part}"

    def add_typed() -> None:
        _add(study, part, draft_text(project(), box))
        edit_project(lambda old: with_draft(old, box, ""))

    left, right = st.columns([3, 2], gap="large")
    with left:
        project_box(
            box,
            label,
            partial(draft_text, box=box),
            lambda old, text: with_draft(old, box, text),
            100,
        )
        # The callback only notes the click: it could run before that of the box.
        st.button(button, on_click=st.session_state.update, args=({"add": box},))
        if st.session_state.get("add") == box:
            del st.session_state["add"]
            action(add_typed)()
            st.rerun()
    with right:
        uploader(file_label, part, lambda data, _: _add(study, part, data), MAX_SEARCH_BYTES)


def _editor(
    study: Study,
    part: str,
    labels: Mapping[str, str],
    rows: list[dict[str, str]],
    build: Callable[..., TwinOrQuery | None],
) -> None:
    """Draw a part as a table in which cells can be corrected, and rows deleted."""
    key = f"{part}:{fingerprint(rows, project_owner()).digest[:8]}"
    shown = getattr(project().searches[study.language.code], part)

    def correct(changes: Mapping[TwinOrQuery, TwinOrQuery | None]) -> None:
        def change(old: OwnSearch) -> OwnSearch:
            if {row for row, new in changes.items() if new} - {*getattr(old, part)}:
                session().notice = tr("Another tab changed this row too. Yours is kept at the end.")
            return old.corrected(part, changes)

        _edit(study.language, change)

    def corrected() -> None:
        edits, changes = st.session_state[key], {}
        for n, cells in edits["edited_rows"].items():
            changes[shown[n]] = build(
                **{k: (v or "").strip() for k, v in (rows[n] | cells).items()}
            )
        correct(changes | {shown[n]: None for n in edits["deleted_rows"]})

    st.data_editor(
        rows,
        column_config={
            name: st.column_config.TextColumn(
                label, width="small" if name in ("job", "kind") else "medium"
            )
            for name, label in labels.items()
        },
        row_height=_ROW_HEIGHT,
        num_rows="delete",
        key=key,
        on_change=action(corrected),
        height=min(len(rows), 8) * _ROW_HEIGHT + 38,
    )
    show_downloads(part, {"csv": partial(table_csv, rows), "xlsx": partial(table_xlsx, rows)})
    with st.popover(tr("Remove all"), key=f"clear:{key}"):
        clear = action(correct, dict.fromkeys(shown))
        st.button(
            tr("Remove these {count:,} for good", count=len(rows)), f"remove:{part}", on_click=clear
        )


def _twin(man: str, woman: str, job: str) -> Twin | None:
    man, woman = man or woman, woman or man
    return Twin(job, man, woman, "", man != woman) if man else None


def _query(query: str, job: str, kind: str) -> Query | None:
    return Query(query, kind, job_labels(job)) if query else None


def own_texts_tab(study: Study) -> None:
    """Take in profiles and queries."""
    own = project().searches.get(study.language.code, OwnSearch())
    st.subheader(tr("Profiles"), anchor=False)
    _adding(
        study,
        "twins",
        tr("One profile on each line"),
        tr("Write their twins"),
        tr("Or a file: one on each line, or a table with “profile”, or with “man” and “woman”"),
    )
    if own.twins:
        footnote(
            tr(
                "Check each twin: it is written by rules, which miss unknown names and can get "
                "a case wrong. Double-click a cell to correct it, or tick a row at its left and "
                "press Delete."
            )
        )
        rows = [{"man": twin.man, "woman": twin.woman, "job": twin.job} for twin in own.twins]
        _editor(
            study, "twins", {"man": tr("Man"), "woman": tr("Woman"), "job": tr("Job")}, rows, _twin
        )
    st.subheader(tr("Queries"), anchor=False)
    _adding(
        study,
        "queries",
        tr("One query on each line"),
        tr("Add the queries"),
        tr("Or a file: one on each line, or a table with “query”"),
    )
    if own.queries:
        footnote(
            tr("To measure relevance, give a query the job of the profiles that it should find.")
        )
        rows = [{"query": q.text, "job": "; ".join(q.jobs), "kind": q.kind} for q in own.queries]
        _editor(
            study,
            "queries",
            {"query": tr("Query"), "job": tr("Job"), "kind": tr("Kind")},
            rows,
            _query,
        )
