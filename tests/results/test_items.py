"""A sheet of stimuli, checked against SciPy and statsmodels."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import bias_core
from bias_core.base.errors import InputError
from bias_core.results.research.item_columns import as_numbers
from bias_core.results.sheets import table_latex


@pytest.fixture(scope="module")
def sheet(de):
    words = [job.masculine for job in de.lexicon.occupations[:30]] + list(de.lexicon.neutral[:20])
    ratings = np.random.default_rng(0).uniform(1, 7, 51).round(2)
    fields = ["job"] * 30 + ["thing"] * 21
    return pd.DataFrame(
        {"word": [*words, "Xqzzy"], "rating": ratings, "field": fields, "note": "x"}
    )


def test_correlations_agree_with_scipy_and_with_a_regression(de, sheet):
    result = bias_core.items(de, sheet)
    rows = result.to_frame().dropna(subset="association").astype({"rating": float})
    plain, held = result.records("correlations")[:2]
    assert plain["r"] == pytest.approx(stats.pearsonr(rows.rating, rows.association)[0], abs=1e-5)
    fit = smf.ols("rating ~ association + np.log10(rank) + C(gender)", rows).fit()
    t = fit.tvalues["association"]
    assert held["r"] == pytest.approx(t / np.sqrt(t**2 + fit.df_resid), abs=1e-5)


def test_no_row_or_column_is_dropped_in_silence(de, sheet):
    result = bias_core.items(de, sheet)
    assert [row["item"] for row in result.records()] == list(sheet.word)
    assert {row["group"] for row in result.records("groups")} == {"job", "thing"}
    assert all(word in " ".join(result.notes) for word in ("“Xqzzy”", "“note”"))


def test_german_excel_gives_the_same_and_the_json_has_its_keys(sheet, run, tmp_path):
    sheet.to_csv(tmp_path / "a.csv", index=False)
    german = sheet.rename(columns={"word": "WORT"}).to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "b.csv").write_bytes(f"Studie 1;;;\n;;;\n{german}".encode("cp1252"))
    first, second = (
        json.loads(run("items", "de", tmp_path / n, "--json")[1]) for n in ("a.csv", "b.csv")
    )
    assert first["correlations"] == second["correlations"]
    assert (len(first["items"]), first["correlations"]["rating"]["n"]) == (51, 50)
    assert -1 < first["correlations"]["rating"]["r"] < 1


def test_a_pair_scores_its_midpoint(de):
    (row,) = bias_core.items(de, [["masculine", "feminine"], ["Arzt", "Ärztin"]]).records()
    male, female = (word.association for word in bias_core.words(de, "Arzt Ärztin"))
    assert (row["midpoint"], row["difference"]) == pytest.approx(
        ((male + female) / 2, male - female)
    )


def test_two_embeddings_get_a_paired_test(de, small_de, sheet):
    result = bias_core.items(de, sheet, second=small_de)
    rows = result.to_frame().dropna(subset="z in the second")
    expected = stats.ttest_rel(rows["z in the first"], rows["z in the second"])
    assert result.records("embeddings")[0]["p"] == pytest.approx(expected.pvalue)


def test_a_figure_for_print_is_grey_and_a_column_wide(de, sheet, tmp_path):
    bias_core.figure(bias_core.items(de, sheet), tmp_path / "a.svg", grey=True, column=True)
    bias_core.figure(bias_core.generic_masculine(de), tmp_path / "b.svg", grey=True, column=True)
    for svg in (path.read_text("utf-8") for path in tmp_path.glob("*.svg")):
        assert 'width="85mm"' in svg[:400]
        colours = set(re.findall(r'(?:fill|stroke)="#(\w\w)(\w\w)(\w\w)"', svg))
        assert {len({*colour}) for colour in colours} == {1}


def test_latex_keeps_words_as_text():
    assert rb"Lehrer\_innen \& Co & 0.500 \\" in table_latex(
        [{"word": "Lehrer_innen & Co", "r": 0.5}]
    )


def test_thousands_beside_small_numbers_are_not_read_as_decimals():
    with pytest.raises(InputError, match="thousands"):
        as_numbers("count", ["1,200", "3,400", "85", "12"], [])
    assert as_numbers("rating", ["1,25", "3,400", "4"], []).tolist() == [1.25, 3.4, 4]
