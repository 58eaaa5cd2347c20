"""Pages that mining alone cannot be sure of, read with what the site's other pages have taught."""

from decimal import Decimal

import pytest

from tests.mining.pages import NAMES, card, grid, html
from webominer.document import parse
from webominer.loading.site_miner import SiteMiner
from webominer.warehouse import Warehouse
from webominer.warehouse.runs.lifecycle import begin_run
from webominer.warehouse.shops import ensure_shop

SITE = "https://shop.example"
DECLARED = (
    '<script type="application/ld+json">{"@type": "Product", "name": "Homeware", "offers": {"price": 5}}</script>'
)
PICKS = f"<section><h2>Staff picks</h2><div>{''.join(card(at, tag='article') for at in range(20, 26))}</div></section>"


def results(cards):
    return f'<h1>Homeware</h1><div class="results"><ul>{"".join(cards)}</ul></div>'


@pytest.fixture
def mine(sqlite_db):
    with Warehouse.open(sqlite_db, create=True) as warehouse, warehouse.write() as connection:
        miner = SiteMiner(connection, begin_run(connection, ensure_shop(connection, "shop.example"), "load"))
    miner.mine(parse(html(results(map(card, range(6, 20)))), f"{SITE}/c/home"))
    return lambda body, path="/c/home/page/2": miner.mine(parse(html(body), SITE + path)).page


@pytest.mark.parametrize("beside", [DECLARED, PICKS], ids=["the category declared as a product", "a larger shelf"])
def test_the_only_card_of_a_last_page_is_its_listing(mine, beside):
    page = mine(results([card(0)]) + beside)
    assert page.kind == "product_list"
    assert [(product.name, product.price) for product in page.products] == [(NAMES[0], Decimal("20.50"))]


def test_a_product_page_keeps_its_product_though_its_accessories_stand_where_listings_do(mine):
    offer = "<h1>Fern Doormat</h1><p>$55.00</p><button>Add to cart</button><p>SKU: FD-1001</p><p>In stock</p>"
    page = mine(offer + results([card(0), card(1)]).replace("<h1>Homeware</h1>", ""), "/c/fern-doormat")
    assert (page.kind, [product.price for product in page.products]) == ("product", [Decimal("55.00")])


def test_a_full_listing_of_another_template_is_not_displaced_by_a_few_known_cards(mine):
    page = mine(f"<section>{grid(14, 30)}</section>" + results([card(0)]))
    assert len(page.products) >= 14


def test_a_last_page_of_sold_out_cards_without_prices_is_a_listing(mine):
    page = mine(results(card(at, "<span>Sold out</span>") for at in range(5)))
    assert page.kind == "product_list"
    assert [(one.name, one.price, one.availability) for one in page.products] == [
        (name, None, "OutOfStock") for name in NAMES[:5]
    ]


def test_a_session_id_under_an_unknown_name_leaves_the_offers_links(mine):
    page = mine(results(card(at).replace(f'/p/{at}"', f'/p/{at}?visit=a1b2c3d4e5f6a7"') for at in range(6)))
    assert [product.url for product in page.products] == [f"{SITE}/p/{at}" for at in range(6)]


@pytest.mark.parametrize(
    "body",
    [
        results([card(0), card(1), *(card(at, tag="article") for at in range(2, 6))]),
        results([card(0), card(1)]) + f'<div class="more"><h2>Kitchen</h2>{grid(4, 2)}</div>',
    ],
    ids=["in another template", "in another place"],
)
def test_more_of_the_list_than_the_wrapper_knows_is_kept(mine, body):
    assert [product.name for product in mine(body).products] == NAMES
