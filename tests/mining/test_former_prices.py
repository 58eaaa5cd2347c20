"""Former, advised and regular prices, beside a current price that is net or a rate, or alone."""

import pytest

from tests.mining.priced_cards import in_cards, in_every_card, in_some_cards


@pytest.mark.parametrize(
    "template",
    [
        "<del>£{hi}.00</del> <ins>£{p}.00</ins> <small>excl. VAT</small>",
        "<p>£{p}.00 + VAT</p><p><s>£{hi}.00</s></p>",
        "<p>Was £{hi}.00</p><p>£{p}.00 ex VAT</p>",
        "<p>Was £{hi}.00</p><p>£{p}.00 ex VAT</p><p>Save £12.00</p>",
        "<p>RRP £{hi}.00</p><p>£{p}.00 ex VAT</p>",
        '<b class="old-price">{hi},00 €</b> <b>{p},00 € HT</b>',
    ],
)
@pytest.mark.parametrize("on_sale", [{1}, {1, 4}, set(range(6))])
def test_a_former_price_does_not_win_because_only_the_current_one_is_said_to_be_net(template, on_sale):
    plain = "<b>{p},00 € HT</b>" if "€" in template else "<p>£{p}.00 ex VAT</p>"
    product = in_cards(on_sale, template, plain)
    assert (product.price, product.regular_price, product.tax_included) == (48, 60, False)


def on_sale_at_a_rate(former, rate, on_sale):
    plain = f"<p>£{{p}}.00{rate}</p>"
    return in_cards(on_sale, former + plain, plain)


@pytest.mark.parametrize("rate", [" per m²", "/kg", "/month", " a month ex VAT"])
@pytest.mark.parametrize("former", ["<del>£{hi}.00</del>", "<p>Was £{hi}.00</p>", "<p>Previous price: £{hi}.00</p>"])
@pytest.mark.parametrize("on_sale", [{1}, set(range(6))])
def test_a_former_price_does_not_win_because_only_the_current_one_is_a_rate(former, rate, on_sale):
    product = on_sale_at_a_rate(former, rate, on_sale)
    assert (product.price, product.regular_price) == (48, 60)


@pytest.mark.parametrize("rate", [" per m²", "/month"])
@pytest.mark.parametrize("former", ["<p>Regular price £{hi}.00</p>", '<p class="old-price">£{hi}.00</p>'])
def test_a_regular_price_does_not_win_where_the_other_cards_show_only_such_a_rate(former, rate):
    product = on_sale_at_a_rate(former, rate, {1, 4})
    assert (product.price, product.regular_price) == (48, 60)


def test_an_instalment_is_no_reduction_of_a_former_price():
    product = in_every_card("<p>Was £{hi}0.00</p><p>£{half}.00/month</p>")
    assert product.regular_price is None
    assert product.confidence < 0.9


@pytest.mark.parametrize(
    "template",
    [
        "<p>Was ${hi}</p>",
        "<p>Was ${hi}</p><p>Save $12</p>",
        "<p>Was ${hi}</p><p>${p} with code SPRING</p>",
        "<p>MSRP: ${hi}</p><p>See price in cart</p>",
        "<p>Compare at price ${hi}</p>",
    ],
)
def test_a_former_or_advised_price_is_not_trusted_as_the_price(template):
    assert in_some_cards(template).confidence < 0.9


def test_a_regular_price_alone_is_trusted():
    assert in_every_card("<p>Regular price ${p}</p>").confidence >= 0.9


@pytest.mark.parametrize("beside", ["£{half}.00 / kg", "£{net}.00 ex VAT", "£{half}.00/month"])
def test_a_price_that_is_only_called_regular_beats_its_unit_or_net_price(beside):
    assert in_every_card(f"<p>Regular price £{{p}}.00</p><p>{beside}</p>").price == 48


def test_a_class_does_not_make_a_former_price_of_one_with_an_unusual_rate_of_tax():
    assert in_every_card('<p class="retail-price">£40.00</p><p>£36.53 ex VAT</p>').price == 40
