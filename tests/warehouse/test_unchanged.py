"""Confirming an unchanged list gives the very warehouse that storing its cards does."""

from itertools import count
from random import Random

from sqlalchemy import select

from tests.support.stocking import crawl, day, item, list_page
from webominer.warehouse.runs import pages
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


def test_the_short_way_and_the_long_way_agree(store, monkeypatch):
    confirmed, confirm = count(), pages.confirm_offers
    monkeypatch.setattr(pages, "confirm_offers", lambda *args: (next(confirmed), confirm(*args)))
    short = live(store, "short.example")
    assert next(confirmed) > 8

    monkeypatch.setattr(pages, "unchanged_since", lambda *_: None)
    assert live(store, "long.example") == short
