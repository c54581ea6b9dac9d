"""The commands that write vectors."""

from argparse import Namespace
from itertools import compress
from pathlib import Path

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted, joined
from bias_core.cli.files import input_files
from bias_core.cli.output import notify, progress_bar, show
from bias_core.cli.plan import NONE, plan_of
from bias_core.embeddings.encoding import encoding, read_lines
from bias_core.results.comparison import harm
from bias_core.results.export import check_target, export, export_notices, outputs, sources_of
from bias_core.results.model_export import SPACY_WARNING, spacy_folder
from bias_core.results.notes import missing_note


def debias(options: Namespace) -> None:
    """Write debiased vectors."""
    if not (options.method or options.recipe or options.project):
        raise InputError("Name a method with --method: `bias-core methods` lists them.")
    _, debiasers, strength, differences = plan_of(options, NONE)
    if len(debiasers) != 1:
        raise InputError("One file holds one method's vectors: name exactly one with --method.")
    (debiaser,) = debiasers
    if Path(options.output).is_file():
        check_target(Path(options.output), input_files(options), replaceable=True)
    with progress_bar(Message("Writing")) as progress:
        files = export(debiaser, strength, options.output, force=options.force, progress=progress)
    notices = list(debiaser.edit.notes)
    if not files[0].is_dir():
        notices += export_notices(outputs(debiaser, strength).values())
    elif spacy_folder(debiaser):
        notices.append(SPACY_WARNING)
    notify(notices := [*filter(None, [harm(debiaser, strength)]), *notices])
    show(
        options,
        {"files": list(map(str, files)), "notices": [*differences, *notices]},
        joined((Message("Wrote {file}", file=file) for file in files), "\n"),
    )


def encode(options: Namespace) -> None:
    """Write one vector for each line of a text file."""
    target, lines = options.output, read_lines(options.texts)
    if target.suffix.lower() != ".npy":
        raise InputError("Cannot write {name}: use a name that ends in .npy.", name=target.name)
    study, debiasers, strength, differences = plan_of(options, NONE)
    if len(debiasers) > 1 or (not debiasers and (options.set or options.strength is not None)):
        raise InputError("One file holds one method's vectors: name exactly one with --method.")
    check_target(
        target, input_files(options) + sources_of(study, *debiasers), replaceable=options.force
    )
    embedding = debiasers[0].at(strength) if debiasers else study.embedding
    found = encoding(
        embedding,
        list(lines.values()),
        allow_unknown=options.allow_unknown,
        queries=options.queries,
    )
    with progress_bar(Message("Writing")) as progress:
        found.write(target, progress)
    unknown = list(compress(lines, found.unknown))
    notices = [missing_note(found.missing)]
    if blank := max(lines) - len(lines):
        notices.append(
            Message(
                "Skipped {count}, so rows and lines differ in number.",
                count=counted(blank, "{count:,} blank line", "{count:,} blank lines"),
            )
        )
    if unknown:
        notices.append(
            Message(
                "Wrote zeros for {count} with no known word.",
                count=counted(len(unknown), "{count:,} line", "{count:,} lines"),
            )
        )
    notify(notices := list(filter(None, notices)))
    data = {"file": str(target), "lines": list(lines), "unknown_lines": unknown}
    data |= {"missing": found.missing, "notices": [*differences, *notices]}
    show(
        options,
        data,
        Message(
            "Wrote {count} to {target}",
            count=counted(len(lines), "{count:,} vector", "{count:,} vectors"),
            target=target,
        ),
    )
