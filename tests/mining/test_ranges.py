"""Price ranges, and other signs that a card's item has options."""

import pytest

from tests.mining.pages import card
from tests.mining.priced_cards import filled, in_every_card
from webominer.document import parse
from webominer.mining.products import Context, find_listing

RANGES = [
    "${p} – ${hi}",
    "From ${p} to ${hi}",
    "Between ${p} and ${hi}",
    "De {p} € à {hi} €",
    "von {p} € bis {hi} €",
    "od {p} zł do {hi} zł",
    "{p}円～{hi}円",
    "<p>${p}</p><p>-</p><p>${hi}</p>",
    "${p} inc. VAT – ${hi} inc. VAT",
    '<b>${p}</b> <i aria-hidden="true">–</i> <b>${hi}</b><span>Price range: ${p} through ${hi}</span>',
    '<b class="min-price">${p}</b><b class="max-price">${hi}</b>',
    "{p}–{hi} €",
    "From ${p}",
    "<p>ab</p><p>{p} €</p>",
    "{p}円〜",
]


def has_options(template):
    cards = "".join(card(at, filled(template if at == 1 else "<p>${p}</p>", at)) for at in range(4))
    return [one.has_options for one in find_listing(Context.of(parse(f"<ul>{cards}</ul>"))).main]


@pytest.mark.parametrize("template", RANGES)
def test_a_range_gives_its_low_end_and_is_no_sale(template):
    product = in_every_card(template)
    assert (product.price, product.regular_price) == (48, None)


@pytest.mark.parametrize(
    "template",
    [
        *RANGES,
        '<p>${p}</p><a href="/p/1">Select options</a>',
        "<p>${p}</p><select><option>Small<option>Large</select>",
    ],
)
def test_a_card_tells_that_its_item_has_options(template):
    assert has_options(template) == [False, True, False, False]


@pytest.mark.parametrize("template", ["<s>${hi}</s> ${p}", "<p>${p}</p><select><option>1<option>2</select>"])
def test_a_sale_or_a_quantity_menu_is_no_choice_of_options(template):
    assert not any(has_options(template))
