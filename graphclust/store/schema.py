"""The file format: numbered migrations for the tables, and views and macros that are simply made anew."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from graphclust.model.errors import StoreError
from graphclust.model.keys import key_of
from graphclust.runtime.bundled import SQL
from graphclust.store.tables import Connection, single


@cache
def _scripts(folder: str) -> list[str]:
    return [file.read_text(encoding="utf-8") for file in sorted((SQL / folder).glob("*.sql"))]


def latest_version() -> int:
    return len(_scripts("migrations"))


def table_names() -> list[str]:
    """Ours, in the order in which the migrations make them."""
    return re.findall(r"^CREATE TABLE (\w+)", "\n".join(_scripts("migrations")), re.MULTILINE)


def version(connection: Connection, path: Path) -> int:
    """0 for a file with nothing in it, which is what a first write leaves if it is cut short."""
    tables = connection.execute("SELECT table_name FROM duckdb_tables() WHERE NOT temporary").fetchall()
    if ("graphclust_format",) not in tables:
        if tables or single(connection, statement("other_objects")):
            raise StoreError(f"{path} is not a graphclust database, so it was left untouched; choose another file.")
        return 0
    found = single(connection, "SELECT version FROM graphclust_format")
    if found > latest_version():
        raise StoreError(
            f"{path} has format {found}, from a newer graphclust, and this one knows formats up to "
            f"{latest_version()}; it was left untouched, so upgrade graphclust to open it."
        )
    return found


def migrate(connection: Connection, current: int) -> None:
    for number, script in enumerate(_scripts("migrations")[current:], start=current + 1):
        connection.execute(script)
        connection.execute("UPDATE graphclust_format SET version = ?", [number])


def define(connection: Connection, measures: Iterable[str]) -> None:
    """Bring the views and macros up to date. Measures that have a column keep it."""
    known, digest = connection.execute("SELECT measures, definitions FROM graphclust_format").fetchall()[0]
    names = sorted({*known, *measures})
    listed = ", ".join("'" + name.replace("'", "''") + "'" for name in names or ["expected_density"])
    script = "\n".join(_scripts("definitions")).replace("$measures", listed)
    if key_of(script) != digest:
        connection.execute(script)
        connection.execute("UPDATE graphclust_format SET measures = ?, definitions = ?", [names, key_of(script)])


def statement(name: str) -> str:
    return (SQL / "statements" / f"{name}.sql").read_text(encoding="utf-8")
