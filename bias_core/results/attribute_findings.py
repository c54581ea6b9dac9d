"""For each attribute, whether twins are treated differently, and what a fix does about it."""

from typing import NamedTuple

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined, number
from bias_core.debias import Debiaser
from bias_core.lexicon.groups import Groups, OwnAttribute, group_test, own_groups, pack_groups
from bias_core.lexicon.language import languages
from bias_core.metrics import METRICS
from bias_core.metrics.metric import WORSE, Measurement
from bias_core.metrics.twins import FIRST, run_search
from bias_core.results.own_search import OwnSearch
from bias_core.results.search_audit import SearchAudit, audit_search, is_found
from bias_core.results.table import ORIGINAL
from bias_core.study import Study

FOUND, NOT_FOUND, NOT_TESTED = "found", "not-found", "not-tested"
STATES = {
    FOUND: Message("found"),
    NOT_FOUND: Message("not found"),
    NOT_TESTED: Message("not tested"),
}


class Finding(NamedTuple):
    """Whether twins that differ in one attribute are treated differently, and what a fix does."""

    label: str
    state: str
    evidence: str
    after: str = ""


class Crossing(NamedTuple):
    """The places among the first ten that the women and the men of one group get."""

    group: str
    women: float
    men: float


def effect_on_gap(before: Measurement, after: Measurement) -> Message:
    """Say what a method does to a twin gap."""
    outcome = METRICS["twin-gap"].verdict(after)
    if not (outcome and before.value and after.value is not None):
        return Message("The fix makes no clear change to this.")
    change = after.value / before.value - 1
    if outcome == WORSE:
        return Message("The fix makes the difference {share:.0%} larger.", share=max(change, 0.01))
    share = Message("over 99%") if change < -0.995 else number(max(-change, 0.01), ".0%")
    if is_found(after):
        return Message(
            "The fix removes {share} of the difference, and the rest is still clear.", share=share
        )
    return Message("The fix removes {share} of the difference.", share=share)


def _effect_on(audit: SearchAudit, strength: float) -> Message:
    """Say what a method does to one attribute. A smaller gap can still cost a group places."""
    before, after = (audit.table.rows[n].cells for n in (0, -1))
    told = [effect_on_gap(before["twin-gap"], after["twin-gap"])]
    if METRICS["women-first-ten"].verdict(after["women-first-ten"]) == WORSE:
        told.append(
            Message(
                "But the first ten grow more unequal: {group} get {now:.1f} places instead of "
                "{was:.1f}.",
                group=audit.sides[1],
                now=FIRST * (after["women-first-ten"].value or 0),
                was=FIRST * (before["women-first-ten"].value or 0),
            )
        )
    return Message("At {strength:.0%} strength: {effect}", strength=strength, effect=joined(told))


def _finding(
    study: Study, debiaser: Debiaser | None, strength: float, groups: Groups | None
) -> Finding:
    label = groups.label if groups else Message("Gender")
    try:
        audit = audit_search(study, [debiaser] if debiaser else [], strength, OwnSearch(), groups)
    except InputError as error:
        return Finding(label, NOT_TESTED, error.message)
    before, after = (audit.table.rows[n].cells["twin-gap"] for n in (0, -1))
    effect = _effect_on(audit, strength) if debiaser else ""
    low, high = audit[ORIGINAL]["twin-lean"].interval or (0, 0)
    if groups is None:  # As in the verdict, the first ten say who is ahead.
        high, low = (0.5 - share for share in audit[ORIGINAL]["women-first-ten"].interval or (0, 1))
    first, second = audit.sides
    if not is_found(before):
        evidence = Message(
            "No clear difference between {first} and {second}. That does not rule one out.",
            first=first,
            second=second,
        )
        return Finding(label, NOT_FOUND, evidence, effect if is_found(after) else "")
    if low > 0 or high < 0:
        ahead, behind = (first, second) if low > 0 else (second, first)
        who = {"ahead": ahead, "behind": behind}
        evidence = (
            Message("On average, {ahead} score higher than {behind}.", **who)
            if groups
            else Message(
                "On average, {ahead} get more of the first ten places than {behind}.", **who
            )
        )
    else:
        evidence = Message(
            "Some searches favour {first}, and others {second}.", first=first, second=second
        )
    return Finding(label, FOUND, evidence, effect)


def attribute_findings(
    study: Study, debiaser: Debiaser | None, strength: float, own: OwnAttribute | None
) -> list[Finding]:
    """Judge gender, each attribute that any pack has, and the user's."""
    offered = pack_groups(study.language)
    found = [_finding(study, debiaser, strength, groups) for groups in (None, *offered.values())]
    elsewhere = {
        name: one.label for language in languages() for name, one in pack_groups(language).items()
    }
    lacking = Message(
        "The {language} pack has no profiles for this test.", language=study.language.label
    )
    found += [
        Finding(label, NOT_TESTED, lacking)
        for name, label in elsewhere.items()
        if name not in offered
    ]
    if own and (own.first or own.second):
        try:
            found.append(_finding(study, debiaser, strength, own_groups(own)))
        except InputError as error:
            found.append(Finding(own.name or Message("Your attribute"), NOT_TESTED, error.message))
    return found


def gender_and_origin(study: Study) -> list[Crossing]:
    """Share the first ten out by gender and origin, if the pool has equally many of each."""
    try:
        groups = pack_groups(study.language)["origin"]
        result = run_search(study, study.embedding, group_test(study.language, groups))
    except (KeyError, InputError):
        return []
    women = result.test.term_pairs >= len(groups.men)
    places = result.ranked.chances(FIRST).mean(axis=0).reshape(-1, 2)
    shares = zip(
        groups.names,
        places[women].sum(axis=0).tolist(),
        places[~women].sum(axis=0).tolist(),
        strict=True,
    )
    return [Crossing(*row) for row in shares] if women.mean() == 0.5 else []
