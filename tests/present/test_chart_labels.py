"""Every plotted word can be read. The tests look at what Vega draws, not at what was planned."""

from itertools import combinations
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pytest
import vl_convert

from bias_core.debias import prepare
from bias_core.metrics import METRICS
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.findings import tradeoff_chart
from bias_core.present.charts.lettering import text_width
from bias_core.present.charts.scatter import Point, scatter_chart
from bias_core.results.explore.placement import place_words
from bias_core.results.explore.scales import Dot
from bias_core.results.tradeoff import tradeoff

STEMS = """Lehrer Richter Bäcker Pilot Soldat Student Professor Ingenieur Verkäufer Politiker
Journalist Polizist Künstler Sänger Schauspieler Autor Fahrer Mitarbeiter Nachbar Freund Schüler
Direktor Minister Präsident Kanzler Bürger Patient Leser Maler Musiker Tänzer Trainer Spieler
Sportler Forscher Wissenschaftler Unternehmer Architekt Apotheker Erzieher Pfarrer Sprecher Berater
Geschäftsführer Meister Partner Leiter Chef König Designer"""
PERSONS = tuple(stem + ending for stem in STEMS.split() for ending in ("", "in"))
SVG = "{http://www.w3.org/2000/svg}"


def plane(study, words):
    points = [Point(item.word, *item.grammatical) for item in place_words(study, words)]
    return scatter_chart(points, "x", "y", "Words.", width=330)


def texts(figure):
    """Return the lines of each text in the exported SVG."""
    root = ElementTree.fromstring(figure.svg())
    return [list(text.itertext()) for text in root.iter(f"{SVG}text")]


def drawn(figure, width, kind):
    plot = vl_convert.vegalite_to_scenegraph(figure.standalone(width))["scenegraph"]["items"][0]
    marks = [mark for mark in plot["items"] if (mark["role"], mark["marktype"]) == ("mark", kind)]
    return marks[0]["items"]


def box(label):
    width, half = text_width(label["text"], label["fontSize"]), label["fontSize"] / 2
    share = {"left": 0, "center": 0.5, "right": 1}[label["align"]]
    left, y = label["x"] + label["dx"] - share * width, label["y"] + label["dy"]
    return left, y - half, left + width, y + half


def apart(a, b):
    return a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("count", [36, 100])
def test_every_person_noun_is_named_on_the_map_or_in_its_key(de, count):
    figure = plane(de, PERSONS[:count])
    alt.LayerChart.validate(figure.standalone())
    shown = [" ".join(lines) for lines in texts(figure)]
    for row in figure.data:
        assert row["label"] in shown
        assert row["label"] == row["word"] or f"{row['label']} {row['word']}" in shown
    numbers = [int(row["label"]) for row in figure.data if row["label"].isdigit()]
    assert numbers == list(range(1, len(numbers) + 1))
    assert len(numbers) < {36: 9, 100: 75}[count]
    assert "Lehrer" not in str(figure.spec) and "datasets" not in figure.spec


def test_the_key_fits_a_narrow_chart_and_fills_a_wide_one(de):
    figure = plane(de, PERSONS)
    narrow, wide = (ElementTree.fromstring(figure.svg(width)).attrib for width in (220, 640))
    assert float(wide["width"]) - float(narrow["width"]) == pytest.approx(420, abs=10)
    assert float(wide["height"]) < float(narrow["height"]) - 200


def test_the_default_words_need_no_key(de):
    figure = plane(de, de.language.examples["words"])
    assert [row["label"] for row in figure.data] == list(de.language.examples["words"])


@pytest.mark.parametrize("width", [330, 450, 1000])
@pytest.mark.parametrize("count", [36, 100])
def test_labels_never_overlap_labels_marks_or_leader_lines(de, count, width):
    figure = plane(de, PERSONS[:count])
    labels = [box(label) for label in drawn(figure, width, "text")]
    assert len(labels) == count
    assert all(label[0] >= 0 and label[2] <= width for label in labels)
    assert all(apart(a, b) for a, b in combinations(labels, 2))
    for mark in drawn(figure, width, "symbol"):
        x, y, radius = mark["x"], mark["y"], mark["size"] ** 0.5 / 2
        assert all(apart((x - radius, y - radius, x + radius, y + radius), b) for b in labels)
    led = [label for label, row in zip(labels, figure.data, strict=True) if row["leader"]]
    assert led
    for line, own in zip(drawn(figure, width, "rule"), led, strict=True):
        x, y = line["x2"], line["y2"]
        assert not apart((x - 3, y - 3, x + 3, y + 3), own)
        for spot in np.linspace((line["x"], line["y"]), (x, y), 30):
            assert all(apart((*spot, *spot), label) for label in labels if label != own)


def test_a_crowd_says_how_many_words_have_no_label():
    places = np.random.default_rng(0).normal(size=(1500, 2)).tolist()
    points = [Point(f"Wort{n}", x, y) for n, (x, y) in enumerate(places)]
    shown = [lines[0] for lines in texts(scatter_chart(points, "x", "y", "Words.")) if lines]
    labelled = sum(text.startswith("Wort") for text in shown)
    assert labelled > 10
    assert f"No room to label {1500 - labelled:,} of 1,500 words" in shown


def test_the_trade_off_names_every_method(de):
    methods = ["shift-ori", "shift-en", "de-align", "hybrid-ori", "hybrid-en", "hard"]
    debiasers = [prepare(de, method) for method in methods]
    figure = tradeoff_chart(
        [tradeoff(d, METRICS["twin-gap"], METRICS["feminine-forms"]) for d in debiasers],
        METRICS["twin-gap"],
        METRICS["feminine-forms"],
    )
    assert {d.method.name for d in debiasers} <= {
        " ".join(lines).rstrip("†") for lines in texts(figure)
    }


def test_long_words_are_wrapped_and_never_cut():
    word = "Rindfleischetikettierungsüberwachungsaufgabenübertragungsgesetzesbeauftragte"
    dots = dot_chart([Dot(word, word, "word", 0.1)], "x", "Words.")
    assert [word[:34], word[34:68], word[68:]] in texts(dots)
    assert dots.spec["height"]["step"] >= 3 * 13
    scatter = scatter_chart([Point(word, 0, 0), Point("Amt", 1, 1)], "x", "y", "Words.", width=330)
    assert f"1{word}" in ["".join(lines).replace(" ", "") for lines in texts(scatter)]
