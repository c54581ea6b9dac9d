"""Each method's invariant, with a control where the signal could have been absent."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bias_core
from bias_core import Embedding
from bias_core.debias import gp_network, prepare, ran
from bias_core.debias.oscar import rectify
from bias_core.debias.ridge import gendered_rows, shrinker
from bias_core.debias.soft import soft_gram
from bias_core.debias.transport import transport_step
from bias_core.geometry.erasure import fit_eraser
from bias_core.geometry.linear import covariance, drop, indirect_bias, lengths, unit
from bias_core.study.alignment import align, partner_of, phrase_vectors
from bias_core.study.axes import association_vector, gender_direction
from bias_core.study.leaning import original_ranking
from bias_core.study.neutral_words import candidate_rows, justified
from bias_core.study.pairs import pair_rows, training_differences

seeds = st.integers(0, 10_000).map(np.random.default_rng)


def near_zero(values, tolerance=1e-5):
    return np.abs(values).max() < tolerance


def occupation_rows(study):
    return study.vocabulary.select_pairs(study.lexicon.occupation_pairs).rows


def before_length_restored(study, debiased, rows, basis):
    """Undo the last step of a shift: rescale each vector to what it was outside the basis."""
    old, new = study.embedding.unit(rows), debiased.unit(rows)
    return new * lengths(drop(old, basis)) / lengths(drop(new, basis))


def test_hard_neutralises_and_equalises(en):
    direction = gender_direction(en.embedding, en.attribute.definitional)
    hard, neutral = bias_core.debiased(en, "hard"), candidate_rows(en)[:500]
    pairs = en.vocabulary.select_pairs(en.lexicon.equalize).rows
    differences = [e.unit(pairs[:, 0]) - e.unit(pairs[:, 1]) for e in (en.embedding, hard)]
    assert not near_zero(en.embedding.unit(neutral) @ direction, 0.1)
    assert near_zero(hard.vectors(neutral) @ direction)
    assert near_zero(lengths(hard.vectors(np.r_[neutral, pairs.ravel()])) - 1)
    assert near_zero(hard.vectors(neutral) @ differences[1].T)
    assert np.array_equal(*(np.sign(difference @ direction) for difference in differences))
    assert near_zero(hard["beard"] - unit(en.embedding["beard"]))


@pytest.mark.parametrize("dimensions", [1, 2])
def test_shift_centres_pairs_and_keeps_grammar(de, dimensions):
    shifted, rows = bias_core.debiased(de, "shift-ori", dimensions=dimensions), occupation_rows(de)
    basis, old = de.axes.semantic[:dimensions], de.embedding.unit(rows)
    new = before_length_restored(de, shifted, rows, basis)
    assert not near_zero(old.sum(axis=1) @ basis.T, 0.1)
    assert near_zero(new.sum(axis=1) @ basis.T)
    assert near_zero((new[:, 0] - new[:, 1]) - (old[:, 0] - old[:, 1]))
    assert near_zero((new - old) @ de.grammar.model.scalings, 1e-3)
    np.testing.assert_allclose(
        *(lengths(e.vectors(rows)) for e in (shifted, de.embedding)), rtol=1e-5
    )
    assert near_zero(unit(shifted["Karriere"]) @ basis.T)
    assert np.array_equal(shifted["Technik"], de.embedding["Technik"])


def test_added_words_move_with_their_counterpart_but_gendered_ones_stay(de):
    shifted = bias_core.debiased(de, "shift-ori", words="Technik Kundin Bart Ärztin Mann/Frau")
    assert np.array_equal(shifted["Frau"], de.embedding["Frau"])
    assert near_zero(unit(shifted["Technik"]) @ de.axes.semantic[0])
    assert not np.array_equal(shifted["Kunde"], de.embedding["Kunde"])
    assert np.array_equal(shifted["Bart"], de.embedding["Bart"])
    assert np.array_equal(shifted["Ärztin"], bias_core.debiased(de, "shift-ori")["Ärztin"])


@pytest.mark.parametrize("name", ["shift-en", "hybrid-en"])
def test_english_anchors_centre_the_pairs(de, name):
    debiased, rows, axis = bias_core.debiased(de, name), occupation_rows(de), de.axes.semantic[0]
    english, known = phrase_vectors(
        debiased.partner, [job.english for job in de.lexicon.occupations]
    )
    midpoints = before_length_restored(de, debiased, rows, axis).mean(axis=1)
    assert near_zero((midpoints[known] - english) @ axis)


def test_a_rotation_changes_nothing_within_a_language(de, en):
    rows, rotation = de.pool[::7], align(de).rotation
    assert near_zero(rotation @ rotation.T - np.eye(300))
    assert np.array_equal(
        bias_core.debiased(de, "de-align").vectors(rows), de.embedding.vectors(rows)
    )
    assert np.array_equal(
        *(bias_core.debiased(de, m, 0.6).vectors(rows) for m in ("hybrid-ori", "shift-ori"))
    )
    turned, plain = partner_of(de, de.embedding).unit(rows[:50]), en.embedding.unit(rows[:50])
    assert near_zero(turned @ turned.T - plain @ plain.T)
    gaps = [
        bias_core.measure(de, "english-leaning", bias_core.debiased(de, "de-align", s)).value
        for s in (0, 0.5, 1)
    ]
    assert gaps[0] > gaps[1] > gaps[2]


@given(seeds)
def test_soft_closed_form_is_the_minimum(random):
    words, direction = unit(random.normal(size=(30, 4))), unit(random.normal(size=4))
    everything, neutral = words.T @ words, words[5:].T @ words[5:]

    def loss(gram):
        return ((words @ (gram - np.eye(4)) @ words.T) ** 2).sum() + 7 * (
            (words[5:] @ gram @ direction) ** 2
        ).sum()

    best, nudge = soft_gram(everything, neutral, direction, 7), random.normal(size=(4, 4)) / 1000
    assert loss(best) < min(loss(best + nudge + nudge.T), loss(best - nudge - nudge.T))
    assert near_zero(soft_gram(everything, neutral, direction, 0) - np.eye(4))
    leaks = [
        np.linalg.norm(words[5:] @ soft_gram(everything, neutral, direction, p) @ direction)
        for p in (0, 1, 10)
    ]
    assert leaks[0] > leaks[1] > leaks[2]


@given(seeds)
def test_the_shrinker_is_ridge_regression_and_a_conceptor(random):
    gendered, words = random.normal(size=(7, 5)), random.normal(size=(9, 5))
    fitted = gendered.T @ np.linalg.solve(gendered @ gendered.T + 3 * np.eye(7), gendered @ words.T)
    assert near_zero(words @ shrinker(gendered, 3) - (words - fitted.T))
    correlation = gendered.T @ gendered / 7
    conceptor = correlation @ np.linalg.inv(correlation + np.eye(5) / 2**2)
    assert near_zero(shrinker(gendered, 7 / 2**2) - (np.eye(5) - conceptor))
    values = np.linalg.eigvalsh(shrinker(gendered, 3))
    assert 0 < values.min() <= values.max() <= 1 + 1e-6


def test_hsr_keeps_gendered_words_and_lengthens_none(en):
    hsr, gendered, rows = bias_core.debiased(en, "hsr"), gendered_rows(en), en.pool[:3000]
    assert np.array_equal(hsr.vectors(gendered), en.embedding.vectors(gendered))
    assert (lengths(hsr.vectors(rows)) <= lengths(en.embedding.vectors(rows))).all()


def test_hsr_ran_is_ran_and_then_hsr(small_en):
    rows, after_ran = candidate_rows(small_en)[:50], bias_core.debiased(small_en, "ran")
    expected = after_ran.vectors(rows) @ shrinker(after_ran.vectors(gendered_rows(small_en)), 60)
    assert near_zero(bias_core.debiased(small_en, "hsr-ran").vectors(rows) - expected)


def test_double_hard_flattens_two_directions(small_en):
    vectors = bias_core.debiased(small_en, "double-hard").vectors(small_en.pool)
    spreads = np.linalg.eigvalsh(covariance(vectors))
    assert spreads[1] < 1e-6 < spreads[2]


@pytest.mark.parametrize("weights", ran.WEIGHTS)
def test_ran_is_at_least_as_good_as_the_published_descent(en, weights):
    repulsion, attraction, neutralisation = ran.WEIGHTS[weights]
    direction = gender_direction(en.embedding, en.attribute.definitional)
    pool = en.embedding.unit(en.pool)
    word = unit(en.embedding["nurse"])
    near = pool[np.argsort(-(pool @ word))[1:200]]
    repelled = near[indirect_bias(near @ word, word @ direction, near @ direction) >= 0.05][:100]
    assert len(repelled) > 5

    def loss(x):
        x = unit(x)
        return (
            repulsion * np.abs(repelled @ x).mean()
            + attraction * (1 - x @ word) / 2
            + neutralisation * abs(x @ direction)
        )

    x = {"x": word.astype(float)}
    step = gp_network.adam(x, 0.01)
    for _ in range(300):
        own = unit(x["x"])
        pull = (
            repulsion * (np.sign(repelled @ own) @ repelled) / len(repelled) - attraction / 2 * word
        )
        step(
            {
                "x": drop(pull, own) / np.linalg.norm(x["x"])
                + neutralisation * np.sign(own @ direction) * direction
            }
        )
    ours = bias_core.debiased(en, "ran", weights=weights)["nurse"]
    assert np.linalg.norm(ours) == pytest.approx(1)
    assert loss(ours) <= loss(x["x"]) < loss(word)
    assert ours @ unit(x["x"]) > 0.995


@given(seeds)
def test_ran_without_neighbours_is_hard(random):
    words, direction = unit(random.normal(size=(5, 8))), unit(random.normal(size=8))
    assert near_zero(
        ran.minimise(words, 0 * words, direction, ran.WEIGHTS["code"])
        - unit(drop(words, direction))
    )


def test_gp_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    shapes = {
        "encoder": (5, 5),
        "decoder": (5, 5),
        "heads": (5, 2),
        "encoder_bias": 5,
        "decoder_bias": 5,
        "heads_bias": 2,
    }
    weights = {name: random.normal(size=shape) / 2 for name, shape in shapes.items()}
    inputs = *random.normal(size=(2, 8, 5)) / 2, random.normal(size=5), 0.3
    _, gradients = gp_network.loss_and_gradients(weights, *inputs)
    for name, value in weights.items():
        nudge = random.normal(size=value.shape) * 1e-6
        up, down = (
            gp_network.loss_and_gradients(weights | {name: value + n}, *inputs)[0]
            for n in (nudge, -nudge)
        )
        assert (up - down) / 2 == pytest.approx((gradients[name] * nudge).sum(), rel=1e-4)


def test_gp_lowers_the_leaning_of_unseen_words_as_its_weights_grow(en):
    pairs = en.vocabulary.select_pairs(en.lexicon.gendered_pairs).rows
    rows = en.vocabulary.select(en.lexicon.professions).rows

    def leaning(log_weight):
        encoded = bias_core.debiased(en, "gp", log_weight=log_weight)
        gender = (encoded.vectors(pairs[:, 0]) - encoded.vectors(pairs[:, 1])).mean(axis=0)
        return ((encoded.vectors(rows) @ gender) ** 2).mean()

    assert leaning(-2) < 0.97 * leaning(-4)


@given(seeds)
def test_leace_leaves_no_covariance_and_is_idempotent(random):
    concept = random.normal(size=(200, 2))
    vectors = random.normal(size=(200, 6)) @ (
        random.normal(size=(6, 6)) + 4 * np.eye(6)
    ) + concept @ random.normal(size=(2, 6))
    erase, centred = fit_eraser(vectors, concept), concept - concept.mean(axis=0)
    assert not near_zero(centred.T @ vectors, 1)
    assert near_zero(centred.T @ erase(vectors), 1e-3)
    assert near_zero(erase(erase(vectors)) - erase(vectors))


def test_leace_makes_the_two_sides_means_equal(small_en):
    rows, male = original_ranking(small_en).extremes(7500)
    vectors = bias_core.debiased(small_en, "leace").vectors(rows)
    assert near_zero(vectors[male].mean(axis=0) - vectors[~male].mean(axis=0), 1e-4)


def test_inlp_is_an_orthogonal_projection(small_en):
    edit = prepare(small_en, "inlp", {"rounds": 6}).edit
    projection = edit.apply(np.arange(40), np.eye(40, dtype=np.float32))
    assert near_zero(projection - projection.T)
    assert near_zero(projection @ projection - projection)
    assert np.trace(projection) == pytest.approx(34, abs=1e-3)


@given(seeds)
def test_oscar_opens_the_angle_and_keeps_lengths(random):
    gender, concept, *others = unit(random.normal(size=(6, 5)))
    moved = rectify(np.array([gender, concept, *others]), gender, concept)
    assert near_zero(moved[0] - gender)
    assert near_zero(moved[1] @ gender)
    assert near_zero(lengths(moved) - 1)


@pytest.mark.parametrize(("width", "drop_last"), [(30, False), (40, False), (55, True)])
def test_a_second_embedding_keeps_its_cosines_on_the_shared_words(small_en, width, drop_last):
    words = small_en.embedding.words[1::2]
    other = Embedding.of(words, np.random.default_rng(0).normal(size=(len(words), width)))
    result = bias_core.debiased(small_en, "external", other=other, drop_last=drop_last)
    rows = np.arange(30)
    theirs = unit(other.vectors(rows)[:, : width - drop_last])
    assert result.words == words
    assert near_zero(result.unit(rows) @ result.unit(rows).T - theirs @ theirs.T)
    assert "original, shared words" in repr(bias_core.compare(small_en, "external", other=other))


def test_balance_gives_all_pairs_one_difference_to_which_ordinary_words_are_blind(de):
    balanced = bias_core.debiased(de, "balance")
    pairs = [
        *de.lexicon.occupation_pairs,
        ("er", "sie"),
        ("Vater", "Mutter"),
        ("Ärzte", "Ärztinnen"),
    ]
    rows = de.vocabulary.select_pairs(pairs).rows
    old, new = (unit(-np.diff(e.unit(rows), axis=1)[:, 0]) for e in (de.embedding, balanced))
    assert np.median(old @ old[0]) < 0.8
    assert np.mean(new @ new[-1] > 1 - 1e-5) > 0.95
    ordinary = balanced.unit(candidate_rows(de)[:2000])
    assert near_zero(ordinary @ new[-1])
    assert near_zero(ordinary @ de.axes.grammar_free)
    assert np.array_equal(balanced["Bart"], de.embedding["Bart"])
    association = association_vector(de.embedding, de.attribute.terms)
    assert near_zero(balanced.unit(occupation_rows(de)).mean(axis=1) @ association, 1e-4)


@pytest.mark.parametrize("name", ["balance", "transport"])
def test_things_keep_their_direction_in_the_grammatical_plane(de, name):
    rows = de.grammar.held_out.rows
    old, new = (e.unit(rows) for e in (de.embedding, bias_core.debiased(de, name)))
    assert not near_zero(new - old, 0.01)
    assert near_zero(unit(new @ de.grammar.plane.T) - unit(old @ de.grammar.plane.T), 1e-3)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Arzt Ärztin"),
        ("de", "Ärzte Ärztinnen Ärzten"),
        ("de", "Lehrer Lehrerin Lehrerinnen Lehrer*innen LehrerInnen"),
        ("de", "Kaufmann Kauffrau"),
        ("de", "Vorsitzender Vorsitzende"),
        ("de", "junger junge"),
        ("de", "männlicher weibliche"),
        ("de", "Er Sie"),
        ("de", "Herr Frau"),
        ("de", "Klaus Petra Mohammed thomas"),
        ("en", "his her him"),
        ("en", "nobleman noblewoman"),
        ("en", "Robert Linda"),
    ],
)
def test_parity_gives_counterparts_one_vector(language, words):
    study = bias_core.load(language)
    rows = study.vocabulary.select(words.split(), strict=True).rows
    assert len(rows) == len(words.split())
    assert not near_zero(np.ptp(study.embedding.unit(rows), axis=0), 0.01)
    assert near_zero(np.ptp(bias_core.debiased(study, "parity").vectors(rows), axis=0))


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("de", "Arzt", "Ärzte"),
        ("de", "Lehre", "Lehrer"),
        ("de", "Hahn", "Henne"),
        ("de", "junge", "mädchen"),
        ("de", "Kenia", "Klaus"),
        ("en", "baker", "Robert"),
        ("en", "master", "mistress"),
    ],
)
def test_parity_keeps_other_words_apart(language, first, second):
    tied = bias_core.debiased(bias_core.load(language), "parity")
    assert unit(tied[first]) @ unit(tied[second]) < 0.9


def test_parity_can_keep_names_and_obeys_rulings(de):
    named = bias_core.debiased(de, "parity", names=False)
    assert unit(named["Klaus"]) @ unit(named["Petra"]) < 0.9
    ruled = replace(de, lexicon=replace(de.lexicon, word_classes={"Ärztin": "justified"}))
    assert np.array_equal(bias_core.debiased(ruled, "parity")["Ärztin"], de.embedding["Ärztin"])


def test_a_users_ruling_changes_what_moves(de):
    ruled = replace(
        de, lexicon=replace(de.lexicon, word_classes={"Technik": "justified", "Bart": "rest"})
    )
    for name in ("balance", "hard"):
        debiased = bias_core.debiased(ruled, name)
        assert near_zero(unit(debiased["Technik"]) - unit(de.embedding["Technik"]))
        assert not near_zero(unit(debiased["Bart"]) - unit(de.embedding["Bart"]), 1e-3)
    assert de.classes.class_at(de.vocabulary.find("Bart")) == "justified"


@pytest.mark.parametrize("name", ["hard", "ran", "transport", "leace"])
@pytest.mark.parametrize("language", ["de", "en"])
def test_methods_agree_with_the_card_on_which_words_move(name, language):
    study = bias_core.load(language)
    stays = justified(study, study.pool)
    rows = np.r_[study.pool[stays], study.pool[~stays][::100]]
    rows = np.setdiff1d(rows, pair_rows(study, study.lexicon.equalize))
    debiased = bias_core.debiased(study, name, **({"protect": True} if name == "leace" else {}))
    moved = lengths(debiased.unit(rows) - study.embedding.unit(rows))[:, 0] > 1e-6
    assert np.array_equal(moved, ~justified(study, rows))


def test_the_authors_lists_keep_the_published_rule(en, datasets):
    def moves(study):
        return not near_zero(
            bias_core.debiased(study, "hard")["Susan"] - unit(en.embedding["Susan"])
        )

    assert moves(bias_core.load("en", lists="authors"))
    assert not moves(en)


def test_transport_removes_a_covariance_that_follows_the_score():
    random = np.random.default_rng(0)
    scores = random.choice([-1.0, 1.0], 20_000)
    vectors = random.normal(size=(20_000, 3)) * (1 + np.outer(scores, [0.3, 0, -0.2]))

    def gap():
        return np.abs(covariance(vectors[scores > 0]) - covariance(vectors[scores < 0])).max()

    assert gap() > 1
    for _ in range(3):
        matrix, offset = transport_step(vectors, scores)
        vectors -= scores[:, None] * (vectors @ matrix + offset)
    assert gap() < 0.02


def test_balance_and_transport_never_see_the_lists_kept_for_testing(de, en):
    for study in (de, en):
        trained = unit(training_differences(study))
        for pairs in study.attribute.held_out_terms.values():
            vectors = study.embedding.unit(study.vocabulary.select_pairs(pairs).rows)
            assert (unit(vectors[:, 0] - vectors[:, 1]) @ trained.T).max() < 0.99


def test_on_wide_vectors_transport_and_the_grammatical_plane_find_the_same(small_de):
    narrow = small_de.embedding.unit(small_de.pool)
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(600, narrow.shape[1])))[0]
    wide = bias_core.load(bias_core.Embedding.of(small_de.embedding.words, narrow @ basis.T))
    names = ["grammar-lda", "stereotype-gap", "clustering"]
    ours, usual = (
        bias_core.compare(s, "transport", metrics=names).to_frame() for s in (wide, small_de)
    )
    np.testing.assert_allclose(ours.value, usual.value, atol=0.06)
