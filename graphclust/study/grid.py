"""A study's grid. Any option of a run that is given several values is one of its axes."""

import math
import os
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import product
from pathlib import Path
from typing import Any

from graphclust.algorithms import ALGORITHMS
from graphclust.measures import MEASURES
from graphclust.measures.scores import measure_family
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.parameters import Parameter, refuse_unknown
from graphclust.settings import all_option_names, options_of, refuse_inapplicable
from graphclust.text.selection import selection_options
from graphclust.text.weights import SMART_WEIGHTINGS

GridLike = Mapping[str, Any] | str | os.PathLike[str] | None

VOCABULARIES = (2, 5, 10, 20, 40, 60, 80, 100)
NOISE_LEVELS = tuple(level / 20 for level in range(20))
MAX_POINTS = 200_000


@dataclass(frozen=True)
class Point:
    algorithm: str
    options: Mapping[str, Any]  # those that differ from the defaults


@dataclass(frozen=True)
class Grid:
    axes: Mapping[str, Mapping[str, list[Any]]]  # algorithm -> option -> values
    measures: list[str]  # the costly ones that were asked for

    @property
    def points(self) -> list[Point]:
        found = [
            _point(name, dict(zip(axes, values, strict=True)))
            for name, axes in self.axes.items()
            for values in product(*axes.values())
        ]
        return list({repr(point): point for point in found}.values())

    def as_mapping(self) -> dict[str, Any]:
        """What a grid file would hold."""
        return {"algorithms": self.axes, "measures": self.measures}


def read_grid(grid: GridLike) -> dict[str, Any]:
    if grid is None or isinstance(grid, Mapping):
        return dict(grid or {})
    try:
        in_file = tomllib.loads(Path(grid).expanduser().read_text(encoding="utf-8-sig"))
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"The grid {grid} cannot be read as TOML: {str(error).rstrip('.')}.") from None
    if not in_file:
        raise InputError(f"The grid {grid} is empty.")
    return in_file


def make_grid(in_file: Mapping[str, Any], overriding: Mapping[str, Any], documents: Documents) -> Grid:
    """From the weakest claim to the strongest: the defaults, the file's top, an algorithm's table, `overriding`."""
    in_file, overriding = _with_plain_names(in_file), _with_plain_names(overriding)
    tables = _tables(in_file.pop("algorithms", None))
    chosen = _tables(overriding.pop("algorithms", None)) or {
        name: {} for name in tables or _default_algorithms(documents)
    }
    measures = _names(overriding.pop("measures", in_file.pop("measures", ())))

    axes, known = {}, {"algorithms": None, "measures": None}
    for name in chosen:
        parameters = {option.name: option for option in options_of(ALGORITHMS.named(name))}
        if ALGORITHMS[name].uses_labels and documents.reference is None:
            raise InputError(f"The {name} algorithm needs reference classes; name their column as the label.")
        refuse_unknown(tables.get(name, {}) | chosen[name], parameters, name)
        given = _defaults(name, documents) | in_file | tables.get(name, {}) | overriding | chosen[name]
        axes[name] = {key: values_of(parameters[key], given[key]) for key in parameters if key in given}
        refuse_inapplicable({key: max(values, key=bool) for key, values in axes[name].items()}, documents)
        known |= dict.fromkeys(parameters)
    refuse_unknown(overriding, known, "This study")
    # The file may hold options of algorithms that are left out this time.
    refuse_unknown(in_file, all_option_names(), "A grid")
    size = sum(math.prod(map(len, each.values())) for each in axes.values())
    if size > MAX_POINTS:
        raise InputError(f"The grid has {size:,} points, and the limit is {MAX_POINTS:,}; narrow it.")
    return Grid(axes, sorted({MEASURES.named(each).name for name in measures for each in measure_family(name)}))


def values_of(parameter: Parameter, given: Any) -> list[Any]:
    """From a value, a list, or text such as "ltc,ntc", "2..10" and "0.1..0.5:0.1"."""
    if parameter.kind is tuple:
        return [parameter.check(given)]
    many = given if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]
    values = [value for each in many for value in (_spelt(parameter, each) if isinstance(each, str) else [each])]
    if not values:
        raise InputError(f"The grid gives {parameter.name} no value.")
    return list(dict.fromkeys(map(parameter.check, values)))


def _spelt(parameter: Parameter, text: str) -> list[Any]:
    if parameter.kind is str and not parameter.choices:
        return [text]
    parts = [part.strip() for part in text.split(",")]
    if parameter.kind in (str, bool):
        return [{"true": True, "false": False}.get(part.lower(), part) for part in parts]
    try:
        numbers = [number for part in parts for number in _numbers(part)]
        return [int(number) if number == int(number) else float(number) for number in numbers]
    except (InvalidOperation, ArithmeticError, ValueError):
        raise InputError(f"{parameter.name} takes numbers such as 5, 2,4,8 or 2..10:2, not {brief(text)}.") from None


def _numbers(text: str) -> list[Decimal]:
    span, _, step = text.partition(":")
    first, dots, last = span.partition("..")
    if not dots:
        return [Decimal(text)]
    start, stride = Decimal(first), Decimal(step or 1)
    count = int((Decimal(last) - start) // stride) + 1
    if count > MAX_POINTS or (count < 2 and start != Decimal(last)):
        raise ValueError(text)
    return [start + index * stride for index in range(count)]


def _default_algorithms(documents: Documents) -> list[str]:
    wanted = {"artificial": documents.reference is not None, "kmeans": documents.has_text, "majorclust": True}
    return [name for name, applies in wanted.items() if applies]


def _defaults(algorithm: str, documents: Documents) -> dict[str, Any]:
    axes: dict[str, Any] = {"weighting": SMART_WEIGHTINGS, "vocabulary": VOCABULARIES} if documents.has_text else {}
    if algorithm == "kmeans":
        axes |= {"spherical": False} | ({"k": documents.reference.cluster_count} if documents.reference else {})
    return axes | ({"noise": NOISE_LEVELS} if algorithm == "artificial" else {})


def _point(algorithm: str, options: dict[str, Any]) -> Point:
    options |= selection_options(options.get("vocabulary"), options.get("term_selection"))
    usual = {option.name: option.default for option in options_of(ALGORITHMS[algorithm])}
    return Point(algorithm, {name: options[name] for name in sorted(options) if options[name] != usual[name]})


def _tables(algorithms: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(algorithms, Mapping):
        return {name: {} for name in _names(algorithms or ())}
    for name in (name for name, table in algorithms.items() if not isinstance(table, Mapping)):
        raise InputError(f"In the grid, algorithms.{name} must be a table of options.")
    return {name: _with_plain_names(table) for name, table in algorithms.items()}


def _names(given: Any) -> list[str]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [name.strip() for each in listed for name in str(each).split(",")]


def _with_plain_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options may be spelt as on the command line."""
    plural = {"algorithm": "algorithms", "measure": "measures"}
    return {plural.get(name, name.replace("-", "_")): value for name, value in options.items() if value is not None}
