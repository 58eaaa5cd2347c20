"""Storing in bulk gives the very rows that the plain way does."""

from decimal import Decimal

import pytest
from sqlalchemy import select, text

from tests.support.stocking import crawl, day, item, list_page
from webominer.warehouse import Warehouse, WarehouseError
from webominer.warehouse.database.batches import insert_rows
from webominer.warehouse.database.prepared import Prepared, among
from webominer.warehouse.history.sightings import rebuild
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops

CARDS = [
    item("Lamp", "19.995", regular_price=Decimal(25), tax_included=False),
    item("Odd \0 name \ud800", 5, availability="OutOfStock"),
    item("Doubtful desk", 150, confidence=0.1),
    item("Sold-out chair", None, availability="OutOfStock"),
    item("Unpriced rug", None, regular_price=Decimal(40), tax_included=True),
    item("Free sample", 0),
]


def rows_of(connection):
    tables = (offers, sightings, intervals)
    return [sorted(map(str, connection.execute(text(f"SELECT * FROM {table.name}")))) for table in tables]


def test_a_new_offer_begins_as_its_sightings_would_have_it(store):
    crawl(store, day(0), list_page(*CARDS))
    with store.write() as connection:
        stored = rows_of(connection)
        rebuild(connection, connection.scalars(select(offers.c.id)).all())
        assert rows_of(connection) == stored
    assert list(map(len, stored)) == [6, 6, 3]


def test_the_driver_is_given_what_sqlalchemy_would_give_it(tmp_path, monkeypatch):
    def stored(name):
        with Warehouse.open(tmp_path / name, create=True) as warehouse:
            for number, price in enumerate((20, 20, 18, 1, 18)):
                crawl(warehouse, day(number), list_page(item("Kettle", price), *CARDS))
            with warehouse.read() as connection:
                return rows_of(connection)

    direct = stored("direct.db")
    monkeypatch.setattr(Prepared, "_goes_to_driver", lambda *_: False)
    assert stored("plain.db") == direct


def test_among_takes_any_number_of_values(store):
    crawl(store, day(0), list_page(*CARDS))
    prices = Prepared(select(offers.c.price, offers.c.first_seen).where(among(offers.c.id, "ids")))
    with store.read() as connection:
        assert not prices.run(connection, ids=[])
        found = prices.run(connection, ids=range(100_000))
        assert set(map(tuple, found)) == set(map(tuple, connection.execute(select(*offers.c["price", "first_seen"]))))


def test_the_drivers_errors_are_explained(tmp_path):
    with Warehouse.open(tmp_path / "w.db", create=True) as warehouse:
        with pytest.raises(WarehouseError, match="is full"), warehouse.write() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            insert_rows(connection, shops, [{"name": "x" * 1_000_000, "own": False}])
        with warehouse.read() as connection:
            assert not connection.execute(select(shops)).all()
