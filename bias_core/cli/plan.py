"""From a command's options to a study and its methods."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from bias_core import api
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.cli.output import notify, progress_bar
from bias_core.debias import Debiaser, prepare_all, prepare_finished
from bias_core.embeddings.store.library import open_embedding
from bias_core.lexicon.language import PARTNER_LANGUAGE, Language
from bias_core.lexicon.readers.cells import read_list_file, split_words
from bias_core.lexicon.saved import LIST_SETS, UserLists
from bias_core.results.projects import Project, open_project
from bias_core.results.recipe import follow_recipe, maker_of
from bias_core.results.view import View
from bias_core.study import Study, language_for

NONE = "none"


class Plan(NamedTuple):
    """What the options, or their recipe, ask for, and how that differs from the recipe's result."""

    study: Study
    debiasers: list[Debiaser]
    strength: float
    differences: Sequence[str] = ()


def project_of(options: Namespace) -> Project:
    """Return the project that the options name, or an empty one."""
    if options.project and options.lists != "default":
        raise InputError("A project has its own lists: leave --lists out.")
    return open_project(options.project) if options.project else Project()


def own_lists(options: Namespace, language: Language) -> UserLists:
    """Return the lists of the project or the saved file that the options name."""
    own = project_of(options) if options.lists in LIST_SETS else open_project(Path(options.lists))
    return own.lists_for(language)


def view_of(options: Namespace) -> View:
    """Return the project's view, overruled by the options that are given."""
    given = {name: getattr(options, name, None) for name in ("english", "seed", "strength")}
    return structs.replace(
        project_of(options).view, **{k: v for k, v in given.items() if v is not None}
    )


def study_of(options: Namespace, source: str | None = None) -> Study:
    """Open the study that the options describe, on their embedding or another."""
    view, source = view_of(options), source or options.embedding
    english = None if view.english == PARTNER_LANGUAGE else view.english
    with progress_bar(Message("Converting")) as progress:
        lists = options.lists
        study = api.load(
            source,
            options.lang,
            lists=lists,
            project=options.project,
            english=english,
            seed=view.seed,
            progress=progress,
        )
    notify(study.embedding.notices)
    return study


def _method_names(options: Namespace) -> list[str]:
    return [name for given in options.method for name in split_words(given)]


def plan_of(options: Namespace, default: str) -> Plan:
    """Return the methods that the options or their recipe name, else `default`."""
    settings: dict[str, Any] = dict(options.set)
    if "other" in settings:
        settings["other"] = open_embedding(settings["other"])
    if options.recipe:
        if (
            options.method
            or options.strength is not None
            or options.lists != "default"
            or options.project
            or options.seed
            or settings.keys() - {"other"}
        ):
            raise InputError(
                "A recipe fixes method, strength, settings, seed and lists: leave those options "
                "out."
            )
        others = [*settings.values(), *map(open_embedding, filter(None, [options.english]))]
        debiaser, strength, differences = follow_recipe(
            read_list_file(options.recipe), open_embedding(options.embedding), others
        )
        if options.lang not in (None, debiaser.source.language.code):
            raise InputError(
                "The recipe is for {language}: leave --lang out.",
                language=debiaser.source.language.label,
            )
        notify([*debiaser.source.embedding.notices, *differences])
        return Plan(debiaser.source, [debiaser], strength, differences)
    study, view = study_of(options), view_of(options)
    names = _method_names(options) or [view.method if options.project else default]
    debiasers = prepare_all(
        study,
        names,
        settings,
        lambda method: view.settings(method, open_embedding, view.followed_words(study)),
    )
    return Plan(study, debiasers, view.strength)


def baseline_plan(options: Namespace) -> Plan:
    """Return the comparison of a finished embedding with its original."""
    if (
        {*_method_names(options)} - {NONE}
        or options.recipe
        or options.set
        or options.strength is not None
    ):
        raise InputError(
            "--baseline judges an embedding that is finished: leave out --method, --recipe, --set "
            "and --strength."
        )
    study = study_of(options, options.baseline)
    with progress_bar(Message("Converting")) as progress:
        finished = open_embedding(options.embedding, progress)
    notify(finished.notices)
    if finished.checksum == study.embedding.checksum:
        raise InputError(
            "{name} is its own baseline: name the file that it was made from.", name=finished.name
        )
    language_for(finished, study.language.code)
    debiaser = prepare_finished(study, finished, maker_of(finished, study.embedding))
    return Plan(study, [debiaser], 1.0)
