"""Taking results home: debiased vectors with their recipe."""

import bz2
import gzip
import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted
from bias_core.base.paths import one_at_a_time, replacing
from bias_core.base.waiting import Progress
from bias_core.debias import Debiaser
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.formats.writers import respelled, word2vec_bytes
from bias_core.results.model_export import export_model
from bias_core.results.recipe import recipe_text
from bias_core.study import Study
from bias_core.study.alignment import partner_of

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".zip", ".kv", ".model", ".json", ".npy", ".xz", ".zst")


def outputs(debiaser: Debiaser, strength: float) -> dict[str, Embedding]:
    """Return what an export holds, by the tag in its file name: the vectors, and any partner."""
    debiased = debiaser.at(strength)
    partner = {".en": partner_of(debiaser.study, debiased)} if debiaser.method.bilingual else {}
    return {tag: found.in_file_order() for tag, found in ({"": debiased} | partner).items()}


def recipe_for_download(debiaser: Debiaser, strength: float, stem: str, ending: str) -> str:
    """Return the recipe of files that are streamed, with the checksums by which it knows them."""
    checksums = {}
    for tag, embedding in outputs(debiaser, strength).items():
        running = hashlib.sha256()
        for piece in word2vec_bytes(embedding, binary=ending == "bin"):
            running.update(piece)
        checksums[f"{stem}{tag}.{ending}"] = running.hexdigest()
    return recipe_text(debiaser, strength, checksums)


def export_notices(embeddings: Iterable[Embedding]) -> list[str]:
    """Say what the format forces to be written differently."""
    count = sum(len(respelled(embedding.words)) for embedding in embeddings)
    text = Message(
        "word2vec files cannot hold a space in a word: {count} got _ instead.",
        count=counted(count, "{count:,} word", "{count:,} words"),
    )
    return [text] if count else []


def sources_of(study: Study, *debiasers: Debiaser) -> list[Path]:
    """Return the files that a result's embeddings came from, those of library entries too."""
    used = (study.embedding, study.english, *(v for d in debiasers for v in d.settings.values()))
    return [one.source for one in used if isinstance(one, Embedding) and one.source]


def check_target(target: Path, sources: Iterable[Path], *, replaceable: bool) -> None:
    """Refuse to write over a source, or over another file unless it is `replaceable`."""
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(
            "Cannot write {target}: name a file in a folder that exists.", target=target
        )
    for source in sources:
        both_exist = os.path.exists(source) and target.exists()
        if both_exist and (target.samefile(source) or source.resolve() in target.resolve().parents):
            raise InputError(
                "{target} is a source of these results: choose another name.", target=target
            )
    if target.exists() and target.stat().st_size and not replaceable:
        raise InputError(
            "{target} exists already: choose another name.",
            target=target,
            command=Message("Or add --force."),
        )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _was_exported(path: Path, recipe: Path) -> bool:
    """Whether `path` is, byte for byte, what the recipe beside it was written with."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads(recipe.read_bytes())["files"][path.name] == _sha256(path))
    return False


def export(
    debiaser: Debiaser,
    strength: float,
    output: str | Path,
    *,
    force: bool = False,
    progress: Progress = lambda _: None,
) -> list[Path]:
    """Write word2vec text, or binary for .bin, with the recipe beside it; return all files.

    Files appear whole or not at all. An earlier export is replaced; any other file needs `force`.
    An encoder is written as a folder, and so is a spaCy model if `output` names one.
    """
    target = Path(output)
    if debiaser.source.embedding.encode or target.is_dir() or str(output).endswith(("/", os.sep)):
        return export_model(debiaser, strength, target, force=force, progress=progress)
    packing = target.suffix.lower() if target.suffix.lower() in _OPENERS else ""
    plain = Path(target.stem) if packing else target
    if plain.suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            "Vectors cannot be written as {suffix}: use .vec, .txt or .bin.", suffix=plain.suffix
        )
    recipe = target.parent / f"{target.name}.recipe.json"
    tags = ("", ".en") if debiaser.method.bilingual else ("",)
    paths = {
        tag: target.parent / f"{plain.stem}{tag}{plain.suffix}{packing and target.suffix}"
        for tag in tags
    }
    for path in paths.values():
        check_target(
            path,
            sources_of(debiaser.source, debiaser),
            replaceable=force or _was_exported(path, recipe),
        )
    with ExitStack() as stack:
        recipe_scratch, checksums = stack.enter_context(replacing(recipe)), {}
        for tag, embedding in outputs(debiaser, strength).items():
            scratch = stack.enter_context(replacing(paths[tag]))
            with _OPENERS.get(packing, open)(scratch, "wb") as file:
                binary = plain.suffix.lower() == ".bin"
                file.writelines(word2vec_bytes(embedding, binary=binary, progress=progress))
            checksums[paths[tag].name] = _sha256(scratch)
        recipe_scratch.write_text(recipe_text(debiaser, strength, checksums), "utf-8")
        with one_at_a_time():  # Or one export's recipe could end up beside another's vectors.
            stack.close()
    return [*paths.values(), recipe]
