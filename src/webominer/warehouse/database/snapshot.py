"""What all the migrations make of an empty SQLite file, as plain SQL, which runs in a fraction of their time.

`python -m webominer.warehouse.migrations` writes it again. One made from other migrations is not used.
"""

from collections.abc import Iterable
from pathlib import Path

from webominer.values.links import digest

MIGRATIONS = Path(__file__).parents[1] / "migrations"
_FILE = MIGRATIONS / "sqlite.sql"
_SEPARATOR = ";\n\n"


def snapshot_statements() -> list[str]:
    """None at all if the migrations have changed since it was written."""
    heading, _, script = _FILE.read_text("utf-8").partition("\n")
    return script.split(_SEPARATOR)[:-1] if heading == _heading() else []


def _heading() -> str:
    sources = (path.read_text("utf-8") for path in sorted((MIGRATIONS / "versions").glob("[0-9]*.py")))
    return f"-- Generated from the migrations with the digest {digest(''.join(sources))}."


def write_snapshot(statements: Iterable[str]) -> None:
    _FILE.write_text(f"{_heading()}\n" + "".join(sql + _SEPARATOR for sql in statements), "utf-8")
