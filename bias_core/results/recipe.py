"""A recipe: all that it takes to make the same debiased vectors again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.saved_json import parse_json, parse_saved, saved_text
from bias_core.base.version import VERSION
from bias_core.debias import Debiaser, prepare
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store.library import open_embedding
from bias_core.embeddings.store.samples import open_sample
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.benchmarks import AUTHORS_LISTS
from bias_core.lexicon.language import load_language
from bias_core.lexicon.readers.cells import as_text
from bias_core.lexicon.saved import UserLists, snapshot
from bias_core.results.revisions import (
    EARLIER_SAMPLES,
    FORMAT_1_TABLES,
    REVISION,
    differences,
    table_digests,
)
from bias_core.study import OWN_SEED, Seed, Study

FORMAT_VERSION = 2
FOLDER_RECIPE = "bias-core.recipe"


class Followed(NamedTuple):
    """What a recipe describes, and why its result is not the one that it was saved with."""

    debiaser: Debiaser
    strength: float
    differences: list[str]


class Reference(msgspec.Struct, frozen=True):
    """An embedding, as a recipe knows it."""

    name: str
    sha256: str

    @classmethod
    def to(cls, embedding: Embedding) -> Self:
        """Refer to an embedding."""
        return cls(embedding.name, embedding.checksum)

    def find(self, offered: list[Embedding]) -> Embedding:
        """Return the embedding that is meant. A sample also stands for its earlier cuts."""
        sample = EARLIER_SAMPLES.get(self.sha256)
        wanted = open_sample(sample).checksum if sample else self.sha256
        if matching := [embedding for embedding in offered if embedding.checksum == wanted]:
            return matching[0]
        raise InputError(
            "The recipe was made from {name} with the checksum {checksum}…, and these vectors "
            "differ: use that file.",
            name=self.name,
            checksum=self.sha256[:12],
        )

    def open(self, offered: list[Embedding]) -> Embedding:
        """Return one of the offered embeddings, or else the one of this name."""
        with suppress(InputError):
            return self.find(offered)
        return self.find([open_embedding(self.name)])


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """The file. Format 1 has neither `revision` nor `tables`; `files` has each output's SHA-256."""

    bias_core_recipe: int = FORMAT_VERSION
    version: str = VERSION
    source: Reference
    language: str
    method: str
    revision: int = 1
    tables: dict[str, dict[str, str]] = {}
    strength: float
    settings: dict[str, Reference | bool | int | float | str | tuple[str, ...]]
    english: Reference | None
    seed: str | tuple[Pair, ...]
    lists: UserLists
    files: dict[str, str] = {}


def recipe_text(debiaser: Debiaser, strength: float, files: dict[str, str] | None = None) -> str:
    """Return a result's recipe as JSON, one line an entry."""
    study, settings = debiaser.source, debiaser.settings.items()
    recipe = Recipe(
        source=Reference.to(study.embedding),
        language=study.language.code,
        method=debiaser.method.id,
        revision=REVISION,
        tables=table_digests(debiaser),
        strength=float(strength),
        settings={k: Reference.to(v) if isinstance(v, Embedding) else v for k, v in settings},
        english=None if study.english is None else Reference.to(study.english),
        seed=study.seed.dictionary or study.seed.kind,
        lists=snapshot(study.lexicon),
        files=files or {},
    )
    return saved_text(recipe)


def _upgraded(recipe: Recipe) -> Recipe:
    """Give a recipe of format 1 what that left unsaid."""
    if recipe.bias_core_recipe > 1:
        return recipe
    lists = recipe.lists
    authors = lists.name.startswith(AUTHORS_LISTS) or lists.base == "authors"
    lists = msgspec.structs.replace(lists.changed(spare_listed_only=authors), name=lists.name)
    return msgspec.structs.replace(recipe, lists=lists, tables=FORMAT_1_TABLES)


def follow_recipe(data: bytes, source: Embedding, others: list[Embedding]) -> Followed:
    """Return what a recipe describes, after checking its checksums."""
    marker, what = "bias_core_recipe", Message("a recipe")
    recipe = _upgraded(parse_saved(parse_json(as_text(data)), Recipe, marker, FORMAT_VERSION, what))
    study = Study(
        recipe.source.find([source]),
        recipe.lists.lexicon(load_language(recipe.language)),
        None if recipe.english is None else recipe.english.open(others),
        Seed(recipe.seed) if isinstance(recipe.seed, str) else Seed(OWN_SEED, recipe.seed),
    )
    settings = {
        name: value.open(others) if isinstance(value, Reference) else value
        for name, value in recipe.settings.items()
    }
    debiaser = prepare(study, recipe.method, settings)
    notices = differences(debiaser, recipe.revision, recipe.tables)
    return Followed(debiaser, recipe.strength, notices if recipe.strength else [])


def recipe_beside(embedding: Embedding) -> bytes | None:
    """Return the recipe beside an embedding's file or in its folder, if it wrote that very one."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        inside = Path(str(embedding.source), FOLDER_RECIPE)
        data = (inside if inside.exists() else Path(f"{embedding.source}.recipe.json")).read_bytes()
        if embedding.checksum in json.loads(data)["files"].values():
            return data
    return None


def maker_of(finished: Embedding, baseline: Embedding) -> Debiaser | None:
    """Return the debiaser that made an export from `baseline`, if its recipe can still tell."""
    with suppress(InputError):
        if data := recipe_beside(finished):
            return follow_recipe(data, baseline, []).debiaser
    return None
