"""The right amount among several, in any notation."""

from decimal import Decimal

import pytest
from babel.numbers import format_currency, get_currency_precision
from hypothesis import given
from hypothesis import strategies as st

from tests.mining.pages import NAMES, card, mined


def priced(template, **options):
    """The second of five cards, in which {p} is 48, {hi} 60, {lo} 41, {off} 12 and {part} 4."""
    cards = [
        card(at, template.format(p=36 + 12 * at, hi=45 + 15 * at, lo=31 + 10 * at, off=9 + 3 * at, part=3 + at))
        for at in range(5)
    ]
    products = mined(f"<ul>{''.join(cards)}</ul>", **options).products
    assert len(products) == 5
    return products[1]


@pytest.mark.parametrize(
    "template",
    [
        "<del>${hi}</del> <ins>${p}</ins>",
        "<b>${p}</b> <s>${hi}</s>",
        '<span style="text-decoration: line-through">${hi}</span><span>${p}</span>',
        "<span>${hi}</span><span>${p}</span>",
        "Was ${hi} Now ${p}",
        "<s>${hi}</s> Save 20% <b>${p}</b>",
        "<p>Discount price ${p}</p><s>${hi}</s>",
        "Was <b>${hi}</b>, now <b>${p}</b>",
        "<p>${p}</p><p>List price: ${hi}</p><p>You save ${off} (20%)</p>",
        "<p>${off} off</p><p>${p}</p><p>RRP ${hi}</p>",
        "<p>-${off}</p><p>${hi}</p><p>${p}</p>",
        "<p>{off} €</p><p>{p} €</p><p>{hi} €</p><p>-20%</p>",
        "<p>statt {hi},00 €</p><p>{p},00 €</p><p>Sie sparen {off},00 €</p>",
        "<p>De R$ {hi},00 por R$ {p},00</p><p>ou 12x de R$ {part},00 sem juros</p>",
        "<p>S/ {lo}</p><p>S/ {p}</p><p>S/ {hi}</p>",
        "<del>{hi}</del><strong>{p}</strong><em>원</em>",
        '<span class="sr-only">Regular price</span><s>${hi}</s><span class="sr-only">Sale price</span><b>${p}</b>',
        "<table><tr><td>List:</td><td>${hi}</td></tr><tr><td>Price:</td><td>${p}</td></tr></table>",
        "<s>${hi}</s> <b>${p}</b> <small>${lo} for members</small>",
    ],
)
def test_price_and_regular_price(template):
    product = priced(template)
    assert (product.price, product.regular_price) == (48, 60)


@pytest.mark.parametrize(
    "template",
    [
        "<p>Member price ${lo}</p><p>${p}</p>",
        "<p>${p}</p><p><b>${lo}</b> with code SPRING</p>",
        "<p>£{lo} Clubcard Price</p><p>£{p}</p>",
        "<p>{p} €</p><p>Kanta-asiakkaalle {lo} €</p>",
        "<p>${p}</p><p>Save ${part} with coupon</p>",
        "<p>${part}/mo</p><p>${p}</p>",
        "<p>or 4 interest-free payments of ${off}</p><p>${p}</p>",
        "<p>From ${part} per month</p><p>${p}</p>",
        "<p>12 cuotas de $ {part}</p><p>$ {p}</p>",
        "<p>{off} € x 4</p><p>{p} €</p>",
        "<p>(${part}.00/oz)</p><p>${p}</p>",
        "<p>{p} €</p><p>1 kg = {hi} €</p>",
        "<p>{p} €</p><p><span>{hi} €</span><span>/kg</span></p>",
        "<p>£{p}</p><p>£{lo} per 100ml</p>",
        "<p>+ ${off} shipping</p><p>${p}</p>",
        "<p>Delivery: ${off}</p><p>${p}</p>",
        "<p>{p},00 € zzgl. {off},00 € Versand</p>",
        "<p>Free shipping over $35</p><p>${p}</p>",
        "<p>${p} Free shipping</p>",
        "<p>{p},00 € inkl. MwSt., zzgl. Versand</p>",
        "<p>Free delivery</p><p>${p}</p>",
        "<p>${p}</p><p>More buying choices</p><p>${lo} (3 used offers)</p>",
        '<p>${p}</p><a href="/used">Used from ${lo}</a>',
        "${p} - ${hi}",
        "<span>${p}</span> to <span>${hi}</span>",
        "{p}–{hi} €",
        "From ${p}",
        "<p>2 for ${hi}</p><p>${p} each</p>",
        "<p>${p}</p><p>Buy 3 for ${hi}</p>",
        "<p>£{lo} ex. VAT</p><p>£{p} inc. VAT</p>",
        "<p>Earn ${off} cashback</p><p>${p}</p>",
        "<p>Save ${off}</p><p>${p}</p>",
        '<p style="display:none">${lo}</p><p>${p}</p>',
        '<span class="sr-only">${p}.00</span><span aria-hidden="true"><i>$</i><b>{p}</b><i>00</i></span>',
        '<img src="/digits/{p}.png" alt="${p}.00">',
        '<span class="price">{p}.00</span>',
        "<span>4.5</span><span>(12)</span><span>${p}</span>",
        "<span>Pack of 3</span> <span>{p} €</span>",
        "<span>3</span><span>{p} €</span>",
        "<p>{p} zł</p><p>Najniższa cena z 30 dni: {lo} zł</p>",
        "{p},- Kč",
        "kr {p},-",
        "{p}:-",
        "{p}/-",
        "<p>${p}</p><p>Tax: ${part}</p>",
        "<p>From £{part} p/w</p><p>£{p}</p>",
        "<p>${p}</p><p>${lo} in the app</p>",
        '<span class="d-none">${lo}</span><span>${p}</span>',
        "Price: {p}.00",
        "<p>ou 4× {off} €</p><p>{p} €</p>",
        "${p} delivery by Monday",
        "Gift box ${p}",
        "CHF {p}.–",
    ],
)
def test_other_amounts_are_neither_price_nor_regular_price(template):
    product = priced(template)
    assert (product.price, product.regular_price) == (48, None)


@pytest.mark.parametrize(
    "template",
    [
        "${p}<sup>95</sup>",
        "<sup>$</sup>{p}<sup>.95</sup>",
        "<span>$</span><span>{p}</span><span>95</span>",
        "<span>$</span><span>{p}<span>.</span></span><span>95</span>",
        "<div>$</div><div>{p}</div><div>95</div>",
        "<span>{p}</span><sup>95</sup> €",
        "<span>{p}</span><span>,95</span><span>€</span>",
        "<span>{p},</span><sup>95 €</sup>",
        "<span>{p}</span><sup>95 zł</sup>",
        "{p}€<sup>95</sup>",
        "{p}€95",
        "<span>{p}</span><sup>€95</sup>",
        "<span>{p}</span> <span>€</span> <sup>95</sup>",
        "$<!-- -->{p}<!-- -->.<!-- -->95",
        '<span class="price"><b>{p}</b><sup>95</sup></span>',
    ],
)
def test_cents_in_an_element_of_their_own(template):
    assert priced(template).price == Decimal("48.95")


@pytest.mark.parametrize(
    ("template", "lang", "host", "price", "currency"),
    [
        ("1.0{p} €", "de", "de", "1048", "EUR"),
        ("1.0{p},50 €", "en", "com", "1048.50", "EUR"),
        ("€1,0{p}", "en", "ie", "1048", "EUR"),
        ("1\u202f0{p},50\u00a0zł", "pl", "pl", "1048.50", "PLN"),
        ("CHF 1’0{p}.50", "de", "ch", "1048.50", "CHF"),
        ("Rs. 12,34,0{p}", "en", "in", "1234048", "INR"),
        ("Rs. 1,0{p}", "en", "pk", "1048", "PKR"),
        ("{p}.750 KD", "en", "com", "48.750", "KWD"),
        ("BHD 1,0{p}.250", "en", "com", "1048.250", "BHD"),
        ("{p},900 DT", "fr", "tn", "48.900", "TND"),
        ("OMR 0.{p}5", "en", "com", "0.485", "OMR"),
        ("{p}.500 د.ك", "ar", "com", "48.500", "KWD"),
        ("١٢{p} ر.س", "ar", "sa", "1248", "SAR"),
        ("ج.م.\u200f {p}", "ar", "com", "48", "EGP"),
        ("{p},000 تومان", "fa", "ir", "48000", "IRT"),
        ("${p}.990", "es", "cl", "48990", "CLP"),
        ("$ {p}.990", "es-CO", "com", "48990", "COP"),
        ("${p}", "en", "com.au", "48", "AUD"),
        ("${p}", "en-NZ", "com", "48", "NZD"),
        ("${p}", "en-US", "com/en-ca", "48", "CAD"),
        ("{p},50 $", "fr-CA", "com", "48.50", "CAD"),
        ("${p} CAD", "en", "com", "48", "CAD"),
        ("US ${p}", "en", "ca", "48", "USD"),
        ("${p}", "de", "de", "48", "USD"),
        ("${p}", "es-MX", "com", "48", "MXN"),
        ("{p} kr", "sv", "com", "48", "SEK"),
        ("{p} kr.", "da", "com", "48", "DKK"),
        ("kr {p}", "en", "no", "48", "NOK"),
        ("¥{p}00", "ja", "com", "4800", "JPY"),
        ("¥{p}.00", "zh-CN", "com", "48.00", "CNY"),
        ("１，９{p}円", "ja", "jp", "1948", "JPY"),
        ("＄{p}．９９", "en", "com", "48.99", "USD"),
        ("Rp{p}.000", "id", "co.id", "48000", "IDR"),
        ("1.2{p}.000₫", "vi", "vn", "1248000", "VND"),
        ("R {p}.50", "en", "co.za", "48.50", "ZAR"),
        ("{p} 990 Ft", "hu", "hu", "48990", "HUF"),
    ],
)
def test_notations_and_currencies(template, lang, host, price, currency):
    product = priced(template, lang=lang, url=f"https://shop.example.{host}/list")
    assert (product.price, product.currency) == (Decimal(price), currency)


_MARKETS = [
    *(("en_US", "USD"), ("de_DE", "EUR"), ("fr_FR", "EUR"), ("de_CH", "CHF"), ("en_IN", "INR"), ("pt_BR", "BRL")),
    *(("ja_JP", "JPY"), ("sv_SE", "SEK"), ("ru_RU", "RUB"), ("ar_KW", "KWD"), ("fr_TN", "TND"), ("es_CL", "CLP")),
    *(("ar_EG", "EGP"), ("he_IL", "ILS"), ("tr_TR", "TRY"), ("cs_CZ", "CZK"), ("ko_KR", "KRW"), ("nl_NL", "EUR")),
]


@given(st.sampled_from(_MARKETS), st.lists(st.integers(1, 10**9), min_size=3, max_size=3))
def test_whatever_cldr_writes_is_read_back(market, minor_units):
    locale, currency = market
    amounts = [Decimal(units).scaleb(-get_currency_precision(currency)) for units in minor_units]
    cards = [card(at, format_currency(amount, currency, locale=locale)) for at, amount in enumerate(amounts)]
    products = mined(f"<ul>{''.join(cards)}</ul>", lang=locale.replace("_", "-")).products
    assert [(product.price, product.currency) for product in products] == [(amount, currency) for amount in amounts]


@pytest.mark.parametrize(
    "shown",
    [
        "$0.00 <b>Sold out</b>",
        "Call for price",
        "<s>$99.00</s> See price in cart",
        "Save $10.00",
        "$12.00/mo for 24 months",
        "<p>Sale price: $0.00</p><p>Original price: $68.00</p>",
    ],
)
def test_a_card_without_a_price_gets_none(shown):
    products = mined(f"<ul>{card(0)}{card(1)}{card(2, shown)}{card(3)}{card(4)}</ul>").products
    assert [product.price for product in products] == [
        Decimal("20.5"),
        Decimal("27.5"),
        None,
        Decimal("41.5"),
        Decimal("48.5"),
    ]


@pytest.mark.parametrize(
    ("headers", "cells", "currency"),
    [
        ("Price|Member price", "${p}|${lo}", "USD"),
        ("Wholesale|Price", "${lo}|${p}", "USD"),
        ("Shipping|Price", "${lo}|${p}", "USD"),
        ("Netto|Brutto", "{lo} €|{p} €", "EUR"),
        ("1-9|10+", "${p}|${lo}", "USD"),
        ("1+|10+|100+", "${p}|${lo}|${lower}", "USD"),
        ("Stock|Price (CHF)", "{lo}|{p}.00", "CHF"),
    ],
)
def test_a_tables_header_labels_its_column(headers, cells, currency):
    rows = "".join(
        f'<tr><td><a href="/p/{at}">{NAMES[at]}</a><td>' + cells.format(p=47 + at, lo=40 + at, lower=37 + at)
        for at in range(6)
    )
    product = mined(
        f"<table><tr><th>Item<th>{headers.replace('|', '<th>')}{rows.replace('|', '<td>')}</table>"
    ).products[1]
    assert (product.name, product.price, product.regular_price, product.currency) == (NAMES[1], 48, None, currency)


def test_an_amount_in_the_name_is_not_the_price():
    cards = [card(at, name=f"Gift Card ${10 + at} for Book Lovers") for at in range(5)]
    product = mined(f"<ul>{''.join(cards)}</ul>").products[1]
    assert (product.name, product.price, product.regular_price) == (
        "Gift Card $11 for Book Lovers",
        Decimal("27.50"),
        None,
    )


def test_a_close_call_lowers_confidence():
    assert priced("<p>${p}</p>").confidence > 0.95 > priced("<p>${p}</p><p>${hi}00</p>").confidence
