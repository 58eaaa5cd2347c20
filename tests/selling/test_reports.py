from datetime import timedelta
from pathlib import Path
from xml.etree import ElementTree

from tests.support.selling import OURS
from webominer.model.times import now


def days_ago(count):
    return f"{now() - timedelta(days=count):%Y-%m-%d}"


def test_under_map_begins_with_the_last_fall_below_it_and_is_on_the_own_basis(seller):
    for ago, price in ((9, 40), (7, 45), (5, 43), (3, 42), (0, 42)):
        seller.rival("Ames", ago, Kettle=price)
    seller.rival("Net", Kettle=40)
    seller.rival("Old", 20, Kettle=30)
    seller("shop", "set", "Ours", "--tax-included", "--tax-rate", "19")
    seller("shop", "set", "Net", "--tax-excluded")

    [row] = seller.rows("report", "under-map")

    assert (row["rival"], row["price"], row["under_by"]) == ("Ames", "42.00", "2.00")
    assert (row["since"][:10], row["url"]) == (days_ago(5), "https://ames.example/Kettle")


def test_sold_out_rivals_and_what_is_missing_from_the_range(seller):
    seller.rival("Ames", 2, Kettle=46, Toaster="31 out", Grill=60)
    seller.rival("Ames", Kettle=" out", Toaster="31 out", Grill=60, Whisk="4 out")
    seller.rival("Bolt", Kettle=48, Grill=70)
    seller.load("Ours", "sku,name,price,availability\nW-4,Zephyr Whisk,5,OutOfStock")

    assert [
        (r["sku"], r["sold_out"], r["since"][:10], r["rival_price"]) for r in seller.rows("report", "sold-out")
    ] == [
        ("T-2", ["Ames"], days_ago(2), None),
        ("K-1", ["Ames"], days_ago(0), "48.00"),
    ]
    [grill] = seller.rows("report", "missing")
    assert (grill["name"], grill["sold_by"], grill["lowest_price"]) == ("Ember Table Grill", ["Ames", "Bolt"], "60.00")
    assert seller.rows("report", "missing", "--rivals", "3") == seller.rows("report", "missing", "--shop", "Ames") == []


def test_the_index_follows_both_sides_by_group_and_has_a_gap_where_rivals_were_not_seen(seller):
    seller.load("Ours", OURS.replace("50.00", "60.00"), 40)
    seller.rival("Ames", 30, Kettle=40)
    seller.rival("Ames", Kettle=45, Whisk=10)
    seller.rival("Bolt", Kettle=55, Whisk="1 out")

    index = {(row["group"], row["day"]): row["index"] for row in seller.rows("report", "index")}

    assert index["Acme", days_ago(28)] == 150
    assert ("Acme", days_ago(10)) not in index
    assert [index[group, days_ago(0)] for group in ("All products", "Acme", "Zephyr")] == [70.7, 100, 50]
    assert "Tools" in seller("report", "index", "--by", "category").out
    seller("report", "index", "-o", "index.svg")
    assert {"All products", "Acme", "Zephyr"} <= set(ElementTree.fromstring(Path("index.svg").read_text()).itertext())
