"""Fares and other priced records are no products."""

import pytest

import webominer

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper", "Kauri", "Larch"]


def listing(card):
    cards = (
        f"<li><a href='/p/{n}'><img src='/{n}.jpg'><h3>{name} Star</h3></a>{card.format(n=n, later=n + 3)}"
        for n, name in enumerate(NAMES, 6)
    )
    return f"<main><ul>{''.join(cards)}</ul></main>"


FARES = listing("<p>{n}:10 - {later}:45</p><p>Nonstop</p><b>$1{n}9</b>")


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (FARES, "fares"),
        (listing("<p>{n}:10</p><p>3 Std. 35 Min.</p><p>{later}:45</p><b>{n},90 €</b>"), "fares"),
        (listing("<p>Full time</p><b>${n}5,000 a year</b>"), "jobs"),
        (listing("<p>Free cancellation</p><b>${n}9</b><small>per night</small>"), "stays"),
        (listing("<p>3 Zimmer</p><p>{n}4 m²</p><b>{n}5.000 €</b>"), "homes"),
        (listing("<p>Doors {n}:30</p><b>${n}.00</b>"), "events"),
    ],
    ids=range(6),
)
def test_priced_records_give_a_table_and_no_products(html, kind):
    for page in (webominer.extract(html), webominer.extract(html, wrapper=webominer.learn(html))):
        assert (page.kind, page.products, len(page.record_sets[0].rows)) == ("record_list", (), 12)
    assert f"looks like {kind}" in webominer.extract(html).warnings[0]


@pytest.mark.parametrize(
    "card",
    [
        "<p>Flight case, economy size</p><b>${n}9.00</b>",
        "<p>For a bedroom of 20 m²</p><b>${n}9.00</b>",
        "<p>Deal ends in 0{n}:14:09, model 1:18</p><b>${n}9.00</b>",
        "<p>Delivery from 10:00 to 18:00, in 2 hours</p><b>${n}9.00</b>",
        "<p>Remote control</p><b>$1,{n}9.00</b><p>or $40 a month</p>",
        "<p>Hybrid bike</p><b>$999.00</b><p>From ${n} per month</p>",
    ],
    ids=range(6),
)
def test_goods_with_such_words_are_still_products(card):
    assert len(webominer.extract(listing(card)).products) == 12
