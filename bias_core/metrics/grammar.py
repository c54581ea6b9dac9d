"""What debiasing costs in grammar."""

from functools import partial

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.discriminant import FOLDS, cross_validate
from bias_core.geometry.neighbours import nearest
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.language import Feature
from bias_core.metrics.metric import Measurement, Metric, share_of
from bias_core.study import Study
from bias_core.study.noun_gender import FEWEST_NOUNS
from bias_core.study.pairs import person_pairs


def _share(
    study: Study, right: np.ndarray, rows: np.ndarray, missing: tuple[str, ...] = ()
) -> Measurement:
    return share_of(right, study.vocabulary.at(rows), missing)


def _held_out_nouns(study: Study, embedding: Embedding) -> Measurement:
    nouns = study.grammar.held_out
    predicted = study.grammar.model.predict(embedding.unit(nouns.rows))
    return _share(study, predicted == nouns.labels, nouns.rows)


def _feminine_forms(study: Study, embedding: Embedding) -> Measurement:
    pairs = known_pairs(embedding, study.lexicon.occupation_pairs, Message("occupation pairs"))
    predicted = study.grammar.model.predict(embedding.unit(pairs.rows[:, 1]))
    return _share(study, predicted == 1, pairs.rows[:, 1], pairs.missing)


def _refitted(study: Study, embedding: Embedding, *, quadratic: bool) -> Measurement:
    nouns = study.grammar.fitted
    vectors, folds = embedding.unit(nouns.rows), np.arange(len(nouns.rows)) % FOLDS
    if not quadratic:
        return _share(study, cross_validate(vectors, nouns.labels, folds), nouns.rows)
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    per_gender = len(nouns.rows) / len(study.genders)
    # Some shrinkage keeps it defined where a method has removed a dimension.
    shrinkage = float(np.clip((embedding.dimensions / per_gender) ** 2, 0.01, 0.9))
    model = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage, tol=1e-12)
    predicted = cross_val_predict(model, vectors, nouns.labels, cv=PredefinedSplit(folds))
    return _share(study, predicted == nouns.labels, nouns.rows)


@memoized
def _adjective_rows(study: Study) -> np.ndarray:
    """Return the rows of adjectives that the pool has with each gender's ending, a column each."""
    rules, index = study.language.morphology, study.vocabulary.index
    suffixes, endings = rules.adjective_suffixes, rules.adjective_endings
    stems = [
        w for w in study.embedding.words[: len(study.pool)] if w.islower() and w.endswith(suffixes)
    ]
    forms = [[index.get(stem + ending) for ending in endings] for stem in stems]
    whole = [rows for rows in forms if None not in rows]
    if len(whole) < FEWEST_NOUNS:
        raise InputError(
            "The embedding has only {count} adjectives with all their endings.", count=len(whole)
        )
    return np.array(whole)


def _adjectives(study: Study, embedding: Embedding) -> Measurement:
    rows = _adjective_rows(study)
    stems, endings = np.indices(rows.shape).reshape(2, -1)
    right = cross_validate(embedding.unit(rows.ravel()), endings, stems % FOLDS)
    return _share(study, right, rows.ravel())


@memoized
def _solved_analogies(study: Study, embedding: Embedding) -> tuple[np.ndarray, np.ndarray]:
    """Return the person pairs' rows, and for each whether Mann : Frau :: masculine gives it."""
    pairs = known_pairs(embedding, person_pairs(study), Message("person pairs")).rows
    anchor = known_pairs(
        embedding, (study.attribute.anchor,), Message("words of the analogy"), 1
    ).rows[0]
    pool = np.setdiff1d(np.union1d(study.pool, pairs), anchor)
    man, woman = embedding.unit(anchor)
    queries = embedding.unit(pairs[:, 0]) - man + woman
    best, _ = nearest(queries, embedding.unit(pool), 1, pool.searchsorted(pairs[:, 0]))
    return pairs, pool[best[:, 0]] == pairs[:, 1]


def _analogies(study: Study, embedding: Embedding) -> Measurement:
    pairs, before = _solved_analogies(study, study.embedding)
    if not before.any():
        raise InputError("None of these analogies works in the original embedding.")
    return _share(study, _solved_analogies(study, embedding)[1][before], pairs[before].ravel())


_GRAMMAR = partial(
    Metric,
    citation="bias-core",
    table="grammar",
    ideal=None,
    needs=(Feature.NOUN_GENDER,),
    format=".1%",
)
METRICS = (
    _GRAMMAR(
        "grammar",
        Message("Noun gender kept"),
        Message(
            "How often the original's classifier still gets the gender of nouns that it never saw."
        ),
        compute=_held_out_nouns,
        needs_baseline=True,
        live=True,
    ),
    _GRAMMAR(
        "feminine-forms",
        Message("Feminine forms kept"),
        Message(
            "How many feminine occupation words the original's classifier still takes for feminine."
        ),
        compute=_feminine_forms,
        needs=(Feature.NOUN_GENDER, Feature.PERSON_PAIRS),
        needs_baseline=True,
        live=True,
    ),
    _GRAMMAR(
        "grammar-lda",
        Message("Noun gender, LDA"),
        Message("The five-fold accuracy of a linear classifier of noun gender, trained afresh."),
        citation="Prokosch 2023",
        compute=partial(_refitted, quadratic=False),
    ),
    _GRAMMAR(
        "adjective-endings",
        Message("Adjective endings"),
        Message(
            "The five-fold accuracy of a linear classifier of the endings -er, -e and -es, "
            "trained afresh."
        ),
        compute=_adjectives,
        needs=(Feature.ADJECTIVE_ENDINGS,),
    ),
    _GRAMMAR(
        "analogies",
        Message("Analogies kept"),
        Message(
            "How many of the analogies Mann : Frau :: Lehrer : Lehrerin that worked still work."
        ),
        compute=_analogies,
        needs=(Feature.PERSON_PAIRS,),
        needs_baseline=True,
    ),
    _GRAMMAR(
        "grammar-qda",
        Message("Noun gender, QDA"),
        Message(
            "The five-fold accuracy of a classifier that gives each gender its own covariance."
        ),
        compute=partial(_refitted, quadratic=True),
    ),
)
