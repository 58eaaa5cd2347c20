"""Cents and pence, and the currency sign as a decimal mark."""

from decimal import Decimal

import pytest

from tests.mining.pages import card, mined
from tests.mining.priced_cards import filled


@pytest.mark.parametrize(
    "template",
    [
        "<b>{p}<sup>€</sup><small>95</small></b>",
        "<b><span>{p}</span><span>€</span><span>95</span></b>",
        "<div>{p}</div><div>€</div><div>95</div>",
        "{p} € 95",
        "{p}€,95",
        "{p}<sup>€</sup>,95",
        "{p}€95/pièce",
        "{p}$95",
        "{p}<span>€95</span>",
        "<span>{p}</span><span>zł</span><sup>95</sup>",
        "{p} руб. 95 коп.",
    ],
)
def test_the_sign_as_decimal_mark(template):
    cards = "".join(card(at, filled(template, at), name=f"Desk Lamp {40 + at}") for at in range(4))
    assert [str(one.price) for one in mined(f"<ul>{cards}</ul>").products] == ["36.95", "48.95", "60.95", "72.95"]


@pytest.mark.parametrize(
    ("sign", "shown", "price", "currency"),
    [
        ("$", "79¢", "0.79", "USD"),
        ("$", "<b>79</b><sup>¢</sup>", "0.79", "USD"),
        ("$", "5 ¢ each", "0.05", "USD"),
        ("$", "79c", "0.79", "USD"),
        ("€", "79 Cent", "0.79", "EUR"),
        ("£", "85p", "0.85", "GBP"),
        ("£", "<s>£1.10</s> Now 85p", "0.85", "GBP"),
        ("£", "<p>85p</p><p>42.5p/100g</p>", "0.85", "GBP"),
        ("£", "<p>1080p</p><p>4K 60p</p><p>£2</p>", "2", "GBP"),
    ],
)
def test_cents_and_pence(sign, shown, price, currency):
    cards = "".join(card(at, shown if at == 1 else f"{sign}{at + 1}.20") for at in range(5))
    product = mined(f"<ul>{cards}</ul>").products[1]
    assert (product.price, product.currency) == (Decimal(price), currency)


def test_a_list_that_is_all_pence():
    products = mined(f"<ul>{''.join(card(at, f'{at + 4}5p') for at in range(4))}</ul>").products
    assert [(str(one.price), one.currency) for one in products] == [(f"0.{at + 4}5", "GBP") for at in range(4)]
