"""An encoder in the library: its files under model/, and encoder.json, which says what they are."""

import re
import shutil
from pathlib import Path

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.scratch import Scratch
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders import model
from bias_core.embeddings.store.partial import Cancelled
from bias_core.embeddings.store.record import read_versioned

FORMAT_VERSION = 1
_RECORD_FILE, _MODEL = "encoder.json", "model"
_HUB_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*")


class EncoderRecord(msgspec.Struct, frozen=True):
    """Where a model came from. `revision` is the hub's commit; a folder has none."""

    version: int
    source: str
    revision: str
    sha256: str
    language: str | None
    credit: str

    @property
    def about(self) -> Message:
        """Its line in a list of the library."""
        revision = (self.revision or self.sha256)[:12]
        return Message(
            "sentence encoder {source}, revision {revision}", source=self.source, revision=revision
        )


def encoder_record(entry: Path) -> EncoderRecord | None:
    """Return an entry's record, or None if it is no encoder."""
    if not (entry / _MODEL).exists() and not (entry / _RECORD_FILE).exists():
        return None
    return read_versioned(entry / _RECORD_FILE, EncoderRecord, FORMAT_VERSION, entry.name)


def open_entry(entry: Path, record: EncoderRecord) -> Embedding:
    """Open an encoder of the library."""
    return model.open_model(entry / _MODEL, entry.name, record.credit, record.sha256)


def _from_hub(name: str, target: Path, progress: Progress) -> tuple[str, str, str]:
    """Fetch a model's safe files, and return its full name, revision and licence."""
    from huggingface_hub import HfApi, hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    name = name if "/" in name else f"sentence-transformers/{name}"
    try:
        info = HfApi().model_info(name)
        files = model.safe_files(file.rfilename for file in info.siblings or ())
        for done, file in enumerate(files):
            progress(done / len(files))
            hf_hub_download(name, file, revision=info.sha, local_dir=target)
    except InputError:
        raise
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise InputError(
            "it is no folder, and the hub does not give it ({fault}): check the name and the "
            "connection",
            fault=str(error).partition("\n")[0][:120],
        ) from error
    shutil.rmtree(target / ".cache", ignore_errors=True)
    return name, info.sha or "", (info.card_data and info.card_data.get("license")) or ""


def add_encoder(source: str, entry: Path, language: str | None, progress: Progress) -> None:
    """Copy a folder, or fetch a model from the hub, to an entry, which appears whole or not."""
    model.check_installed()
    with Scratch(entry.parent) as work:
        target, folder = work / _MODEL, Path(source).expanduser()
        try:
            if folder.is_dir():
                source, revision, licence = folder.resolve().name, "", ""
                for name in model.model_files(folder):
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(folder / name, target / name)
            elif _HUB_NAME.fullmatch(source) and not folder.exists():
                source, revision, licence = _from_hub(source, target, progress)
            else:
                raise InputError("it is neither a folder nor a name on the hub")
            origin = model.checksum(target)
        except Cancelled:
            raise
        except InputError as error:
            raise error.within("Cannot add {name}: {fault}.", name=source) from error
        model.open_model(target, entry.name)  # It must load and encode before it counts.
        credit = source + f" ({licence})" * bool(licence)
        record = EncoderRecord(FORMAT_VERSION, source, revision, origin, language, credit)
        (work / _RECORD_FILE).write_bytes(msgspec.json.encode(record))
        work.rename(entry)
