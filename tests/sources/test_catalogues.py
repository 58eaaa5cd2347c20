import gzip
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.support.tables import read_rows
from webominer.model import InputError

AT = datetime(2025, 6, 1, 12, tzinfo=UTC)
SHOP = "https://lumo.example/"
G = 'xmlns:g="http://base.google.com/ns/1.0"'


@pytest.fixture
def read(tmp_path):
    def rows(content, name="feed", **hints):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(tmp_path / name, AT, **{"url": SHOP} | hints)

    return rows


def brief(rows, *fields):
    values = ([getattr(row.product, field) for field in ("name", "price", *fields)] for row in rows)
    return [tuple(float(value) if isinstance(value, Decimal) else value for value in row) for row in values]


def rss(*items):
    return f"<rss {G}><channel><title>Lumo</title>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"


def merchant(more="", id="L1", price="20.00 EUR"):
    return f"<g:id>{id}</g:id><title>Lamp</title><link>{SHOP}lamp</link><g:price>{price}</g:price>{more}"


@pytest.mark.parametrize(
    "content",
    [
        rss(merchant("<g:sale_price>15.00 EUR</g:sale_price><g:availability>in_stock</g:availability>")),
        f'<?xml version="1.0"?><feed {G}><title>Lumo</title><entry><id>tag:1</id><g:id>L1</g:id>'
        f'<title type="text">Lamp</title><link href="{SHOP}lamp"/><g:price>20 EUR</g:price>'
        "<g:sale_price>15 EUR</g:sale_price><g:availability>in stock</g:availability></entry></feed>",
        f"id\ttitle\tlink\tprice\tsale_price\tavailability\nL1\tLamp\t{SHOP}lamp\t20.00 EUR\t15.00 EUR\tin stock",
        f"ID;Title;Link;Price;Sale price;Availability\nL1;Lamp;{SHOP}lamp;20,00 EUR;15,00 EUR;in stock".encode(
            "utf-16"
        ),
        gzip.compress(f"id,title,link,price,sale_price,availability\nL1,Lamp,{SHOP}lamp,€20,€15,in_stock".encode()),
    ],
)
def test_a_merchant_feed_in_each_form_names_its_shop_and_its_sale(read, content):
    rows = read(content, url=None)

    assert rows[0].shop == "lumo.example"
    assert brief(rows, "regular_price", "currency", "sku", "url", "availability") == [
        ("Lamp", 15, 20, "EUR", "L1", f"{SHOP}lamp", "InStock")
    ]


@pytest.mark.parametrize(
    ("period", "price"),
    [
        ("2025-05-01T00:00-0800/2025-06-30T23:59-0800", 15),
        ("2025-05-01/2025-06-01", 15),
        ("2025-05-01/2025-05-31", 20),
        ("2025-06-01T13:00Z/2025-06-30T13:00Z", 20),
    ],
)
def test_a_sale_counts_only_within_its_dates(read, period, price):
    sale = f"<g:sale_price>15 EUR</g:sale_price><g:sale_price_effective_date>{period}</g:sale_price_effective_date>"

    assert brief(read(rss(merchant(sale))), "regular_price") == [("Lamp", price, 20 if price == 15 else None)]


def test_a_feeds_variants_delivery_and_other_amounts(read):
    ways = [("DE", "9.90 EUR"), ("DE", "4.90 EUR"), ("AT", "2.00 EUR")]
    more = "".join(f"<g:shipping><g:country>{to}</g:country><g:price>{fee}</g:price></g:shipping>" for to, fee in ways)
    more += "<g:installment><g:months>4</g:months><g:amount>5 EUR</g:amount></g:installment>"
    more += "<g:item_group_id>7</g:item_group_id><g:color>Red</g:color><g:size>XL</g:size>"
    [row] = read(rss(merchant(more + "<g:cost_of_goods_sold>8 EUR</g:cost_of_goods_sold>")))

    assert brief([row], "variant", "shipping") == [("Lamp Red / XL", 20, "Red / XL", 4.9)]
    assert row.pricing == {"cost": 8}
    tsv = f"id\ttitle\tlink\tprice\tshipping(country:price)\n1\tLamp\t{SHOP}\t5 EUR\tDE:4,90 EUR,DE:9 EUR"
    assert brief(read(tsv), "shipping") == [("Lamp", 5, 4.9)]


def shopify_product(**variant):
    variants = [
        {"id": n, "option1": size, "sku": "L", "available": n == 1, **variant} for n, size in enumerate("SM", 1)
    ]
    return {"id": 9, "title": "Lamp", "handle": "lamp", "vendor": "Lumo", "variants": variants}


@pytest.mark.parametrize(
    "content",
    [
        {"products": [shopify_product(price="12.500", compare_at_price="15.00")]},
        {"product": shopify_product(price="12.50", compare_at_price="15.00")},
        shopify_product(price=1250, compare_at_price=1500) | {"price": 1250, "price_min": 1250},
    ],
)
def test_shopify_json(read, content):
    assert brief(read(content, currency="CAD"), "regular_price", "url", "availability") == [
        ("Lamp S", 12.5, 15, f"{SHOP}products/lamp?variant=1", "InStock"),
        ("Lamp M", 12.5, 15, f"{SHOP}products/lamp?variant=2", "OutOfStock"),
    ]
    with pytest.raises(InputError, match="give --currency"):
        read(content)


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,"
        "Variant Inventory Policy,Variant Price,Variant Compare At Price,Cost per item,Image Src",
        "URL handle,Title,Option1 value,SKU,Inventory tracker,Inventory quantity,"
        "Continue selling when out of stock,Price,Compare-at price,Cost per item,Product image URL",
    ],
)
def test_shopify_export(read, header):
    rows = read(
        f"{header}\nlamp,Lamp,Red,L1,shopify,0,deny,20.00,25.00,8,\nlamp,,Blue,L2,shopify,0,continue,22.00,0.00,,\n"
        f"lamp,,,,,,,,,,{SHOP}2.jpg\nbulb,Bulb,Default Title,,,0,deny,3.00,,,",
        currency="USD",
    )

    assert brief(rows, "regular_price", "sku", "availability") == [
        ("Lamp Red", 20, 25, "L1", "OutOfStock"),
        ("Lamp Blue", 22, None, "L2", "InStock"),
        ("Bulb", 3, None, None, "InStock"),
    ]
    assert [row.pricing["cost"] for row in rows] == [8, None, None]


def woo(id, kind, price, unit=2, **more):
    prices = {"price": price, "regular_price": price, "currency_code": "GBP", "currency_minor_unit": unit}
    return {"id": id, "name": "Lamp &#8211; Arc", "type": kind, "prices": prices, "is_in_stock": True, **more}


def test_woocommerce_json(read):
    options = [{"name": "Size", "terms": [{"name": "Extra large", "slug": "xl"}]}]
    variations = [{"id": 2, "attributes": [{"name": "Size", "value": "xl"}]}]
    parent = woo(1, "variable", "1099", attributes=options, variations=variations, brands=[{"name": "Lumo"}])

    assert brief(read([parent]), "currency") == [("Lamp – Arc", 10.99, "GBP")]
    assert brief(read([woo(2, "variation", "1099", unit=0, parent=1), parent]), "brand") == [
        ("Lamp – Arc Extra large", 1099, "Lumo")
    ]


def test_woocommerce_export(read):
    rows = read(
        "ID,Type,SKU,Name,Date sale price ends,In stock?,Sale price,Regular price,Parent,Attribute 1 value(s)\n"
        "8,Variation,,Lamp - Red,,0,15,20,id:7,Red\n"
        '7,variable,L,Lamp,,1,,,,"Red, Blue"\n'
        "9,variation,L-B,Lamp - Blue,2025-05-31 23:59:59,1,15,20,L,Blue\n"
        "10,grouped,,Set,,1,,,,",
        currency="USD",
    )

    assert brief(rows, "regular_price", "sku", "availability") == [
        ("Lamp Red", 15, 20, None, "OutOfStock"),
        ("Lamp Blue", 20, None, "L-B", "InStock"),
    ]


MAGENTO_PRICE = {"final_price": {"value": 15, "currency": "EUR"}, "regular_price": {"value": 20}}


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0" encoding="windows-1251"?><!DOCTYPE yml_catalog SYSTEM "shops.dtd"><yml_catalog><shop>'
        '<name>Свет</name><categories><category id="1">A</category><category id="2">B</category></categories><offers>'
        '<offer id="77" type="vendor.model"><price>15</price><oldprice>20</oldprice><currencyId>EUR</currencyId>'
        "<typePrefix>Arc</typePrefix><model>lamp</model></offer></offers></shop></yml_catalog>".encode("cp1251"),
        "<SHOP><SHOPITEM><PRODUCTNAME>Arc lamp</PRODUCTNAME><PRICE>12,40</PRICE><PRICE_VAT>15,00 €</PRICE_VAT>"
        "<STANDARD_PRICE>20</STANDARD_PRICE><GIFT><NAME>Bulb</NAME><PRICE>1</PRICE></GIFT></SHOPITEM></SHOP>",
        '<offers><o id="1" price="15 EUR"><name>Arc lamp</name><attrs><a name="RRP">20</a></attrs></o></offers>',
        '<products><name>Arc lamp</name><price type="old">€20</price><price type="current">€15</price></products>',
        {"data": {"products": {"items": [{"name": "Arc lamp", "price_range": {"minimum_price": MAGENTO_PRICE}}]}}},
        {"currency": "EUR", "items": [{"title": "Arc lamp", "priceCents": 1500, "oldPriceCents": 2000}]},
        [{"name": "Arc lamp", "price": "€20", "custom_attributes": [{"attribute_code": "special_price", "value": 15}]}],
        {"edges": [{"node": {"title": "Arc lamp", "price": {"amount": "15.0", "currencyCode": "EUR"}, "msrp": 20}}]},
        '{"name": "Arc lamp", "price": 15, "list_price": 20, "currency": "EUR", "date": "2062-01-01"}\n' * 2,
    ],
)
def test_any_other_catalogue_by_its_field_names(read, content):
    assert brief(read(content), "regular_price", "currency") == [("Arc lamp", 15, 20, "EUR")]


def test_nested_variants_take_their_items_name(read):
    variants = "".join(f"<variant><size>{size}</size><price>€{n}</price></variant>" for n, size in enumerate("SM", 5))
    content = f"<products><product><name>Lamp</name><sku>L</sku><variants>{variants}</variants></product></products>"

    assert brief(read(content), "sku") == [("Lamp S", 5, None), ("Lamp M", 6, None)]


@pytest.mark.parametrize(
    ("fields", "availability"),
    [
        ('available="true" stock_quantity="0"', "OutOfStock"),
        ('available="false" stock="5"', "OutOfStock"),
        ('qty="1,200"', "InStock"),
        ('in_stock="0.0"', "OutOfStock"),
        ('avail="1"', "InStock"),
        ('avail="99"', None),
        ('DELIVERY_DATE="0"', "InStock"),
    ],
)
def test_stock(read, fields, availability):
    assert read(f'<offers><o name="Lamp" price="€5" {fields}/></offers>')[0].product.availability == availability


def test_fields_that_cannot_be_settled_are_shown_for_the_user_to_name(read):
    content = "<list>" + "<row><label>Lamp</label><a1>€7</a1><a2>€5</a2></row>" * 2 + "</list>"

    with pytest.raises(InputError, match="no name field, only label, a1, a2; name one with --column name="):
        read(content, "feed.xml")
    with pytest.raises(InputError, match="no field 'a3', only label, a1, a2"):
        read(content, "feed.xml", columns={"name": "label", "price": "a3"})
    assert brief(read(content, "feed.xml", columns={"name": "LABEL", "price": "a2"})) == [("Lamp", 5)]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (rss(merchant(), merchant())[:-30], "not well-formed XML"),
        ('[{"name": "Lamp", "price": "€5"}, {"na', "not valid JSON"),
        ('<!DOCTYPE rss [<!ENTITY a "Lamp">]>' + rss(merchant("&a;")), "uses XML entities"),
        ('<!DOCTYPE rss [<!ENTITY a SYSTEM "other.txt">]>' + rss(merchant("&a;")), "uses XML entities"),
        ('{"products": []}', "no name field|lists no items"),
        ('[{"name": "Lamp", "price_eur": 5, "price_usd": 6}]', "more than one price field"),
        (rss(merchant(price="ask")), "item 1: 'ask' is not a price"),
        (rss(merchant(price="0 EUR")), "a price for none"),
        ("[" * 500 + "{", "levels deep"),
    ],
)
def test_a_catalogue_that_cannot_serve_says_why(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content, "feed.xml")


@pytest.mark.parametrize(
    "content",
    [
        {"7": {"name": "Lamp", "price": 5}, "8": {"name": "Desk", "price": 6}, "meta": {"page": 1}},
        {"range": {"lamps": [{"name": "Lamp", "price": 5}], "desks": [{"name": "Desk", "price": 6}]}},
        '<products><p7 name="Lamp" price="5" sale_price="EUR"/><p8 name="Desk" price="6" sale_price="EUR"/></products>',
    ],
)
def test_items_under_keys_of_their_own_are_all_read(read, content):
    assert brief(read(content, currency="EUR")) == [("Lamp", 5), ("Desk", 6)]
