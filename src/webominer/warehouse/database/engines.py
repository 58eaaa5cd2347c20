"""The two databases, set up to behave alike."""

import re
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from webominer.model import MissingExtraError, UsageError

# Seconds that a writer waits for another: well over any one page's transaction, short enough for a person to sit out.
LOCK_PATIENCE = 20.0
_CONNECT_PATIENCE = 10
_MAPPED_BYTES = 2**30
_SCHEME = re.compile(r"([a-z][a-z0-9]+)(?:\+\w+)?://", re.IGNORECASE)


def database_url(location: str | Path) -> URL:
    """A file's path, a `sqlite:///` address or a `postgresql://` address."""
    text = str(location)
    scheme = _SCHEME.match(text)
    kind = scheme[1].lower() if scheme else "sqlite"
    if kind not in ("sqlite", "postgres", "postgresql"):
        raise UsageError(f"A warehouse cannot be kept at a {kind}:// address; give a file or postgresql://….")
    try:
        if kind != "sqlite":
            return _server_url(text)
        path = make_url(text).database if scheme else text
    except (ArgumentError, ValueError) as error:
        cure = "write it as postgresql://user@host/name, with any password percent-encoded"
        raise UsageError(f"The warehouse's address is malformed; {cure}.") from error
    if not path or path == ":memory:":
        raise UsageError("The warehouse needs a name; give a file, as in --db prices.db.")
    return URL.create("sqlite", database=str(Path(path).expanduser()))


def _server_url(text: str) -> URL:
    url = make_url(text)
    if "@" in f"{url.host}{url.database}":  # the rest of a password, which messages would show as the host
        raise ValueError("an @ in the host")
    return url.set(drivername="postgresql+psycopg")


def display_name(url: URL) -> str:
    """The location as it may be shown: without a password."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql").difference_update_query(["password", "sslpassword"]).render_as_string()


def new_engine(url: URL) -> Engine:
    return _sqlite_engine(url) if url.drivername == "sqlite" else _postgresql_engine(url)


def _sqlite_engine(url: URL) -> Engine:
    # With no isolation level the driver opens no transaction by itself, which leaves `_begin` to choose the kind.
    engine = create_engine(url, connect_args={"timeout": LOCK_PATIENCE, "isolation_level": None}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def _prepare(driver: sqlite3.Connection, _: Any) -> None:
        driver.execute("PRAGMA foreign_keys = ON")
        driver.execute("PRAGMA cache_size = -32000")  # in KiB; the default 2 MB makes bulk loads wait on the disk
        driver.execute("PRAGMA wal_autocheckpoint = 4000")  # pages; each checkpoint waits for the disk
        driver.execute("PRAGMA synchronous = NORMAL")  # with WAL, a power cut costs the last commits, never the file

    @event.listens_for(engine, "begin")
    def _begin(connection: Connection) -> None:
        # A writer that began as a reader would fail at once, without waiting, if another had written meanwhile.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def map_into_memory(engine: Engine) -> None:
    """For a process that answers many searches, over tables that outgrow SQLite's own cache."""
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", lambda driver, _: driver.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}"))
        engine.dispose()


def _postgresql_engine(url: URL) -> Engine:
    options = f"-c lock_timeout={LOCK_PATIENCE * 1000:.0f} -c timezone=UTC {url.query.get('options', '')}"
    settings = {"options": options, "connect_timeout": _CONNECT_PATIENCE, "client_encoding": "utf8"}
    try:
        return create_engine(url, connect_args=settings, max_overflow=-1, pool_pre_ping=True)
    except ImportError as error:
        raise MissingExtraError.of("PostgreSQL", "postgres") from error


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update` on either database."""
    return sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)
