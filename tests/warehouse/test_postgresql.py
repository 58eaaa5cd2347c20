"""A warehouse on a PostgreSQL server that others use too."""

import subprocess
import time
from decimal import Decimal

import psycopg
import pytest
from sqlalchemy import cast, select

from tests.support.comparing import crawled
from tests.support.stocking import day, item, stored_offers, visit
from webominer.warehouse import Warehouse, WarehouseError
from webominer.warehouse.database.errors import LeaseError
from webominer.warehouse.database.leases import lease
from webominer.warehouse.schema.base import Money
from webominer.warehouse.shops import ensure_shop

pytestmark = pytest.mark.parametrize("db", ["postgresql"], indirect=True)


def execute(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def test_a_lease_outlasts_the_idle_timeout_and_ends_quietly_with_its_session(db):
    with Warehouse.open(db) as warehouse:
        with warehouse.write() as connection:
            shop = ensure_shop(connection, "shop.example")
        with Warehouse.open(f"{db}&options=-cidle_session_timeout=300") as hasty, lease(hasty, shop):
            time.sleep(0.6)
            with pytest.raises(LeaseError), lease(warehouse, shop):
                pass
            execute(db, "SELECT pg_terminate_backend(pid, 9000) FROM pg_locks WHERE locktype = 'advisory'")
        with lease(warehouse, shop):
            pass


@pytest.mark.parametrize("own_schema", [True, False])
def test_a_backup_holds_the_warehouses_schema_and_no_other(run, db, postgres_server, own_schema):
    execute(db, "CREATE SCHEMA payroll; CREATE TABLE payroll.wages (amount int)")
    url, options = db, "&options=-c%20search_path%3Dprices" * own_schema
    if own_schema:
        execute(db, "CREATE ROLE pricer LOGIN; CREATE SCHEMA prices AUTHORIZATION pricer")
        url = db.replace("tester@", "pricer@") + options
    with Warehouse.open(url, create=True) as warehouse:
        visit(warehouse, day(0), item("Lamp", 20))

    assert [run("backup", "copy", "--db", url).code for _ in range(2)] == [0, 0]

    restored = postgres_server.new_database()
    subprocess.run(["pg_restore", "--dbname", restored, "copy"], check=True)
    assert execute(restored, "SELECT 1 FROM pg_namespace WHERE nspname = 'payroll'") == []
    with Warehouse.open(restored + options) as copy:
        assert [offer.name for offer in stored_offers(copy)] == ["Lamp"]


def test_an_amount_too_large_for_its_column_gets_a_sentence(warehouse):
    with pytest.raises(WarehouseError, match="too large"), warehouse.write() as connection:
        connection.execute(select(cast(Decimal(10**11), Money)))


def test_a_price_that_rounding_or_converting_makes_too_large_is_unknown(run, db, warehouse):
    crawled(warehouse, 0, "a", item("Yacht", 90_000_000), item("Island", "99999999999.99996"))

    assert [offer.price for offer in stored_offers(warehouse)] == [90_000_000, None]
    assert run("watch", "add", "yacht", "--new-low", "--currency", "IDR", "--db", db).code == 0
    assert run("watch", "check", "--db", db).code == 0


@pytest.mark.parametrize("password", ["hunt?er2", "hunt@er2", "h@unt/er2", "hunt#er2"])
def test_no_part_of_a_password_is_printed(run, db, password):
    result = run("status", "--db", db.replace("tester@", f"nobody:{password}@"))

    assert (result.code > 0, "unt" in result.err, "er2" in result.err) == (True, False, False)
