"""Examine and mitigate gender bias in word vectors and sentence encoders.

>>> import bias_core
>>> table = bias_core.compare(bias_core.load("de"), "shift-ori", metrics="wpeat")
>>> table["shift-ori"]["wpeat"].value < table["original"]["wpeat"].value
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bias_core.base.errors import InputError
from bias_core.base.version import VERSION

if TYPE_CHECKING:
    from bias_core.api import (
        chart,
        compare,
        debiased,
        encode,
        load,
        measure,
        neighbours,
        pair_test,
        save,
        weat,
        words,
    )
    from bias_core.api.research import figure, generic_masculine, items, paper, train, trend
    from bias_core.api.searching import check, search
    from bias_core.embeddings.embedding import Embedding

__all__ = [
    "Embedding",
    "InputError",
    "chart",
    "check",
    "compare",
    "debiased",
    "encode",
    "figure",
    "generic_masculine",
    "items",
    "load",
    "measure",
    "neighbours",
    "pair_test",
    "paper",
    "save",
    "search",
    "train",
    "trend",
    "weat",
    "words",
]
__version__ = VERSION


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `bias-core --help` starts at once.
    if name not in __all__:
        raise AttributeError(f"module 'bias_core' has no attribute {name!r}")
    modules = (import_module(f"bias_core.api{part}") for part in ("", ".searching", ".research"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))
