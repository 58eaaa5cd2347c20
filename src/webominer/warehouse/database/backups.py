"""A copy of the warehouse as it stood at one instant, taken while others go on writing."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, inspect, select

from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.errors import WarehouseError
from webominer.warehouse.database.versioning import VERSION_TABLE

_DUMP_HEADER = b"PGDMP"


def back_up(warehouse: Warehouse, target: Path) -> None:
    """Copy the warehouse: SQLite to a file that is itself a warehouse, PostgreSQL to an archive for `pg_restore`."""
    if target.is_dir() or not target.parent.is_dir():
        raise WarehouseError(f"Cannot write {target}; name a file in a folder that exists.")
    # A log file beside the target means that it is open, and SQLite would apply that log to the new copy.
    if Path(f"{target.resolve()}-wal").exists() or (warehouse.path and target.resolve() == warehouse.path.resolve()):
        raise WarehouseError(f"{target} is a database in use; give the backup another name.")
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists() and not _is_backup(target):
            raise WarehouseError(f"{target} exists and is no earlier backup; give the backup another name.")
        if warehouse.path:
            _copy_file(warehouse, draft)
        else:
            _dump_server(warehouse, draft)
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise WarehouseError(f"Cannot write {target} ({error}); check the folder's space and permissions.") from error
    finally:
        draft.unlink(missing_ok=True)


def _is_backup(path: Path) -> bool:
    """Whether a file may be replaced: it is empty, an archive of `pg_dump`, or a warehouse."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        if file.read(len(_DUMP_HEADER)) in (b"", _DUMP_HEADER):
            return True
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        try:
            return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [VERSION_TABLE]).fetchone())
        except sqlite3.DatabaseError:
            return False


def _copy_file(warehouse: Warehouse, draft: Path) -> None:
    with warehouse.engine.connect() as connection, closing(sqlite3.connect(draft)) as copy:
        source = connection.connection.driver_connection
        assert source is not None
        source.backup(copy)


def _dump_server(warehouse: Warehouse, draft: Path) -> None:
    from psycopg.conninfo import make_conninfo

    if not (program := shutil.which("pg_dump")):
        raise WarehouseError("Backing up PostgreSQL needs pg_dump; install PostgreSQL's client programs.")
    settings = dict(warehouse.engine.dialect.create_connect_args(warehouse.url)[1])
    settings.pop("context", None)  # psycopg's own, and unknown to libpq
    # The password goes by the environment, because any user can read a process's arguments.
    password = settings.pop("password", None)
    command = [program, "--format=custom", "--no-password", f"--file={draft}", f"--dbname={make_conninfo(**settings)}"]
    command += _only_our_schema(warehouse)
    environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0]
        raise WarehouseError(f"The backup failed ({cause}); check the file's folder and pg_dump's version.")


def _only_our_schema(warehouse: Warehouse) -> list[str]:
    """The options that keep `pg_dump` to the warehouse's schema."""

    def pattern(name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    with warehouse.read() as connection:
        ours = connection.execute(select(func.current_schema())).scalar_one()
        others = [name for name in inspect(connection).get_schema_names() if name != ours]
    if ours != "public":
        return [f"--schema={pattern(ours)}"]
    # A schema that is named is also created on restoring, which fails for the one that every database has.
    nothing_else = ["--extension=plpgsql", "--no-blobs", "--no-publications", "--no-subscriptions"]
    return [*nothing_else, *(f"--exclude-schema={pattern(name)}" for name in others)]
