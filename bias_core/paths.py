"""Where the shipped files and the user's own files live, and how files get written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).parent
# A wheel carries the app inside the package; a checkout has it beside the package.
APP_ROOT = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
DATA = APP_ROOT / "data"
ASSETS = APP_ROOT / "assets"


def home() -> Path:
    """Return the folder that holds the library, downloads and caches."""
    return Path(os.environ.get("BIAS_CORE_HOME") or user_data_path("bias-core")).expanduser()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `target` only if the block succeeds."""
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
