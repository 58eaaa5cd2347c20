import pkgutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tests.support.stocking import day, item, stored_offers, visit
from webominer.model import Capture, Page, UsageError
from webominer.values.links import shop_name
from webominer.warehouse import LeaseError, Warehouse, WarehouseError, schema
from webominer.warehouse.database import engines, versioning
from webominer.warehouse.database.leases import lease
from webominer.warehouse.database.snapshot import snapshot_statements
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.schema.base import metadata
from webominer.warehouse.shops import ensure_shop, shop_called


@pytest.fixture(params=["sqlite", "postgresql"])
def nowhere(request, tmp_path):
    """A place with no warehouse yet."""
    if request.param == "sqlite":
        return str(tmp_path / "new.db")
    return request.getfixturevalue("postgres_server").new_database()


def test_the_migrations_make_the_declared_tables(warehouse):
    for module in pkgutil.iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")

    def is_declared(name, kind, _):
        return kind != "table" or name in metadata.tables

    with warehouse.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert compare_metadata(context, metadata) == []


def test_reading_creates_nothing(nowhere, tmp_path):
    with pytest.raises(WarehouseError, match="There is no warehouse"):
        Warehouse.open(nowhere)
    assert list(tmp_path.iterdir()) == []


def test_several_openers_create_one_warehouse(nowhere):
    with ThreadPoolExecutor() as pool:
        opened = list(pool.map(lambda _: Warehouse.open(nowhere, create=True), range(4)))
    for warehouse in opened:
        with warehouse:
            assert stored_offers(warehouse) == []


def test_a_foreign_database_is_refused_and_untouched(tmp_path):
    path = tmp_path / "notes.db"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE shops (note)")
    before = path.read_bytes()

    with pytest.raises(WarehouseError, match="another program's database"):
        Warehouse.open(path, create=True)
    assert path.read_bytes() == before


def test_a_shared_database_is_refused_but_a_schema_of_it_serves(postgres_server):
    url = postgres_server.new_database()
    with psycopg.connect(url) as other:
        other.execute("CREATE TABLE shops (note text); CREATE SCHEMA prices")

    with pytest.raises(WarehouseError, match="another program's database"):
        Warehouse.open(url, create=True)
    with Warehouse.open(f"{url}&options=-csearch_path=prices", create=True) as warehouse:
        assert visit(warehouse, day(0), item("Lamp", 20)).offers == 1


def test_a_newer_warehouse_is_refused(db):
    with Warehouse.open(db) as warehouse, warehouse.write() as connection:
        connection.execute(text("UPDATE webominer_version SET version_num = '9999'"))

    with pytest.raises(WarehouseError, match="newer WebOMiner"):
        Warehouse.open(db)


def test_other_things_that_are_no_warehouse(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear shopkeeper, " * 100)

    for location, complaint in [("letter.txt", "not a database"), (".", "is a folder"), ("no/a.db", "folder exists")]:
        with pytest.raises(WarehouseError, match=complaint):
            Warehouse.open(tmp_path / location, create=True)
    with pytest.raises(UsageError, match="mysql"):
        Warehouse.open("mysql://host/prices")


def test_an_unreachable_database_is_named_without_its_password(postgres_server, tmp_path):
    unknown = postgres_server.url("unknown").replace("tester@", "tester:sesame@")

    for url, cause in [(unknown, "does not exist"), (f"postgresql://me:sesame@/x?host={tmp_path}", "No such file")]:
        with pytest.raises(WarehouseError, match=f"Cannot reach .*{cause}") as refusal:
            Warehouse.open(url)
        assert "sesame" not in str(refusal.value)


def test_a_writer_holds_up_other_writers_but_no_reader(db, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_PATIENCE", 0.05)
    with Warehouse.open(db) as warehouse:
        visit(warehouse, day(0), item("Lamp", 20))
        with warehouse.write() as connection:
            ensure_shop(connection, "shop.example", region="Windsor")
            assert len(stored_offers(warehouse)) == 1
            with pytest.raises(WarehouseError, match="is locked"):
                visit(warehouse, day(1), item("Lamp", 25))
        assert stored_offers(warehouse)[0].price == 20


def test_writers_at_once_do_not_double_offers(warehouse):
    page = Page(kind="product_list", products=tuple(item(f"Chair {n}", 40) for n in range(5)))

    def load(number):
        with warehouse.write() as connection:
            run = begin_run(connection, ensure_shop(connection, "shop.example"), "load")
        with warehouse.write() as connection:
            store_page(connection, run, Capture("https://shop.example/", day(number)), page)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(load, range(6)))

    assert [(offer.first_seen, offer.last_seen) for offer in stored_offers(warehouse)] == [(day(0), day(5))] * 5


def test_a_lease_excludes_others_and_dies_with_its_holder(db, warehouse):
    with warehouse.write() as connection:
        shop, other = ensure_shop(connection, "shop.example"), ensure_shop(connection, "other.example")
    script = Path(__file__).with_name("hold_lease.py")
    with subprocess.Popen([sys.executable, script, db, shop.name], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline().strip() == b"held"
            with lease(warehouse, other), pytest.raises(LeaseError), lease(warehouse, shop):
                pass
        finally:
            holder.kill()

    with lease(warehouse, shop), pytest.raises(LeaseError), lease(warehouse, shop):
        pass


def test_an_unfinished_crawl_is_taken_up(warehouse):
    with warehouse.write() as connection:
        shop = ensure_shop(connection, "shop.example")
        first, again = begin_run(connection, shop, "crawl"), begin_run(connection, shop, "crawl")

    assert (first.resumed, again.resumed, again.id) == (False, True, first.id)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://WWW.Shop.example/lamps", "shop.example"),
        ("http://shop.example:80", "shop.example"),
        ("https://me@shop.example:8443/", "shop.example:8443"),
    ],
)
def test_a_shop_is_named_for_its_host(url, name):
    assert shop_name(url) == name


def test_an_address_finds_the_named_shop_of_its_host(warehouse):
    with warehouse.write() as connection:
        ensure_shop(connection, "Lampen", url="https://shop.example/de/")
        ensure_shop(connection, "Lampes", url="https://shop.example/fr/")

        assert shop_called(connection, "https://www.shop.example/fr/bureau").name == "Lampes"
        assert shop_called(connection, "lampen").name == "Lampen"
        assert shop_called(connection, "other.example") is None


def test_the_snapshot_is_what_the_migrations_make(tmp_path, monkeypatch):
    def made(name):
        Warehouse.open(tmp_path / name, create=True).close()
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            return sorted(line for line in connection.iterdump() if "sqlite_sequence" not in line)

    assert snapshot_statements(), "run python -m webominer.warehouse.migrations"
    from_snapshot = made("snapshot.db")
    monkeypatch.setattr(versioning, "snapshot_statements", list)
    assert made("migrated.db") == from_snapshot
