"""Tax and delivery beside a card's price."""

from decimal import Decimal

import pytest

from tests.mining.priced_cards import in_every_card, in_some_cards


@pytest.mark.parametrize(
    "template",
    [
        "<span>£{net}.00</span> <small>ex. VAT (<span>£{p}.00</span> inc. VAT)</small>",
        "£{p}.00 inc VAT £{net}.00 ex VAT",
        "inc VAT £{p}.00 ex VAT £{net}.00",
        "<p>£{net}.00</p><p>(£{p}.00 incl. VAT)</p>",
        "<p>£{p}.00</p><p>Ex Tax: £{net}.00</p>",
        "<p>Netto</p><p>{net},00 €</p><p>Brutto</p><p>{p},00 €</p>",
        "<p>{net},00 €</p><p>zzgl. 20 % MwSt.</p><p>{p},00 €</p><p>inkl. 20 % MwSt.</p>",
        "{net},00 € HT soit {p},00 € TTC",
        "<p>{net},00 € excl. 20% btw</p><p>{p},00 € incl. 20% btw</p>",
        "<p>{net},00 € HT</p><p>{p},00 € TTC</p>",
        "<p>{p} Kč s DPH</p><p>{net} Kč bez DPH</p>",
        "<p>{net}円(税込{p}円)</p>",
        '<b class="price-excluding-tax">£{net}.00</b><b class="price-including-tax">£{p}.00</b>',
    ],
)
def test_gross_wins_in_either_order(template):
    product = in_every_card(template)
    assert (product.price, product.regular_price, product.tax_included) == (48, None, True)


def test_two_unlabelled_amounts_that_always_differ_by_a_rate_of_tax():
    product = in_every_card("<p>£{net}.00</p><p>£{p}.00</p>")
    assert (product.price, product.regular_price) == (48, None)


@pytest.mark.parametrize(
    ("template", "note", "is_included"),
    [
        ("£{p}", "", None),
        ("£{p} Net wt. 8 oz", "", None),
        ("<p>Guitar SL HT Black</p><p>£{p}</p>", "", None),
        ("£{p} + VAT", "", False),
        ("{p} € HT", "", False),
        ("<p>{p} €</p><p>inkl. 19% MwSt., zzgl. Versand</p>", "", True),
        ("<p>{p} €</p><p>zzgl. 19 % MwSt.</p>", "", False),
        ("{p} €*", "<p>* Alle Preise inkl. gesetzl. Mehrwertsteuer zzgl. Versandkosten</p>", True),
        ("£{p}", "<p>All prices exclude VAT.</p>", False),
        ("£{p} inc VAT", "<p>All prices exclude VAT.</p>", True),
        ("£{p}", "<p>Show prices <a href='?v=1'>inc VAT</a> <a href='?v=0'>ex VAT</a></p>", None),
        ("£{p}", "<p>VAT number GB 123 4567</p>", None),
    ],
)
def test_tax_included_is_what_the_page_says(template, note, is_included):
    product = in_every_card(template, note)
    assert (product.price, product.tax_included) == (48, is_included)


@pytest.mark.parametrize(
    ("template", "shipping"),
    [
        ("<p>${p}</p>", None),
        ("<p>${p}</p><p>+ $4.50 shipping</p>", "4.50"),
        ("<p>${p}</p><p>Delivery: $4.50</p>", "4.50"),
        ("<p>{p} € zzgl. 4,50 € Versand</p>", "4.50"),
        ("<p>${p}</p><p>+${p} delivery</p>", "48"),
        ("<span>${p}</span> <span>Delivery ${p}</span>", "48"),
        ("<p>Livraison {p} €</p><p>{p} €</p>", "48"),
        ("${p} shipping $4.50", "4.50"),
        ("<p>${p}</p><p>Free shipping</p>", "0"),
        ("<p>${p} <b>FREE</b> next-day delivery</p>", "0"),
        ("<p>{p} €</p><p>Versandkostenfrei</p>", "0"),
        ("<p>{p} €</p><p>Envío gratis</p>", "0"),
        ("<p>${p}</p><p>Shipping: $0.00</p>", "0"),
        ("<p>${p}</p><p>Free shipping over $35</p>", None),
        ("<p>${p}</p><p>Free delivery on $35 of items</p>", None),
        ("<p>${p}</p><p>Free delivery for members</p>", None),
        ("<p>${p}</p><p>Delivery from $4.50</p>", None),
        ("<p>{p} € zzgl. Versand</p>", None),
        ("<p>{p} €</p><p>+ 0,25 € Pfand</p>", None),
    ],
)
def test_a_shown_delivery_cost_is_kept(template, shipping):
    product = in_every_card(template)
    assert (product.price, product.regular_price, product.shipping) == (48, None, shipping and Decimal(shipping))


@pytest.mark.parametrize("other", ["+$48 shipping", "Delivery $48", "Save $48"])
def test_a_fee_or_a_saving_that_equals_the_price_does_not_remove_it(other):
    assert in_some_cards(f"<p>${{p}}</p><p>{other}</p>").price == 48
