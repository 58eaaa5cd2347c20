"""Prices that hold only on a condition, ranges, tax, delivery and small change."""

from decimal import Decimal

import pytest

from tests.mining.pages import card, grid, mined
from webominer.document import parse
from webominer.mining.products import Context, find_listing


def filled(template, at):
    """In the second card {p} is 48, {lo} 41, {hi} 60, {net} 40 and {half} 24."""
    return template.format(p=36 + 12 * at, lo=31 + 10 * at, hi=45 + 15 * at, net=30 + 10 * at, half=18 + 6 * at)


def in_every_card(template, after="", **options):
    cards = "".join(card(at, filled(template, at)) for at in range(6))
    products = mined(f"<ul>{cards}</ul>{after}", **options).products
    assert len(products) == 6
    return products[1]


def in_some_cards(template, **options):
    cards = "".join(card(at, filled(template if at % 3 == 1 else "<p>${p}</p>", at)) for at in range(6))
    return mined(f"<ul>{cards}</ul>", **options).products[1]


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
    cards = "".join(card(at, filled(template if at in on_sale else plain, at)) for at in range(6))
    product = mined(f"<ul>{cards}</ul>").products[1]
    assert (product.price, product.regular_price, product.tax_included) == (48, 60, False)


def on_sale_at_a_rate(former, rate, on_sale):
    cards = (card(at, filled(former * (at in on_sale) + f"<p>£{{p}}.00{rate}</p>", at)) for at in range(6))
    return mined(f"<ul>{''.join(cards)}</ul>").products[1]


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


@pytest.mark.parametrize(
    ("extra", "availability"),
    [
        ("<p>Availability: Out Of Stock</p><button>Add to cart</button>", "OutOfStock"),
        ("<button>Add to cart</button><dl><dt>Stock</dt><dd>0</dd></dl>", "OutOfStock"),
        ("<button disabled>Add to cart</button>", "OutOfStock"),
        ('<a class="btn disabled">In den Warenkorb</a>', "OutOfStock"),
        ('<button aria-disabled="true"><span>Add to bag</span></button>', "OutOfStock"),
        ('<input type="submit" value="Add to cart" disabled>', "OutOfStock"),
        ("<button>Notify me</button>", "OutOfStock"),
        ("<p>Not available for pickup</p><button>Add to cart</button>", "InStock"),
        ("<p>Available</p>", "InStock"),
        ("<p>Select a size</p><button disabled>Add to cart</button>", None),
    ],
)
def test_the_stock_of_one_card_among_others_that_can_be_bought(extra, availability):
    cards = "".join(card(at, extra=extra if at == 1 else "<button>Add to cart</button>") for at in range(5))
    assert [one.availability for one in mined(f"<ul>{cards}</ul>").products[:2]] == ["InStock", availability]


def test_a_labelled_fact_holds_even_on_every_card():
    products = mined(grid(6, extra="<p>Availability: Out of stock</p><button>Add to cart</button>")).products
    assert {product.availability for product in products} == {"OutOfStock"}
