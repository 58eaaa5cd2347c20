"""Variants from schema.org, and from the data that shop platforms and frameworks embed."""

# ruff: noqa: E501 - in these tables of sample markup, each line is one case

import json

import pytest

from tests.mining.item_pages import BUY, NAME, PRICE, URL, attribute, declared, item_page, json_ld, rows, script, select

IN, OUT = "InStock", "OutOfStock"
SIZES = [("Small", 24, None, IN), ("Large", 39, 45, OUT)]


def offer(price, stock, regular=None, **more):
    struck = {"priceType": "https://schema.org/StrikethroughPrice", "price": regular}
    return {"price": price, "priceCurrency": "USD", "availability": stock, "priceSpecification": struck, **more}


SMALL = {"@type": "Product", "name": f"{NAME} - Small", "sku": "B-S", "offers": offer(24, IN)}
LARGE = {"@type": "Product", "name": f"{NAME} - Large", "sku": "B-L", "offers": offer(39, OUT, 45)}
GROUP = {"@type": "ProductGroup", "@id": "#bowl", "name": NAME, "productGroupID": "B"}
SHOPIFY = [
    {"id": 4001, "title": "Small", "option1": "Small", "public_title": "Small", "sku": "B-S", "price": 2400, "compare_at_price": None, "available": True},
    {"id": 4002, "title": "Large", "option1": "Large", "public_title": "Large", "sku": "B-L", "price": 3900, "compare_at_price": 4500, "available": False},
]  # fmt: skip
WOOCOMMERCE = [
    {"variation_id": 501, "attributes": {"attribute_pa_size": "s", "attribute_finish": ""}, "sku": "B-S", "display_price": 24, "display_regular_price": 24, "is_in_stock": True},
    {"variation_id": 502, "attributes": {"attribute_pa_size": "l", "attribute_finish": ""}, "sku": "B-L", "display_price": 39, "display_regular_price": 45, "is_in_stock": False},
]  # fmt: skip
MAGENTO = {
    "attributes": {"93": {"id": "93", "options": [{"id": "5", "label": "Small", "products": ["71"]}, {"id": "6", "label": "Large", "products": ["72"]}]}},
    "optionPrices": {"71": {"oldPrice": {"amount": 24}, "finalPrice": {"amount": 24}}, "72": {"oldPrice": {"amount": 45}, "finalPrice": {"amount": 39}}},
    "salable": {"93": {"5": ["71"]}},
}  # fmt: skip
WIX = {
    "name": NAME,
    "options": [{"selections": [{"id": 1, "value": "Small"}, {"id": 2, "value": "Large"}]}],
    "productItems": [
        {"id": "a", "price": 24, "comparePrice": 0, "formattedPrice": "$24.00", "optionsSelections": [1], "inventory": {"status": "in_stock"}},
        {"id": "b", "price": 45, "comparePrice": 39, "formattedPrice": "$45.00", "optionsSelections": [2], "inventory": {"status": "out_of_stock"}},
    ],
}  # fmt: skip
SQUARESPACE = [
    {"attributes": {"Size": "Small"}, "price": 2400, "salePrice": 999, "priceMoney": {"value": "24.00"}, "salePriceMoney": {"value": "9.99"}, "onSale": False, "unlimited": True, "qtyInStock": 0},
    {"attributes": {"Size": "Large"}, "price": 4500, "salePrice": 3900, "priceMoney": {"value": "45.00"}, "salePriceMoney": {"value": "39.00"}, "onSale": True, "unlimited": False, "qtyInStock": 0},
]  # fmt: skip
SPREE = [
    {"id": 1, "display_price": "$24.00", "purchasable": True, "option_values": [{"name": "s", "presentation": "Small"}]},
    {"id": 2, "display_price": "$39.00", "display_compare_at_price": "$45.00", "purchasable": False, "option_values": [{"name": "l", "presentation": "Large"}]},
]  # fmt: skip
GRAPHQL = {"edges": [
    {"node": {"selectedOptions": [{"name": "Size", "value": "Small"}], "price": {"amount": "24.0"}, "availableForSale": True}},
    {"node": {"selectedOptions": [{"name": "Size", "value": "Large"}], "price": {"amount": "39.0"}, "compareAtPrice": {"amount": "45.0"}, "availableForSale": False}},
]}  # fmt: skip
SALEOR = [
    {"name": "Small", "quantityAvailable": 5, "pricing": {"price": {"gross": {"amount": 24}}}},
    {"name": "Large", "quantityAvailable": 0, "pricing": {"price": {"gross": {"amount": 39}}, "priceUndiscounted": {"gross": {"amount": 45}}}},
]  # fmt: skip
MEDUSA = [
    {"title": "Small", "manage_inventory": False, "inventory_quantity": 0, "calculated_price": {"calculated_amount": 24, "original_amount": 24}},
    {"title": "Large", "manage_inventory": True, "inventory_quantity": 0, "calculated_price": {"calculated_amount": 39, "original_amount": 45}},
]  # fmt: skip
IN_CENTS = [
    {"size": "Small", "price": 2400, "stockLevel": "IN_STOCK"},
    {"size": "Large", "price": 3900, "listPrice": 4500, "stockLevel": "OUT_OF_STOCK"},
]
NUXT = [
    ["ShallowReactive", 1], {"data": 2}, {"name": 3, "variants": 4, "self": 2}, NAME, [5, 9],
    {"size": 6, "price": 7, "inStock": 8}, "Small", 24, True, {"size": 10, "price": 11, "oldPrice": 12, "inStock": 13}, "Large", 39, 45, False,
]  # fmt: skip


def woocommerce(variations=WOOCOMMERCE, *selected):
    sizes = select("attribute_pa_size", ("s", "Small"), ("l", "Large", *selected))
    return f'<form data-product_variations="{attribute(variations)}">{sizes}</form>'


def state(variants, name=NAME):
    return script({"props": {"product": {"title": name, "variants": variants}}})


SOURCES = {
    "hasVariant": json_ld(GROUP | {"hasVariant": [SMALL, LARGE]}),
    "hasVariant by @id": json_ld([GROUP | {"hasVariant": [{"@id": "#s"}, {"@id": f"{URL}#l"}]}, SMALL | {"@id": "#s"}, LARGE | {"@id": "#l"}]),
    "isVariantOf": json_ld([GROUP, *(one | {"isVariantOf": {"@id": "#bowl"}} for one in (SMALL, LARGE))]),
    "isVariantOf, inline": json_ld([one | {"isVariantOf": GROUP} for one in (SMALL, LARGE)]),
    "inProductGroupWithID": json_ld([GROUP, *(one | {"inProductGroupWithID": "B"} for one in (SMALL, LARGE))]),
    "offers": declared([offer(24, IN, name="Small"), offer(39, OUT, 45, name="Large")]),
    "offers named by the form": declared([offer(24, IN, url="?variant=11"), offer(39, OUT, 45, url="?variant=12")]) + select("id", (11, "Small"), (12, "Large")),
    "Shopify": f"<script>var x = 1; theme.init({{product: {json.dumps({'title': NAME, 'variants': SHOPIFY})}}});</script>",
    "Shopify's picker": script(SHOPIFY) + '<input type="hidden" name="id" value="4001">',
    "WooCommerce": woocommerce(),
    "Magento": script({"#form": {"configurable": {"spConfig": MAGENTO}}}, "text/x-magento-init"),
    "Wix": script({"catalog": {"product": WIX}}),
    "Squarespace": f'<div data-variants="{attribute(SQUARESPACE)}"></div>',
    "Spree": f'<form data-variants="{attribute(SPREE)}"></form>',
    "GraphQL": state(GRAPHQL),
    "Saleor": state(SALEOR),
    "Medusa": f"<script>self.__next_f.push([1,{json.dumps('5:' + json.dumps({'title': NAME, 'variants': MEDUSA}))}])</script>",
    "in cents": state(IN_CENTS),
    "Nuxt": script(NUXT),
}  # fmt: skip


@pytest.mark.parametrize("source", SOURCES)
def test_each_variant_has_its_price_and_stock(source):
    page = item_page(PRICE + SOURCES[source] + BUY)
    assert rows(page, "price", "regular_price", "availability") == SIZES
    assert [(one.name, one.currency) for one in page.variants] == [(f"{NAME} Small", "USD"), (f"{NAME} Large", "USD")]
    assert [(one.name, one.variant, one.price, one.url) for one in page.products] == [(NAME, "Small", 24, URL)]


def test_magento_1_adds_each_option_to_the_base_price():
    options = [
        {"label": "Small", "price": "0", "products": ["1"]},
        {"label": "Large", "price": "15", "products": ["2"]},
    ]
    config = json.dumps({"attributes": {"9": {"options": options}}, "basePrice": "24"})
    page = item_page(f"{PRICE}<script>var spConfig = new Product.Config({config});</script>{BUY}")
    assert rows(page, "price") == [("Small", 24), ("Large", 39)]


def test_prestashop_adds_tax_to_a_surcharge():
    combinations = {
        "7": {"attributes_values": {"1": "Small"}, "price": 0, "quantity": 3, "reference": "B-S"},
        "8": {"attributes_values": {"1": "Large"}, "price": 12.5, "quantity": 0, "reference": "B-L"},
    }
    variables = f"var combinations = {json.dumps(combinations)}; var productPrice = 24; var taxRate = 20;"
    page = item_page(f"{PRICE}<script>{variables}</script>{BUY}")
    assert rows(page, "price", "sku", "availability") == [("Small", 24, "B-S", IN), ("Large", 39, "B-L", OUT)]


@pytest.mark.parametrize(
    ("source", "query"),
    [
        ("Shopify", "variant=4002"),
        ("Shopify", "utm_source=mail&sku=B-L"),
        ("WooCommerce", "attribute_pa_size=l"),
        ("hasVariant", "size=large"),
        ("offers named by the form", "variant=12"),
    ],
)
def test_an_address_that_names_a_variant_gives_that_variant(source, query):
    canonical = f'<link rel="canonical" href="{URL}">'
    page = item_page(PRICE + SOURCES[source] + BUY, url=f"{URL}?{query}", head=canonical)
    product = page.products[0]
    assert (product.variant, product.price, product.regular_price, product.availability) == SIZES[1]
    assert product.url == URL
    assert page.variants == item_page(PRICE + SOURCES[source] + BUY).variants


def test_what_is_preselected_changes_the_product_and_no_variant():
    plain, preselected = (
        item_page(f"<p>$24.00 – $39.00</p>{woocommerce(WOOCOMMERCE, *more)}{BUY}") for more in ((), ("selected",))
    )
    assert [(page.products[0].price, page.products[0].sku) for page in (plain, preselected)] == [
        (24, "B-S"),
        (39, "B-L"),
    ]
    assert plain.variants == preselected.variants
    assert plain.variants[1].url == f"{URL}?attribute_pa_size=l"


def test_a_code_that_variants_share_is_none_of_theirs():
    page = item_page(PRICE + woocommerce([one | {"sku": "B"} for one in WOOCOMMERCE]) + BUY)
    assert rows(page, "sku") == [("Small", None), ("Large", None)]


def test_sources_complete_each_other():
    gtins = declared([{"sku": "B-S", "price": 24, "gtin13": "4006381333931"}, {"sku": "B-L", "price": 39}])
    assert rows(item_page(PRICE + woocommerce() + BUY, head=gtins), "gtin") == [
        ("Small", "4006381333931"),
        ("Large", None),
    ]


def test_the_last_option_is_still_a_variant():
    assert rows(item_page(PRICE + woocommerce(WOOCOMMERCE[:1]) + BUY), "price") == [("Small", 24)]


@pytest.mark.parametrize(
    "data",
    [
        state([SHOPIFY[0] | {"title": "Default Title", "option1": "Default Title", "public_title": None}]),
        state(SHOPIFY, "Walnut Salad Servers"),
        script({"recommendations": [{"title": NAME, "variants": SHOPIFY}]}),
        f'<div><a href="/products/servers"><img src="/s.jpg">Walnut Salad Servers</a>{woocommerce()}</div>',
        declared([offer(24, IN, sku="1", seller="Hearth"), offer(22, IN, sku="2", seller="Larder")]),
        declared([offer(24, IN, sku="1", itemCondition="NewCondition"), offer(12, IN, sku="2", itemCondition="UsedCondition")]),
    ],
    ids=["a default variant", "another product", "a recommendation", "a teaser's form", "sellers", "conditions"],
)  # fmt: skip
def test_what_is_no_variant_of_the_item(data):
    page = item_page(rest=data)
    assert (page.variants, page.products[0].price, page.products[0].variant) == ((), 24, None)


def test_the_visible_price_wins_for_its_variant_and_casts_doubt_on_the_others():
    page = item_page(f'<p class="price">$28.80</p>{woocommerce()}{BUY}', url=f"{URL}?attribute_pa_size=s")
    assert rows(page, "price") == [("Small", 28.8), ("Large", 39)]
    assert page.variants[1].confidence < 0.5


@pytest.mark.parametrize(
    "junk", [None, 7, "x", [None], [{"attributes": [1], "price": {}}], {"nodes": 3}, [{"price": 24, "options": [[]]}]]
)
def test_malformed_data_costs_nothing(junk):
    keys = ("variants", "optionPrices", "attributes", "productItems", "options", "salable", "basePrice")
    data = "".join(script({"title": NAME, "price": 24} | dict.fromkeys(keys[at:], junk)) for at in range(len(keys)))
    data += woocommerce(junk) + json_ld(GROUP | {"hasVariant": junk, "isVariantOf": junk, "offers": junk})
    assert item_page(PRICE + data + BUY).products[0].price == 24


@pytest.mark.parametrize("part", ["?size=", "#"])
def test_offers_that_only_their_addresses_tell_apart(part):
    offers = declared([offer(24, IN, url=f"{URL}{part}s"), offer(24, OUT, url=f"{URL}{part}l")])
    page = item_page(PRICE, head=offers, url=f"{URL}{part}l")
    assert rows(page, "availability") == [("s", IN), ("l", OUT)]
    assert (page.products[0].availability, page.products[0].url) == (OUT, URL)
