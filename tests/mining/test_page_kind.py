"""List or item? What the page is about decides."""

import pytest

import webominer
from tests.mining.item_pages import BUY, NAME, PRICE, declared, item_page
from tests.mining.pages import card, grid, html, mined

PLAIN_ADDRESS = "https://shop.example.com/bowl.html"
SHELVES = "".join(
    f"<section><h2>{heading}</h2>{grid(20, 30 * at)}</section>"
    for at, heading in enumerate(("Kitchen", "Garden", "Hall"))
)


@pytest.mark.parametrize(
    "offer",
    [PRICE + BUY, PRICE, PRICE + '<form action="/cart/add"><button>Lisa korvi</button></form>'],
    ids=["a button", "only a price", "unknown words"],
)
@pytest.mark.parametrize("rest", [SHELVES, grid(40), grid(2)], ids=["shelves", "a grid", "two cards"])
def test_shelves_do_not_outvote_the_item(offer, rest):
    page = item_page(offer, rest=rest, url=PLAIN_ADDRESS)
    assert (page.kind, [(one.name, one.price) for one in page.products]) == ("product", [(NAME, 24)])


def test_a_shelf_between_the_title_and_the_price():
    page = item_page(f"<h2>Goes well with</h2>{grid(6)}{PRICE}{BUY}", url=PLAIN_ADDRESS)
    assert [(one.name, one.price) for one in page.products] == [(NAME, 24)]


@pytest.mark.parametrize(
    "notice", ["<p>Sold out</p>", "<p>This item is no longer available.</p>", "<button disabled>Ausverkauft</button>"]
)
@pytest.mark.parametrize("heading", ["Similar items", "Try these instead"])
@pytest.mark.parametrize("cards", [3, 12])
def test_a_sold_out_page_with_alternatives_is_about_its_item(notice, heading, cards):
    page = item_page(f"{notice}<h2>{heading}</h2>{grid(cards)}", url=PLAIN_ADDRESS)
    assert [(one.name, one.price, one.availability) for one in page.products] == [(NAME, None, "OutOfStock")]
    assert len(page.related_products) == cards


@pytest.mark.parametrize("cards", [1, 2, 3, 5])
@pytest.mark.parametrize("extra", ["", BUY, "<p>In stock</p><p>SKU: A-100</p>" + BUY, "<p>Sold out</p>"])
@pytest.mark.parametrize("path", ["/cleaning", "/products/cleaning"])
def test_a_short_list_is_no_product_named_after_its_heading(cards, extra, path):
    top = '<img src="/i/banner.jpg" alt="Cleaning"><h1>Cleaning</h1><p>Free delivery over $50</p>'
    text = html(top + grid(cards, extra=extra)).replace("<title>Example Shop", "<title>Cleaning | Example Shop")
    page = webominer.extract(text, url=f"https://shop.example.com{path}")
    assert (page.kind, len(page.products)) == ("product_list", cards)


def test_a_price_filter_does_not_make_a_list_an_item():
    filters = "<div><span>$10.00</span> <span>$200.00</span><label><input type='checkbox'>In stock</label></div>"
    assert mined(f"<h1>Oak bowls 2025</h1>{filters}{grid(8)}", url=PLAIN_ADDRESS).kind == "product_list"


@pytest.mark.parametrize("words", [60, 600])
def test_one_absurdly_long_name_does_not_lose_the_list(words):
    page = mined(f"<h1>Bowls</h1><ul>{card(0)}{card(1, name='Very fine bowl ' * words)}{card(2)}{card(3)}</ul>")
    assert (page.kind, len(page.products)) == ("product_list", 4)


def test_a_menu_of_headings_does_not_hide_the_title():
    body = f"<h1>Sale</h1><h1>Kitchen</h1><p>{'Our range. ' * 500}</p><div>{NAME}</div>{PRICE}{BUY}"
    page = webominer.extract(html(body).replace("<title>Example Shop", f"<title>{NAME}"), url=PLAIN_ADDRESS)
    assert [(one.name, one.price) for one in page.products] == [(NAME, 24)]


def test_a_list_that_declares_its_first_card_is_a_list():
    head = declared({"price": "20.50"}, name="Amber Reading Lamp 35")
    assert mined(f"<h1>Reading Lamps</h1>{grid(6)}", head=head).kind == "product_list"
