"""The named example queries in sql/examples. The first line of each is the question that it answers."""

from dataclasses import dataclass

from graphclust.runtime.bundled import SQL


@dataclass(frozen=True)
class ExampleQuery:
    name: str
    question: str
    sql: str  # one statement, about the latest run

    def about(self, run: int | None = None, other: int | None = None) -> str:
        """The statement for a certain run and, where it compares two, for a certain other."""
        return self.sql.replace("chosen_run()", f"chosen_run({_id(run)})").replace(
            "other_run()", f"other_run({_id(run)}, {_id(other)})"
        )


def _id(run: int | None) -> str:
    return "NULL" if run is None else str(int(run))


def example_queries() -> dict[str, ExampleQuery]:
    texts = {file.stem: file.read_text(encoding="utf-8") for file in sorted((SQL / "examples").glob("*.sql"))}
    return {name: ExampleQuery(name, sql.splitlines()[0].removeprefix("-- "), sql) for name, sql in texts.items()}
