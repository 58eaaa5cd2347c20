"""Variants from options with prices or surcharges, and from links."""

# ruff: noqa: E501 - in these tables of sample markup, each line is one case

import pytest

from tests.mining.item_pages import BUY, NAME, PRICE, URL, declared, item_page, rows, select


def radios(*labels, name="size", more=("", "")):
    return "".join(
        f'<input type="radio" name="{name}" value="{at}" id="r{at}" {more[at]}><label for="r{at}">{label}</label>'
        for at, label in enumerate(labels)
    )


@pytest.mark.parametrize(
    "options",
    [
        PRICE + select("option[7]", (1, "Small"), (2, "Large (+$15.00)")),
        PRICE + select("id[1]", (1, "Small"), (2, "Large ( +$15.00 )")),
        PRICE + select("product_attribute_9", (1, "Small"), (2, "Large [+$15.00]")),
        "<p>$20.00</p>" + select("size", (1, "Small +$4.00"), (2, "Large + $19.00")),
        "<p>$39.00</p>" + select("size", (1, "Small (-$15.00)"), (2, "Large")),
        PRICE + radios("Small", "Large <span>+ $15.00</span>"),
        PRICE + select("size", (1, "Small - $24.00"), (2, "Large - $39.00")),
        select("size", (1, "$24.00 Small"), (2, "$39.00 Large")),
        PRICE + radios("Size: Small", "Size: Large (Add: $15.00)", name="variant_id", more=('data-price="$24.00"', 'data-price="$39.00"')),
        "<p>$20.00</p>" + radios("Small", "Large", name="variant_id", more=[f'data-price="<i>$</i><i>{whole}</i>.<i>00</i>"' for whole in (24, 39)]),
        '<table><tr><td>Small<td>$24.00<td><input type="radio" name="v"><tr><td>Large<td>$39.00<td><input type="radio" name="v"></table>',
        '<ul><li role="radio"><b>Small</b> <i>$24.00</i><li role="radio"><b>Large</b> <i>$39.00</i></ul>',
        PRICE + select("cart[size]", ("bowl_s", "Small"), ("bowl_l", "Large"))
        + '<div><div data-size="bowl_s" data-value="$24.00"></div><div data-size="bowl_l" data-value="$39.00"></div></div>',
    ],
)  # fmt: skip
def test_options_with_prices_or_surcharges(options):
    page = item_page(options + BUY)
    assert rows(page, "price", "availability", "url") == [("Small", 24, "InStock", URL), ("Large", 39, "InStock", URL)]


def test_surcharges_add_up_over_options_and_raise_the_regular_price():
    options = select("option[1]", (1, "Oiled"), (2, "Waxed (+$2.00)")) + select(
        "option[2]", (3, "S"), (4, "L (+$10.00)")
    )
    assert rows(item_page(f"<p><s>$30.00</s> $24.00</p>{options}{BUY}"), "price", "regular_price") == [
        ("Oiled / S", 24, 30),
        ("Oiled / L", 34, 40),
        ("Waxed / S", 26, 32),
        ("Waxed / L", 36, 42),
    ]


def test_a_platform_that_shows_surcharges_has_variants_without_any():
    page = item_page(PRICE + select("option[7]", (1, "Light"), (2, "Dark")) + BUY)
    assert rows(page, "price") == [("Light", 24), ("Dark", 24)]


@pytest.mark.parametrize("more", ["checked", 'aria-checked="true"'])
def test_the_selected_option_is_the_product(more):
    product = item_page(radios("Small $24.00", "Large $39.00", more=("", more)) + BUY).products[0]
    assert (product.variant, product.price) == ("Large", 39)


def test_one_option_is_sold_out():
    page = item_page(PRICE + radios("Small $24.00 <i>Sold out</i>", "Large $39.00") + BUY)
    assert rows(page, "availability") == [("Small", "OutOfStock"), ("Large", "InStock")]


@pytest.mark.parametrize(
    "options",
    [
        select("size", (1, "Small"), (2, "Large")),
        "<label>Gift wrap</label>" + select("option[3]", (1, "None"), (2, "Paper (+$3.00)")),
        radios("No thanks", "2-year warranty +$5.00"),
        radios("One-time purchase $24.00", "Subscribe and save $20.40"),
        radios("Buy new $24.00", "Buy used $15.00"),
        radios("One bowl $24.00", "Two bowls from $41.00"),
        select("quantity", (1, "1 - $24.00"), (2, "2 - $48.00")),
    ],
)
def test_choices_that_give_no_variants(options):
    page = item_page(PRICE + options + BUY)
    assert (page.variants, page.products[0].price) == ((), 24)


CHILDREN = "".join(f'<a href="/bowl-{at}/">{NAME} - {size}</a><br>' for at, size in enumerate(("Small", "Large")))


@pytest.mark.parametrize("links", [CHILDREN, "<h2>Variants:</h2>" + CHILDREN.replace(f"{NAME} - ", "")])
def test_children_are_priced_only_on_their_own_pages(links):
    assert rows(item_page(PRICE + links), "name", "price", "url") == [
        ("Small", f"{NAME} Small", None, "https://shop.example.com/bowl-0/"),
        ("Large", f"{NAME} Large", None, "https://shop.example.com/bowl-1/"),
    ]


def test_the_links_of_an_item_that_can_be_bought_lead_to_siblings():
    assert item_page(PRICE + CHILDREN + BUY).variants == ()


def test_options_that_an_address_selects():
    page = item_page(PRICE + select("group[1]", (1, "Small", "selected"), (2, "Large")) + BUY)
    assert rows(page, "price", "url") == [
        ("Small", 24, f"{URL}?group%5B1%5D=1"),
        ("Large", None, f"{URL}?group%5B1%5D=2"),
    ]
    opened = item_page(
        "<p>$39.00</p>" + select("group[1]", (1, "Small"), (2, "Large", "selected")) + BUY, url=page.variants[1].url
    )
    assert [(one.variant, one.price, one.url) for one in opened.products] == [("Large", 39, URL)]


def test_links_that_name_a_variant():
    links = '<a href="?variant=s1">Small</a> <a href="?variant=l1">Large</a>'
    page = item_page(f"<p>$39.00</p>{links}{BUY}", url=f"{URL}?variant=l1")
    assert rows(page, "price", "url") == [("Small", None, f"{URL}?variant=s1"), ("Large", 39, f"{URL}?variant=l1")]
    assert page.products[0].url == URL


def test_a_teaser_that_can_be_bought_does_not_make_children_siblings():
    teaser = f'<div><a href="/mill"><img src="/m.jpg"></a><a href="/mill">Pepper Mill</a><p>$9.00</p>{BUY}</div>'
    page = item_page(PRICE + CHILDREN, rest=f"<h2>Recently viewed</h2>{teaser}", head=declared({"price": 24}))
    assert rows(page) == [("Small",), ("Large",)]


def test_a_page_that_switches_to_other_variants_by_script_gives_its_own():
    form = f'<form data-variant-switch="true">{radios("Small", "Large", name="a1", more=("", "checked"))}</form>'
    assert rows(item_page(f"{PRICE}{form}{BUY}<p>SKU: B-200</p>"), "price", "sku") == [("Large", 24, "B-200")]
