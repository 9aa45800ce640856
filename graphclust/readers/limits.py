"""How large an input may be. Each limit is far above real use."""

from graphclust.model.errors import InputError

MAX_LENGTH = 100_000_000  # characters, or bytes of a file that is one document
MAX_NESTING = 100
MAX_UNPACKED_BYTES = 2_000_000_000  # bytes of a workbook or a .gz file


def refuse_long_document(length: int, which: str) -> None:
    if length > MAX_LENGTH:
        raise InputError(
            f"{which} is {length / 1e6:,.0f} MB long, and the limit for a document is {MAX_LENGTH / 1e6:,.0f} MB."
        )


def refuse_large_archive(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_UNPACKED_BYTES / 1e9:g} GB; save it as plain CSV or Parquet.")


def too_deep(name: str) -> InputError:
    return InputError(f"The values in {name} are nested more than {MAX_NESTING} deep, which is the limit.")
