"""An item's stock, address and declared offer."""

# ruff: noqa: E501 - in these tables of sample markup, each line is one case

from decimal import Decimal

import pytest

from tests.mining.item_pages import BUY, NAME, PRICE, URL, declared, item, json_ld, select

DISABLED = "<button disabled>Add to cart</button>"
SHOP = "https://shop.example.com"


@pytest.mark.parametrize(
    "offer",
    [
        "<p>Availability: Out Of Stock</p>" + BUY,
        BUY + "<table><tr><th>Availability</th><td>Sold out</td></tr></table>",
        "<dl><dt>Verfügbarkeit:</dt><dd>Derzeit nicht lieferbar</dd></dl>" + BUY,
        "<p>In stock: 0</p>" + BUY,
        "<p>In stock: <span>No</span></p>" + BUY,
        DISABLED,
        '<input type="submit" value="Add to basket" disabled>',
        '<a class="btn disabled" href="#"><span>Buy now</span></a>',
        "<button>Notify me when available</button>",
        "<select><option>1<option>2</select>" + DISABLED,
        f"<p>Sorry, {NAME} is no longer available.</p>",
        "<p>Sorry, this product is no longer available.</p>",
    ],
)
def test_sold_out(offer):
    assert item(PRICE + offer).availability == "OutOfStock"


@pytest.mark.parametrize(
    "offer",
    [
        "<p>Availability: 12 units</p>",
        "<p>In stock</p>" + DISABLED,
        select("size", (1, "Small"), (2, "Large")) + DISABLED,
        '<label><input type="radio" name="s">Small <i>Sold out</i></label><label><input type="radio" name="s">Large</label>' + BUY,
        '<style>.gone{display:none}</style><p class="gone">Sold out</p>' + BUY,
        '<div role="dialog"><p>Out of stock</p></div>' + BUY,
        "<p>Click and collect is temporarily unavailable in some of our stores.</p>" + BUY,
        "<p>If this item is out of stock, we will call you.</p>" + BUY,
    ],
)  # fmt: skip
def test_in_stock(offer):
    assert item(PRICE + offer).availability == "InStock"


def test_a_labelled_fact_outranks_stale_markup():
    head = declared({"price": 24, "availability": "InStock"})
    assert item(f"{PRICE}<p>Stock: sold out</p>{BUY}", head=head).availability == "OutOfStock"


@pytest.mark.parametrize(
    ("opened", "canonical", "is_taken"),
    [
        (
            "/index.php?route=product/product&path=20&product_id=7",
            "/index.php?route=product/product&product_id=7",
            True,
        ),
        ("/collections/wood/products/oak-salad-bowl?from=list", "/products/oak-salad-bowl", True),
        ("/?p=161", "/product/oak-salad-bowl/", True),
        ("/products/oak-salad-bowl", "/", False),
        ("/products/oak-salad-bowl", "/bowls", False),
        ("/product.php?id=7", "/product.php", False),
        ("/product.php?cat=2&id=7", "/product.php?cat=2", False),
        ("/oak-salad-bowl-large", "/oak-salad-bowl", False),
        ("/oak-salad-bowl?size=large", "/oak-salad-bowl", False),
        ("/oak-salad-bowl#variationId=7", "/oak-salad-bowl", False),
        ("/oak-salad-bowl/large/p77", "/oak-salad-bowl/p77", False),
        ("/oak-salad-bowl", "//maker.example.org/oak-salad-bowl", False),
    ],
)
def test_the_canonical_address_is_taken_only_when_it_names_the_same_item(opened, canonical, is_taken):
    product = item(url=SHOP + opened, head=f'<link rel="canonical" href="{canonical}">')
    assert product.url == SHOP + (canonical if is_taken else opened)


def test_stock_condition_and_codes_are_those_of_the_offer_shown():
    used = {"price": 12, "sku": "U-1", "itemCondition": "UsedCondition", "availability": "InStock"}
    new = {"price": 24, "sku": "N-1", "itemCondition": "NewCondition", "availability": "Reserved"}
    for offer, expected in ((PRICE, ("N-1", "new", "OutOfStock")), ("<p>$12.00</p>", ("U-1", "used", "InStock"))):
        product = item(offer, head=declared([used, new]))
        assert (product.sku, product.condition, product.availability) == expected


@pytest.mark.parametrize(
    "other",
    [
        {"@type": "DeliveryChargeSpecification", "price": 4},
        {"priceComponentType": "https://schema.org/Installment", "price": 8},
        {"billingDuration": 12, "price": 2},
        {"validForMemberTier": {"@id": "#gold"}, "price": 20},
        {"referenceQuantity": {"value": 1, "unitCode": "KGM"}, "price": 30},
        {"eligibleQuantity": {"minValue": 10}, "price": 19},
    ],
)
def test_only_a_plain_price_specification_is_the_price(other):
    parts = [
        other,
        {"priceType": "https://schema.org/StrikethroughPrice", "price": 31},
        {"price": 24, "valueAddedTaxIncluded": "true"},
    ]
    product = item(BUY, head=declared({"priceSpecification": parts}))
    assert (product.price, product.regular_price, product.tax_included) == (24, 31, True)


@pytest.mark.parametrize(
    ("written", "currency", "price"), [("12.500", "EUR", "12.5"), ("1.250", "KWD", "1.25"), ("19.990", "CLP", "19990")]
)
def test_a_point_is_the_decimal_point_where_the_currency_has_decimals(written, currency, price):
    assert item(BUY, head=declared({"price": written, "priceCurrency": currency}), lang="de").price == Decimal(price)


@pytest.mark.parametrize("currency", ["BBD", "SBD", "MOP"])
@pytest.mark.parametrize("offer", [PRICE + BUY, BUY])
def test_any_iso_currency_stands(offer, currency):
    assert item(offer, head=declared({"price": 24, "priceCurrency": currency})).currency == currency


def test_the_low_price_stays_when_the_offers_have_none():
    offers = {"@type": "AggregateOffer", "lowPrice": 24, "offers": [{"url": "/a"}, {"url": "/b"}]}
    assert item(BUY, head=declared(offers)).price == 24


def test_references_are_resolved_across_scripts():
    product = json_ld({"@type": "Product", "name": NAME, "brand": {"@id": "#b"}, "offers": {"@id": f"{URL}#o"}})
    parts = json_ld(
        [{"@id": "#o", "@type": "Offer", "price": 24, "availability": "SoldOut"}, {"@id": "#b", "name": "Hearth"}]
    )
    found = item("", head=product + parts)
    assert (found.price, found.availability, found.brand) == (24, "OutOfStock", "Hearth")


@pytest.mark.parametrize(("rates", "shipping"), [([4], 4), ([0], 0), ([4, 9], None)])
def test_a_declared_delivery_cost(rates, shipping):
    details = [{"shippingRate": {"value": rate, "currency": "USD"}} for rate in rates]
    assert item(head=declared({"price": 24, "priceCurrency": "USD", "shippingDetails": details})).shipping == shipping
