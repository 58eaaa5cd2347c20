"""What is pointed out in one card holds for that card and all like it."""

import re
from decimal import Decimal

import pytest

import webominer
from webominer.document import parse
from webominer.mining.products import Context
from webominer.wrappers.corrections import correct, offers_of, point_at
from webominer.wrappers.editing import override
from webominer.wrappers.wrapper import from_json, to_json

URL = "https://shop.example/lamps"
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy", "Juniper", "Kauri", "Larch"]
# A plain card's prices and those of one on sale. Mining takes the lowest amount, and the buyer pays {pay}.
LAYOUTS = {
    "boxes": (
        "<p class=k>{low}</p><p class=q>{pay}</p>",
        "<p class=k>{low}</p><p class=q><del>{was}</del> <ins>{pay}</ins></p>",
    ),
    "both on sale": (
        "<p class=k>{low}</p><p class=q>{pay}</p>",
        "<p class=k><del>$99.00</del><ins>{low}</ins></p><p class=q><del>{was}</del><ins>{pay}</ins></p>",
    ),
    "no box": ("<b class=k>{low}</b> <i class=q>{pay}</i>", "<b class=k>{low}</b> <del>{was}</del> <ins>{pay}</ins>"),
    "no classes": ("<p>{low}</p><p>{pay}</p>", "<p>Sale</p><p>{low}</p><p><s>{was}</s> {pay}</p>"),
    "one text": ("<p>{low} zork, {pay} blip</p>", "<p>{low} zork, <del>{was}</del> <ins>{pay}</ins> blip</p>"),
    "old by class": (
        "<p class=k>{low}</p><p class=q><b>{pay}</b></p>",
        "<p class=k>{low}</p><p class=q><b class=old-price>{was}</b> <b>{pay}</b></p>",
    ),
}


def pay(number):
    return Decimal(50 + 3 * number) + Decimal("0.50")


def page(prices):
    cards = (
        f"<li class=card><a href='/p/{n}'><img src='/{n}.jpg'><h3>{NAMES[n]} desk lamp</h3></a>"
        + f"<em>{NAMES[n]} light</em>"
        + shown.format(low=f"${pay(n) - 7}", pay=f"${pay(n)}", was=f"${pay(n) + 60}")
        for n, shown in enumerate(prices)
    )
    return f"<main><h1>Lamps</h1><ul class=grid>{''.join(cards)}</ul></main>"


def node_of(document, text):
    return next(node for node in document.tree.texts if text in document.tree.value[node])


def click(html, value, column="price", wrapper=None):
    document = parse(html, URL)
    wrapper = point_at(wrapper or webominer.learn(html, url=URL), document, node_of(document, value), column, value)
    return from_json(to_json(wrapper))


def prices(html, wrapper):
    return [product.price for product in webominer.extract(html, URL, wrapper).products]


@pytest.mark.parametrize("clicked", [0, 3], ids=["a plain card", "a card on sale"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_clicked_price_holds_on_sale_cards_too(layout, clicked):
    plain, sale = LAYOUTS[layout]
    html = page([sale if n % 4 == 3 else plain for n in range(12)])
    wrapper = click(html, f"${pay(clicked)}")
    read = webominer.extract(html, URL, wrapper)
    assert [(one.price, one.regular_price) for one in read.products] == [
        (pay(n), pay(n) + 60 if n % 4 == 3 else None) for n in range(12)
    ]
    assert [row["price"] for row in read.record_sets[0].rows] == [f"${pay(n)}" for n in range(12)]
    assert not read.warnings
    assert prices(page([sale] * 12), wrapper) == list(map(pay, range(12)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_first_sale_after_the_click_is_read_rightly(layout):
    plain, sale = LAYOUTS[layout]
    wrapper = click(page([plain] * 12), f"${pay(0)}")
    assert prices(page([plain, sale] * 6), wrapper) == list(map(pay, range(12)))


def test_a_click_takes_though_few_cards_were_wrong():
    misleading = "<p class=sale-price>Now {low}</p><p class=q>{pay}</p>"
    html = page([misleading if n in (2, 7) else "<p class=q>{pay}</p>" for n in range(12)])
    assert prices(html, None)[2] != pay(2)
    assert prices(html, click(html, f"${pay(2)}")) == list(map(pay, range(12)))


def test_a_card_that_cannot_be_placed_is_named_until_it_is_clicked_too():
    html = page(["<p class=k>{pay}</p>" if n == 5 else LAYOUTS["boxes"][0] for n in range(12)])
    wrapper = click(html, f"${pay(0)}")
    read = webominer.extract(html, URL, wrapper)
    assert [one.name for one in read.products if one.price is None] == ["Fir desk lamp"]
    assert "without a price: “Fir desk lamp”." in read.warnings[0]
    assert prices(html, click(html, f"${pay(5)}", wrapper=wrapper)) == list(map(pay, range(12)))


def test_a_later_click_replaces_an_earlier_one_and_other_columns_leave_it_alone():
    html = page([LAYOUTS["boxes"][0]] * 12)
    wrapper = click(html, f"${pay(1)}", wrapper=click(html, f"${pay(0) - 7}"))
    wrapper = click(html, "Alder", "brand", click(html, "Birch light", "name", wrapper))
    last = webominer.extract(html, URL, wrapper).products[-1]
    assert (last.name, last.brand, last.price) == ("Larch light", "Larch", pay(11))


def test_a_correction_outlasts_a_redesign():
    html = page([LAYOUTS["boxes"][0]] * 12)
    redesigned = html.replace("class=", "class=new-").replace("<ul", "<ol").replace("li ", "article ")
    redesigned = redesigned.replace("<article", "</article><article")
    assert prices(redesigned, click(html, f"${pay(0)}")) == list(map(pay, range(12)))


def test_the_user_outranks_an_audit():
    html = page([LAYOUTS["boxes"][0]] * 12)
    context = Context.of(parse(html, URL))
    right, wrong = (node_of(context.document, f"${amount}") for amount in (pay(0), pay(0) - 7))
    audited = correct(webominer.learn(html, url=URL), context, "price", right, by_audit=True)
    audited = correct(audited, context, "name", node_of(context.document, "Elm light"), by_audit=True)
    assert [(one.name, one.price) for one in offers_of(audited, context)][1] == ("Birch light", pay(1))
    assert offers_of(correct(audited, context, "price", wrong, by_audit=True), context)[1].price == pay(1) - 7
    ruled = click(html, f"${pay(0) - 7}", wrapper=audited)
    assert correct(ruled, context, "price", right, by_audit=True) is ruled
    assert offers_of(ruled, context)[1].price == pay(1) - 7


@pytest.mark.parametrize("figure", ["-3", "NaN", "1e999"])
def test_an_impossible_figure_in_the_file_is_a_clear_error(figure):
    text = to_json(webominer.learn(page(["{pay}"] * 12), url=URL)).replace(
        '"length": ', f'"length": {figure}, "x": ', 1
    )
    with pytest.raises(webominer.WebOMinerError, match="negative or not finite"):
        from_json(re.sub(r', "x": [\d.]+', "", text))


def test_a_correction_keeps_and_reaches_the_cards_that_only_mining_finds():
    usual, _, others = page([LAYOUTS["boxes"][0]] * 12).partition("<li class=card><a href='/p/9'>")
    others = ("<li class=card><a href='/p/9'>" + others).replace("<li class", "</div><div class")
    html = usual + "</ul><div class=grid><div>" + others.replace("</ul>", "</div></div>")
    assert len(webominer.extract(html, URL, webominer.learn(html, url=URL)).products) == 12
    for clicked in (0, 10):
        assert prices(html, click(html, f"${pay(clicked)}")) == list(map(pay, range(12)))


@pytest.mark.parametrize("selector", [".q", ".q b"])
def test_an_override_of_the_price_passes_over_the_struck_one(selector):
    plain, sale = "<p class=q><b>{pay}</b></p>", "<p class=q><del><b>{was}</b></del> <ins><b>{pay}</b></ins></p>"
    html = page([plain, sale] * 6)
    assert prices(html, override(webominer.learn(html, url=URL), "price", selector)) == list(map(pay, range(12)))
