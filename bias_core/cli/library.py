"""The commands that look after the library."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import columns, file_size
from bias_core.cli.output import notify, progress_bar, show
from bias_core.embeddings.formats.stream import StatedLayout
from bias_core.embeddings.store import catalogue, library
from bias_core.lexicon.detection import tell_language
from bias_core.lexicon.language import load_language
from bias_core.study import open_study


def describe_entry(options: Namespace, source: str) -> None:
    """Print the facts of an embedding."""
    stated = load_language(options.lang).code if options.lang else library.stated_language(source)
    with progress_bar(Message("Converting")) as progress:
        embedding = library.open_embedding(source, progress)
    if embedding.encode:
        embedding = (study := open_study(embedding, stated)).embedding
    told = study.language if embedding.encode else tell_language(embedding.vocabulary)
    notices = list(embedding.notices)
    if stated and told and stated != told.code:
        notices.append(Message("Its words look {told}.", told=told.label))
    facts = {
        "name": embedding.name,
        "words": len(embedding),
        "dimensions": embedding.dimensions,
        "language": stated or (told and told.code),
        "cased": embedding.vocabulary.cased,
        "subwords": embedding.compose is not None,
        "encoder": embedding.encode is not None,
        "revision": library.revision(source),
        "sha256": embedding.checksum,
        "credit": embedding.credit,
    }
    if corpus := embedding.corpus:
        record = corpus.record
        facts |= {
            "tokens": record.tokens,
            "documents": record.documents,
            "runs": record.training.runs,
            "parts": ", ".join(record.parts),
        }
    notify(notices)
    lines = [
        [name, "unknown" if value is None else str(value)]
        for name, value in facts.items()
        if value != ""
    ]
    show(options, facts | {"notices": notices}, columns(lines))


def info(options: Namespace) -> None:
    """Describe an embedding."""
    describe_entry(options, options.embedding)


def add(options: Namespace) -> None:
    """Copy a file into the library."""
    language = load_language(options.lang).code if options.lang else None
    with progress_bar(Message("Converting")) as progress:
        if options.encoder:
            name = library.add_model(options.file, options.name, language, progress)
        else:
            name = library.add(
                Path(options.file),
                options.name,
                language=language,
                member=options.member,
                trust_pickle=options.trust_pickle,
                stated=StatedLayout(options.format, options.word_column),
                progress=progress,
            )
    describe_entry(options, name)


def list_entries(options: Namespace) -> None:
    """Show what takes disk space."""
    entries = library.entries()
    lines = [[entry.name, entry.kind, file_size(entry.bytes), entry.about] for entry in entries]
    show(
        options, [vars(entry) for entry in entries], columns([["name", "kind", "size", ""], *lines])
    )


def remove(options: Namespace) -> None:
    """Delete an entry."""
    library.remove(options.name)
    show(options, {"removed": options.name}, Message("Removed {name}.", name=options.name))


def download(options: Namespace) -> None:
    """Fetch items, or list the catalogue."""
    from bias_core.embeddings.store.download import download as fetch_item

    items = catalogue.items()
    if not options.names:
        lines = [
            [item.name, item.size, "here" if item.present else "", item.title] for item in items
        ]
        show(options, [vars(item) for item in items], columns(lines))
        return
    benchmarks = [item.name for item in items if item.kind == "benchmark"]
    names = [
        one for name in options.names for one in (benchmarks if name == "benchmarks" else [name])
    ]
    for item in [catalogue.find_item(name) for name in names]:
        notify(
            [
                Message(
                    "{title}: {size}. Credit: {credit}. Licence: {licence}.",
                    title=item.title,
                    size=item.size,
                    credit=item.credit,
                    licence=item.licence,
                )
            ]
        )
        with progress_bar(item.name) as progress:
            fetch_item(item.name, progress)
    show(options, {"downloaded": names}, Message("Ready: {names}.", names=", ".join(names)))


def train_gn(options: Namespace) -> None:
    """Train the GloVe twins."""
    from bias_core.study.gn_glove import TrainingSettings, add_models, model_names, train_models

    if not options.corpus.is_file():
        raise InputError("There is no file {corpus}: name a text file.", corpus=options.corpus)
    given = {field.name: getattr(options, field.name) for field in fields(TrainingSettings)}
    plan = TrainingSettings(**{name: value for name, value in given.items() if value is not None})
    name = options.name or library.name_for(options.corpus.name)
    plain, neutral = model_names(name)
    with progress_bar(Message("Training")) as progress:
        trained = train_models(options.corpus, plan, options.lang, progress)
    add_models(trained, name)
    figures = {plain: trained.figures(trained.plain), neutral: trained.figures(trained.neutral)}
    lines = [
        [key.replace("_", " "), *(f"{own[key]:.3f}" for own in figures.values())]
        for key in figures[plain]
    ]
    notify(
        [
            Message(
                "Compare them: bias-core audit {plain} --method external --set other={neutral} "
                "--set drop_last=true",
                plain=plain,
                neutral=neutral,
            )
        ]
    )
    show(
        options,
        {"tokens": trained.tokens, "words": len(trained.plain), "models": figures},
        columns([["", *figures], *lines]),
    )
