"""Where the files that ship with the package are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

APP = _ROOT / "app.py"
SQL = _ROOT / "sql"
DATA = _ROOT / "data"
SAMPLE = DATA / "sample.csv"
