"""How large an input may be. Each limit is far above real use."""

from graphclust.model.errors import InputError

LONGEST_DOCUMENT = 100_000_000  # characters, or bytes of a file that is one document
DEEPEST_NESTING = 100
LARGEST_UNPACKED = 2_000_000_000  # bytes of a workbook or a .gz file


def refuse_long_document(length: int, which: str) -> None:
    if length > LONGEST_DOCUMENT:
        raise InputError(
            f"{which} is {length / 1e6:,.0f} MB long, and the limit for a document is {LONGEST_DOCUMENT / 1e6:,.0f} MB."
        )


def refuse_large_archive(size: int, name: str) -> None:
    if size > LARGEST_UNPACKED:
        raise InputError(f"{name} unpacks to over {LARGEST_UNPACKED / 1e9:g} GB; save it as plain CSV or Parquet.")


def too_deep(name: str) -> InputError:
    return InputError(f"The values in {name} are nested more than {DEEPEST_NESTING} deep, which is the limit.")
