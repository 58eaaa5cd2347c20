from tests.support.comparing import crawled, daily, loaded
from tests.support.stocking import item


def rows(warehouse, query):
    with warehouse.read() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(query)]


def test_who_is_cheapest_per_brand_within_one_currency(warehouse):
    crawled(warehouse, 0, "a", item("Bosch Drill", 100), item("Bosch Saw", 50), item("Tefal Pan", 20))
    crawled(warehouse, 0, "b", item("Bosch Drill", 110), item("Bosch Saw", 50, brand="BOSCH"))
    crawled(warehouse, 0, "c", item("Bosch Drill", 1, currency="EUR"))
    assert rows(warehouse, "SELECT * FROM cheapest_by_brand") == [
        ("bosch", "USD", "a", 1, 2, 2, 0),
        ("bosch", "USD", "b", 2, 2, 1, 5),
    ]


def test_the_price_index_follows_each_month(warehouse):
    loaded(warehouse, "a", daily("Kettle", [*[100] * 65, *[80] * 5]))
    loaded(warehouse, "a", daily("Toaster", [10] * 70))
    assert rows(warehouse, "SELECT * FROM price_index") == [
        ("a", "2025-03", 100, 2),
        ("a", "2025-04", 100, 2),
        ("a", "2025-05", 90, 2),
    ]


def test_drops_and_new_and_gone_products(warehouse):
    crawled(warehouse, 0, "a", item("Kettle", 100), item("Toaster", 40), item("Iron", 30), item("Fan", 10))
    crawled(warehouse, 1, "a", item("Kettle", 90), item("Toaster", 30), item("Iron", 35), item("Mixer", 60))
    crawled(warehouse, 2, "a", item("Kettle", 90, availability="OutOfStock"), item("Toaster", 30), item("Iron", 35))
    drops = rows(warehouse, "SELECT name, old_price, price, percent, CAST(dropped_at AS TEXT) FROM biggest_drops")
    assert [(*row[:4], row[4][:10]) for row in drops] == [
        ("Toaster", 40, 30, 25, "2025-03-02"),
        ("Kettle", 100, 90, 10, "2025-03-02"),
    ]
    events = rows(warehouse, "SELECT event, name FROM new_and_gone")
    assert events == [("gone", "Mixer"), ("gone", "Fan"), ("new", "Mixer")]
