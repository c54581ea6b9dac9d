"""What a debiasing method is: a description, its settings, and a fit that yields a frozen edit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.debias.edit import Edit
from bias_core.debias.settings import Setting, Settings
from bias_core.lexicon.language import Feature
from bias_core.study import Study

RECOMMENDED, PROKOSCH, BIAGI_RONCHIERI, MORE = "recommended", "prokosch", "biagi-ronchieri", "more"
GROUPS = {
    RECOMMENDED: Message("Recommended"),
    PROKOSCH: Message("German thesis"),
    BIAGI_RONCHIERI: Message("Comparison study"),
    MORE: Message("More"),
}


@dataclass(frozen=True)
class Method:
    """A debiasing method, as pages, command line, report and tests learn of it.

    Attributes:
        needs: The features that the language and the embedding must have.
        purpose: What it is recommended for, if anything.
        goal: The metric that shows whether it serves that purpose.
        axis: The axis that it evens out: “direction”, “semantic” or “association”.
        bilingual: It yields an English partner.
        only_cross_lingual: Why its effect shows only across languages, if that is so.
        narrow: Restricts the study to what the method can be compared on. `fit` gets it whole.
    """

    id: str
    name: str
    summary: str
    citation: str
    group: str
    fit: Callable[[Study, Settings], Edit]
    settings: tuple[Setting, ...] = ()
    needs: tuple[Feature, ...] = ()
    purpose: str = ""
    goal: str = ""
    axis: str = "direction"
    bilingual: bool = False
    only_cross_lingual: str = ""
    narrow: Callable[[Study, Settings], Study] | None = None

    @property
    def needs_second_embedding(self) -> bool:
        """Whether it cannot run on its defaults."""
        return any(setting.default is None for setting in self.settings)

    def resolve(self, given: Settings) -> dict[str, Any]:
        """Return all settings, checked, with defaults filled in."""
        known = {setting.id: setting for setting in self.settings}
        for name in given.keys() - known.keys():
            cure = (
                Message("use {names}", names=", ".join(known)) if known else Message("it has none")
            )
            raise InputError(
                "The method {id} has no setting “{name}”: {cure}.", id=self.id, name=name, cure=cure
            )
        return {name: entry.read(given.get(name, entry.default)) for name, entry in known.items()}
