"""The one product of a detail page."""

from decimal import Decimal

import pytest

from tests.mining.pages import grid, mined
from tests.mining.test_embedded import json_ld
from webominer.model import Review

NAME = "Copper Jam Pan 9 l"
RELATED = f"<h2>Customers also bought</h2>{grid(6, 10)}"
BUY = '<form><input name="quantity" value="1"><button>Add to cart</button></form>'


def detail(offer="<p><s>$99.00</s> <b>$79.00</b></p>" + BUY, *, rest="", head=""):
    hero = f'<img src="/i/pan.jpg" alt="{NAME}"><h1>{NAME}</h1>{offer}'
    page = mined(
        f"<p>Free shipping over $50</p><div>{hero}</div>{rest}{RELATED}", head=head, url="https://shop.example.com/pan"
    )
    assert (page.kind, len(page.products), len(page.related_products)) == ("product", 1, 6)
    return page


def declared(**fields):
    return json_ld({"@type": "Product", "name": NAME, "offers": {"price": "79.00", "priceCurrency": "USD"}, **fields})


def test_everything_from_what_is_visible():
    codes = "<table><tr><th>SKU<td>JP-900<tr><th>EAN<td>4006381333931<tr><th>MPN<td>CJP9<tr><th>Brand<td>Hearth</table>"
    product = detail(rest=codes).products[0]
    assert product.to_dict().items() >= {
        "name": NAME, "price": "79.00", "regular_price": "99.00", "currency": "USD", "sku": "JP-900", "mpn": "CJP9",
        "gtin": "4006381333931", "brand": "Hearth", "availability": "InStock", "url": "https://shop.example.com/pan",
        "image": "https://shop.example.com/i/pan.jpg",
    }.items()  # fmt: skip


def test_microdata():
    offer = (
        f'<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="{NAME}">'
        '<meta itemprop="sku" content="JP-900"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<meta itemprop="price" content="79"><meta itemprop="priceCurrency" content="CAD">$79.00'
        '<link itemprop="availability" href="https://schema.org/OutOfStock"></div></div>'
    )
    product = detail(offer).products[0]
    assert (product.price, product.currency, product.sku, product.availability) == (79, "CAD", "JP-900", "OutOfStock")


def test_open_graph_gives_a_price_that_scripts_would_draw():
    head = '<meta property="og:type" content="product"><meta property="product:price:amount" content="79,00"><meta property="product:price:currency" content="EUR">'
    product = detail(BUY, head=head).products[0]
    assert (product.price, product.currency) == (79, "EUR")


@pytest.mark.parametrize("offer", ['<p class="price">$69.00</p>', "<p><s>$79.00</s> $69.00</p>", "<p>$69.00</p>"])
def test_the_visible_price_beats_the_declared_one(offer):
    assert detail(offer + BUY, head=declared()).products[0].price == 69


def test_a_promotion_that_restates_the_price_is_not_the_price():
    offer = '<p class="price">$79.00</p><p>Pay <s>$79.00</s> <b>$49.00</b> with a new store account</p>'
    assert detail(offer + BUY).products[0].price == 79


def test_a_sold_out_product_does_not_borrow_a_price():
    product = detail("<p>Currently unavailable.</p><p>Item no. 482910</p>").products[0]
    assert (product.price, product.availability, product.sku) == (None, "OutOfStock", "482910")


def test_sold_out_in_one_store_does_not_overrule_the_markup():
    head = declared(offers={"price": 79, "availability": "InStock"})
    assert (
        detail("<p>$79.00</p><p>Sold out</p><p>Available online</p>", head=head).products[0].availability == "InStock"
    )


def test_one_sold_out_size_is_not_the_product():
    assert detail(f"<p>$79.00</p>{BUY}<p>Sold out</p>").products[0].availability == "InStock"


@pytest.mark.parametrize(
    "options",
    [
        {"offer": "<p>$79.00</p><select><option>9 l – $79.00<option>12 l – $95.00 (sold out)</select>" + BUY},
        {"offer": '<p>$79.00</p><select><option data-price="79">9 l<option data-price="95" disabled>12 l</select>' + BUY},
        {"offer": '<p>$79.00</p><label><input type="radio" name="s">9 l $79.00</label><label><input type="radio" name="s">12 l $95.00 sold out</label>' + BUY},
        {"head": declared(**{"@type": "ProductGroup", "hasVariant": [
            {"size": "9 l", "offers": {"price": 79, "availability": "InStock"}},
            {"size": "12 l", "offers": {"price": 95, "availability": "OutOfStock"}},
        ]})},
    ],
)  # fmt: skip
def test_variants_have_their_own_prices(options):
    page = detail(**options)
    assert page.products[0].price == 79
    assert [(variant.name, variant.price, variant.availability) for variant in page.variants] == [
        (f"{NAME} 9 l", 79, "InStock"),
        (f"{NAME} 12 l", Decimal(95), "OutOfStock"),
    ]


def test_delivery_choices_are_no_variants():
    assert detail("<p>$79.00</p><select><option>Post $4.00<option>Courier $9.00</select>" + BUY).variants == ()


def test_declared_reviews():
    review = {
        "author": {"name": "buyer1"},
        "reviewBody": "Heats evenly.",
        "reviewRating": {"ratingValue": 8, "bestRating": 10},
    }
    page = detail(head=declared(review=[review], aggregateRating={"ratingValue": "4,5", "reviewCount": 12}))
    assert page.reviews == (Review(text="Heats evenly.", author="buyer1", rating=4.0),)
    assert (page.products[0].rating, page.products[0].review_count) == (4.5, 12)


def test_shown_reviews():
    reviews = "".join(
        f'<div class="review"><span class="stars" aria-label="{at + 3} out of 5 stars"></span><h4>Batch {at}</h4>'
        f'<span class="author">buyer{at}</span><time>2 May 2025</time><p>It made {at + 6} jars without scorching.</p></div>'
        for at in range(3)
    )
    page = detail(rest=f'<section id="reviews">{reviews}</section>')
    assert len(page.reviews) == 3
    assert page.reviews[1] == Review("It made 7 jars without scorching.", "Batch 1", "buyer1", 4.0, "2 May 2025")


def test_a_category_that_declares_itself_a_product_is_still_a_list():
    head = json_ld(
        {"@type": "Product", "name": "Pans", "offers": {"@type": "AggregateOffer", "lowPrice": 20.5, "offerCount": 8}}
    )
    assert mined(f"<h1>Pans</h1>{grid(8)}", head=head).kind == "product_list"


def test_a_buy_box_built_like_the_cards_below_it_keeps_its_price():
    seller = '<h3><a href="/seller/7">Sold by Hearth Supplies</a></h3>'
    box = f"</div><ul><li>{seller}<div><span>$79.00</span></div></li></ul><div>{BUY}<p>SKU: JP-900</p>"
    assert detail(box, head=json_ld({"@type": "Product", "name": NAME})).products[0].price == 79


def test_an_amount_above_the_title_does_not_outrank_the_declared_price():
    body = f'<p><span class="price">$9.99</span></p><h1>{NAME}</h1>{BUY}'
    assert mined(body, head=declared()).products[0].price == 79
