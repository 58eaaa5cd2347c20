"""A crawl's exclusive hold on a shop.

A lease is a lock of the operating system or of the database server, never a timestamp, so it ends the moment its
holder dies and there is no expiry to wait for.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import func, select, text
from sqlalchemy.exc import DBAPIError

from webominer.warehouse.database.connections import Warehouse
from webominer.warehouse.database.errors import LeaseError, WarehouseError
from webominer.warehouse.shops import Shop

_LEASE_LOCKS = 0x574F4D  # the first half of each advisory lock's key; the shop's id is the second
# By way of pg_settings, since servers before version 14 do not know the setting.
_STAY_WHEN_IDLE = text("SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout'")


@contextmanager
def lease(warehouse: Warehouse, shop: Shop) -> Iterator[None]:
    """Hold the shop until the block ends, or raise `LeaseError` at once."""
    lock = _file_lock(warehouse.path, shop.id) if warehouse.path else _server_lock(warehouse, shop.id)
    with lock as held:
        if not held:
            raise LeaseError(f"{shop.name} is being crawled by another run; wait for it to end, or stop it.")
        yield


def is_leased(warehouse: Warehouse, shop: Shop) -> bool:
    with suppress(LeaseError), lease(warehouse, shop):
        return False
    return True


@contextmanager
def _file_lock(database: Path, shop_id: int) -> Iterator[bool]:
    """An empty SQLite file serves as the lock, since it works alike on every system and between threads."""
    folder = Path(f"{database.resolve()}-leases")
    try:
        folder.mkdir(exist_ok=True)
        lock = sqlite3.connect(folder / str(shop_id), timeout=0, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise WarehouseError(f"Cannot keep locks in {folder}; check that you may write there.") from error
    with closing(lock):
        with suppress(sqlite3.OperationalError):
            lock.execute("BEGIN IMMEDIATE")
        yield lock.in_transaction


@contextmanager
def _server_lock(warehouse: Warehouse, shop_id: int) -> Iterator[bool]:
    """An advisory lock, which lasts as long as the session that took it."""
    with warehouse.explaining(), warehouse.engine.connect() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.detach()  # its setting must not return to the pool
        connection.execute(_STAY_WHEN_IDLE)
        held = bool(connection.scalar(select(func.pg_try_advisory_lock(_LEASE_LOCKS, shop_id))))
        try:
            yield held
        finally:
            if held:
                with suppress(DBAPIError):  # the session has ended, and the lock with it
                    connection.execute(select(func.pg_advisory_unlock(_LEASE_LOCKS, shop_id)))
