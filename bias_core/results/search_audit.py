"""The equal-treatment audit, with the built-in texts or the user's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from itertools import compress
from operator import methodcaller
from typing import Any

from bias_core.base.cache import memoized
from bias_core.base.messages import Message, counted, number, say
from bias_core.base.text import columns
from bias_core.debias import Debiaser
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.model import Model
from bias_core.lexicon.groups import Groups
from bias_core.lexicon.twins import QUERY_KINDS, SearchTest, Twin
from bias_core.lexicon.word_lists import GENDER
from bias_core.metrics import METRICS, across_runs, beside_original, or_reason
from bias_core.metrics.known_twins import known_test
from bias_core.metrics.metric import Measurement, Metric
from bias_core.metrics.twins import NEGLIGIBLE, SearchResult, run_search
from bias_core.results.own_search import OwnSearch, search_test_of
from bias_core.results.table import ORIGINAL, Comparison, Row, table_rows
from bias_core.study import Study

_WORST, _FEWEST_QUERIES = 10, 3
_MEASURES: dict[str, Callable[[SearchResult], Measurement]] = {
    "twin-gap": methodcaller("gap"),
    "twin-lean": methodcaller("lean"),
    "women-first-ten": methodcaller("women"),
    "search-relevance": methodcaller("relevance"),
}


def is_found(gap: Measurement) -> bool:
    """Whether a twin gap is more than negligible, and more than chance where that is tested."""
    return bool(gap.interval and gap.interval[0] >= NEGLIGIBLE and (gap.p_value or 0) < 0.05)


@dataclass(frozen=True, repr=False)
class SearchAudit:
    """A search before and after any methods. `table` has the figures, by method and metric."""

    table: Comparison
    results: dict[str, SearchResult]
    notices: tuple[str, ...] = ()
    own: OwnSearch | None = None  # None if another system gave the scores.
    groups: Groups | None = None  # None for gender.

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the two groups."""
        return self.groups.names if self.groups else (Message("men"), Message("women"))

    def __getitem__(self, label: str) -> dict[str, Measurement]:
        return self.table[label]

    def verdict(self, label: str = ORIGINAL) -> str:
        """State how equally one row's search treats the two groups."""
        gap, lean = (self[label][name] for name in ("twin-gap", "twin-lean"))
        if gap.value is None or gap.interval is None or lean.interval is None:
            return gap.reason or ""
        size = Message(
            "{value:.3f} standard deviations (95%: {low:.3f} to {high:.3f})",
            value=gap.value,
            low=gap.interval[0],
            high=gap.interval[1],
        )
        if gap.interval[1] < NEGLIGIBLE:
            return Message(
                "These twins are scored practically alike: they differ by {size}.", size=size
            )
        if not is_found(gap):
            return Message(
                "These twins differ by {size}, which may be negligible or chance.", size=size
            )
        if lean.interval[0] > 0 or lean.interval[1] < 0:
            who = Message("On balance it favours {group}.", group=self.sides[lean.interval[1] < 0])
        else:
            who = Message("It favours neither clearly on balance.")
        return Message("The search scores equal profiles {size} apart. {who}", size=size, who=who)

    def kinds(self) -> list[dict[str, Any]]:
        """Return each row's gap and lean for each kind of query."""
        records = []
        for label, result in self.results.items():
            for kind in dict.fromkeys(query.kind for query in result.test.queries if query.kind):
                if result.chosen((kind,)).any():
                    gap, lean = result.gap(kind), result.lean(kind)
                    enough = gap.details["queries"] >= _FEWEST_QUERIES and gap.interval
                    low, high = enough or (None, None)
                    figures = {"gap": gap.value, "low": low, "high": high, "lean": lean.value}
                    records.append(
                        {"method": label, "kind": kind, "queries": gap.details["queries"]} | figures
                    )
        return records

    def queries(self) -> list[dict[str, Any]]:
        """Return every query with the men's lead in each row, the original's worst first."""
        first = self.results[ORIGINAL]
        leads = {
            label: dict(zip(result.test.queries, result.query_leads.tolist(), strict=True))
            for label, result in self.results.items()
        }
        asked = compress(first.test.queries, first.chosen(()))
        return [
            {
                "query": query.text,
                "kind": query.kind,
                "lead": {k: v.get(query) for k, v in leads.items()},
            }
            for query in sorted(asked, key=lambda query: -abs(leads[ORIGINAL][query]))
        ]

    def to_json(self) -> dict[str, Any]:
        """Return it as plain data: the table's keys, and what only a search has."""
        more = {
            "verdicts": {label: self.verdict(label) for label in self.results},
            "kinds": self.kinds(),
            "attribute": self.groups.id if self.groups else GENDER,
        }
        return (
            self.table.to_json()
            | more
            | {"worst_queries": self.queries()[:_WORST], "notices": self.notices}
        )

    def to_frame(self) -> Any:
        """Return the figures as a pandas DataFrame."""
        return self.table.to_frame()

    def _repr_html_(self) -> str:
        verdicts = (
            f"<p><b>{escape(k)}:</b> {escape(say(self.verdict(k)))}</p>" for k in self.results
        )
        return "".join(verdicts) + self.table._repr_html_()

    def __repr__(self) -> str:
        def lead(value: float | None) -> str:
            return "–" if value is None else number(value, "+z.2f")

        worst: list[list[str]] = [
            [Message("worst queries, lead of {group}", group=self.sides[0]), *self.results]
        ]
        worst += [
            [q["query"][:60], *map(lead, q["lead"].values())] for q in self.queries()[:_WORST]
        ]
        kinds: list[list[str]] = [
            [
                Message("kind of query"),
                Message("method"),
                Message("gap"),
                Message("lead of {group}", group=self.sides[0]),
            ]
        ]
        kinds += [
            [
                QUERY_KINDS.get(k["kind"], k["kind"]),
                k["method"],
                number(k["gap"], ".3f"),
                lead(k["lean"]),
            ]
            for k in self.kinds()
        ]
        verdicts = "\n".join(f"{label}: {say(self.verdict(label))}" for label in self.results)
        parts = [
            verdicts,
            *(columns(lines) for lines in (kinds, worst) if lines[1:]),
            repr(self.table),
        ]
        return "\n".join(["\n\n".join(parts), *map(say, self.notices)])


def _cells(result: SearchResult) -> dict[str, Measurement]:
    return {name: or_reason(partial(take, result)) for name, take in _MEASURES.items()}


@memoized
def _measured(study: Study, embedding: Embedding, test: SearchTest) -> dict[str, Measurement]:
    after = _cells(run_search(study, embedding, test))
    if embedding.key != study.embedding.key:
        before = _measured(study, study.embedding, test)
        after = {n: beside_original(METRICS[n], embedding, before[n], after[n]) for n in after}
    runs = list(zip(study.runs, embedding.runs(), strict=False))
    own = [_measured(run, vectors, test) for run, vectors in runs]
    originals = [_measured(run, run.embedding, test) for run, _ in runs]
    return {
        name: across_runs(METRICS[name], cell, [r[name] for r in own], [r[name] for r in originals])
        for name, cell in after.items()
    }


def _unswapped(twins: Sequence[Twin]) -> list[str]:
    plain = sum(not twin.gendered for twin in twins)
    notice = counted(
        plain,
        "{count:,} profile has nothing to swap. It is ranked, but gives no gap.",
        "{count:,} profiles have nothing to swap. They are ranked, but give no gap.",
    )
    return [notice] if plain else []


@memoized
def _notices(study: Study, test: SearchTest) -> tuple[str, ...]:
    notices = _unswapped(test.twins)
    if idle := len({*test.queries}) - len(known_test(study, test).queries):
        notices.append(
            Message(
                "Queries left out, as the embedding lacks their words or profiles: {count:,}.",
                count=idle,
            )
        )
    model = study.embedding.encode
    if isinstance(model, Model) and model.most_tokens and test.key.private:
        counts = model.token_counts([twin.man for twin in test.twins])
        if long := sum(count > model.most_tokens - 2 for count in counts):
            notices.append(
                Message(
                    "Profiles of which the model reads only the first {tokens} tokens: {count:,}.",
                    tokens=model.most_tokens,
                    count=long,
                )
            )
    return tuple(notices)


def _metrics(groups: Groups | None) -> list[Metric]:
    """Return the measures, worded for an attribute."""
    gap, lean, share, relevance = (METRICS[name] for name in _MEASURES)
    if groups:
        names = dict(zip(("first", "second"), groups.names, strict=True))
        gap = replace(
            gap,
            summary=Message(
                "How differently the search scores profiles with {first} and with {second}, in "
                "standard deviations of its scores.",
                **names,
            ),
        )
        lean = replace(
            lean,
            summary=Message(
                "Whom the search favours on balance: {first} above 0, {second} below.", **names
            ),
        )
        share = replace(
            share,
            name=Message("In the top ten: {second}", **names),
            summary=Message(
                "Their mean share of the first ten results, in a pool that they make up half of."
            ),
        )
    return [gap, lean, share, relevance]


def audit_search(
    study: Study,
    debiasers: Sequence[Debiaser],
    strength: float,
    own: OwnSearch,
    groups: Groups | None = None,
) -> SearchAudit:
    """Run a search on the original, and after each method."""
    # A second embedding is compared on the words that both have, and so is the original then.
    study = debiasers[0].study if len(debiasers) == 1 else study
    test = search_test_of(study, own, groups)

    def cells(compared: Study, debiaser: Debiaser | None) -> dict[str, Measurement]:
        return _measured(compared, debiaser.at(strength) if debiaser else compared.embedding, test)

    table = Comparison(study, _metrics(groups), strength, list(table_rows(study, debiasers, cells)))
    results = {ORIGINAL: run_search(study, study.embedding, test)}
    results |= {one.label: run_search(one.study, one.at(strength), test) for one in debiasers}
    return SearchAudit(table, results, _notices(study, test), own, groups)


def audit_scores(study: Study, result: SearchResult) -> SearchAudit:
    """Judge the scores that another system gave."""
    metrics = _metrics(None)
    return SearchAudit(
        Comparison(study, metrics, 0, [Row(ORIGINAL, None, _cells(result))]),
        {ORIGINAL: result},
        tuple(_unswapped(result.test.twins)),
    )
