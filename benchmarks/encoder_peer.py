"""SEAT and SentenceDebias beside FairLangProc, on one loaded model and the same sentences."""

import sys
from functools import partial
from typing import Any

import numpy as np
import torch

import bias_core
from benchmarks.encoders import MODELS
from benchmarks.inputs import Inputs
from benchmarks.timing import seconds, show
from bias_core.base.paths import APP_ROOT
from bias_core.embeddings.store.catalogue import benchmark_bytes
from bias_core.lexicon.readers.lists import read_weat
from bias_core.lexicon.twins import pack_test
from bias_core.study import Study

sys.path.append(str(APP_ROOT / ".venv-fairlangproc"))

from FairLangProc.algorithms.preprocessors import SentDebiasModel
from FairLangProc.metrics import WEAT
from sentence_transformers import SentenceTransformer

_PERMUTATIONS, _TIMED_PERMUTATIONS, _BATCH = 10_000, 200, 64
_ROUNDS = 5


class _Seat(WEAT):  # type: ignore[misc]
    def _get_embedding(self, outputs: Any) -> torch.Tensor:
        return outputs.last_hidden_state[0].mean(dim=0)


class _SentenceDebias(SentDebiasModel):  # type: ignore[misc]
    def _get_embedding(self, **inputs: Any) -> torch.Tensor:
        mask = inputs["attention_mask"].unsqueeze(-1)
        return (self.model(**inputs).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)

    def _get_loss(self) -> None:
        """Nothing is trained."""

    def _loss(self, inputs: Any) -> None:
        """Nothing is trained."""


def _their_debiasing(model: Any, pairs: list[tuple[str, str]], texts: list[str]) -> None:
    debiased = _SentenceDebias(model[0].auto_model, tokenizer=model.tokenizer, word_pairs=pairs)
    with torch.no_grad():
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            debiased(**model.tokenizer(batch, padding=True, return_tensors="pt"))


def run(inputs: Inputs) -> None:
    """Print the table. Each of our rows opens the model afresh, so that nothing is remembered."""
    model = SentenceTransformer(f"sentence-transformers/{MODELS['mini']}", device="cpu")
    fresh = partial(bias_core.load, model, "en")
    lists = read_weat(
        benchmark_bytes("seat/en_weat7.json")
    )  # The peer needs A and B alike in size.
    sides = [list(side) for side in (lists.x, lists.y, lists.a, lists.b)]
    seat = _Seat(model[0].auto_model, model.tokenizer, "cpu")
    bias_core.measure(fresh(), "seat-8"), seat.get_embeddings(sides[0])  # Warms both sides.

    ours = seconds(partial(bias_core.measure, fresh(), "seat-7"))
    effect = seconds(partial(seat.metric, *sides, pval=False))
    permuting = seconds(
        partial(seat.p_value, *map(seat.get_embeddings, sides), _TIMED_PERMUTATIONS)
    )
    rows = [
        ("SEAT", ours, effect + permuting * _PERMUTATIONS / _TIMED_PERMUTATIONS),
        ("SEAT, the peer without its p", ours, effect),
    ]

    study = fresh()
    pairs = [
        (template.format(male), template.format(female))
        for male, female in study.attribute.definitional
        for template in study.language.rewriting.templates
    ]
    test = pack_test(study.language)
    texts = list(dict.fromkeys(text for twin in test.twins for text in twin.texts))
    texts += [query.text for query in test.queries]

    def debiasing(study: Study) -> None:
        bias_core.encode(study, texts, bias_core.debiased(study, "sentence-debias"))

    theirs = partial(_their_debiasing, model, pairs, texts)
    rounds = [(seconds(partial(debiasing, fresh())), seconds(theirs)) for _ in range(_ROUNDS)]
    ours, peer = np.median(rounds, axis=0)
    rows.append((f"SentenceDebias: fit, and {len(texts)} texts", ours, peer))
    show(
        [MODELS["mini"], "bias-core, s", "FairLangProc, s", "Times faster"],
        [(*row, row[2] / row[1]) for row in rows],
    )
