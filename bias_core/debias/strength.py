"""Strength, for all methods: the way from each original vector to its edited one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bias_core.base.cache import Fits, memoized
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.debias.edit import Apply, Edit
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.encoder import Encode, Role
from bias_core.embeddings.encoders.model import Model
from bias_core.geometry.linear import lengths, unit

# Word lists are remembered, so that the slider only blends; whole vocabularies stream past.
_REMEMBERED_VALUES = 2_500_000


def check_strength(strength: float) -> float:
    """Return a strength, or refuse one outside 0 to 1."""
    if not 0 <= strength <= 1:
        raise InputError(
            "The strength is {strength:g}: use a number from 0 to 1.", strength=strength
        )
    return strength


@dataclass(frozen=True, eq=False)
class _Ends:
    """Some rows' vectors at strength 0, stacked on those at strength 1."""

    both: np.ndarray

    @cached_property
    def _geometry(self) -> tuple[np.ndarray, ...]:
        before, after = self.both
        old, new = lengths(self.both).astype(np.float64).clip(1e-30)
        cosines = np.einsum("ij,ij->i", before, after)[:, None] / (old * new)
        return old, new, cosines, (before == after).all(axis=1, keepdims=True)

    def at(self, strength: float) -> np.ndarray:
        """Interpolate direction and length separately."""
        if strength == 1:
            return self.both[1].copy()
        old, new, cosines, unmoved = self._geometry
        keep = 1 - strength
        chord = np.sqrt((keep**2 + strength**2 + 2 * keep * strength * cosines).clip(1e-12))
        scale = (keep * old + strength * new) / chord
        weights = np.where(unmoved, [1, 0], scale * np.hstack([keep / old, strength / new]))
        return np.einsum("ie,eid->id", weights.astype(np.float32), self.both)


@dataclass(frozen=True, eq=False)
class Interpolation:
    """The embeddings between an original and its edited form. `fits` are their study's."""

    key: Key
    fits: Fits
    original: Embedding
    apply: Apply

    def ends(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the vectors of `rows` at strength 0 and 1."""
        before = self.original.vectors(rows)
        after = self.apply(rows, before) if len(rows) else before
        return before, after.astype(np.float32, copy=False)

    def at(self, strength: float, name: str) -> Embedding:
        """Return the embedding at a strength: 0 is the original exactly, 1 the full method."""
        check_strength(strength)
        if strength == 0:
            return self.original

        def read(rows: np.ndarray) -> np.ndarray:
            if len(rows) * self.original.dimensions <= _REMEMBERED_VALUES:
                return _remembered_ends(self, rows).at(strength)
            ends = self.ends(rows)
            return ends[1] if strength == 1 else _Ends(np.stack(ends)).at(strength)

        key = fingerprint(self, float(strength))
        return replace(self.original, name=name, read=read, key=key, origin="", compose=None)


@memoized
def _remembered_ends(interpolation: Interpolation, rows: np.ndarray) -> _Ends:
    return _Ends(np.stack(interpolation.ends(rows)))


def debiased_encode(original: Embedding, edit: Edit, strength: float, *, private: bool) -> Encode:
    """Return an encoder after an edit.

    The blend is linear, and a text is rewritten at every strength above 0: so an exported model,
    which sees each text once, gives the same vectors.
    """
    model = original.encode
    normalises = isinstance(model, Model) and model.normalises

    def encode(texts: Sequence[str], role: Role, *, public: bool) -> np.ndarray:
        if edit.rewrite:
            texts, public = edit.rewrite(texts), public and not private
        vectors = (edit.second or original.encoder)(texts, role, public=public)
        moved = edit.of_vector(vectors) if edit.of_vector else vectors
        if strength < 1:
            start = original.encoder(texts, role, public=public)
            moved = (1 - strength) * start + strength * moved
        return (unit(moved) if normalises else moved).astype(np.float32)

    return encode
