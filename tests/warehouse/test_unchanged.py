"""Confirming an unchanged list gives the very warehouse that storing its cards does."""

from itertools import count
from random import Random

from sqlalchemy import select, text

from tests.support.stocking import crawl, day, item, list_page
from webominer.model import Capture
from webominer.warehouse import Warehouse
from webominer.warehouse.runs import pages
from webominer.warehouse.runs.unchanged import cards_digest, unchanged_since
from webominer.warehouse.schema.history import intervals, sightings
from webominer.warehouse.schema.offers import listings, offers
from webominer.warehouse.schema.shops import shops

READINGS = [item("Lamp", 20), item("Lamp", 20, availability="OutOfStock"), item("Lamp", 18), item("Lamp", 1), None]


def live(warehouse, shop):
    """Two lists share a lamp, and now and then one of them changes its mind."""
    chance, lamps = Random(3), READINGS[:1] * 2
    for number in range(16):
        if chance.random() < 0.4:
            lamps[chance.randrange(2)] = chance.choice(READINGS)
        lists = (list_page(*filter(None, [lamp, item(f"Desk {n}", 150)]), path=f"/{n}") for n, lamp in enumerate(lamps))
        crawl(warehouse, day(number), *lists, shop=shop)
    state = offers.c["name", "price", "availability", "confirmed_at", "last_seen", "described_at", "gone_at", "held"]
    details = {
        intervals: intervals.c["valid_from", "valid_to", "last_seen", "price", "availability"],
        sightings: sightings.c["seen_at", "price", "gone", "held"],
        listings: listings.c["sold_out",],
    }
    with warehouse.read() as connection:
        of_shop = select(*state).select_from(offers.join(shops)).where(shops.c.name == shop)
        queries = (of_shop.add_columns(*columns).join(table) for table, columns in details.items())
        return [sorted(map(str, connection.execute(query))) for query in queries]


def test_the_short_way_and_the_long_way_agree(warehouse, monkeypatch):
    confirmed, confirm = count(), pages.confirm_offers
    monkeypatch.setattr(pages, "confirm_offers", lambda *args: (next(confirmed), confirm(*args)))
    short = live(warehouse, "short.example")
    assert next(confirmed) > 8

    monkeypatch.setattr(pages, "unchanged_since", lambda *_: None)
    assert live(warehouse, "long.example") == short


def test_postgresql_without_statistics_reads_only_the_offers_of_the_page(postgres_server):
    lists = [list_page(*(item(f"Lamp {n} {m}", 20) for m in range(20)), path=f"/{n}") for n in range(30)]
    capture = Capture(lists[0].url, day(1), list_url=lists[0].url)
    rows_read = text("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'offers'")
    with Warehouse.open(postgres_server.new_database(migrated=True)) as warehouse:
        crawl(warehouse, day(0), *lists)
        with warehouse.read() as connection:
            shop_id, before = connection.scalar(select(shops.c.id)), connection.scalar(rows_read)
            assert unchanged_since(connection, shop_id, capture, cards_digest(capture, lists[0].products))
            assert connection.scalar(rows_read) - before == 20
