import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from tests.support.stocking import day, item, stored_history, stored_offers, visit
from webominer.warehouse import Warehouse
from webominer.warehouse.database.leases import lease
from webominer.warehouse.schema.history import sightings
from webominer.warehouse.shops import ensure_shop

LAMP, DESK = item("Lamp", 20), item("Desk", 150)


def test_undoing_a_run_takes_back_its_prices_its_offers_and_its_delistings(run, db, warehouse):
    visit(warehouse, day(0), LAMP, DESK)
    bad = visit(warehouse, day(1), item("Lamp", 5), item("Cookie settings", 1))

    assert run("undo", bad.id, "--db", db).code == 0

    assert [(o.name, o.price, o.last_seen, o.gone_at) for o in stored_offers(warehouse)] == [
        ("Lamp", 20, day(0), None),
        ("Desk", 150, day(0), None),
    ]
    assert stored_history(warehouse, "Lamp") == [(20, day(0), None)]
    assert [row["status"] for row in json.loads(run("runs", "--db", db, "-f", "json").out)] == ["undone", "finished"]
    assert "undone already" in run("undo", bad.id, "--db", db).err
    assert "no run 99" in run("undo", 99, "--db", db).err


def test_undoing_an_earlier_run_closes_the_history_over_it(run, db, warehouse):
    runs = [visit(warehouse, day(number), item("Lamp", price)) for number, price in enumerate([20, 5, 20])]

    run("undo", runs[1].id, "--db", db)

    assert stored_history(warehouse, "Lamp") == [(20, day(0), None)]


def test_removing_a_shop_leaves_the_others(run, db, warehouse):
    visit(warehouse, day(0), LAMP, DESK)
    visit(warehouse, day(0), LAMP, shop="other.example")

    assert run("shop", "remove", "shop.example", "--db", db).code == 2
    assert "choose from other.example, shop.example" in run("shop", "remove", "shop", "--yes", "--db", db).err
    assert "with 2 offers" in run("shop", "remove", "Shop.Example", "--yes", "--db", db).err

    assert len(stored_offers(warehouse)) == 1
    with warehouse.read() as connection:
        assert connection.scalar(select(func.count()).select_from(sightings)) == 1


def test_a_shop_that_is_being_crawled_is_neither_removed_nor_undone(run, db, warehouse):
    crawl = visit(warehouse, day(0), LAMP)
    with warehouse.write() as connection:
        shop = ensure_shop(connection, "shop.example")

    with lease(warehouse, shop):
        assert "being crawled" in run("shop", "remove", shop.name, "--yes", "--db", db).err
        assert "being crawled" in run("undo", crawl.id, "--db", db).err
    assert len(stored_offers(warehouse)) == 1


def test_a_backup_during_a_write_has_what_was_committed(run, db, warehouse, request):
    visit(warehouse, day(0), LAMP)
    with warehouse.write() as connection:
        ensure_shop(connection, "half-written.example")
        assert run("backup", "copy", "--db", db).code == 0

    restored = "copy"
    if not warehouse.path:
        restored = request.getfixturevalue("postgres_server").new_database()
        subprocess.run(["pg_restore", "--dbname", restored, "copy"], check=True)
    with Warehouse.open(restored) as copy:
        assert stored_offers(copy) == stored_offers(warehouse)
    assert "half-written" not in run("shop", "list", "--db", restored).out


def test_a_backup_does_not_overwrite_the_warehouse(run, sqlite_db):
    before = Path(sqlite_db).read_bytes()

    assert "in use" in run("backup", sqlite_db, "--db", sqlite_db).err
    assert "folder that exists" in run("backup", "no/copy.db", "--db", sqlite_db).err
    assert Path(sqlite_db).read_bytes() == before


def test_thin_says_what_it_did(run, sqlite_db):
    with Warehouse.open(sqlite_db) as warehouse:
        for number in range(6):
            visit(warehouse, day(number), LAMP)

    assert "0 sightings" in run("thin", "--before", "2025-01-01", "--db", sqlite_db).err
    assert "3 sightings" in run("thin", "--db", sqlite_db).err


def test_a_backup_replaces_an_earlier_backup_and_no_other_file(run, sqlite_db):
    Path("shops.toml").write_text("Mine")
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE wages (amount)")

    codes = [run("backup", name, "--db", sqlite_db).code for name in ("copy", "copy", "shops.toml", "other.db")]

    assert (codes, Path("shops.toml").read_text()) == ([0, 0, 1, 1], "Mine")
