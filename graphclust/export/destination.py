"""Where output may go. It never replaces an input or the database, and never leaves half a file."""

import os
import shutil
import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from graphclust.model.errors import InputError
from graphclust.store import inputs
from graphclust.store.connection import Store

_STANDARD_INPUT = 0


def check_destination(
    path: Path, formats: Sequence[str], sources: Iterable[Path] = (), store: Store | None = None
) -> None:
    """Refuse a file that cannot or must not be written: one of `sources`, the database, or any input of its runs."""
    if path.suffix.lower()[1:] not in formats:
        raise InputError(f"The output {path.name} must end in one of .{', .'.join(formats)}.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.is_dir():
        raise InputError(f"The output {path} is a folder.")
    if store and (path.resolve() == store.path or _is_among(path, [store.path])):
        raise InputError(f"The output {path} would overwrite the database; choose another name.")
    if not path.exists():
        return
    recorded = inputs.recorded(store) if store else []
    # The name and size still give an input away after its folder has been moved.
    moved = (path.name, path.stat().st_size) in {(file.name, size) for file, size in recorded}
    if moved or _is_among(path, [*sources, *(file for file, _ in recorded), _STANDARD_INPUT]):
        raise InputError(f"The output {path} would overwrite an input file; choose another name.")


def _is_among(path: Path, others: Iterable[Path | int]) -> bool:
    """By identity, so that links and other spellings count."""
    for other in others:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.stat(other)):
                return True
    return False


def write_whole(path: Path, content: bytes) -> None:
    """A file that was there stays as it was unless all of the new one is written."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
