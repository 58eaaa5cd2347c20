from dataclasses import replace

from tests.support.stocking import crawl, day, item, item_page, list_page, news, on_sale, stored_history, stored_offers
from webominer.warehouse.offers.exports import offer_rows

POT, LAMP = item("Pot", 10), item("Lamp", 20)


def size(label, price, **fields):
    return item(f"Pot {label}", price, **{"variant": label, "url": POT.url} | fields)


SMALL, LARGE = size("350 ml", 10), size("1 l", 30)


def test_each_variant_is_an_offer_and_their_item_is_none(warehouse):
    first = crawl(warehouse, day(0), list_page(POT, LAMP), item_page(POT, SMALL, LARGE))
    crawl(warehouse, day(1), list_page(POT, LAMP), item_page(POT, SMALL, size("1 l", 25)))

    assert on_sale(warehouse) == {"Pot 350 ml": 10, "Pot 1 l": 25, "Lamp": 20}
    assert (first.offers, news(warehouse, day(0))) == (3, [("price_drop", "Pot 1 l", 25)])
    variants = [offer for offer in stored_offers(warehouse) if offer.variant]
    assert [(offer.item_key, offer.item_name) for offer in variants] == [(variants[0].item_key, "Pot")] * 2


def test_neither_the_preselection_nor_a_card_changes_a_variant(store):
    crawl(store, day(0), item_page(replace(POT, variant="350 ml"), SMALL, LARGE))
    crawl(store, day(1), item_page(item("Pot", 30, variant="1 l"), LARGE, SMALL))
    crawl(store, day(2), list_page(item("Pot", 7, sku="POT")))

    assert (on_sale(store), news(store, day(0))) == ({"Pot 350 ml": 10, "Pot 1 l": 30}, [])
    assert {(offer.confirmed_at, offer.last_seen) for offer in stored_offers(store)} == {(day(1), day(2))}


def test_an_offer_that_turns_out_to_have_variants_keeps_its_history_and_is_no_news(warehouse):
    crawl(warehouse, day(0), list_page(item("Pot", 35, sku="POT")))
    crawl(warehouse, day(1), list_page(item("Pot", 30, sku="POT")))
    sold_out = replace(LARGE, availability="OutOfStock")
    run = crawl(warehouse, day(2), list_page(item("Pot", 30)), item_page(POT, SMALL, sold_out))

    assert [price for price, *_ in stored_history(warehouse, "Pot 1 l")][:2] == [35, 30]
    assert (news(warehouse, day(2)), run.new, run.changed, run.gone) == ([], 0, 0, 0)
    assert [offer.sku for offer in stored_offers(warehouse)] == [None, None]


def test_variants_come_and_go_alone_and_with_their_item(store):
    crawl(store, day(0), list_page(LAMP))
    crawl(store, day(1), list_page(LAMP, POT), item_page(POT, SMALL, LARGE))
    assert news(store, day(1)) == [("new", "Pot 1 l", 30), ("new", "Pot 350 ml", 10)]
    crawl(store, day(2), list_page(LAMP, POT), item_page(POT, SMALL, size("2 l", 50)))
    assert news(store, day(2)) == [("gone", "Pot 1 l", 30), ("new", "Pot 2 l", 50)]
    crawl(store, day(3), list_page(LAMP))
    assert news(store, day(3)) == [("gone", "Pot 2 l", 50), ("gone", "Pot 350 ml", 10)]
    crawl(store, day(4), list_page(LAMP, POT), item_page(POT, SMALL))
    assert (news(store, day(4)), on_sale(store)) == ([("returned", "Pot 350 ml", 10)], {"Lamp": 20, "Pot 350 ml": 10})


def test_a_variant_is_known_by_its_sku_under_another_label_and_address(store):
    crawl(store, day(0), list_page(POT), item_page(POT, size("S", 10, sku="P1"), size("L", 30, sku="P2")))
    moved = replace(POT, url="https://shop.example/moka-pot")
    variants = size("Small", 10, sku="P1", url=moved.url), size("Large", 30, sku="P2", url=moved.url)
    crawl(store, day(1), list_page(moved), item_page(moved, *variants))

    assert (on_sale(store), news(store, day(0))) == ({"Pot Small": 10, "Pot Large": 30}, [])


def test_a_catalogues_variants_are_the_offers_of_the_pages(store):
    crawl(store, day(0), item_page(POT, size("Red / S", 10), size("Red / L", 30)))
    rows = size("S / Red", 10, url=f"{POT.url}?variant=1"), size("L / Red", 28, url=f"{POT.url}?variant=2")
    crawl(store, day(1), list_page(*rows, path="/products.json"))

    assert (len(stored_offers(store)), news(store, day(0))) == (2, [("price_drop", "Pot L / Red", 28)])


def test_variants_that_have_cards_of_their_own_keep_those_offers_and_take_their_prices(store):
    def colours(*prices):
        labelled = zip(("Red", "Blue", "Green"), prices, strict=False)
        return [size(label, price, url=f"{POT.url}?colour={label}") for label, price in labelled]

    def cards(*prices):
        return list_page(*(replace(variant, variant=None) for variant in colours(*prices)))

    crawl(store, day(0), cards(10, 10))
    crawl(store, day(1), cards(10, 10), item_page(POT, *colours(10, 10, 12), url=f"{POT.url}?colour=Blue"))
    crawl(store, day(2), cards(10, 8))

    assert [(offer.id, offer.variant) for offer in stored_offers(store)] == [(1, "Red"), (2, "Blue"), (3, "Green")]
    assert news(store, day(0)) == [("price_drop", "Pot Blue", 8)]


def test_a_variants_own_page_gives_that_variant(store):
    large = size("1 l", None, url="https://shop.example/pot-1l")
    crawl(store, day(0), item_page(POT, SMALL, large), item_page(item("Large pot", 30, url=large.url)))

    assert on_sale(store) == {"Pot 350 ml": 10, "Pot 1 l": 30}


def test_a_sold_out_page_without_options_keeps_the_variants(store):
    crawl(store, day(0), item_page(POT, SMALL, LARGE))
    crawl(store, day(1), item_page(item("Pot", None, availability="OutOfStock")))

    assert news(store, day(1)) == [("out_of_stock", "Pot 1 l", 30), ("out_of_stock", "Pot 350 ml", 10)]


def test_the_new_fields_are_exported_after_the_old_ones(warehouse):
    crawl(warehouse, day(0), item_page(POT, replace(SMALL, shipping=SMALL.price * 0, tax_included=False)))

    with warehouse.read() as connection:
        columns, [row] = offer_rows(connection)
    assert columns[columns.index("product_id") + 1 :][:3] == ["variant", "shipping", "tax_included"]
    assert (row["variant"], row["shipping"], row["tax_included"]) == ("350 ml", 0, False)
