"""The registry of debiasing methods, and fitting one to a study."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bias_core.base.cache import Fits, memoized
from bias_core.base.disk_cache import stored
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.base.messages import Message
from bias_core.debias import (
    balance,
    bilingual,
    double_hard,
    external,
    gp,
    hard,
    inlp,
    leace,
    on_encoders,
    oscar,
    parity,
    ran,
    ridge,
    shift,
    soft,
    transport,
)
from bias_core.debias.edit import Edit
from bias_core.debias.method import GROUPS, RECOMMENDED, Method
from bias_core.debias.settings import Settings
from bias_core.debias.strength import Interpolation, check_strength, debiased_encode
from bias_core.embeddings.embedding import Debiasing, Embedding
from bias_core.study import Seed, Study
from bias_core.study.alignment import aligned_english

METHODS = {
    method.id: method
    for method in (
        parity.PARITY,
        balance.BALANCE,
        transport.TRANSPORT,
        shift.SHIFT_ORI,
        bilingual.DE_ALIGN,
        bilingual.SHIFT_EN,
        bilingual.HYBRID_ORI,
        bilingual.HYBRID_EN,
        hard.HARD,
        soft.SOFT,
        double_hard.DOUBLE_HARD,
        ridge.HSR,
        ran.RAN,
        ran.HSR_RAN,
        gp.GP,
        external.EXTERNAL,
        ridge.CONCEPTOR,
        inlp.INLP,
        leace.LEACE,
        oscar.OSCAR,
        on_encoders.SENTENCE_DEBIAS,
    )
}
DEFAULT_METHOD = parity.PARITY.id
SIDES = {"before": Message("Before"), "after": Message("After")}


def methods_for(study: Study) -> list[Method]:
    """Return the methods that suit a study's language, the recommended ones first."""
    suitable = [method for method in METHODS.values() if study.has(*method.needs)]
    return sorted(suitable, key=lambda method: list(GROUPS).index(method.group))


def recommended(study: Study) -> list[Method]:
    """Return the methods that are recommended, each for its purpose."""
    return [method for method in methods_for(study) if method.group == RECOMMENDED]


@dataclass(frozen=True, eq=False)
class Debiaser:
    """A method with its settings on a study. It is fitted when first used, and once.

    Attributes:
        source: The study that it was asked for.
        study: What its results are compared with. For `external` that is the shared words only.
        label: What tables call it.
    """

    source: Study
    study: Study
    method: Method
    settings: dict[str, Any]
    key: Key
    label: str

    @property
    def fits(self) -> Fits:
        """Its study owns its results."""
        return self.source.fits

    @property
    @memoized
    def edit(self) -> Edit:
        """The fitted edit."""
        return self.method.fit(self.source, self.settings)

    @property
    def changed_settings(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        defaults = {setting.id: setting.default for setting in self.method.settings}
        return {name: value for name, value in self.settings.items() if value != defaults[name]}

    @property
    def choices(self) -> dict[str, str]:
        """The settings, English partner and seed that differ from their defaults, as text."""
        study, chosen = self.source, self.changed_settings
        if study.english is not None:
            chosen["english"] = study.english
        if study.seed != Seed():
            chosen["seed"] = (
                Message("your dictionary") if study.seed.dictionary else study.seed.kind
            )
        return {
            name: " ".join(value)
            if isinstance(value, tuple)
            else str(getattr(value, "name", value))
            for name, value in chosen.items()
        }

    @property
    @stored
    def notes(self) -> tuple[str, ...]:
        """The edit's notes, kept on disk so that a cached table needs no fit."""
        return self.edit.notes

    def at(self, strength: float = 1.0) -> Embedding:
        """Return the debiased embedding. Its rows are worked out as they are read."""
        original, edit = self.study.embedding, self.edit
        name = f"{original.name} after {self.method.id}"
        made_by = Debiasing(self.method.id, strength, self.changed_settings)
        if original.encode and check_strength(strength):
            if edit.of_vector is None:
                raise InputError(
                    "An encoder reads whole texts, so no single word can be left alone."
                )
            encode = debiased_encode(original, edit, strength, private=self.key.private)
            result = original.encoding_by(encode, fingerprint(self, float(strength)))
            return replace(
                result, name=name, origin="", fitted_rows=edit.fitted_rows, made_by=made_by
            )
        result = Interpolation(self.key, self.fits, original, edit.apply).at(strength, name)
        if strength == 0:
            return result
        result = replace(
            result,
            fitted_rows=edit.fitted_rows,
            made_by=made_by,
            runs=partial(self._runs, strength),
            parts=dict,  # The original's parts are not debiased.
        )
        if (partner := edit.partner) is None:
            return result
        english = aligned_english(self.study)
        key = fingerprint(self, "partner")
        between = Interpolation(key, self.fits, english, lambda rows, _: partner.vectors(rows))
        return replace(result, partner=between.at(strength, english.name))

    def _runs(self, strength: float) -> list[Embedding]:
        """Fit the method anew on each training run. A second embedding has no such runs."""
        runs = () if self.method.needs_second_embedding else self.source.runs
        return [prepare(run, self.method.id, self.settings).at(strength) for run in runs]

    def sides(self, strength: float) -> dict[str, Embedding]:
        """Return the two embeddings to compare, by the ids of SIDES."""
        return {"before": self.study.embedding, "after": self.at(strength)}


def find_method(name: str) -> Method:
    """Return a registered method."""
    if (method := METHODS.get(name.strip().lower())) is None:
        raise InputError(
            "There is no method “{name}”: use one of {names}.", name=name, names=", ".join(METHODS)
        )
    return method


def prepare(study: Study, name: str, settings: Settings | None = None) -> Debiaser:
    """Check a method's name and settings against a study."""
    method = find_method(name)
    if not study.language.has(*method.needs):
        raise InputError(
            "The method {method} is for languages with grammatical gender, and {name} is "
            "{language}: use {default} or hard.",
            method=method.id,
            name=study.embedding.name,
            language=study.language.label,
            default=DEFAULT_METHOD,
        )
    if reason := study.why_not(*method.needs):
        raise InputError(
            "The method {method} does not apply. {reason}", method=method.id, reason=reason
        )
    resolved = method.resolve(settings or {})
    compared = method.narrow(study, resolved) if method.narrow else study
    own_words = any(isinstance(value, tuple) and value for value in resolved.values())
    key = fingerprint(study, method.id, resolved, private=own_words)
    return Debiaser(study, compared, method, resolved, key, method.id)


def prepare_finished(baseline: Study, finished: Embedding, made_by: Debiaser | None) -> Debiaser:
    """Set an embedding that has been debiased already beside its original."""
    plain = replace(prepare(baseline, external.EXTERNAL.id, {"other": finished}), label="finished")
    if made_by is None:
        return plain
    words = made_by.study.vocabulary.at(made_by.edit.fitted_rows)
    method = replace(plain.method, fit=partial(external.fit_second, fitted_on=words))
    return replace(plain, method=method, key=fingerprint(plain, words))


def prepare_all(
    study: Study,
    names: Iterable[str],
    settings: Settings,
    usual: Callable[[Method], Settings] = lambda _: {},
) -> list[Debiaser]:
    """Prepare methods, “all” or “none”, giving each its `usual` settings and those it has."""
    usable = [
        m.id for m in methods_for(study) if not m.needs_second_embedding or "other" in settings
    ]
    sets = {"all": usable, "none": []}
    wanted = [
        one for name in names for one in (sets[name] if name in sets else [find_method(name).id])
    ]
    methods = [METHODS[name] for name in dict.fromkeys(wanted)]
    if settings and not methods:
        raise InputError(
            "“{name}” would be a setting, but no method is named: check its spelling.",
            name=next(iter(settings)),
        )
    taken = {setting.id for method in methods for setting in method.settings}

    def share(method: Method) -> Settings:
        own = {setting.id for setting in method.settings}
        return {name: value for name, value in settings.items() if name in own or name not in taken}

    return [prepare(study, method.id, {**usual(method), **share(method)}) for method in methods]
