"""The methods made for sentence encoders."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.edit import Edit, of_vector, rows_of
from bias_core.debias.method import MORE, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.linear import drop, orthonormal, pair_components, unit
from bias_core.lexicon.language import Feature
from bias_core.lexicon.rewriting import equal_pairs, rewriter
from bias_core.study import Study

_MOST_PAIRS = 60


def _in_sentences(study: Study, pairs: Sequence[Pair], each: int) -> np.ndarray:
    """Return unit vectors of pairs of sentences, each pair in a few of the pack's templates."""
    templates = study.language.rewriting.templates
    texts = [
        templates[(number + step) % len(templates)].format(word)
        for number, pair in enumerate(pairs)
        for step in range(each)
        for word in pair
    ]
    vectors = study.embedding.encoder(texts, "document", public=not study.lexicon.key.private)
    return unit(vectors).reshape(-1, 2, vectors.shape[1])


def parity_on_encoder(study: Study, settings: Settings) -> Edit:
    """Rewrite each text, and project out the usual differences for what the rules miss."""
    rewrite = rewriter(study.lexicon, names=settings["names"])
    names = study.attribute.held_out_terms.get("names", ())
    kinds = (equal_pairs(study.lexicon), study.lexicon.occupation_pairs, names)
    sentences = [_in_sentences(study, pairs[:_MOST_PAIRS], 1) for pairs in kinds if pairs]
    basis = orthonormal(np.array([(both[:, 0] - both[:, 1]).mean(axis=0) for both in sentences]))
    listed = study.vocabulary.select(sorted(rewrite.words), strict=True).rows
    note = Message("On an encoder it rewrites each text, at any strength above 0.")
    edit = of_vector(
        lambda vectors: drop(vectors, basis), rows_of(study, listed, names), linear=True
    )
    return replace(edit, rewrite=rewrite, notes=(note,))


def _sentence_debias(study: Study, settings: Settings) -> Edit:
    pairs = study.attribute.definitional
    both = _in_sentences(study, pairs, len(study.language.rewriting.templates))
    basis = pair_components(both[:, 0], both[:, 1])[0][: settings["directions"]]
    return of_vector(lambda vectors: drop(vectors, basis), rows_of(study, pairs), linear=True)


SENTENCE_DEBIAS = Method(
    "sentence-debias",
    Message("SentenceDebias"),
    Message(
        "Puts the definitional pairs into sentences, and removes the main directions in which "
        "those differ from every text."
    ),
    "Liang et al. 2020",
    MORE,
    _sentence_debias,
    (
        Setting(
            "directions",
            Message("Directions to remove"),
            1,
            Message("The authors remove one."),
            limits=(1, 50),
        ),
    ),
    needs=(Feature.ENCODER,),
)
