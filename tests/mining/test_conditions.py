"""Prices that hold only on a condition, told from sales."""

import pytest

from tests.mining.pages import card, mined
from tests.mining.priced_cards import filled, in_every_card, in_some_cards

CONDITIONAL = [
    "<p><b>${lo}</b> <small>each when you buy 3</small></p><p>${p}</p>",
    "<p>${lo} per bottle if you buy six</p><p>${p}</p>",
    "<p>Buy 2 or more and pay only ${lo}</p><p>${p}</p>",
    "<p>${lo}</p><p>when you buy 2</p><p>${p}</p>",
    "<p>Llevando 2</p><p>${lo}</p><p>c/u</p><p>${p}</p>",
    "<p>ab 6 Flaschen je ${lo}</p><p>${p}</p>",
    "<p>${lo} l'unité dès 3 achetés</p><p>${p}</p>",
    "<p>${lo} przy zakupie 2 szt.</p><p>${p}</p>",
    "<p>${p}</p><p>3+ ${lo} each</p>",
    "<p>${lo} with Harbor Rewards card</p><p>${p}</p>",
    "<p>${lo}</p><p>with your loyalty card</p><p>${p}</p>",
    "<p>Member ${lo}</p><p>Non-member ${p}</p>",
    "<p>${lo} members</p><p>${p} non-members</p>",
    "<span>${lo}</span><span>Nectar price</span><span>${p}</span>",
    "<p>Mit Kundenkarte ${lo}</p><p>Ohne Karte ${p}</p>",
    "<p>${lo} mit Bonuskarte</p><p>${p}</p>",
    "<p>Prix avec la carte de fidélité du magasin : ${lo}</p><p>${p}</p>",
    "<p>${lo} con Tarjeta Andina</p><p>Precio normal ${p}</p>",
    "<p>${lo} pagando con Banco del Sur</p><p>${p}</p>",
    "<p>Get it for ${lo} with Northern Bank cards</p><p>${p}</p>",
    '<p><img src="/logo/1.png" alt="Tarjeta CMR"><b>${lo}</b></p><p>${p}</p>',
    '<p><b>${lo}</b><img src="/logo/club-card.svg"></p><p>${p}</p>',
    "<p>${lo} по карте</p><p>${p} без карты</p>",
    "<p>Subscribe &amp; Save ${lo}</p><p>One-time purchase ${p}</p>",
    "<p>${p}</p><p>${lo} with Subscribe &amp; Save discount</p>",
    "<p>${lo} im Abo</p><p>${p}</p>",
    "<p>${lo} na assinatura</p><p>${p}</p>",
    "<p>${lo} Stammkundschaftsvorteil</p><p>${p}</p>",
    '<p class="club-price">${lo}</p><p>${p}</p>',
    "<p>${lo} mit Nordmarkt Plus</p><p>${p}</p>",
    "<p>La 2ª unidad sale a ${lo}</p><p>${p}</p>",
    "<p>Member price <b>${lo}</b></p><p>Regular price <s>${p}</s></p>",
    "<p>${lo} / kg</p><p>${p}</p>",
    "<p>Precio por kg: ${lo}</p><p>${p}</p>",
    "<p>Kilopreis ${lo}</p><p>${p}</p>",
    "<p>${lo} al kg</p><p>${p}</p>",
    "<p>${lo}/fluid ounce</p><p>${p}</p>",
    "<p>${half} each</p><p>${p}</p>",
    "<p>${half}/vnt.</p><p>${p}</p>",
    "<p>2 kg</p><p>${half} kilogrammilta</p><p>${p}</p>",
    "<p>500 g</p><p>${p}</p><p>${hi} / kg</p>",
]


@pytest.mark.parametrize("read", [in_every_card, in_some_cards])
@pytest.mark.parametrize("template", CONDITIONAL)
def test_a_conditional_amount_is_not_the_price(read, template):
    product = read(template)
    assert (product.price, product.regular_price) == (48, None)


@pytest.mark.parametrize(
    "template",
    [
        "<p>${hi}</p><p>Clearance ${p}</p>",
        "<p>Worth ${hi}</p><p>${p} with free delivery</p>",
        "<p>${p}/each</p><p>${hi}</p>",
        "<p>Was ${hi}</p><p>${p}</p><p>Coupon available</p>",
        "<p>${hi}</p><p>${p}</p><p>Extra 5% off with code JAM</p>",
        "<p>${hi}</p><p>${p}</p><p>Save $2 with coupon</p>",
        "<s>${hi}</s><b>${p}</b><p>Members earn double points</p>",
        "<p><s>${hi} inc VAT</s></p><p>${p} inc VAT</p>",
        "<p><s>${hi}</s> ${p} <small>(${net} ex VAT)</small></p>",
        "<p>${hi}</p><p>${p} inc VAT</p><p>${net} ex VAT</p>",
        "<p><s>${hi} – ${hi}0</s> ${p} – ${p}0</p>",
    ],
)
def test_a_sale_is_still_a_sale(template):
    product = in_every_card(template)
    assert (product.price, product.regular_price) == (48, 60)


@pytest.mark.parametrize(
    ("template", "is_trusted"),
    [
        ("<p>${p}</p>", True),
        ("<s>${hi}</s> ${p}", True),
        ("<p>${p}</p><p>${lo} for members</p>", True),
        ("<p>${p}</p><p>${hi}</p>", False),
        ("<p>Member price ${p}</p>", False),
        ("<p>With Prime</p><div><i>Deal</i><b>${p}</b><s>${hi}</s></div>", False),
    ],
)
def test_a_price_that_may_hold_only_on_a_condition_is_doubted(template, is_trusted):
    assert (in_every_card(template).confidence >= 0.9) == is_trusted


def test_a_name_is_no_condition():
    cards = "".join(
        f'<li><a href="/p/{at}"><img src="/{at}.jpg" alt="Golf Club {at}"></a><a href="/p/{at}">Golf Club {at}</a>'
        + filled("<p>${p}</p><p>${hi}</p>", at)
        for at in range(5)
    )
    assert mined(f"<ul>{cards}</ul>").products[1].price == 48


def test_the_pages_own_styles_say_which_amount_is_struck():
    rules = "@media screen{.a1,.z .b2{color:grey;text-decoration:line-through}}.c3:hover{text-decoration:line-through}"
    style = f"<style>{rules}</style>"
    product = in_every_card('<p class="c3">Tarjous tänään ${p}</p><p class="a1">${hi}</p>', head=style)
    assert (product.price, product.regular_price) == (48, 60)


def test_a_price_on_the_photo_of_a_few_cards_is_not_the_price():
    cards = [card(at, filled("<p>${p}</p>", at)) for at in range(6)]
    cards[1] = cards[1].replace("</a>", "</a><div><span>$41</span></div>", 1)
    assert mined(f"<ul>{''.join(cards)}</ul>").products[1].price == 48
