"""Write `sqlite.sql` again, from what the migrations make of an empty file."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from webominer.warehouse import Warehouse
from webominer.warehouse.database.snapshot import write_snapshot
from webominer.warehouse.database.versioning import VERSION_TABLE, known_versions

# Not SQLite's own tables and indexes, nor those behind a virtual table.
_OBJECTS = """
    SELECT sql FROM sqlite_master m WHERE name NOT LIKE 'sqlite%' AND NOT (type = 'table' AND EXISTS (
        SELECT * FROM sqlite_master v WHERE v.sql LIKE 'CREATE VIRTUAL %' AND m.name GLOB v.name || '_*'
    )) ORDER BY rowid
"""


def main() -> None:
    write_snapshot(())
    with TemporaryDirectory() as folder:
        Warehouse.open(path := Path(folder, "empty.db"), create=True).close()
        with closing(sqlite3.connect(path)) as connection:
            statements = [sql for (sql,) in connection.execute(_OBJECTS)]
    write_snapshot([*statements, f"INSERT INTO {VERSION_TABLE} VALUES ('{known_versions()[-1]}')"])


if __name__ == "__main__":
    main()
