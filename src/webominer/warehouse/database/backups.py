"""A copy of the warehouse as it stood at one instant, taken while others go on writing."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.errors import WarehouseError


def back_up(warehouse: Warehouse, target: Path) -> None:
    """SQLite's copy is itself a warehouse; PostgreSQL's is an archive for `pg_restore`."""
    if target.is_dir() or not target.parent.is_dir():
        raise WarehouseError(f"Cannot write {target}; name a file in a folder that exists.")
    # A log file beside the target means that it is open, and SQLite would apply that log to the new copy.
    if Path(f"{target.resolve()}-wal").exists() or (warehouse.path and target.resolve() == warehouse.path.resolve()):
        raise WarehouseError(f"{target} is a database in use; give the backup another name.")
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if warehouse.path:
            _copy_file(warehouse, draft)
        else:
            _dump_server(warehouse.url, draft)
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise WarehouseError(f"Cannot write {target} ({error}); check the folder's space and permissions.") from error
    finally:
        draft.unlink(missing_ok=True)


def _copy_file(warehouse: Warehouse, draft: Path) -> None:
    with warehouse.engine.connect() as connection, closing(sqlite3.connect(draft)) as copy:
        source = connection.connection.driver_connection
        assert source is not None
        source.backup(copy)


def _dump_server(url: URL, draft: Path) -> None:
    if not (program := shutil.which("pg_dump")):
        raise WarehouseError("Backing up PostgreSQL needs pg_dump; install PostgreSQL's client programs.")
    # The password goes by the environment, because any user can read a process's arguments.
    password = url.password or url.query.get("password")
    public = URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    address = public.difference_update_query(["password"]).render_as_string()
    command = [program, "--format=custom", "--no-password", f"--file={draft}", f"--dbname={address}"]
    environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0]
        raise WarehouseError(f"The backup failed ({cause}); check the file's folder and pg_dump's version.")
