"""Opening a warehouse, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError

from webominer.warehouse.database.engines import database_url, display_name, new_engine
from webominer.warehouse.database.errors import WarehouseError, explain
from webominer.warehouse.database.versioning import is_current, migrate, stored_version


class Warehouse:
    """One SQLite file or PostgreSQL database. Threads may share it; each transaction has its own connection."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.name = display_name(url)
        self.engine = new_engine(url)
        self.matches_in_background = False  # in a server, where no request should wait for new offers to be matched

    @property
    def location(self) -> str:
        """What opens it again. Unlike `name`, it holds any password."""
        return str(self.path) if self.path else self.url.set(drivername="postgresql").render_as_string(False)

    @classmethod
    def open(cls, location: str | Path, *, create: bool = False) -> Self:
        """Open it and bring its tables up to date. Only `create` makes a warehouse where there is none."""
        warehouse = cls(database_url(location))
        try:
            warehouse._prepare(create)
        except BaseException:
            warehouse.close()
            raise
        return warehouse

    def _prepare(self, create: bool) -> None:
        absent = WarehouseError(f"There is no warehouse at {self.name}; crawl or load first, or name one with --db.")
        if self.path and self.path.is_dir():
            raise WarehouseError(f"{self.name} is a folder; name a file, as in --db {self.path / 'webominer.db'}.")
        if self.path and not create and not self.path.exists():
            raise absent
        with self.read() as connection:
            version = stored_version(connection, self.name)
        if version is None and not create:
            raise absent
        if not is_current(version):
            with self.explaining():
                migrate(self.engine, self.name)

    @property
    def path(self) -> Path | None:
        """The SQLite file; None on PostgreSQL."""
        return Path(str(self.url.database)) if self.url.drivername == "sqlite" else None

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a locked, damaged or unreachable database's error into a `WarehouseError`."""
        try:
            yield
        except DBAPIError as error:
            if explained := explain(error, self.name):
                raise explained from error
            raise

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which neither waits for writers nor holds them up."""
        with self.explaining(), self.engine.connect() as connection:
            if not self.path:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits when the block ends, unless by an error. SQLite has one at a time: be brief."""
        with self.explaining(), self.engine.connect() as connection, connection.execution_options(writes=True).begin():
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
