"""The version of a warehouse's tables, and migrating them to this release's."""

import sqlite3
import time
from functools import cache
from typing import Any

from sqlalchemy import Connection, Engine, column, func, inspect, select, table

from webominer.warehouse.database import engines
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.database.snapshot import MIGRATIONS, snapshot_statements

# Not Alembic's default name, so that another program's database is never taken for ours.
VERSION_TABLE = "webominer_version"
_MIGRATION_LOCK = 0x5765624F4D  # any number that other programs are unlikely to lock


@cache
def known_versions() -> list[str]:
    """Migrations are named `0001_topic.py` after their revision, so an up-to-date warehouse opens without Alembic."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_current(version: str | None) -> bool:
    return version == known_versions()[-1]


def stored_version(connection: Connection, name: str) -> str | None:
    """None for an empty database. Another program's database, or a later release's, is refused."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if VERSION_TABLE not in tables:
        raise WarehouseError(f"{name} is another program's database; name a warehouse, or a new one, with --db.")
    version: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
    if version not in known_versions():
        raise WarehouseError(f"{name} was written by a newer WebOMiner; upgrade this one to open it.")
    return version


def migrate(engine: Engine, name: str) -> None:
    """All steps commit together, under a lock that makes a second process wait and then find nothing to do."""
    with engine.connect().execution_options(writes=True) as connection:
        if engines.is_sqlite(connection):
            _prepare_file(connection.connection.driver_connection)
        with connection.begin():
            if not engines.is_sqlite(connection):
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            version = stored_version(connection, name)
            if version is None and engines.is_sqlite(connection) and (statements := snapshot_statements()):
                for statement in statements:
                    connection.exec_driver_sql(statement)
            elif not is_current(version):
                _upgrade(connection)
    engine.dispose()  # the connection above has foreign keys switched off


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def _prepare_file(driver: Any) -> None:
    # SQLite alters a table by copying and dropping it, which would otherwise delete the rows that refer to it.
    driver.execute("PRAGMA foreign_keys = OFF")
    deadline = time.monotonic() + engines.LOCK_PATIENCE
    while time.monotonic() < deadline:
        try:
            driver.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # This statement does not wait for a lock. Any other fault shows again in the transaction that follows.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                return
            time.sleep(0.05)
