import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.comparing import crawled, found, groups, sqlite_only
from tests.support.stocking import day, item, stored_offers, visit
from webominer.reports.compare import find_product
from webominer.search import grouping
from webominer.search.corrections import rule_on_pair
from webominer.search.review import open_doubts

GTIN, OTHER_GTIN = "4006381333931", "4006381333948"


def test_offers_meet_by_gtin_by_model_number_and_by_name(warehouse):
    crawled(warehouse, 0, "a", item("Samsung S24C310 24-inch Monitor", 120, gtin=GTIN, brand="Samsung", mpn="LS24C310"))
    crawled(warehouse, 0, "b", item("Bildschirm", 121, gtin=f"0{GTIN}"))
    crawled(warehouse, 0, "c", item("Office screen", 122, brand="SAMSUNG", mpn="ls24-c310"))
    assert groups(warehouse) == [["a", "b", "c"]]
    crawled(warehouse, 0, "d", item("Logitech MX Master 3S Wireless Mouse", 99))
    crawled(warehouse, 0, "e", item("LOGITECH Mouse MX Master 3S, wireless, graphite", 95))
    assert groups(warehouse) == [["a", "b", "c"], ["d", "e"]]


@pytest.mark.parametrize("order", ["abc", "bac", "acb"])
@sqlite_only
def test_a_vague_name_does_not_bridge_two_variants(warehouse, order):
    names = {"a": "Apple iPhone 15 128GB", "b": "Apple iPhone 15", "c": "Apple iPhone 15 256GB"}
    for shop in order:
        crawled(warehouse, 0, shop, item(names[shop], 800))
    assert not any({"a", "c"} <= set(shops) for shops in groups(warehouse))


def test_an_offer_that_fits_two_products_is_in_doubt_until_the_user_rules(warehouse):
    crawled(warehouse, 0, "a", item("Brita Marella Jug", 20, gtin=GTIN))
    crawled(warehouse, 0, "b", item("Brita Marella Jug", 21, gtin=OTHER_GTIN))
    crawled(warehouse, 0, "c", item("Brita Marella Jug", 22))
    assert groups(warehouse) == [["a", "c"], ["b"]]
    with warehouse.write() as connection:
        (doubt,) = open_doubts(connection)
        rule_on_pair(connection, doubt.offer_id, doubt.other_id, same=False)
        assert open_doubts(connection) == []


@sqlite_only
def test_two_names_in_one_shop_are_two_products(warehouse):
    crawled(warehouse, 0, "a", item("Anker Soundcore Motion Speaker", 80), item("Anker Soundcore Motion Speaker B", 80))
    assert groups(warehouse) == [["a"], ["a"]]


def test_a_gtin_learned_later_joins_or_parts_and_the_old_id_still_leads_there(warehouse):
    crawled(warehouse, 0, "a", item("Kettle", 30, gtin=GTIN))
    crawled(warehouse, 0, "b", item("Wasserkocher", 31))
    crawled(warehouse, 0, "c", item("Kettle", 32))
    old_id = found(warehouse, "Wasserkocher")[0].product_id
    crawled(warehouse, 1, "b", item("Wasserkocher", 31, gtin=GTIN))
    crawled(warehouse, 1, "c", item("Kettle", 32, gtin=OTHER_GTIN))
    assert groups(warehouse) == [["a", "b"], ["c"]]
    with warehouse.read() as connection:
        assert find_product(connection, old_id) == found(warehouse, "Wasserkocher")[0].product_id


def test_a_merge_and_a_split_outlast_later_crawls(warehouse, db, run):
    for shop, name in {"a": "Kettle", "b": "Kettle", "c": "Wasserkocher"}.items():
        crawled(warehouse, 0, shop, item(name, 30))
    (kettle,) = json.loads(run("compare", "kettle", "--format", "json", "--db", db).out)
    assert run("split", kettle["offers"][1]["offer_id"], "--db", db).code == 0
    assert run("merge", kettle["product_id"], "wasserkocher", "--db", db).code == 0
    crawled(warehouse, 1, "a", item("Kettle", 30, gtin=GTIN))
    crawled(warehouse, 1, "b", item("Kettle", 30, gtin=GTIN))
    crawled(warehouse, 1, "c", item("Wasserkocher", 30, gtin=OTHER_GTIN))
    assert groups(warehouse) == [["a", "c"], ["b"]]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["merge", "1"], "two products"),
        (["merge", "1", "#99"], "no product 99"),
        (["split", "99999999999999999999"], "no offer"),
        (["split", "1"], "no offer left"),
        (["split", "1", "2"], "different products"),
    ],
)
@sqlite_only
def test_an_impossible_correction_is_explained(warehouse, db, run, args, cause):
    crawled(warehouse, 0, "a", item("Kettle", 30), item("Toaster", 40))
    result = run(*args, "--db", db)
    assert (result.code, cause in result.err) == (2, True)


def test_two_processes_grouping_in_small_batches_found_each_product_once(warehouse, monkeypatch):
    monkeypatch.setattr(grouping, "BATCH", 7)
    for shop in "ab":
        visit(warehouse, day(0), *(item(f"Acme Widget WX{number}00", 5) for number in range(10, 25)), shop=shop)
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(grouping.group_offers, [warehouse] * 2)) == 30
    assert groups(warehouse) == [["a", "b"]] * 15
    assert grouping.group_offers(warehouse) == 0


def names_together(warehouse):
    together = defaultdict(list)
    for offer in stored_offers(warehouse):
        together[offer.product_id].append(offer.name)
    return sorted(map(sorted, together.values()))


CARAMEL, SALTED = "Monin Caramel Syrup 1 L", "Monin Salted Caramel Syrup 1 L"


@sqlite_only
@pytest.mark.parametrize(
    "ranges",
    [
        [[CARAMEL], [SALTED, CARAMEL], [CARAMEL, SALTED]],
        [[SALTED], [CARAMEL], [CARAMEL, SALTED], [SALTED, CARAMEL]],
        [[CARAMEL, SALTED], [SALTED], [SALTED, CARAMEL], [CARAMEL]],
    ],
)
def test_two_names_come_apart_once_a_shop_lists_both(warehouse, ranges):
    for shop, names in zip("abcd", ranges, strict=False):
        crawled(warehouse, 0, shop, *(item(name, 9) for name in names))
    assert [set(names) for names in names_together(warehouse)] == [{CARAMEL}, {SALTED}]
    assert stored_offers(warehouse)[0].product_id == 1


@pytest.mark.parametrize("batch", [3, 4000])
def test_a_load_is_grouped_alike_in_one_batch_and_in_many(warehouse, monkeypatch, batch):
    monkeypatch.setattr(grouping, "BATCH", batch)
    kettles, reworded = ["Acme Zephyr Kettle 1 l", "Acme Zephyr Kettle 2 l"], "Zephyr 1000 ml Kettle by Acme"
    ranges = {"a": [CARAMEL, *kettles], "b": [SALTED, reworded], "c": [kettles[1], SALTED, CARAMEL]}
    for shop, names in ranges.items():
        visit(warehouse, day(0), *(item(name, 9) for name in names), shop=shop)
    assert grouping.group_offers(warehouse) == 8
    assert names_together(warehouse) == [[kettles[0], reworded], [kettles[1]] * 2, [CARAMEL] * 2, [SALTED] * 2]
    assert [len(product.offers) for product in found(warehouse, "salted")] == [2]


def test_rulings_hold_when_many_offers_are_matched_again(warehouse, monkeypatch):
    names = {"a": "Acme Zephyr Kettle", "b": "Zephyr Kettle by Acme", "c": "Toaster", "d": "Grille-pain"}
    for shop, name in names.items():
        crawled(warehouse, 0, shop, item(name, 30))
    a, b, c, d = (offer.id for offer in stored_offers(warehouse))
    with warehouse.write() as connection:
        rule_on_pair(connection, a, b, same=False)
        rule_on_pair(connection, c, d, same=True)
    monkeypatch.setattr(grouping, "BATCH", 3)
    for shop, name in names.items():
        visit(warehouse, day(1), item(name, 30, gtin=OTHER_GTIN if shop == "d" else GTIN), shop=shop)
    assert grouping.group_offers(warehouse) == 4
    product = {offer.id: offer.product_id for offer in stored_offers(warehouse)}
    assert product[a] != product[b]
    assert product[c] == product[d]


def variants(name, labels, **fields):
    return [item(f"{name} - {label}", 20, variant=label, sku=label, **fields) for label in labels]


@sqlite_only
@pytest.mark.parametrize("codes", [{}, {"gtin": GTIN}, {"brand": "Hario", "mpn": "HR-2200"}])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["350 ml", "1 l", "600 ml"], ["0,6 L", "1000ml", "0.35 l"]),
        (["Blue / S", "Blue / XL", "Red / S"], ["Small, red", "Extra Large, blue", "Small, blue"]),
        (["3 Cup", "6 Cup", "9 Cup"], ["9 cups", "6 cups", "3 cups"]),
        (["Oak", "Dark Oak", "Walnut"], ["Walnut", "Dark Oak", "Oak"]),
    ],
)
def test_each_variant_matches_its_like_and_no_sibling(warehouse, ours, theirs, codes):
    crawled(warehouse, 0, "a", *variants("Hario Tea Pot", ours, **codes))
    crawled(warehouse, 0, "b", *variants("Hario Tea Pot", theirs, **codes))
    pairs = [sorted(f"Hario Tea Pot - {label}" for label in pair) for pair in zip(ours, theirs[::-1], strict=True)]
    assert names_together(warehouse) == sorted(pairs)


@sqlite_only
def test_a_variant_matches_a_simple_product_only_if_that_names_it(warehouse):
    crawled(warehouse, 0, "a", item("Hario Tea Pot", 20))
    crawled(warehouse, 0, "b", *variants("Hario Tea Pot", ["350 ml", "1 l"]))
    crawled(warehouse, 0, "c", item("Hario Tea Pot 1000 ml", 20))
    assert ["Hario Tea Pot"] in names_together(warehouse)
    assert ["Hario Tea Pot - 1 l", "Hario Tea Pot 1000 ml"] in names_together(warehouse)


@sqlite_only
def test_an_item_with_many_variants_matches_them_all(warehouse):
    labels = [f"{colour} / {size}" for colour in ("Black", "White", "Red", "Blue", "Green") for size in range(38, 46)]
    crawled(warehouse, 0, "a", *variants("Acme Trail Runner Shoe", labels))
    crawled(warehouse, 0, "b", *variants("Trail Runner Shoe by Acme", labels))
    assert groups(warehouse) == [["a", "b"]] * 40
