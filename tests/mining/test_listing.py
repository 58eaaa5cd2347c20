"""Every record and no other."""

from decimal import Decimal

import pytest

from tests.mining.pages import NAMES, card, grid, mined, names

PRICES = [Decimal(20 + 7 * at) + Decimal("0.50") for at in range(6)]
PROSE = "<p>Copper conducts heat evenly, which is why jam makers have long preferred it to steel for large batches.</p>"


def rows(template, count=4):
    return "".join(template.format(at=at, name=NAMES[at], price=f"${PRICES[at]}") for at in range(count))


def columns(template):
    cell = f"<td>{template}</td>"
    return [
        f"<tr>{''.join(cell.format(at=at, name=NAMES[at], price=f'${PRICES[at]}') for at in pair)}</tr>"
        for pair in ((0, 1), (2, 3))
    ]


PHOTO, LINK = '<a href="/p/{at}"><img src="/i/{at}.jpg"></a>', '<a href="/p/{at}">{name}</a>'
LAYOUTS = {
    "whole card is a link": rows('<a href="/p/{at}"><img src="/i/{at}.jpg"><p>{name}</p><p>{price}</p></a>'),
    "table rows": f"<table><tr><th>Photo</th><th>Item</th><th>Price</th></tr>{rows(f'<tr><td>{PHOTO}<td>{LINK}<td>{{price}}')}</table>",
    "two rows each": f"<table>{rows(f'<tr><td rowspan=2>{PHOTO}<td>{LINK}<tr><td>Price: {{price}}')}</table>",
    "three rows each": f"<table>{rows(f'<tr><td>{LINK}<tr><td>{PHOTO}<tr><td>{{price}}')}</table>",
    "flat siblings": "<h1>Kitchen</h1>" + rows(f"<h3>{LINK}</h3>{PHOTO}<p>{{price}}</p><hr>"),
    "definition list": f"<dl>{rows(f'<dt>{PHOTO}{LINK}</dt><dd>{{price}}</dd>')}</dl>",
    "lines parted by breaks": rows(f"{PHOTO}<br>{LINK}<br>{{price}}<br><br>"),
    "name and price in one line": rows(f"<p>{PHOTO}{{name}} <b>{{price}}</b></p>"),
    "name and price in one text": rows(f"<p>{PHOTO}{{name}} – {{price}}</p>"),
    "down the columns": "<table>" + "".join(map("".join, zip(columns(PHOTO), columns(LINK), columns("{price}"), strict=True))) + "</table>",
    "rows of cards": f"<div>{card(0, tag='div')}{card(1, tag='div')}{card(2, tag='div')}</div><div>{card(3, tag='div')}</div>",
    "in a form": f'<form action="/cart">{grid(4)}</form>',
    "streamed in a hidden element": f"<div hidden>{grid(4)}</div>",
    "scripted links": rows("""<div onclick="location.href='/p/{at}'"><img src="/i/{at}.jpg"><b>{name}</b><p>{price}</p></div>"""),
    "mobile twins": f'<div class="desktop">{grid(4)}</div><section class="mobile">{grid(4)}</section>',
    "skeleton tiles": grid(4).replace("</ul>", '<li><a><img alt=""></a><h3></h3><div></div></li>' * 3 + "</ul>"),
    "a banner among the cards": grid(4).replace("</ul>", '<li><a href="/club"><img src="/club.jpg">Join the club</a></li></ul>'),
    "several shelves": f"<h2>Lamps</h2>{grid(2)}<h2>Pans</h2>{grid(2, 2)}",
    "a second template": grid(3).replace("</ul>", f'<li class="big"><article><figure>{PHOTO}</figure><p>{LINK}</p><b>{{price}}</b></article></li></ul>'.format(at=3, name=NAMES[3], price="$41.50")),
    "a price filter": '<ul><li><a href="?max=25">Under $25</a><li><a href="?max=50">$25 to $50</a><li><a href="?min=50">Over $50</a></ul>' + grid(4),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    page = mined(LAYOUTS[layout])
    assert page.kind == "product_list"
    assert [(p.name, p.price, p.url, p.image) for p in page.products] == [
        (NAMES[at], PRICES[at], f"https://shop.example.com/p/{at}", f"https://shop.example.com/i/{at}.jpg")
        for at in range(4)
    ]


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_results(count):
    assert names(mined(f"<h1>Search</h1>{grid(count)}").products) == NAMES[:count]


@pytest.mark.parametrize("count", [1, 2])
def test_the_last_page_of_a_category_is_no_detail_page(count):
    page = mined(f"<h1>Kitchen</h1>{grid(count, extra='<p>In stock</p><button>Add to cart</button>')}")
    assert (page.kind, names(page.products)) == ("product_list", NAMES[:count])


def test_a_list_that_is_nearly_sold_out():
    products = mined(f"<ul>{''.join(card(at, None if at == 2 else 'Sold out') for at in range(6))}</ul>").products
    assert [product.price for product in products] == [None, None, PRICES[2], None, None, None]


def test_one_sale_price_for_everything():
    cards = "".join(card(at, f"<span>${30 + at}.00</span><b>$9.99</b>") for at in range(8))
    assert {product.price for product in mined(f"<ul>{cards}</ul>").products} == {Decimal("9.99")}


def test_two_results_among_page_furniture_that_also_names_amounts():
    def furniture(word):
        links = "".join(f'<li><a href="/{word}/{at}">{word} {at}</a>' for at in range(40))
        return f'<div><img src="/{word}.png"><p>Free returns over <b>$50</b></p><ul>{links}</ul></div>'

    page = mined(f"{furniture('menu')}<div><h1>Search</h1>{grid(2)}{PROSE * 12}</div>{furniture('help')}")
    assert names(page.products) == NAMES[:2]


def test_two_cards_without_links_are_not_read_as_one():
    page = mined(f"<h1>Kitchen</h1>{grid(2)}".replace('"/p/0"', '"#"').replace('"/p/1"', '"#"'))
    assert [(product.name, product.url) for product in page.products] == [(NAMES[0], None), (NAMES[1], None)]


def test_fares_are_records_and_not_offers():
    fares = "".join(f"<tr><td>Skyline {at}<td>0{at + 5}:10<td>1{at}:45<td>${120 + 9 * at}" for at in range(5))
    page = mined(f"<table><tr><th>Flight<th>Leaves<th>Arrives<th>Fare{fares}</table>")
    assert (page.kind, page.products) == ("record_list", ())


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_short_table_with_unlinked_photos_and_buy_buttons_is_a_list(count):
    row = f'<tr><td><img src="/i/{{at}}.jpg"><td>{LINK}<td>Item no. 4410{{at}}<td>{{price}}<td><button>Buy now</button>'
    page = mined(f"<h1>Kitchen</h1><table>{rows(row, count)}</table>")
    assert (page.kind, names(page.products)) == ("product_list", NAMES[:count])


def test_a_price_list_without_links_or_photos():
    page = mined(f"<table>{rows('<tr><td>{name}<td>{price}', 6)}</table>")
    assert [(product.name, product.price) for product in page.products] == list(zip(NAMES, PRICES, strict=True))


@pytest.mark.parametrize(
    "aside",
    [
        "<section><h2>You may also like</h2>{}</section>",
        "<section><h2>Zuletzt angesehen</h2>{}</section>",
        '<div class="swiper">{}</div>',
        "<aside>{}</aside>",
    ],
)
@pytest.mark.parametrize("results", [2, 5])
def test_recommendations_are_related_even_when_they_outnumber_the_results(aside, results):
    page = mined(f"<h1>Search</h1>{grid(results)}{aside.format(grid(8, 10))}")
    assert names(page.products) == NAMES[:results]
    assert len(page.related_products) == 8


def test_a_search_that_found_nothing_has_no_listing():
    page = mined(f"<h1>Search</h1><p>No results for “anvil”.</p><h2>Our picks</h2>{grid(4)}")
    assert (page.products, len(page.related_products)) == ((), 4)
    assert page.warnings == ("The page says that nothing was found.",)


def test_teasers_in_an_article_lack_support():
    page = mined(f"<article><h1>On jam</h1>{PROSE * 30}</article>{grid(3)}")
    assert (page.kind, page.products, names(page.related_products)) == ("article", (), NAMES[:3])


def test_amounts_in_a_forum_thread_are_no_products():
    posts = "".join(
        f'<div><a href="/u/{at}"><img src="/a/{at}.png">cook{at}</a><p>I paid ${at + 30} for mine last spring and it '
        "has been on the stove almost every week since then without any trouble.</p></div>"
        for at in range(12)
    )
    page = mined(posts)
    assert page.products == page.related_products == ()


def test_a_front_page_of_shelves_is_one_listing():
    shelves = "".join(f'<h2>Aisle {at}</h2><div class="carousel">{grid(6, 10 * at)}</div>' for at in range(5))
    assert len(mined(shelves).products) == 30


def test_two_offers_with_one_link_are_both_kept():
    used = card(1, "$19.00", extra="<p>Used</p>")
    page = mined(f"<ul>{card(0)}{card(1)}{used}{card(2)}</ul>")
    assert [(p.price, p.condition) for p in page.products if p.name == NAMES[1]] == [(PRICES[1], None), (19, "used")]


def test_a_single_result_is_a_listing_on_a_page_that_counts_its_results():
    declared = '{"@type": "Product", "name": "Lamps", "offers": {"lowPrice": 20.5}}'
    afterword = "<p>Our lamps are chosen with care, packed by hand, and sent to your door within a few days.</p>" * 20
    body = f'<h1>Lamps</h1><p>1 product</p>{grid(1)}{afterword}<script type="application/ld+json">{declared}</script>'
    page = mined(body)
    assert (page.kind, names(page.products)) == ("product_list", NAMES[:1])


def test_an_article_number_that_begins_like_a_currency_is_no_price():
    page = mined(grid(1).replace('alt=""', 'alt="JMD000369"'))
    assert [str(product.price) for product in page.products] == ["20.50"]


def test_a_price_filter_above_a_list_that_scripts_draw_is_no_product():
    choices = '<a href="/c/men">Men</a><h3>Most styles come in full sizes only</h3><span>$76</span>'
    assert not mined(f'<h1>Shoes</h1><div><select name="sort"></select><p>41 products</p>{choices}</div>').products


def with_tile(tile):
    return f"<ul>{card(0)}{card(1)}{tile}{card(2)}{card(3)}{card(4)}</ul>"


@pytest.mark.parametrize(
    "body",
    [
        with_tile('<li><a href="/gifts"><img src="/g.jpg"></a><h3><a href="/gifts">Gifts under $25</a></h3><div></div></li>'),
        with_tile('<li><a href="/club"><img src="/c.jpg"></a><h3><a href="/club">Join our club</a></h3><div><span>$10 off your first order</span></div></li>'),
        with_tile('<li><a href="/help"><img src="/v.jpg"></a><h3>Free delivery</h3><p>On orders over <b>$50</b></p></li>'),
        with_tile('<li><a href="/c/sale"><img src="/s.jpg" alt=""></a><h3><a href="/c/sale">Shop the sale</a></h3><div></div></li>'),
        with_tile('<li><a href="/tarjous"><img src="/t.jpg"></a><h3>Kevään parhaat</h3><div><span>Lahjaksi jopa $30 arvosta</span></div></li>'),
        grid(5).replace("</ul>", "<li><p>* Prices under $20 are not sent abroad.</p></li></ul>"),
        grid(5) + '<ul><li>1. A fee of <b>$4.95</b> applies to small orders. <a href="/terms">Terms</a></li><li>2. Monthly pricing is from $12 with <a href="/credit">credit</a>.</li></ul>',
    ],
)  # fmt: skip
def test_promotion_tiles_and_footnotes_are_no_products(body):
    assert names(mined(body).products) == NAMES[:5]


def test_a_featured_product_in_a_template_of_its_own_is_listed():
    featured = f"<section><article><figure>{PHOTO}</figure><p>{LINK}</p><b>{{price}}</b></article></section>"
    page = mined(featured.format(at=5, name=NAMES[5], price="$55.50") + f"<div>{grid(5)}</div>")
    assert names(page.products) == [NAMES[5], *NAMES[:5]]


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("long_name", ["Very long name " * 400, "x" * 300_000], ids=["words", "letters"])
def test_one_absurdly_long_name_does_not_lose_the_list(count, long_name):
    page = mined(f"<ul>{''.join(card(at, name=long_name if at == 1 else None) for at in range(count))}</ul>")
    assert (page.kind, [product.price for product in page.products]) == ("product_list", PRICES[:count])
    assert (page.products[0].name, page.products[1].name[:14]) == (NAMES[0], long_name[:14])


def test_class_names_do_not_make_a_category_label_the_name():
    cards = "".join(
        f'<li><a href="/p/{at}"><img src="/i/{at}.jpg"></a><p class="group-title">{("Kitchen", "Hall", "Garden")[at % 3]}</p>'
        f'<a class="category-item btn-link" href="/p/{at}">{NAMES[at]}</a><p>${PRICES[at]}</p></li>'
        for at in range(6)
    )
    assert names(mined(f"<ul>{cards}</ul>").products) == NAMES


def test_a_card_with_many_priced_options_is_one_product():
    options = "".join(f"<div><i>Grade {at}</i><b>${27 + at}.50</b><button>Add</button></div>" for at in range(20))
    page = mined(f"<ul>{''.join(card(at, options if at == 1 else None) for at in range(5))}</ul>")
    assert [(product.name, product.price) for product in page.products] == list(zip(NAMES[:5], PRICES, strict=False))
