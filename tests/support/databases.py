"""Warehouses for tests: a SQLite file, and a database on a PostgreSQL server that the test session starts."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.command import missing
from webominer.warehouse import Warehouse


def server_programs():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    return next((path.parent for path in [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *on_path]), None)


class PostgresServer:
    """Listens only on a socket in its own folder. PostgreSQL refuses to run as root, so root starts it as nobody."""

    def __init__(self, programs):
        self.folder = Path(tempfile.mkdtemp(prefix="webominer-pg-"))
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self.folder, user)
        data = self.folder / "data"
        options = {"user": user, "cwd": self.folder, "stdout": subprocess.DEVNULL}
        setup = ["-D", data, "-U", "tester", "-A", "trust", "-E", "UTF8", "--locale", "C.UTF-8", "--no-sync"]
        subprocess.run([programs / "initdb", *setup], check=True, **options)
        serve = ["-D", data, "-k", self.folder, "-h", "", "-F", "-c", "autovacuum=off"]
        self.process = subprocess.Popen([programs / "postgres", *serve], stderr=subprocess.DEVNULL, **options)
        self._numbers = count()
        self._admin = self._connect()
        self._admin.execute("CREATE DATABASE migrated")
        Warehouse.open(self.url("migrated"), create=True).close()

    def _connect(self):
        import psycopg

        while True:
            try:
                return psycopg.connect(self.url("postgres"), autocommit=True)
            except psycopg.OperationalError:
                assert self.process.poll() is None, "PostgreSQL did not start"
                time.sleep(0.05)

    def url(self, name):
        return f"postgresql://tester@/{name}?host={self.folder}"

    def new_database(self, *, migrated=False):
        """The address of an empty database, or of an empty warehouse."""
        name = f"test{next(self._numbers)}"
        self._admin.execute(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template1'}")
        return self.url(name)

    def drop(self, url):
        """Files that have not yet reached the disk are deleted many times faster than at the session's end."""
        self._admin.execute(f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

    def stop(self):
        self._admin.close()
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder)


@pytest.fixture(scope="session")
def postgres_server():
    if not (programs := server_programs()):
        missing("PostgreSQL is not installed")
    server = PostgresServer(programs)
    yield server
    server.stop()


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("warehouse") / "migrated.db"
    Warehouse.open(path, create=True).close()
    return path


@pytest.fixture
def sqlite_db(migrated_file, tmp_path):
    """The path of an empty warehouse, for a test that need not run on both databases."""
    return str(shutil.copy(migrated_file, tmp_path / "test.db"))


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request):
    """What `--db` takes, for an empty warehouse. The test runs once on each database."""
    if request.param == "sqlite":
        yield request.getfixturevalue("sqlite_db")
    else:
        server = request.getfixturevalue("postgres_server")
        url = server.new_database(migrated=True)
        yield url
        server.drop(url)


@pytest.fixture
def warehouse(db):
    with Warehouse.open(db) as opened:
        yield opened
