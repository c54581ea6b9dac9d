"""Writing a debiased model in the form that it came in: a sentence-transformers or spaCy folder."""

import json
import shutil
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
import numpy as np

from bias_core.base.disk_cache import cache_folder
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.paths import ASSETS
from bias_core.base.scratch import Scratch
from bias_core.base.version import VERSION
from bias_core.base.waiting import Progress
from bias_core.debias import Debiaser
from bias_core.debias.strength import check_strength
from bias_core.embeddings.encoders.model import Model, checksum, load_model
from bias_core.embeddings.formats.spacy_model import model_files, spacy_rows
from bias_core.embeddings.formats.stream import CHUNK_BYTES
from bias_core.embeddings.store.converted import source_checksum
from bias_core.geometry.linear import lengths
from bias_core.lexicon.twins import pack_test
from bias_core.results.comparison import choose_metrics, compare
from bias_core.results.recipe import FOLDER_RECIPE, recipe_text
from bias_core.results.story import CAVEAT

_CHECKED_TEXTS = 60
_TOLERANCE = 1e-3
SPACY_WARNING = Message(
    "The model's tagger, parser and other parts were trained on the old vectors and read the new "
    "ones: check their accuracy, or train them again."
)


def spacy_folder(debiaser: Debiaser) -> Path | None:
    """Return the spaCy model that a result's vectors came from, if it is still there."""
    source = debiaser.source.embedding.source
    return source if source and source.is_dir() and not debiaser.source.embedding.encode else None


def why_no_model(debiaser: Debiaser) -> str:
    """Say why a result on an encoder cannot be a sentence-transformers folder, if so."""
    if not isinstance(debiaser.source.embedding.encode, Model):
        return Message(
            "Only an encoder that was opened from a folder or the library can be written."
        )
    if not debiaser.edit.linear:
        return Message(
            "{method} is no linear map, so plain sentence-transformers cannot hold it: choose "
            "another method.",
            method=debiaser.method.name,
        )
    return ""


def _add_edit(model: Any, debiaser: Debiaser, strength: float, normalises: bool) -> None:
    import torch
    from sentence_transformers.sentence_transformer import modules
    from tokenizers import normalizers

    edit, identity = debiaser.edit, np.eye(debiaser.study.embedding.dimensions, dtype=np.float32)
    assert edit.of_vector
    offset = edit.of_vector(0 * identity[:1])
    matrix = (1 - strength) * identity + strength * (edit.of_vector(identity) - offset)
    weight, bias = (
        torch.tensor(part, dtype=torch.float32) for part in (matrix.T.copy(), strength * offset[0])
    )
    size, plain = len(matrix), torch.nn.Identity()
    model.append(
        modules.Dense(size, size, activation_function=plain, init_weight=weight, init_bias=bias)
    )
    if normalises:
        model.append(modules.Normalize())
    if edit.rewrite:
        tokenizer = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer)
        own = [tokenizer.normalizer] if tokenizer.normalizer else []
        tokenizer.normalizer = normalizers.Sequence([*edit.rewrite.steps(), *own])


def _keep_rules(folder: Path) -> None:
    """Name the plain tokenizer class: a model's own would rebuild its normaliser without ours."""
    for path in folder.rglob("tokenizer_config.json"):
        settings = json.loads(path.read_bytes()) | {"tokenizer_class": "PreTrainedTokenizerFast"}
        path.write_text(json.dumps(settings, indent=1), "utf-8")


def _check_reloaded(folder: Path, debiaser: Debiaser, strength: float) -> None:
    test, model = pack_test(debiaser.study.language), load_model(folder)
    documents = [
        text
        for twin in test.twins[:: len(test.twins) * 2 // _CHECKED_TEXTS + 1]
        for text in twin.texts
    ]
    queries, encode = [query.text for query in test.queries[::5]], debiaser.at(strength).encoder
    ours = np.vstack(
        [encode(documents, "document", public=True), encode(queries, "query", public=True)]
    )
    theirs = np.vstack([model.encode_document(documents), model.encode_query(queries)])
    if (error := float(np.max(lengths(ours - theirs) / lengths(ours)))) > _TOLERANCE or np.isnan(
        error
    ):
        raise InputError(
            "Reloaded, the exported model's vectors differ from ours by {error:.1%}, so nothing is "
            "written. Its tokenizer may not keep the rewriting: try sentence-debias.",
            error=error,
        )


def _model_card(debiaser: Debiaser, strength: float) -> str:
    study = debiaser.study
    metrics = choose_metrics(study, ["summary", "twin-gap-unseen", "twin-gap-proxy"], [debiaser])
    table = compare(study, [debiaser], strength, metrics)
    return jinja2.Template((ASSETS / "model_card.md").read_text("utf-8")).render(
        debiaser=debiaser, strength=strength, table=table, version=VERSION, caveat=CAVEAT
    )


def write_encoder(debiaser: Debiaser, strength: float, folder: Path, progress: Progress) -> None:
    """Fill an empty folder with a debiased encoder, and check it by loading it again."""
    if reason := why_no_model(debiaser):
        raise InputError(reason)
    source = debiaser.source.embedding.encode
    assert isinstance(source, Model)
    model = load_model(source.folder)
    if check_strength(strength):
        _add_edit(model, debiaser, strength, source.normalises)
    model.save(str(folder), create_model_card=False)
    _keep_rules(folder)
    progress(0.2)
    _check_reloaded(folder, debiaser, strength)
    progress(0.4)
    (folder / "README.md").write_text(_model_card(debiaser, strength), "utf-8")


def write_spacy(debiaser: Debiaser, strength: float, folder: Path, progress: Progress) -> None:
    """Fill an empty folder with a copy of a spaCy model. Every key keeps its row."""
    original, source = debiaser.source.embedding, spacy_folder(debiaser)
    if source is None or source_checksum(source) != original.checksum:
        raise InputError(
            "Only a spaCy model or an encoder is written as a folder, and the model must still be "
            "where it was added from: name a .vec or .bin file."
        )
    if debiaser.study.key != debiaser.source.key:
        raise InputError(
            "The second embedding lacks some of the model's words: name a .vec or .bin file."
        )
    vocab = model_files(source)[0].parent
    shutil.copytree(
        vocab.parent if vocab.name == "vocab" else vocab,
        folder,
        dirs_exist_ok=True,
        copy_function=shutil.copyfile,
    )
    matrix = np.load(model_files(folder)[0], mmap_mode="r+")
    rows, debiased = (
        {word: row for row, word in spacy_rows(vocab)[0].items()},
        debiaser.at(strength),
    )
    for block in debiased.blocks():
        matrix[[rows[word] for word in debiased.vocabulary.at(block)]] = debiased.vectors(block)
        progress((block[-1] + 1) / len(debiased))
    matrix.flush()


def export_model(
    debiaser: Debiaser, strength: float, target: Path, *, force: bool, progress: Progress
) -> list[Path]:
    """Write a model's folder, with its recipe inside. It appears whole or not at all."""
    embedding, target = debiaser.source.embedding, target.resolve()
    if target.is_file() or not target.parent.is_dir():
        raise InputError(
            "Cannot write {target}: name a new folder in one that exists.", target=target
        )
    source = embedding.source and embedding.source.resolve()
    if source and (target.is_relative_to(source) or source.is_relative_to(target)):
        raise InputError(
            "{target} is a source of these results: choose another name.", target=target
        )
    if target.exists() and any(target.iterdir()):
        # Even --force replaces no folder but an earlier export: it could be anybody's.
        if not (target / FOLDER_RECIPE).exists():
            raise InputError("{target} holds other files: name a new folder.", target=target)
        if not force:
            raise InputError(
                "{target} exists already: choose another name.",
                target=target,
                command=Message("Or add --force."),
            )
    with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
        (folder := Path(scratch, "new")).mkdir()
        (write_encoder if embedding.encode else write_spacy)(debiaser, strength, folder, progress)
        files = {target.name: checksum(folder) if embedding.encode else source_checksum(folder)}
        (folder / FOLDER_RECIPE).write_text(recipe_text(debiaser, strength, files), "utf-8")
        if target.exists():
            target.rename(Path(scratch, "old"))
        folder.rename(target)
    return [target]


def zipped_model(debiaser: Debiaser, strength: float, name: str) -> Iterator[bytes]:
    """Write a model, and return the bytes of its zip archive, for a download."""
    scratch = Scratch(cache_folder())
    export_model(debiaser, strength, scratch.path / name, force=False, progress=lambda _: None)
    with zipfile.ZipFile(archive := scratch.path / "model.zip", "w") as packed:
        for path in sorted((scratch.path / name).rglob("*")):
            packed.write(path, path.relative_to(scratch.path))

    def pieces() -> Iterator[bytes]:
        with scratch, archive.open("rb") as file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")

    return pieces()
