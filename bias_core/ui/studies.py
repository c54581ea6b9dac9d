"""From the names in a view to embeddings and studies, and freeing those that are gone."""

import gc
import weakref
from collections.abc import Callable

from bias_core.base.cache import forget, memoized
from bias_core.base.errors import InputError
from bias_core.base.keys import Key
from bias_core.base.messages import tr
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store import library
from bias_core.embeddings.store.samples import sample_names
from bias_core.lexicon.language import Language, load_language
from bias_core.lexicon.word_lists import load_lexicon
from bias_core.results.research.analysis import same_vectors
from bias_core.study import Study, language_for
from bias_core.ui.browser import Browser, Upload
from bias_core.ui.projects import own_lists
from bias_core.ui.session import change_view, session, view

_STILL_THERE: dict[Key, Callable[[], bool]] = {}


def embedding_names() -> list[str]:
    """Return all that this visitor can choose from."""
    return [*library.names(), *session().browser.uploads]


def embedding_label(name: str) -> str:
    """Return what the pages call an embedding."""
    if name not in sample_names():
        return name
    return tr("Demonstration: {language}", language=load_language(name).label)


@memoized
def _opened(name: str, version: str) -> Embedding:
    embedding = library.open_embedding(name)
    _STILL_THERE[embedding.key] = lambda: library.version(name) == version
    return embedding


def add_upload(browser: Browser, upload: Upload) -> None:
    """Give a browser an upload. It lasts until it is removed, or the last tab has gone."""
    browser.uploads[upload.embedding.name] = upload
    held = weakref.ref(upload)
    _STILL_THERE[upload.embedding.key] = lambda: (
        (own := held()) is not None and own.scratch.close.alive
    )


def stop_using(name: str, successor: str | None = None) -> None:
    """Turn the view from an embedding that this visitor has removed to another, or the default."""
    uses = [part for part in ("embedding", "english", *view().options) if view().get(part) == name]
    change_view(dict.fromkeys(uses, successor), whole_page=True)


def free_removed() -> None:
    """Drop all that was made from an embedding which has been removed, by whomever."""
    own, gone = session(), [key for key, there in list(_STILL_THERE.items()) if not there()]
    names, own.study = embedding_names(), None
    own.studies = {name: held for name, held in own.studies.items() if name in names}
    for key in gone:
        _STILL_THERE.pop(key, None)
        forget(key)
    if gone:
        gc.collect()


def embedding_named(name: str) -> Embedding:
    """Open one of `embedding_names`. The browser can never name a path."""
    if upload := session().browser.uploads.get(name):
        return upload.embedding
    if name not in library.names():
        raise InputError(
            "“{name}” is not here. It has been removed, or is someone else's: choose another "
            "embedding in the sidebar.",
            name=name,
        )
    return _opened(name, library.version(name))


@memoized
def _default_study(embedding: Embedding, stated: str | None) -> Study:
    """The embedding holds this study, so that its fits last from one visitor to the next."""
    return Study(embedding, load_lexicon(language_for(embedding, stated)))


def language_of(name: str, stated: str = "") -> Language:
    """Return an embedding's language."""
    return _default_study(embedding_named(name), stated or library.stated_language(name)).language


def is_in(language: Language, name: str) -> bool:
    """Whether an embedding opens, and in a language."""
    try:
        return language_of(name) is language
    except InputError:
        return False


def other_embeddings(study: Study) -> dict[str, str]:
    """Return what a study can be compared with: its language first, its own vectors last."""

    def order(name: str) -> tuple[bool, bool]:
        alike = is_in(study.language, name)
        return alike and same_vectors(study.embedding, embedding_named(name)), not alike

    return {
        n: embedding_label(n) for n in sorted(embedding_names(), key=order) if n != view().embedding
    }


def study_named(name: str) -> Study:
    """Open an embedding with the project's lists, and the view's partner and seed."""
    own, shown, embedding = session(), view(), embedding_named(name)
    language = language_of(name, shown.lang if name == shown.embedding else "")
    lists, upload = own_lists(language), own.browser.uploads.get(shown.english)
    partner = shown.english, upload.embedding.key if upload else library.version(shown.english)
    inputs = embedding.key, lists, partner, shown.seed
    if own.studies.get(name, [None])[0] != inputs:
        own.studies[name] = inputs, shown.study(embedding, language, lists, embedding_named)
    return own.studies[name][1]


def current_study() -> Study:
    """Return the view's study, or raise why there is none."""
    if not isinstance(study := session().study, Study):
        raise (study or InputError("Choose an embedding.")).with_traceback(None)
    return study
