"""The one-minute findings, and attributes beside gender."""

import json

import numpy as np
import pytest

import bias_core
from bias_core.debias import prepare
from bias_core.lexicon.groups import OwnAttribute, pack_groups
from bias_core.lexicon.readers.lists import read_weat
from bias_core.results import brief
from bias_core.results.attribute_findings import attribute_findings, gender_and_origin


def test_the_verdict_follows_the_data(de):
    share = bias_core.measure(de, "women-first-ten").value
    assert f"Men are favoured: equally qualified women get only {10 * share:.1f}" in brief.verdict(
        de
    )
    tied = bias_core.load(bias_core.debiased(de, "parity").to_gensim(), "de")
    assert brief.verdict(tied).startswith("No clear difference")


def test_each_attribute_is_found_not_found_or_not_tested(de):
    unknown = OwnAttribute(
        tuple(f"xa{n}q" for n in range(6)), tuple(f"xb{n}q" for n in range(6)), "Own"
    )
    found = {one.label: one for one in attribute_findings(de, prepare(de, "shift-ori"), 1, unknown)}
    assert [found[name].state for name in ("Gender", "Origin", "Own")] == [
        "found",
        "found",
        "not-tested",
    ]
    assert "no clear change" in found["Origin"].after
    assert sum(row.women + row.men for row in gender_and_origin(de)) == pytest.approx(10)


def test_a_method_that_does_not_help_is_not_called_a_fix(de):
    assert next(brief.remains(prepare(de, "shift-ori"), 1)).startswith("Not fixed")
    assert any("woman's job title" in line for line in brief.costs(prepare(de, "parity"), 1))


def test_groups_drawn_at_random_are_seldom_found(en):
    names = [
        name
        for name in sorted(map(str.title, en.language.first_names))
        if name in en.vocabulary.index
    ]
    draws = (
        np.random.default_rng(n).choice(names, (2, 10), replace=False).tolist() for n in range(40)
    )
    p_values = [
        bias_core.search(en, attribute=terms)["original"]["twin-gap"].p_value for terms in draws
    ]
    assert sum(p < 0.05 for p in p_values) <= 6
    assert 0.3 < np.median(p_values) < 0.7


def test_an_attribute_from_a_file_gives_what_python_does(de, run, tmp_path):
    origin = pack_groups(de.language)["origin"].weat
    (tmp_path / "terms.csv").write_text(
        "\n".join(map(";".join, zip(origin.x, origin.y, strict=True)))
    )
    status, out, _ = run(
        "search", "de", "--attribute", tmp_path / "terms.csv", "--method", "none", "--json"
    )
    audit = bias_core.search(de, attribute=(origin.x, origin.y))
    assert (status, json.loads(out)["results"]) == (
        0,
        json.loads(json.dumps(audit.to_json()["results"])),
    )
    exec(bias_core.paper(de, audit).code, names := {})
    assert names["result"].verdict() == audit.verdict()
    assert "use gender, origin or age" in run("search", "de", "--attribute", "height")[2]


def test_outside_lists_for_origin_and_age_give_the_plain_formula(de, datasets):
    for file in ("de_origin_bfh.txt", "de_age_bfh.txt"):
        lists = read_weat((datasets / "weat" / file).read_bytes())
        result = bias_core.weat(de, lists.x, lists.y, lists.a, lists.b)
        x, y, a, b = (de.embedding.unit(side.rows) for side in result.lists)
        sx, sy = ((w @ a.T).mean(axis=1) - (w @ b.T).mean(axis=1) for w in (x, y))
        assert result.effect_size == pytest.approx(
            (sx.mean() - sy.mean()) / np.r_[sx, sy].std(ddof=1), abs=1e-4
        )


def test_a_fix_that_narrows_a_gap_but_costs_a_group_places_says_both(de):
    parity = prepare(de, "parity")
    share = bias_core.search(de, "parity", attribute="origin")
    was, now = (10 * share[row]["women-first-ten"].value for row in ("original", "parity"))
    gender, origin, *_ = attribute_findings(de, parity, 1, None)
    assert now < was < 5
    assert f"get {now:.1f} places instead of {was:.1f}" in origin.after
    assert "more unequal" not in gender.after


def test_a_negligible_lead_is_nobodys(de):
    nearly = brief.first_ten(de, prepare(de, "parity").at(0.99)).searches
    assert nearly.ties > nearly.men + nearly.women
