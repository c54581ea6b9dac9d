"""A recipe: all that it takes to make the same debiased vectors again."""

import json
from dataclasses import replace
from typing import Any

from bias_core.debias import Debiaser, prepare
from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.lexicon.cells import as_text
from bias_core.lexicon.readers import parse_json
from bias_core.lexicon.saved import check_version, lists_from_json, reading_own, whole
from bias_core.store.library import open_embedding
from bias_core.study import Study
from bias_core.version import VERSION

FORMAT_VERSION = 1


def _reference(embedding: Embedding) -> dict[str, str]:
    return {"name": embedding.name, "sha256": embedding.checksum}


def recipe_of(debiaser: Debiaser, strength: float) -> dict[str, Any]:
    """Return the recipe as plain data."""
    study = debiaser.source
    settings = debiaser.settings.items()
    return {
        "bias_core_recipe": FORMAT_VERSION,
        "version": VERSION,
        "source": _reference(study.embedding),
        "language": study.lexicon.language,
        "method": debiaser.method.id,
        "strength": strength,
        "settings": {k: _reference(v) if isinstance(v, Embedding) else v for k, v in settings},
        "english": None if study.english is None else _reference(study.english),
        "seed": study.seed,
        "lists": whole(study.lexicon).to_json(),
    }


def recipe_text(debiaser: Debiaser, strength: float, files: dict[str, str] | None = None) -> str:
    """Return the recipe as JSON, one line an entry. `files` has the SHA-256 of each output."""
    entries = (recipe_of(debiaser, strength) | {"files": files or {}}).items()
    lines = [f' "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in entries]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _matching(reference: dict[str, str], offered: list[Embedding]) -> Embedding:
    """Return the embedding with the recorded checksum: one that is offered, or the named one."""
    for embedding in offered:
        if embedding.checksum == reference["sha256"]:
            return embedding
    if (embedding := open_embedding(str(reference["name"]))).checksum != reference["sha256"]:
        raise _other_vectors(reference)
    return embedding


def _other_vectors(reference: dict[str, str]) -> InputError:
    return InputError(
        f"The recipe was made from {reference['name']} with the checksum "
        f"{reference['sha256'][:12]}…, and these vectors differ: use that file."
    )


def follow_recipe(
    data: bytes, source: Embedding, others: list[Embedding]
) -> tuple[Debiaser, float]:
    """Return the debiaser and strength that a recipe describes, after checking its checksums."""
    recipe = parse_json(as_text(data))
    check_version(recipe, "bias_core_recipe", FORMAT_VERSION, "a recipe")
    with reading_own("recipe"):
        if source.checksum != recipe["source"]["sha256"]:
            raise _other_vectors(recipe["source"])
        study = Study(source, lists_from_json(recipe["lists"]).lexicon(recipe["language"]))
        seed = recipe["seed"]
        study = replace(
            study, seed=seed if isinstance(seed, str) else tuple((a, b) for a, b in seed)
        )
        if recipe["english"]:
            study = replace(study, english=_matching(recipe["english"], others))
        settings = {
            name: _matching(value, others) if isinstance(value, dict) else value
            for name, value in recipe["settings"].items()
        }
        return prepare(study, recipe["method"], settings), float(recipe["strength"])
