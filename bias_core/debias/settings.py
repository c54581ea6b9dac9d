"""A method's settings, and reading their values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.reading import read_number
from bias_core.base.text import either
from bias_core.embeddings.embedding import Embedding

Settings = Mapping[str, Any]
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """A setting. Its default gives its kind: switch, number, choice, words, or None: embedding."""

    id: str
    label: str
    default: bool | int | float | str | tuple[str, ...] | None
    help: str
    limits: tuple[float, float] = (0, 0)
    choices: tuple[str, ...] = ()

    def read(self, value: Any) -> Any:
        """Return `value`, which may be typed text, as this setting's kind, or refuse it."""
        if self.default is None:
            if isinstance(value, Embedding):
                return value
            raise InputError(
                "Choose the second embedding.",
                command=Message("Name it with --set {id}=EMB.", id=self.id),
            )
        if isinstance(self.default, tuple):
            words = (
                re.sub(r"\s*/\s*", "/", value).replace(",", " ").split()
                if isinstance(value, str)
                else value
            )
            return tuple(map(str, words))
        text = str(value).strip().lower()
        if isinstance(self.default, bool | str):
            known = {choice: choice for choice in self.choices} or _TRUTH
            if text not in known:
                allowed = either(self.choices or ("true", "false"))
                raise InputError(
                    "The setting {id} is “{value}”: use {allowed}.",
                    id=self.id,
                    value=value,
                    allowed=allowed,
                )
            return known[text]
        low, high = self.limits
        try:
            number = read_number(text)
        except InputError as error:
            raise error.within("In the setting {id}, {fault}", id=self.id) from None
        try:
            limited: Any = Annotated[type(self.default), msgspec.Meta(ge=low, le=high)]
            return msgspec.convert(number, limited, strict=False)
        except msgspec.ValidationError:
            whole = isinstance(self.default, int)
            raise InputError(
                "The setting {id} is “{value}”: use {kind} from {low:g} to {high:g}.",
                id=self.id,
                value=value,
                kind=Message("a whole number") if whole else Message("a number"),
                low=low,
                high=high,
            ) from None
