"""A card's name, link, photo and traits."""

import pytest

from tests.mining.pages import NAMES, card, grid, mined

SHOP = "https://shop.example.com"


def second(template):
    cards = (template.format(at=at, name=NAMES[at], cut=NAMES[at][:8]) + f"<p>${20 + at}.00</p>" for at in range(5))
    return mined("".join(f"<div>{one}</div>" for one in cards)).products[1]


PHOTO = '<a href="/p/{at}"><img src="/i/{at}.jpg"></a>'


@pytest.mark.parametrize(
    "template",
    [
        '<span>Best seller</span><a href="/p/{at}">{name}</a><p>Made by hand in a small workshop, batch {at}, and packed in straw.</p>',
        '<h3><a href="/p/{at}"><span>New</span> {name}</a></h3>',
        '<a href="/p/{at}">{name}<span class="sr-only">Opens in a new window</span></a>',
        '<a href="/p/{at}" title="{name}">{cut}…</a>',
        '<a href="/brand/{at}" class="brand">Maker {at}</a><a href="/p/{at}">{name}</a>',
        '<p>{name}</p><a href="/p/{at}">View details</a>',
        '<p>{name}</p><a href="/cart?add={at}">Add {name} to your basket</a>',
        '<h3>{name}</h3><a href="/p/{at}#reviews">{at}1 reviews</a><a href="/wishlist/add/{at}">Save</a>',
        '<a href="/i/big{at}.jpg">Zoom</a><a href="/p/{at}">{name}</a>',
    ],
)
def test_name_and_own_link(template):
    product = second(PHOTO + template)
    assert (product.name, product.url) == ("Basalt Mortar", f"{SHOP}/p/1")


def test_every_card_of_a_long_list_is_named_alike():
    cards = "".join(
        f'<li><a href="/p/{at}"><img src="/i/{at}.jpg" alt="Maker{at} Garden Tool {at}"></a>'
        f"<h3><div>Maker{at}</div>Garden Tool {at}</h3><p>${20 + at}.00</p></li>"
        for at in range(20)
    )
    assert [one.name for one in mined(f"<ul>{cards}</ul>").products] == [
        f"Maker{at} Garden Tool {at}" for at in range(20)
    ]


def test_a_card_of_another_shape_in_a_long_list_is_read_in_full():
    cards = [card(at) for at in range(20)]
    cards[9] = card(9, "<del>$99.00</del> <ins>$80.00</ins>").replace("h3>", "p>").replace("<p>", "<b>New</b><p>")
    product = mined(f"<ul>{''.join(cards)}</ul>").products[9]
    assert (product.name, product.price, product.regular_price) == ("Garden Tool No. 9", 80, 99)


def test_highlighted_words_do_not_break_a_name():
    assert (
        second(PHOTO + '<a href="/p/{at}">The <mark>blue</mark> <b>{name}</b>s</a>').name == "The blue Basalt Mortars"
    )


def test_the_name_may_be_only_in_the_photos_alt_text():
    assert second('<a href="/p/{at}"><img src="/i/{at}.jpg" alt="{name}"></a>').name == "Basalt Mortar"


def test_a_cart_link_is_never_the_products_link():
    assert second('<img src="/i/{at}.jpg"><h3>{name}</h3><a href="/cart/add?id={at}">Buy</a>').url is None


@pytest.mark.parametrize(
    "template",
    [
        '<img src="/blank.gif" data-original="/i/{at}.jpg">',
        '<img src="/theme/wait.png" data-lazy-src="/i/{at}.jpg">',
        '<img src="/theme/wait.png" data-echo="/i/{at}.jpg">',
        '<img src="/theme/wait.png" data-srcset="/i/{at}.jpg 1x, /i/{at}@2.jpg 2x">',
        '<img src="data:image/gif;base64,R0lG" srcset="/i/{at}.jpg 200w, /i/{at}@2.jpg 400w">',
        '<picture><source srcset="/i/{at}.jpg"><img alt=""></picture>',
        '<img src="/theme/wait.png"><noscript><img src="/i/{at}.jpg"></noscript>',
        "<div style=\"background-image: url('/i/{at}.jpg')\"></div>",
        '<img src="/new.png" alt="New"><div data-bg="/i/{at}.jpg"></div>',
        '<img src="/sale.png" alt="Sale"><img src="/i/{at}.jpg">',
        '<img src="/energy/{at}.png" width="24" height="24"><img src="/i/{at}.jpg">',
        '<img class="hover-view" src="/i/{at}-back.jpg"><img src="/i/{at}.jpg">',
    ],
)
def test_the_real_photo(template):
    assert second(f'<a href="/p/{{at}}">{template}</a><h3>{{name}}</h3>').image == f"{SHOP}/i/1.jpg"


def test_a_badge_on_one_card_is_not_its_photo():
    badged = card(1).replace("<img", '<img src="/img/offer.png" alt="Sale"><img')
    assert mined(f"<ul>{card(0)}{badged}{card(2)}</ul>").products[1].image == f"{SHOP}/i/1.jpg"


def test_a_photo_named_for_its_colour_is_no_placeholder():
    assert second('<a href="/p/{at}"><img src="/i/vase{at}-clear.png">{name}</a>').image == f"{SHOP}/i/vase1-clear.png"


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("<p>SKU: BM-2041</p>", {"sku": "BM-2041"}),
        ("<dl><dt>Art.-Nr.</dt><dd>77120</dd></dl>", {"sku": "77120"}),
        ("<p>Model # XK-40</p>", {"mpn": "XK-40", "sku": None}),
        ("<p>Code EAN: 4006381333931</p>", {"gtin": "4006381333931", "sku": None}),
        ("<p>EAN: 4006381333932</p>", {"gtin": None}),
        ("<p>Brand: Stonecraft</p>", {"brand": "Stonecraft"}),
        ('<p class="card__vendor">Stonecraft</p>', {"brand": "Stonecraft"}),
        ("<p>Sold by <b>Kitchen Corner</b></p>", {"seller": "Kitchen Corner"}),
        ('<p class="seller">90 USD</p><p class="seller">Kitchen Corner</p>', {"seller": "Kitchen Corner"}),
        ("<p>4.5 out of 5 stars</p><p>(1,204)</p>", {"rating": 4.5, "review_count": 1204}),
        ('<i aria-label="Note : 4,2 sur 5"></i><p>37 avis</p>', {"rating": 4.2, "review_count": 37}),
        ('<div class="rating"><i style="width: 90%"></i></div>', {"rating": 4.5}),
        ("<p>Image 1 of 5</p>", {"rating": None}),
        ("<p>Ausverkauft</p>", {"availability": "OutOfStock"}),
        ("<p>Nicht auf Lager</p>", {"availability": "OutOfStock"}),
        ("<p>Only 3 left in stock</p>", {"availability": "InStock"}),
        ("<button>Add to cart</button>", {"availability": "InStock"}),
        ("<button disabled>Add to cart</button>", {"availability": None}),
        ("<p hidden>Sold out</p>", {"availability": None}),
        ('<p class="hidden">Sold out</p>', {"availability": None}),
        ("<p>Refurbished</p>", {"condition": "refurbished"}),
        ("<p>Sponsored</p>", {"sponsored": True}),
    ],
)
def test_traits(extra, expected):
    product = mined(f"<ul>{card(0)}{card(1, extra=extra)}{card(2)}</ul>").products[1]
    assert product.name == "Basalt Mortar"
    assert {field: getattr(product, field) for field in expected} == expected


def test_sold_out_on_every_card_is_template_text():
    products = mined(f"<ul>{''.join(card(at, extra='<p>Sold out</p>') for at in range(6))}</ul>").products
    assert {product.availability for product in products} == {None}


@pytest.mark.parametrize(
    ("old", "new", "availability"),
    [
        ("<li>", '<li class="product outofstock">', "OutOfStock"),
        ("<li>", '<li class="card card--sold-out">', "OutOfStock"),
        ("</li>", "<button disabled>Sold out</button></li>", "OutOfStock"),
        ("<li>", '<li class="card hide-sold-out">', None),
        ("<li>", '<li class="card enable-sold-out"><button>Add to cart</button>', "InStock"),
        ("</li>", "<button>Add to cart</button><button disabled>Sold out</button></li>", "InStock"),
    ],
)
def test_a_class_or_a_disabled_button_can_say_that_every_card_is_sold_out(old, new, availability):
    assert {product.availability for product in mined(grid(6).replace(old, new)).products} == {availability}


def test_breadcrumbs():
    trail = '<nav aria-label="Breadcrumb"><a href="/">Home</a> › <a href="/k">Kitchen</a> › <span>Pans</span></nav>'
    assert mined(f"{trail}<ul>{card(0)}{card(1)}</ul>").breadcrumbs == ("Home", "Kitchen", "Pans")
