"""Writing and checking the JSON that users keep: lists, recipes and projects."""

import json
from typing import Any, TypeVar

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import Message

T = TypeVar("T")


def saved_text(value: msgspec.Struct) -> str:
    """Write lists, a recipe or a project as JSON, one line an entry."""
    entries = msgspec.to_builtins(value, enc_hook=str).items()
    lines = [f' "{key}": {json.dumps(entry, ensure_ascii=False)}' for key, entry in entries]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def parse_saved(data: Any, kind: type[T], marker: str, known: int, what: Message) -> T:
    """Check JSON of ours. `marker` is the key of its format's version, and `known` the latest."""
    if not isinstance(data, dict) or not isinstance(data.get(marker), int):
        raise InputError("This is not {what} saved by bias-core: choose such a file.", what=what)
    if data[marker] > known:
        raise InputError("This is {what} from a newer bias-core: upgrade to open it.", what=what)
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(
            "This is {what}, but damaged ({fault}): save it again.",
            what=what,
            fault=str(error)[:200].replace("`", ""),
        ) from error


def parse_json(text: str) -> Any:
    """Parse JSON, or say where it is broken."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            "The JSON is broken at line {lineno} ({msg}): correct it.",
            lineno=error.lineno,
            msg=error.msg,
        ) from None
    except (RecursionError, ValueError):
        raise InputError("The JSON holds no word lists: check that it is the right file.") from None
