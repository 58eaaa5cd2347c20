"""The history depends on what was seen and when, never on the order or number of times that it was stored."""

from itertools import count, pairwise

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from tests.support.stocking import day, item
from webominer.model import Capture, Page
from webominer.warehouse.history.housekeeping import thin
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.runs.pages import store_page
from webominer.warehouse.schema.history import intervals
from webominer.warehouse.schema.offers import offers
from webominer.warehouse.schema.shops import shops
from webominer.warehouse.shops import ensure_shop

_shop_numbers = count()
_STATE = ("price", "regular_price", "availability", "price_since", "confirmed_at", "first_seen", "last_seen", "held")

readings = st.builds(
    item,
    st.just("Lamp"),
    st.sampled_from([None, 20, 20, 20, "17.95", "0.20"]),
    regular_price=st.sampled_from([None, None, 25, 30]),
    availability=st.sampled_from([None, "InStock", "OutOfStock"]),
    confidence=st.sampled_from([0.9, 0.9, 0.1]),
)


def load_page(warehouse, shop, number, product):
    with warehouse.write() as connection:
        run = begin_run(connection, ensure_shop(connection, shop), "load")
        store_page(connection, run, Capture(shop, day(number)), Page(kind="product_list", products=(product,)))


def store(warehouse, seen):
    shop = f"shop{next(_shop_numbers)}.example"
    for number, product in seen:
        load_page(warehouse, shop, number, product)
    return shop


def history_of(warehouse, shop):
    spans = intervals.c["valid_from", "valid_to", "last_seen", "price", "regular_price", "availability"]
    with warehouse.read() as connection:
        offer = connection.execute(select(offers.c.id, *offers.c[_STATE]).join(shops).where(shops.c.name == shop)).one()
        found = connection.execute(select(spans).where(intervals.c.offer_id == offer.id).order_by("valid_from")).all()
    return offer[1:], found


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(readings, min_size=3, max_size=7), st.data())
def test_sightings_in_any_order_with_repeats_give_the_same_history(warehouse, products, data):
    seen = list(enumerate(products))
    shuffled = data.draw(st.permutations(seen + data.draw(st.lists(st.sampled_from(seen), max_size=3))))

    state, history = history_of(warehouse, store(warehouse, seen))

    assert history_of(warehouse, store(warehouse, shuffled)) == (state, history)
    assert all(one.valid_to == following.valid_from for one, following in pairwise(history))
    assert not history or history[-1].valid_to is None


def test_thinning_changes_no_interval_even_when_they_are_derived_again(warehouse):
    prices = [20] * 20 + ["0.20"] + [20] * 4 + [15] * 10
    days = [*range(10), *range(40, 65)]
    shop = store(warehouse, [(number, item("Lamp", price)) for number, price in zip(days, prices, strict=True)])
    before = history_of(warehouse, shop)

    assert thin(warehouse, day(60)) == 17
    assert thin(warehouse, day(60)) == 0
    load_page(warehouse, shop, 0, item("Lamp", 20))

    assert history_of(warehouse, shop) == before
